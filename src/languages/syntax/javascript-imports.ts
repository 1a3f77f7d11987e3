import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import { childOfType, field, unquote } from "./syntax.ts";

export function readImport(node: Node, file: SourceFile): void {
  const source = field(node, "source") ?? field(childOfType(node, "import_require_clause"), "source");
  if (!source) return;
  const clause = childOfType(node, "import_clause");
  const { names, as } = bindings(childOfType(clause, "named_imports"));
  const whole = childOfType(clause, "identifier");
  const alias = childOfType(clause, "namespace_import")?.lastNamedChild?.text;
  if (whole) names.push("default"), as.push(whole.text);
  if (alias) names.push("*"), as.push(alias);
  file.depend(node, { from: unquote(source), names, as, alias });
}

export function readExport(node: Node, file: SourceFile): void {
  const source = field(node, "source");
  const clause = childOfType(node, "export_clause");
  const { names, as } = bindings(clause);
  if (!source) {
    for (const name of [...names, ...as]) file.exportedNames.add(name);
    return;
  }
  if (!clause) names.push("*"), as.push(childOfType(node, "namespace_export")?.lastNamedChild?.text ?? "*");
  file.depend(node, { from: unquote(source), names, as, form: "reexport" });
}

/** `require("x")` and `import("x")`. */
export function readRequire(call: Node, file: SourceFile): void {
  const source = field(call, "arguments")?.firstNamedChild;
  if (source?.type !== "string" || !/^(require|import)$/.test(field(call, "function")?.text ?? "")) return;
  const from = unquote(source);
  const holder = file.enclosing;
  if (holder?.type === "assignment_expression" && field(holder, "left")?.text === "module.exports") {
    return file.depend(holder, { from, names: ["*"], form: "reexport" });
  }
  const target = holder?.type === "variable_declarator" ? field(holder, "name") : null;
  if (target?.type === "object_pattern") file.depend(holder!, { from, ...bindings(target) });
  else file.depend(call, { from, alias: target?.text });
}

/** The entries of `{ a, b as c }` or `{ a, b: c }`. */
function bindings(list: Node | undefined): { names: string[]; as: string[] } {
  const entries = list?.namedChildren.filter(({ type }) => type !== "comment" && type !== "rest_pattern") ?? [];
  const names = entries.map((entry) =>
    (field(entry, "name") ?? field(entry, "key") ?? field(entry, "left") ?? entry).text
  );
  return { names, as: entries.map((entry, at) => (field(entry, "alias") ?? field(entry, "value"))?.text ?? names[at]) };
}
