// The names that a statement binds, and those that code reads.
import { isFunction, nameOf, unwrap } from "../declarations.ts";
import type { Tree } from "../tree.ts";

export interface Imported {
  /** What the file calls it: `*` for a wildcard, and empty if it binds no name. */
  readonly name: string;
  /** The same wherever the same thing is imported under the same name, however the statement is laid out. */
  readonly id: string;
}

const IMPORT =
  /^((future_)?import(_from)?_(statement|declaration)|(namespace_)?use_declaration|using_directive|preproc_include)$/;
const REQUIRE = /^(const|let|var)\s+(\w+|\{[\w\s,:]*\})\s*=\s*require\([^()]*\);?$/;

/** Undefined if the statement is no import. */
export function importsOf(node: Tree): Imported[] | undefined {
  if (!IMPORT.test(node.type) && !REQUIRE.test(node.text)) return undefined;
  const isItem = ({ type, role, parent }: Tree): boolean =>
    /^(import_spec(ifier)?|namespace_import|wildcard_import|use_wildcard|namespace_use_clause)$/.test(type) ||
    (role === "name" && parent === node) || (type === "identifier" && parent?.type === "import_clause") ||
    parent?.type === "object_pattern" ||
    (role === "name" && parent?.type === "variable_declarator" && type === "identifier") ||
    ((parent?.type === "use_list" || role === "argument") && !/use_list$/.test(type));
  const items = node.all(isItem).filter(isItem);
  if (items.length === 0) {
    return [{ name: node.type === "import_declaration" ? /(\w*)\s*;$/.exec(node.text)?.[1] ?? "" : "", id: node.key }];
  }
  return items.map((item) => {
    const owners = item.ancestors().filter(({ start }) => start >= node.start && start < item.start + 1);
    const origin = owners.map((owner) => owner.field("module_name", "source", "path", "value")?.text ?? "").join("");
    // Rust's `use a::b` is `use a::{b}`.
    const path = node.type === "use_declaration"
      ? [...owners.flatMap((owner) => owner.field("path")?.text ?? []).reverse(), item.text].join("::")
      : `${origin} ${item.parent?.type === "import_clause" ? "default " : ""}${item.text}`;
    const isPlain = node.type === "import_statement" && item.type === "dotted_name";
    const last = item.type === "wildcard_import" ? "*" : /(\w*)"?$/.exec(item.text)![1];
    const name = isPlain ? item.parts[0].text : item.type === "import_spec" ? item.field("name")?.text ?? last : last;
    return { name, id: isPlain ? `module ${item.text}` : path.replace(/\s+/g, " ").replaceAll("'", '"') };
  });
}

const ASSIGNMENT =
  /^((augmented_|operator_)?assignment(_expression|_statement)?|compound_assignment_expr|short_var_declaration|named_expression)$/;
const DECLARATOR =
  /^(variable_declarator|init_declarator|let_declaration|(var|const|type)_spec|property_element|as_pattern_target)$/;
const IDENTIFIER = /^(\w*identifier(_pattern)?|constant|name|\w+_variable)$/;
const MEMBER =
  /^(attribute|subscript(_expression)?|(member|selector|field|index|member_access|element_access)_expression|field_access|array_access|element_reference|call)$/;

export function isIdentifier(node: Tree): boolean {
  return IDENTIFIER.test(node.type);
}

/** What a statement assigns to or defines in its own scope: names, and members such as `cart.total`. */
export function targetsOf(statement: Tree): Tree[] {
  const opensScope = (node: Tree): boolean => isDefinition(node) || isFunction(node) || node.type === "decorator";
  return statement.all(opensScope).flatMap((node) => {
    if (isDefinition(node)) {
      return node.all((part) => part.role === "body").filter((part) => part.text === nameOf(node)).slice(0, 1);
    }
    const target = ASSIGNMENT.test(node.type) || /^for_(in_)?statement$/.test(node.type)
      ? node.field("left", "name")
      : DECLARATOR.test(node.type)
      ? node.field("name", "pattern", "declarator") ?? node.parts[0]
      : /^(delete_statement|update_expression|(inc|dec)_statement)$/.test(node.type)
      ? node.parts[0]
      : undefined;
    const isTarget = (part: Tree): boolean => isIdentifier(part) || isMember(part);
    return target?.all(isTarget).filter(isTarget) ?? [];
  });
}

export function isMember(node: Tree): boolean {
  return MEMBER.test(node.type);
}

export function isDefinition(node: Tree): boolean {
  return /(_definition|_declaration|_item|_def|^method|^class|^module)$/.test(node.type) && node.parent !== undefined &&
    !/^(field|parameter)_declaration$/.test(node.type) &&
    (node.field("name") !== undefined || node.type === "function_definition");
}

export function boundBy(statement: Tree): string[] {
  const imported = statement.all(isFunction).flatMap((node) => importsOf(node) ?? []).map(({ name }) => name);
  const memoized = /^(?:let!?|subject)\s*\(?\s*:(\w+)/.exec(unwrap(statement).text)?.slice(1) ?? [];
  return [...imported, ...memoized, ...targetsOf(statement).filter(isIdentifier).map(({ text }) => text)]
    .filter((name) => name !== "" && name !== "_");
}

/** Whether code in `scope` reads the name from outside, or with `asMember` also from an object. */
export function reads(scope: Tree, name: string, asMember: boolean = false): boolean {
  if (!scope.text.includes(name)) return false;
  return scope.all(({ type }) => IMPORT.test(type)).some((node) => {
    if (!isIdentifier(node) || node.text !== name) return false;
    const { role, parent } = node;
    const owner = parent?.field("object", "receiver", "operand", "value", "expression");
    const isOwned = /^(attribute|property|field|method|name)$/.test(role ?? "") && owner && owner.start < node.start;
    if (isOwned) return asMember && /^(self|cls|\$?this)$/.test(owner.text);
    if (role === "key" || (role === "name" && !/invocation/.test(parent!.type))) return false;
    return !node.ancestors().some((around) =>
      around.start >= scope.start && isFunction(around) && isLocal(around, name)
    );
  });
}

function isLocal(owner: Tree, name: string): boolean {
  const parameters = owner.field("parameters", "parameter")?.all(({ role }) => role === "value" || role === "type") ??
    [];
  if (parameters.some((node) => isIdentifier(node) && node.text === name && node.role !== "value")) return true;
  const body = owner.field("body");
  return body !== undefined && boundBy(body).includes(name);
}
