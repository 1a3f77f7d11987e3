import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import type { DefinitionKind } from "../types.ts";
import { childOfType, declares, field, isUnbalanced, type Syntax, unquote } from "./syntax.ts";

/** A type is a value, which a constant names. */
const TYPE_KINDS: Readonly<Record<string, DefinitionKind>> = {
  struct_declaration: "struct",
  union_declaration: "struct",
  opaque_declaration: "struct",
  enum_declaration: "enum",
  error_set_declaration: "enum",
};

export const syntax: Syntax = {
  comments: "comment",
  literals: "string multiline_string character",
  functions: "function_declaration test_declaration comptime_declaration block",
  keywords: `_ align and anyerror anytype bool break catch comptime const continue defer else enum errdefer error export
    extern f32 f64 false fn for i32 i64 if inline isize null opaque or orelse packed pub return struct switch test
    threadlocal true try type u8 u16 u32 u64 undefined union unreachable usingnamespace usize var void volatile while`,
  isBroken: isUnbalanced,
  rules: {
    function_declaration: declares("function", isPublic),
    variable_declaration(node, file): void {
      // The grammar gives an assignment the same type.
      if (!file.startsWith(node, /(?:pub|export|extern|threadlocal|const|var)\b/y)) return;
      const value = node.lastNamedChild;
      const kind = TYPE_KINDS[value?.type ?? ""] ?? "variable";
      const exported = isPublic(node, file);
      if (kind === "variable" && (file.isLocal || (!exported && value && file.startsWith(value, /@import\(/y)))) return;
      const body = kind === "variable" ? undefined : value!.children.find(({ type }) => type === "{");
      file.define({ node, name: childOfType(node, "identifier"), kind, body, exported });
    },
    test_declaration(node, file): void {
      const title = childOfType(node, "string", "identifier");
      const name = title?.type === "string" ? unquote(title) : `test ${title?.text ?? ""}`.trim();
      file.define({ node, name, kind: "function", body: childOfType(node, "block"), exported: false });
    },
    builtin_function(node, file): void {
      if (file.startsWith(node, /@import\(/y)) readImport(node, file);
    },
  },
  modulesBoundBy: ({ alias }) => alias,
};

function readImport(node: Node, file: SourceFile): void {
  const path = childOfType(childOfType(node, "arguments"), "string");
  if (!path) return;
  const [from, parent] = [unquote(path), node.parent];
  const member = parent?.type === "field_expression" ? field(parent, "member")?.text : undefined;
  const holder = member ? parent?.parent : parent;
  const local = holder?.type === "variable_declaration" ? childOfType(holder, "identifier")?.text : undefined;
  const statement = local ? holder! : node;
  file.depend(statement, member ? { from, names: [member], as: [local ?? member] } : { from, alias: local });
}

function isPublic(node: Node, file: SourceFile): boolean {
  return file.startsWith(node, /(?:pub|export)\b/y);
}
