import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import { childOfType, field, type Syntax, unquote } from "./syntax.ts";

export const syntax: Syntax = {
  comments: "comment hash_bang_line",
  literals: "string",
  functions: "function_declaration function_definition for_statement",
  landmarks: "variable_declaration",
  keywords: `_ and break do else elseif end false for function goto if in local nil not or repeat return self then true
    until while`,
  commentMarks: /^[ \t]*--(\[=*\[|-*)|(--)?\]=*\][ \t]*$/gm,
  rules: {
    function_declaration(node, file): void {
      const exported = !file.startsWith(node, /local\b/y);
      file.define({ node, ...pathOf(field(node, "name"), file), kind: "function", body: bodyOf(node), exported });
    },
    assignment_statement(inner, file): void {
      const node = file.wrapped(inner, "variable_declaration");
      const values = childOfType(inner, "expression_list")?.childrenForFieldName("value") ?? [];
      childOfType(inner, "variable_list")?.childrenForFieldName("name").forEach((target, at) => {
        const value: Node | undefined = values[at];
        const isFunction = value?.type === "function_definition";
        if (!isFunction && (file.isLocal || (value && file.startsWith(value, /(pcall\()?require\b/y)))) return;
        const shape = isFunction ? { kind: "function", body: bodyOf(value) } as const : { kind: "variable" } as const;
        file.define({ node, ...pathOf(target, file), ...shape, exported: node === inner });
      });
    },
    field(node, file): void {
      const [name, value] = [field(node, "name"), field(node, "value")];
      if (file.isLocal || name?.type !== "identifier" || value?.type !== "function_definition") return;
      file.define({ node, name, kind: "function", body: bodyOf(value), exported: true });
    },
    return_statement(node, file): void {
      if (file.isLocal) return;
      const value = childOfType(node, "expression_list")?.firstNamedChild;
      const given = value?.type === "table_constructor" ? value.namedChildren.map((it) => field(it, "value")) : [value];
      for (const name of given) if (name?.type === "identifier") file.exportedNames.add(name.text);
    },
    function_call(node, file): void {
      if (file.startsWith(node, /(?:require|dofile|loadfile)\b|pcall\(require\b/y)) readRequire(node, file);
      else if (file.startsWith(node, /(?:describe|context|it|test|spec)\(/y)) testBlock(node, file);
    },
  },
};

/** `Cart:total` is `total` of `Cart`. An entry such as `list[1]` has no name. */
function pathOf(target: Node | null, file: SourceFile): { name: Node | null; qualifier?: string } {
  if (!target || target.type === "identifier") return { name: target };
  if (!/^[\p{L}\w.:]+$/u.test(target.text)) return { name: null };
  const qualifier = field(target, "table")?.text;
  return { name: target.lastNamedChild, qualifier: qualifier === "self" && file.owner ? undefined : qualifier };
}

function bodyOf(definition: Node): Node | null | undefined {
  return field(definition, "parameters")?.nextSibling;
}

function readRequire(node: Node, file: SourceFile): void {
  const callee = field(node, "name")?.text;
  if (!callee || !/^\w+$/.test(callee)) return;
  const path = field(node, "arguments")?.namedChild(callee === "pcall" ? 1 : 0);
  const from = path?.type === "string" && field(path, "content")?.text;
  if (from) file.depend(node, { from, form: callee.endsWith("file") ? "file" : undefined });
}

function testBlock(node: Node, file: SourceFile): void {
  const [title, callback] = field(node, "arguments")?.namedChildren ?? [];
  if (title?.type !== "string" || callback?.type !== "function_definition") return;
  file.define({ node, name: unquote(title), kind: "function", body: bodyOf(callback), exported: false });
}
