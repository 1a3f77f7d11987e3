import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import { childOfType, declares, field, type Syntax, typeLinkage } from "./syntax.ts";

export const syntax: Syntax = {
  comments: "line_comment block_comment",
  literals: "string_literal character_literal",
  attributes: "annotation marker_annotation",
  functions: "method_declaration constructor_declaration lambda_expression static_initializer",
  keywords: `abstract assert boolean break byte case catch char class continue default do double else enum extends false
    final finally float for if implements import instanceof int interface long native new null package private protected
    public return short static super switch synchronized this throw throws transient true try var void volatile while`,
  rules: {
    class_declaration: declares("class", isPublic),
    record_declaration: declares("class", isPublic),
    interface_declaration: declares("interface", isPublic),
    annotation_type_declaration: declares("interface", isPublic),
    enum_declaration: declares("enum", isPublic),
    method_declaration: declares("method", isPublic),
    constructor_declaration: declares("method", isPublic),
    compact_constructor_declaration: declares("method", isPublic),
    annotation_type_element_declaration: declares("method", isPublic),
    field_declaration: fields,
    constant_declaration: fields,
    package_declaration(node, file): void {
      file.namespace = childOfType(node, "scoped_identifier", "identifier")?.text ?? "";
      file.mask(node);
    },
    import_declaration(node, file): void {
      const from = childOfType(node, "scoped_identifier", "identifier")?.text;
      if (from) file.depend(node, { from, names: [childOfType(node, "asterisk") ? "*" : from.split(".").at(-1)!] });
    },
  },
  linkage: typeLinkage,
};

function fields(node: Node, file: SourceFile): void {
  if (file.isLocal) return;
  for (const declarator of node.childrenForFieldName("declarator")) {
    file.define({ node, name: field(declarator, "name"), kind: "variable", exported: isPublic(node, file) });
  }
}

function isPublic(node: Node, file: SourceFile): boolean {
  const modifiers = childOfType(node, "modifiers")?.text ?? "";
  return file.owner?.kind === "interface" ? !/\bprivate\b/.test(modifiers) : /\b(public|protected)\b/.test(modifiers);
}
