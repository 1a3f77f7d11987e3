import type { Node } from "web-tree-sitter";
import { field } from "../../../languages/syntax/syntax.ts";
import { around, at, before, type Dialect, isField, kinds, partsOf, type Slot, startsLaterLine } from "../slots.ts";
import { Braces } from "./braces.ts";
import { utf16Literal } from "./literals.ts";

const TYPES = kinds("interface_declaration type_alias_declaration ambient_declaration function_signature");
const FIELDS = kinds("field_definition public_field_definition");
/** A probe before these would part them from their overloads or their JSDoc. */
const DECLARATION = /_declaration$|^(import_statement|export_statement|function_signature|hash_bang_line)$/;

const braces = new Braces({
  blocks: kinds("statement_block"),
  cases: kinds("switch_case switch_default"),
  heads: kinds(`function_declaration function_expression generator_function generator_function_declaration
    arrow_function method_definition catch_clause finally_clause`),
  controls: kinds("if_statement for_statement for_in_statement while_statement do_statement with_statement"),
  staysFirst: (node) => isDirective(node) || node.previousNamedSibling?.type === "function_signature",
  expressionBody: afterComma,
});

/** Also TypeScript. */
export const javascript: Dialect = {
  witness(node, from) {
    const inner = braces.witness(node, from);
    if (inner || !node.isNamed) return inner;
    if (node.parent?.type === "program") return takesProbe(node) ? before(node) : "loaded";
    const initial = FIELDS.has(node.type) ? field(node, "value") : undefined;
    // A comma would take its name from a function.
    if (initial && !/function|class/.test(initial.type)) return afterComma(initial);
    return isSkippable(node) ? afterComma(node) : undefined;
  },
  sealed: (node) =>
    TYPES.has(node.type) || /^(im|ex)port_statement$/.test(node.type) && isOfTypes(node) ? "declared" : undefined,
  loading(root) {
    const first = partsOf(root).find(takesProbe);
    return [first ? before(first) : at(root.endIndex, (probe) => `\n;${probe};`)];
  },
  probe: (id, { name }) => `${name}(${id})`,
  // A function declaration is hoisted, so it can stand last. It finds `fs` without an import, in either module system.
  support(text, { name, prefixes }, _count, path) {
    const parameter = /\.[cm]?tsx?$/i.test(path) ? "(n: number): void" : "(n)";
    const builtIn = `g.process && g.process.getBuiltinModule && g.process.getBuiltinModule("fs")`;
    const body = [
      `var seen = ${name}; if (seen[n]) return; seen[n] = 1;`,
      `var g = globalThis, print = g.console && g.console.log;`,
      `var made = [${prefixes.map(utf16Literal).join(", ")}].some(function (p) {`,
      // A bundler would try to resolve a plain "fs".
      `try { ((${builtIn}) || require("fs".slice(0))).mkdirSync(p + n); return true; }`,
      `catch (e) { return !!e && e.code === "EEXIST"; } });`,
      `if (!made && print) print("${name}_" + n + " ran");`,
    ];
    const unchecked = "/* eslint-disable */ /* istanbul ignore next */ /* c8 ignore next 2 */\n// @ts-ignore";
    return `${text}\n${unchecked}\nfunction ${name}${parameter} { ${body.join(" ")} }\n`;
  },
};

function afterComma(expression: Node): Slot {
  return around(expression, (probe) => `(${probe}, `, ")");
}

function isDirective(statement: Node): boolean {
  return statement.type === "expression_statement" && statement.firstNamedChild?.type === "string";
}

function isOfTypes(statement: Node): boolean {
  return statement.child(1)?.type === "type" || TYPES.has(field(statement, "declaration")?.type ?? "");
}

function takesProbe(statement: Node): boolean {
  return !DECLARATION.test(statement.type) && !isDirective(statement) && statement.type !== "empty_statement";
}

function isSkippable(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === "ternary_expression") return startsLaterLine(node);
  return parent?.type === "binary_expression" && /^(&&|\|\||\?\?)$/.test(field(parent, "operator")!.type) &&
    isField(node, "right") && startsLaterLine(node);
}
