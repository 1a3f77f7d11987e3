import type { Node } from "web-tree-sitter";
import { field } from "../../../languages/syntax/syntax.ts";
import {
  around,
  before,
  type Dialect,
  isField,
  kinds,
  partsOf,
  type Slot,
  startsLaterLine,
  type Witness,
} from "../slots.ts";
import { octalLiteral } from "./literals.ts";

const LISTS = kinds("program body_statement block_body then else do begin ensure");
const NOT_STATEMENTS = kinds("rescue else ensure heredoc_body empty_statement uninterpreted");
/** Their head has run once their body is entered. */
const HEADS = kinds("method singleton_method block do_block lambda when in_clause rescue");

export const ruby: Dialect = {
  witness(node, from) {
    const { type, parent } = node;
    if (type === "heredoc_body") return opener(node);
    if (from && HEADS.has(type)) return entry(field(node, "body"));
    if (from && (type === "else" || type === "ensure")) return entry(node);
    if (type === "elsif" && node.isNamed) return wrapped(field(node, "condition")!);
    if (!parent || !node.isNamed || NOT_STATEMENTS.has(type)) return undefined;
    if (LISTS.has(parent.type)) return before(node);
    const isGuarded = parent.type.endsWith("_modifier") &&
      isField(node, parent.type === "rescue_modifier" ? "handler" : "body");
    // `begin ... end while` runs once before its test, which it would not in parentheses.
    return (isGuarded && type !== "begin") || isSkippable(node, parent) ? wrapped(node) : undefined;
  },
  loading: (root) => statementsOf(root).slice(0, 1).map(before),
  probe(id, { name, prefixes, prefixFromSource }) {
    const paths = [...prefixes.map((prefix) => octalLiteral(prefix + id)), `"#{__dir__}/${prefixFromSource}${id}"`];
    return `($${name}_${id} ||= [${paths.join(", ")}].each { |cra_path| ::Dir.mkdir(cra_path) rescue nil })`;
  },
};

function wrapped(expression: Node): Slot {
  return around(expression, (probe) => `(${probe}; `, ")");
}

function statementsOf(list: Node): Node[] {
  return partsOf(list).filter(({ type }) => !NOT_STATEMENTS.has(type));
}

function entry(body: Node | null): Witness {
  if (!body) return "unknown";
  if (body.type === "block" || body.type === "do_block") return entry(field(body, "body"));
  if (!LISTS.has(body.type)) return wrapped(body);
  const [first] = statementsOf(body);
  return first ? before(first) : "unknown";
}

function isSkippable(node: Node, parent: Node): boolean {
  if (parent.type === "conditional") return startsLaterLine(node);
  return parent.type === "binary" && /^(&&|\|\|)$/.test(field(parent, "operator")!.type) && startsLaterLine(node);
}

/** The text of a heredoc lies outside the statement that opens it. */
function opener(heredoc: Node): Witness {
  const openers = heredoc.tree.rootNode.descendantsOfType("heredoc_beginning");
  let from = openers.findLast(({ startIndex }) => startIndex < heredoc.startIndex);
  for (; from?.parent; from = from.parent) {
    const witness = from.parent.type === "heredoc_body" ? "unknown" : ruby.witness(from.parent, from);
    if (witness) return witness;
  }
  return "unknown";
}
