import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import type { DefinitionKind } from "../types.ts";
import { blanked, childOfType, declares, field, isUnbalanced, namesUsed, type Rule, type Syntax } from "./syntax.ts";

const TYPE_KINDS: Readonly<Record<string, DefinitionKind>> = { struct: "struct", enum: "enum", extension: "impl" };
const FREE_CALL = /(?<![\p{L}\w.])[\p{L}_][\p{L}\w]*(?=\()/gu;
/** Conditions among members, `@Flag()`, a macro as a default value, and the newer modifiers. */
const UNKNOWN_TO_GRAMMAR =
  /^[ \t]*#(?:if|elseif|else|endif)\b.*|\(\)(?<=@\w+\(\))|#(?<== #)(?=_?[a-z]\w*[\s,)])|\bnonisolated\(\w+\)|\bsending (?=[A-Z(@[])/gm;

export const syntax: Syntax = {
  comments: "comment multiline_comment shebang_line",
  literals: "line_str_text multi_line_str_text str_escaped_char raw_str_part raw_str_end_part regex_literal",
  attributes: "attribute",
  functions:
    "function_declaration init_declaration deinit_declaration computed_property willset_didset_block lambda_literal",
  keywords: `_ actor any as associatedtype async await break case catch class continue default defer deinit do else enum
    extension fallthrough false fileprivate final for func get guard if import in init inout internal is lazy let
    mutating nil open override private protocol public repeat rethrows return self Self set some static struct
    subscript super switch throw throws true try typealias var weak where while`,
  prepare: (text) => text.replace(UNKNOWN_TO_GRAMMAR, blanked),
  isBroken: isUnbalanced,
  rules: {
    import_declaration(node, file): void {
      const [from, ...names] = childOfType(node, "identifier")?.text.split(".") ?? [];
      const isTested = childOfType(node, "modifiers")?.text.includes("@testable");
      if (from) file.depend(node, { from, names, form: isTested ? "relative" : undefined });
    },
    class_declaration(node, file): void {
      const kind = TYPE_KINDS[field(node, "declaration_kind")?.type ?? ""] ?? "class";
      if (kind !== "impl") return declares(kind, isVisible)(node, file);
      const path = field(node, "name")?.text.replace(/<[^]*/, "").split(".") ?? [];
      const [name, qualifier] = [path.pop(), path.join(".") || undefined];
      file.define({ node, name, qualifier, kind, body: field(node, "body"), exported: isVisible(node) });
    },
    protocol_declaration: declares("interface", isVisible),
    typealias_declaration: declares("type", isVisible),
    associatedtype_declaration: declares("type", isVisible),
    function_declaration: declares("function", isVisible),
    protocol_function_declaration: declares("method", isVisible),
    macro_declaration(node, file): void {
      file.define({ node, name: childOfType(node, "simple_identifier"), kind: "macro", exported: isVisible(node) });
    },
    init_declaration: special("init"),
    deinit_declaration: special("deinit"),
    subscript_declaration: special("subscript"),
    property_declaration: properties,
    protocol_property_declaration: properties,
  },
  linkage: (file, usage) => ({
    defines: [
      ...new Set(file.definitions.filter((it) => it.exported && !it.parent && it.kind !== "impl").map((it) => it.name)),
    ],
    uses: namesUsed(file, usage, FREE_CALL),
  }),
};

function special(name: string): Rule {
  return (node, file) => {
    const body = childOfType(node, "function_body", "computed_property");
    file.define({ node, name, kind: "method", body, exported: isVisible(node) });
  };
}

function properties(node: Node, file: SourceFile): void {
  if (file.isLocal) return;
  const body = field(node, "computed_value");
  for (const pattern of node.childrenForFieldName("name")) {
    file.define({ node, name: field(pattern, "bound_identifier"), kind: "variable", body, exported: isVisible(node) });
  }
}

/** What has no modifier is open to the other files of its module. */
function isVisible(node: Node): boolean {
  return !/\b(file)?private\b(?!\(set\))/.test(childOfType(node, "modifiers")?.text ?? "");
}
