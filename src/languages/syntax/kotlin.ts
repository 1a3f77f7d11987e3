import type { Node } from "web-tree-sitter";
import type { SourceFile, Span } from "../source-file.ts";
import type { DefinitionKind, Linkage } from "../types.ts";
import { packageLinkage } from "./jvm.ts";
import { blanked, childOfType, isUnbalanced, type Syntax, withoutTrailingComments } from "./syntax.ts";

export const syntax: Syntax = {
  comments: "line_comment multiline_comment shebang_line",
  literals: "string_content character_literal",
  attributes: "annotation",
  functions:
    "function_declaration secondary_constructor anonymous_initializer lambda_literal anonymous_function getter setter",
  keywords: `abstract annotation as break by catch class companion const constructor continue crossinline data do else
    enum false final finally for fun if import in infix init inline inner interface internal is it lateinit null object
    open operator out override package private protected public reified return sealed super suspend this throw true try
    typealias val var vararg when where while`,
  prepare,
  isBroken: isUnbalanced,
  rules: {
    package_header(node, file): void {
      const name = childOfType(node, "identifier");
      file.namespace = name?.text.replaceAll("`", "") ?? "";
      if (name) file.mask(name);
    },
    import_header(node, file): void {
      const from = childOfType(node, "identifier")?.text.replaceAll("`", "");
      if (!from) return;
      const names = [childOfType(node, "wildcard_import") ? "*" : from.split(".").at(-1)!];
      const alias = childOfType(node, "import_alias")?.lastNamedChild?.text;
      file.depend(withoutTrailingComments(node), { from, names, as: alias ? [alias] : undefined });
    },
    class_declaration(node, file): void {
      const words = node.children.map(({ type }) => type);
      declare(node, file, words.includes("interface") ? "interface" : words.includes("enum") ? "enum" : "class");
    },
    object_declaration: (node, file) => declare(node, file, "class"),
    type_alias: (node, file) => declare(node, file, "type"),
    function_declaration: (node, file) => declare(node, file, "function"),
    secondary_constructor(node, file): void {
      const body = node.children.find(({ type }) => type === "{");
      const exported = isPublic(node);
      file.define({ node: withoutTrailingComments(node), name: "constructor", kind: "method", body, exported });
    },
    property_declaration(node, file): void {
      if (file.isLocal) return;
      const name = childOfType(childOfType(node, "variable_declaration"), "simple_identifier");
      file.define({ node: withAccessors(node), name, kind: "variable", exported: isPublic(node) });
    },
    call_expression(node, file): void {
      if (file.startsWith(node, TEST_CALL)) testBlock(node, file);
    },
  },
  linkage(file, usage): Linkage {
    const { defines = [], uses } = packageLinkage(file, usage);
    const facade = /^@file:JvmName\("(\w+)"/m.exec(file.text)?.[1];
    return { defines: facade ? [...defines, [file.namespace, facade].filter(Boolean).join(".")] : defines, uses };
  },
};

const CONSTRUCTOR_BELOW =
  /(\bclass \w+(?:<.*>)?)(\r?\n\s*(?:(?:\/\*[^]*?\*\/|\/\/.*\n)\s*)?)((?:(?:@[\w.]+(?:\(.*\))?|[a-z]+)\s+){0,4}constructor)\(/g;

/** What the grammar lacks, written in a way that it has. */
function prepare(text: string): string {
  return text.replace(/\bfun interface\b/g, "interface    ")
    .replace(CONSTRUCTOR_BELOW, (_, head, gap, words) => `${head}(${gap}${blanked(words)}`)
    .replace(/(?<=[\s(=,])\$\$+(?=")|^[ \t]*(?:!?in(?= .*->)|context\(.*\)(?=\s+(?:fun|va[lr])\b))/gm, blanked);
}

function declare(node: Node, file: SourceFile, kind: DefinitionKind): void {
  const name = childOfType(node, "type_identifier", "simple_identifier");
  file.define({
    node: withoutTrailingComments(node),
    name: name?.text.startsWith("`") ? name.text.slice(1, -1) : name,
    kind,
    body: childOfType(node, "class_body", "enum_class_body", "function_body"),
    exported: isPublic(node),
  });
}

/** The grammar makes siblings of a property and the accessors on the lines below it. */
function withAccessors(property: Node): Span {
  let last = property;
  for (let next; (next = last.nextNamedSibling) && /^[gs]etter$/.test(next.type);) last = next;
  return { startIndex: property.startIndex, endIndex: withoutTrailingComments(last).endIndex };
}

/** As Kotest and Spek write them. */
const TEST_CALL = /(?:(?:describe|context|it|test|should|given|then|feature|scenario)\("[^"\n]+"\)|"[^"\n]+") \{/y;

function testBlock(node: Node, file: SourceFile): void {
  const body = childOfType(node.lastNamedChild, "annotated_lambda");
  const name = /^\w*\(?"([^"\n]+)"\)? $/.exec(file.text.slice(node.startIndex, body?.startIndex))?.[1];
  if (body) file.define({ node, name, kind: "function", body, exported: false });
}

function isPublic(node: Node): boolean {
  return childOfType(childOfType(node, "modifiers"), "visibility_modifier")?.text !== "private";
}
