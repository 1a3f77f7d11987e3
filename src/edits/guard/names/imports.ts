// What a name means inside an import statement.
import { isFunction } from "../declarations.ts";
import type { ParsedFile, Tree } from "../tree.ts";
import type { Binding } from "./bindings.ts";
import { familyOf, segmentsOf } from "./owners.ts";

export interface Imported {
  readonly statement: Tree;
  /** The module or path that the name is taken from. Absent where the name is a module's, or a mere alias. */
  readonly from?: string;
  /** Whether it is this file's name for the module's default export. */
  readonly isDefault?: boolean;
  /** Set where the file can then use the bare name. */
  readonly binding?: Binding;
}

const STATEMENT =
  /^(import(_from)?_(statement|declaration)|(namespace_)?use_declaration|using_directive|export_statement|variable_declarator)$/;
export const REQUIRE = /^\(?(?:require|await\s+import)\(\s*["']([^"']+)["']\s*\)\)?$/;

export function importAt(leaf: Tree, file: ParsedFile): Imported | undefined {
  const statement = leaf.ancestors().find(({ type }) => STATEMENT.test(type));
  if (!statement || (file.language === "php" && statement.type === "use_declaration")) return undefined;
  const isScript = familyOf(file.language) === "javascript";
  const source = statement.type === "variable_declarator"
    ? isScript && leaf.end <= statement.field("name")!.end && REQUIRE.exec(statement.field("value")?.text ?? "")?.[1]
    : statement.field("source")?.text.slice(1, -1);
  if (!source && /^(export_statement|variable_declarator)$/.test(statement.type)) return undefined;
  const item = leaf.ancestors().find((node) => node.start >= statement.start && aliasIn(node));
  const alias = item && aliasIn(item);
  const isAlias = alias !== undefined && alias.start <= leaf.start && leaf.end <= alias.end;
  const isOtherName = isAlias &&
    segmentsOf(item!.parts.find((part) => part !== alias)?.text ?? "").at(-1) !== leaf.text;
  const isLast = !/^\s*(\.|::|\\)/.test(file.text.slice(leaf.end, leaf.end + 20));
  const scope = statement.ancestors().find((around) => isFunction(around) || around.type === "mod_item") ?? file.root;
  const bound = (binds: boolean): Binding | undefined =>
    binds && statement.type !== "export_statement"
      ? { level: "import", kind: "value", declarer: statement, scope }
      : undefined;
  const binding = bound(alias ? isAlias : isLast);
  if (isOtherName || file.language === "go") return { statement, binding };
  if (isScript) {
    if (/^namespace_(im|ex)port$/.test(leaf.parent!.type)) return { statement, binding };
    const isDefault = leaf.parent!.type === "import_clause" || leaf.parent === statement;
    return { statement, from: source || undefined, isDefault, binding };
  }
  if (file.language !== "python") return { statement, from: pathBefore(leaf, statement), binding };
  const module = statement.field("module_name");
  if (!module) return { statement, binding: bound(alias ? isAlias : leaf.start === leaf.parent!.start) };
  return leaf.end <= module.end ? { statement } : { statement, from: module.text, binding };
}

function aliasIn(node: Tree): Tree | undefined {
  if (node.type === "pair_pattern") return node.field("value");
  return node.type === "using_directive" ? node.field("name") : node.field("alias");
}

/** `a::b` for `c` in both `use a::b::c` and `use a::{b::c, d}`. */
function pathBefore(leaf: Tree, statement: Tree): string {
  const groups = leaf.ancestors().filter(({ type }) => /^(use_list|namespace_use_group)$/.test(type)).reverse();
  const ending = ({ start }: Tree): string =>
    /(?:[\p{L}\w]+(?:\.|::|\\))*$/u.exec(leaf.source.slice(Math.max(statement.start, start - 200), start))![0];
  return [...groups, leaf].map(ending).join("").replace(/(\.|::|\\)$/, "");
}
