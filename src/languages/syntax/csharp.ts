import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import { childOfType, declares, field, type Rule, type Syntax, typeLinkage } from "./syntax.ts";

export const syntax: Syntax = {
  comments: "comment",
  literals: "string_literal verbatim_string_literal raw_string_literal character_literal string_content preproc_arg",
  attributes: "attribute_list",
  functions: "method_declaration constructor_declaration local_function_statement lambda_expression accessor_list",
  keywords:
    `abstract as async await base bool break byte case catch char class const continue decimal default delegate do
    double else enum event false finally float for foreach get if in init int interface internal is lock long namespace
    new null object operator out override params partial private protected public readonly record ref return sealed set
    static string struct switch this throw true try typeof using var virtual void where while yield`,
  rules: {
    namespace_declaration(node, file): void {
      file.namespace ||= field(node, "name")?.text ?? "";
      declares("module", () => true)(node, file);
    },
    file_scoped_namespace_declaration(node, file): void {
      file.namespace = field(node, "name")?.text ?? "";
    },
    class_declaration: declares("class", isPublic),
    record_declaration: declares("class", isPublic),
    struct_declaration: declares("struct", isPublic),
    interface_declaration: declares("interface", isPublic),
    enum_declaration: declares("enum", isPublic),
    delegate_declaration: declares("type", isPublic),
    method_declaration: declares("method", isPublic),
    constructor_declaration: declares("method", isPublic),
    local_function_statement: declares("function", () => false),
    property_declaration: declares("variable", isPublic),
    event_declaration: declares("variable", isPublic),
    destructor_declaration: special((node) => `~${field(node, "name")?.text}`),
    operator_declaration: special((node) => `operator${field(node, "operator")?.text}`),
    conversion_operator_declaration: special((node) => `operator ${field(node, "type")?.text}`),
    indexer_declaration: special(() => "this[]"),
    field_declaration: fields,
    event_field_declaration: fields,
    using_directive(node, file): void {
      const [, global, alias, from] = /^(global\s+)?using\s+(?:static\s+)?(\w+\s*=\s*)?(?:global::)?([\p{L}\w.]+)/u
        .exec(node.text) ?? [];
      if (from) file.depend(node, { from, names: alias ? [] : ["*"], form: global ? "global" : undefined });
    },
  },
  linkage: typeLinkage,
};

function special(nameOf: (node: Node) => string): Rule {
  return (node, file) => {
    const body = field(node, "body") ?? field(node, "accessors");
    file.define({ node, name: nameOf(node), kind: "method", body, exported: isPublic(node, file) });
  };
}

function fields(node: Node, file: SourceFile): void {
  for (const declarator of childOfType(node, "variable_declaration")?.namedChildren ?? []) {
    if (declarator.type !== "variable_declarator") continue;
    file.define({ node, name: field(declarator, "name"), kind: "variable", exported: isPublic(node, file) });
  }
}

function isPublic(node: Node, file: SourceFile): boolean {
  return file.owner?.kind === "interface" ||
    node.namedChildren.some((child) => child.type === "modifier" && /^(public|protected)$/.test(child.text));
}
