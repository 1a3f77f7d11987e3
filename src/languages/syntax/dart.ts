import type { Node } from "web-tree-sitter";
import type { SourceFile, Span } from "../source-file.ts";
import type { DefinitionKind, Dependency } from "../types.ts";
import { blanked, childOfType, field, isUnbalanced, namesUsed, type Rule, type Syntax, unquote } from "./syntax.ts";

const CALLED = /(?<![\p{L}\w])[\p{L}_][\p{L}\w]*(?=[(<])/gu;
const WRAPPERS = ["method_signature", "declaration", "local_function_declaration", "lambda_expression"];

export const syntax: Syntax = {
  comments: "comment documentation_comment script_tag",
  literals: "string_literal",
  attributes: "annotation marker_annotation",
  functions: "function_body function_expression_body",
  landmarks: WRAPPERS.join(" "),
  keywords: `_ abstract as assert async await bool break case catch class const continue covariant default do double
    dynamic else enum export extends extension external factory false final finally for get hide if implements import in
    int is late library mixin new null of on operator part required rethrow return sealed set show static super switch
    this throw true try typedef var void when while with yield`,
  prepare: (text) => text.replace(/^library;/m, blanked),
  isBroken: isUnbalanced,
  rules: {
    import_specification: (node, file) => readDirective(node, file),
    library_export: (node, file) => readDirective(node, file, "reexport"),
    part_directive: (node, file) => readDirective(node, file, "module"),
    part_of_directive: (node, file) => readDirective(node, file, "relative"),
    class_definition: type("class"),
    mixin_declaration: type("class"),
    enum_declaration: type("enum"),
    extension_declaration: type("impl"),
    extension_type_declaration: type("class"),
    type_alias(node, file): void {
      const parts = node.children;
      const end = parts.findIndex(({ type }) => type === "=" || type === "formal_parameter_list");
      const name = parts.slice(0, end).findLast(({ type }) => type === "type_identifier");
      file.define({ node, name, kind: "type", exported: isPublic(name?.text) });
    },
    function_signature: callable,
    getter_signature: callable,
    setter_signature: callable,
    operator_signature: callable,
    constructor_signature: callable,
    constant_constructor_signature: callable,
    factory_constructor_signature: callable,
    redirecting_factory_constructor_signature: callable,
    static_final_declaration_list: variables,
    initialized_identifier_list: variables,
    template_substitution: (node, file) => void file.masked.fill(0, node.startIndex, node.endIndex),
    expression_statement(node, file): void {
      if (file.startsWith(node, /(?:group|test|testWidgets|blocTest)\b[(<]/y)) testBlock(node, file);
    },
  },
  linkage: (file, usage) => ({
    defines: [...new Set(file.definitions.filter(({ parent }) => !parent).map(({ name }) => name))],
    uses: namesUsed(file, usage, CALLED),
  }),
};

/** A `part` has the form "module", and `part of` the form "relative". */
function readDirective(node: Node, file: SourceFile, form?: Dependency["form"]): void {
  const names = node.namedChildren.filter(({ type, text }) => type === "combinator" && text.startsWith("show"))
    .flatMap(({ namedChildren }) => namedChildren.map(({ text }) => text));
  // An import may name another file for each platform.
  for (const uri of node.descendantsOfType("uri")) {
    file.depend(node, { from: unquote(uri), names, alias: childOfType(node, "identifier")?.text, form });
  }
}

function type(kind: DefinitionKind): Rule {
  return (node, file) => {
    const name = field(node, "name") ?? childOfType(node, "identifier") ?? field(node, "class")?.text ??
      childOfType(childOfType(node, "mixin_application_class"), "identifier");
    const body = field(node, "body") ?? childOfType(node, "class_body");
    file.define({ node, name, kind, body, exported: isPublic(typeof name === "string" ? name : name?.text) });
  };
}

/** The grammar makes siblings of a function's head and its body. */
function callable(signature: Node, file: SourceFile): void {
  const head = file.wrapped(signature, ...WRAPPERS);
  let next = (head.type === "local_function_declaration" ? signature : head).nextSibling;
  while (next?.type.endsWith("comment")) next = next.nextSibling;
  const body = next?.type === "function_body" ? next : undefined;
  const parts = signature.children;
  const parameters = parts.findIndex(({ type }) => type === "formal_parameter_list");
  const before = parameters < 0 ? parts : parts.slice(0, parameters);
  const name = signature.type === "operator_signature"
    ? `operator${
      before.slice(before.findIndex(({ type }) => type === "operator") + 1).map(({ text }) => text).join("")
    }`
    : before.findLast(({ type }) => type === "identifier" || type === "qualified")?.descendantsOfType("identifier").at(
      -1,
    );
  file.define({
    node: { startIndex: head.startIndex, endIndex: (body ?? (next?.type === ";" ? next : head)).endIndex },
    name,
    kind: "function",
    body: childOfType(body, "block") ?? body,
    exported: typeof name === "string" || isPublic(name?.text),
  });
}

function variables(list: Node, file: SourceFile): void {
  if (file.isLocal) return;
  const node = file.enclosing?.type === "declaration" ? file.enclosing : topLevelStatement(list);
  for (const entry of list.namedChildren) {
    const name = childOfType(entry, "identifier");
    file.define({ node, name, kind: "variable", exported: isPublic(name?.text) });
  }
}

/** At the top, the words of a variable's declaration lie loose in the file's node. */
function topLevelStatement(list: Node): Span {
  let first = list;
  for (let before; (before = first.previousSibling) && /_builtin$|type|^(late|external|[?.])$/.test(before.type);) {
    if (/_(alias|declaration)$/.test(before.type)) break;
    first = before;
  }
  return { startIndex: first.startIndex, endIndex: list.endIndex };
}

function testBlock(node: Node, file: SourceFile): void {
  const call = childOfType(childOfType(node.lastNamedChild, "argument_part"), "arguments");
  const [title, callback] = call?.namedChildren.map(({ firstNamedChild }) => firstNamedChild) ?? [];
  if (title?.type !== "string_literal") return;
  const name = title.text.replace(/^r?['"]+|['"]+$|['"]\s*\n\s*['"]/g, "").replace(/\s+/g, " ");
  file.define({ node, name, kind: "function", body: childOfType(field(callback, "body"), "block"), exported: false });
}

function isPublic(name: string | undefined): boolean {
  return !name?.startsWith("_");
}
