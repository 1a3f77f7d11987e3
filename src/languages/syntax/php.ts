import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import { childOfType, declares, field, type Syntax, typeLinkage } from "./syntax.ts";

export const syntax: Syntax = {
  comments: "comment",
  literals: "string_content nowdoc_string escape_sequence text php_tag",
  attributes: "attribute_list",
  functions: "function_definition method_declaration anonymous_function arrow_function",
  keywords:
    `abstract array as bool break case catch class const continue declare default do echo else elseif enum extends
    false final finally float fn for foreach function if implements include include_once instanceof int interface match
    namespace new null parent private protected public readonly require require_once return self static string switch
    this throw trait true try use void while yield`,
  rules: {
    namespace_definition(node, file): void {
      const [name, body] = [dotted(field(node, "name")?.text ?? ""), field(node, "body")];
      file.namespace ||= name;
      if (body) file.define({ node, name, kind: "module", body, exported: true });
    },
    class_declaration: declares("class", isPublic),
    trait_declaration: declares("class", isPublic),
    interface_declaration: declares("interface", isPublic),
    enum_declaration: declares("enum", isPublic),
    function_definition: declares("function", isPublic),
    method_declaration: declares("method", isPublic),
    const_declaration: variables,
    property_declaration: variables,
    namespace_use_declaration(node, file): void {
      const group = childOfType(node, "namespace_use_group");
      const prefix = group ? `${childOfType(node, "namespace_name")?.text}\\` : "";
      for (const clause of (group ?? node).namedChildren) {
        const path = clause.type === "namespace_use_clause" && childOfType(clause, "qualified_name", "name")?.text;
        if (path) file.depend(node, { from: prefix + path, names: [path.split("\\").at(-1)!] });
      }
    },
    require_expression: include,
    require_once_expression: include,
    include_expression: include,
    include_once_expression: include,
  },
  linkage: typeLinkage,
};

function variables(node: Node, file: SourceFile): void {
  for (const element of node.namedChildren.filter(({ type }) => type.endsWith("_element"))) {
    const name = childOfType(element, "name") ?? childOfType(element, "variable_name")?.firstNamedChild;
    file.define({ node, name, kind: "variable", exported: isPublic(node) });
  }
}

function include(node: Node, file: SourceFile): void {
  const [, folder, path] = /^\w+[\s(]*((?:__DIR__|dirname\(__FILE__\))\s*\.\s*)?["']([^"'$]+)["'][\s)]*$/
    .exec(node.text) ?? [];
  if (path) file.depend(node, { from: folder ? `.${path}` : path, form: "file" });
}

function dotted(name: string): string {
  return name.replaceAll("\\", ".");
}

function isPublic(node: Node): boolean {
  return childOfType(node, "visibility_modifier")?.text !== "private";
}
