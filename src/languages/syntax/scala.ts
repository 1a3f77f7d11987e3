import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import type { DefinitionKind } from "../types.ts";
import { packageLinkage } from "./jvm.ts";
import { childOfType, field, isUnbalanced, type Rule, type Syntax, withoutTrailingComments } from "./syntax.ts";

export const syntax: Syntax = {
  comments: "comment block_comment",
  literals: "string interpolated_string character_literal",
  attributes: "annotation",
  functions: "function_definition lambda_expression block indented_block case_block",
  keywords: `_ abstract case catch class def derives do else end enum export extends extension false final finally for
    given if implicit import inline lazy match new null object opaque override package private protected return sealed
    super then this throw trait true try type using val var while with yield`,
  isBroken: isUnbalanced,
  rules: {
    package_clause(node, file): void {
      const name = field(node, "name");
      if (!name) return;
      if (field(node, "body")) return declaration("module")(node, file);
      file.namespace += `${file.namespace && "."}${name.text}`;
      file.mask(name);
    },
    package_object: declaration("module"),
    class_definition: declaration("class"),
    object_definition: declaration("class"),
    trait_definition: declaration("interface"),
    enum_definition: declaration("enum"),
    type_definition: declaration("type"),
    function_definition: declaration("function"),
    function_declaration: declaration("function"),
    given_definition: variables,
    val_definition: variables,
    var_definition: variables,
    val_declaration: variables,
    var_declaration: variables,
    import_declaration: readImport,
    export_declaration: readImport,
    interpolation: (node, file) => void file.masked.fill(0, node.startIndex, node.endIndex),
    call_expression(node, file): void {
      if (file.startsWith(node, /(?:test|it|describe|property)\("/y)) testBlock(node, field(node, "arguments"), file);
    },
    infix_expression(node, file): void {
      if (file.startsWith(node, /"|(?:it|they) (?:should|must|can) "/y)) testBlock(node, field(node, "right"), file);
    },
  },
  linkage: packageLinkage,
};

function declaration(kind: DefinitionKind): Rule {
  return (node, file) => {
    const [name, body] = [field(node, "name"), field(node, "body")];
    file.define({ node: withoutTrailingComments(node), name, kind, body, exported: isPublic(node) });
  };
}

function variables(node: Node, file: SourceFile): void {
  const pattern = file.isLocal ? null : field(node, "pattern") ?? field(node, "name");
  if (!pattern) return;
  const names = pattern.type === "identifier" ? [pattern] : pattern.namedChildren;
  for (const name of names.filter(({ type }) => type === "identifier")) {
    file.define({ node: withoutTrailingComments(node), name, kind: "variable", exported: isPublic(node) });
  }
}

/** One statement may hold several paths, and a path may end in a list. */
function readImport(node: Node, file: SourceFile): void {
  const statement = withoutTrailingComments(node);
  let path: string[] = [];
  const take = (selector: Node): void => {
    const isAll = /^(namespace_wildcard|wildcard)$/.test(selector.type) || /^(\*|given\b)/.test(selector.text);
    const [name, alias] = [(field(selector, "name") ?? selector).text, field(selector, "alias")?.text];
    if (isAll) file.depend(statement, { from: path.join("."), names: ["*"] });
    else if (alias !== "_") {
      file.depend(statement, { from: [...path, name].join("."), names: [name], as: [alias ?? name] });
    }
  };
  for (const part of node.namedChildren.filter(({ type }) => !type.endsWith("comment"))) {
    if (part.nextSibling?.type === ".") {
      if (part.text !== "_root_") path.push(part.text.replaceAll("`", ""));
      continue;
    }
    const selectors = part.type === "namespace_selectors" ? part.namedChildren : [part];
    selectors.filter(({ type }) => !type.endsWith("comment")).forEach(take);
    path = [];
  }
}

/** `test("…") { … }`, `"…" should "…" in { … }` and their like. */
function testBlock(node: Node, body: Node | null, file: SourceFile): void {
  if (!body || !/^(block|colon_argument)$/.test(body.type)) return;
  const head = file.text.slice(node.startIndex, body.startIndex).trim();
  if (!/("\):?| (in|should|must|when|-|>>))$/.test(head)) return;
  const name = head.slice(head.indexOf('"'), head.lastIndexOf('"')).replaceAll('"', "").replace(/\s+/g, " ");
  file.define({ node: withoutTrailingComments(node), name, kind: "function", body, exported: false });
}

/** `private[shop]` leaves it open to other files. */
function isPublic(node: Node): boolean {
  return !/^private(\[this\])?$/.test(childOfType(childOfType(node, "modifiers"), "access_modifier")?.text ?? "");
}
