import type { Node } from "web-tree-sitter";
import { field } from "../../../languages/syntax/syntax.ts";
import { around, at, before, type Dialect, isField, isSlot, kinds, partsOf } from "../slots.ts";
import { type Slot, startsLaterLine, type Witness } from "../slots.ts";
import { octalLiteral } from "./literals.ts";

const DEFINITIONS = kinds("function_definition class_definition decorated_definition");
/** Their first line has run once their block is entered. */
const HEADS = kinds("function_definition else_clause except_clause except_group_clause finally_clause case_clause");
/** A compound statement can have nothing before it on its line, so the probe joins its first expression. */
const FIRST_EXPRESSION: Readonly<Record<string, (node: Node) => Node | null>> = {
  if_statement: (node) => field(node, "condition"),
  elif_clause: (node) => field(node, "condition"),
  while_statement: (node) => field(node, "condition"),
  for_statement: (node) => field(node, "right"),
  match_statement: (node) => field(node, "subject"),
  with_statement: (node) => {
    let value = field(node.descendantsOfType("with_item")[0], "value");
    while (value && /^(as_pattern|parenthesized_expression|tuple)$/.test(value.type)) value = partsOf(value)[0];
    return value;
  },
};

// The module's globals, reached without a name that the module could have taken for something else.
const GLOBALS = "(lambda: 0).__globals__";
// Tests often replace `os.mkdir`, and hardly ever the built-in module behind it.
const MARK = [
  "g[k] = 1",
  "import sys",
  "o = sys.modules.get('posix') or sys.modules['nt']",
  "for p in ps + [str(g.get('__file__')).rpartition('/')[0].encode('utf8', 'replace') + near]:",
  " try: o.mkdir(p + n)",
  " except Exception: pass",
].join("\\n");

export const python: Dialect = {
  witness(node, from) {
    if (from && HEADS.has(node.type)) return entry(partsOf(node).at(-1)!);
    if (node.type === "lambda" && from) return wrapped(field(node, "body")!);
    if (node.type === "elif_clause") return slotOf(node);
    const { parent } = node;
    if (!parent || !node.isNamed) return undefined;
    if (isSkippable(node, parent)) return wrapped(node.type === "pair" ? field(node, "key")! : node);
    if (parent.type !== "block" && parent.type !== "module" || node.type === "case_clause") return undefined;
    return slotOf(node) ?? nearby(node);
  },
  isProse: isDocstring,
  loading: (root) => [partsOf(root).map(slotOf).find(isSlot) ?? at(root.endIndex, (probe) => `\n${probe}\n`)],
  probe(id, { name, prefixes, prefixFromSource }) {
    const key = `"__${name}_${id}__"`;
    const paths = prefixes.map((prefix) => `b${octalLiteral(prefix)}`).join(", ");
    const given = `"g": ${GLOBALS}, "k": ${key}, "n": b"${id}", "ps": [${paths}], "near": b"/${prefixFromSource}"`;
    return `(${key} in ${GLOBALS} or not __import__("builtins").exec("${MARK}", {${given}}))`;
  },
};

function wrapped(expression: Node): Slot {
  return around(expression, (probe) => `(${probe} and (`, "))");
}

function isSkippable(node: Node, parent: Node): boolean {
  if (parent.type === "boolean_operator") return startsLaterLine(node);
  if (/_comprehension$|^generator_expression$/.test(parent.type)) return isField(node, "body") && startsLaterLine(node);
  const isSpread = parent.type === "conditional_expression" && parent.endPosition.row > parent.startPosition.row;
  return isSpread && partsOf(parent)[1].id !== node.id;
}

function isDocstring(node: Node): boolean {
  if (node.type !== "expression_statement" || node.namedChildCount !== 1) return false;
  const string = node.firstNamedChild!;
  return /^(concatenated_)?string$/.test(string.type) && string.descendantsOfType("interpolation").length === 0;
}

function slotOf(statement: Node): Slot | undefined {
  const { type } = statement;
  if (type === "try_statement" || type === "class_definition") {
    return partsOf(field(statement, "body")).map(slotOf).find(isSlot);
  }
  if (DEFINITIONS.has(type) || type === "future_import_statement" || isDocstring(statement)) return undefined;
  if (!(type in FIRST_EXPRESSION)) return before(statement);
  const expression = FIRST_EXPRESSION[type](statement);
  return expression ? wrapped(expression) : undefined;
}

function entry(block: Node): Witness {
  const statements = partsOf(block);
  if (statements.length > 0 && statements.every(isDocstring)) {
    return at(statements[0].endIndex, (probe) => `; ${probe}`);
  }
  return statements.map(slotOf).find(isSlot) ?? "unknown";
}

/** A definition has run if its class or file has, or else the statement after it. */
function nearby(definition: Node): Witness | undefined {
  const block = definition.parent!;
  if (block.type === "module") return "loaded";
  if (block.parent!.type === "class_definition") return undefined;
  return partsOf(block).filter((node) => node.startIndex > definition.startIndex).map(slotOf).find(isSlot) ?? "unknown";
}
