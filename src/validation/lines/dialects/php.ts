import type { Node } from "web-tree-sitter";
import { field } from "../../../languages/syntax/syntax.ts";
import { around, before, type Dialect, inBraces, kinds, partsOf, type Slot } from "../slots.ts";
import { Braces } from "./braces.ts";
import { octalLiteral } from "./literals.ts";

/** Tags, the text between them, and what has to open a file. */
const NO_STATEMENT = kinds("php_tag php_end_tag text text_interpolation declare_statement namespace_definition");

const braces = new Braces({
  blocks: kinds("compound_statement colon_block"),
  cases: kinds("case_statement default_statement"),
  heads: kinds(`function_definition method_declaration anonymous_function anonymous_function_creation_expression
    arrow_function catch_clause finally_clause else_clause property_hook`),
  controls: kinds("if_statement else_if_clause for_statement foreach_statement while_statement do_statement"),
  staysFirst: (node) => !takesProbe(node),
  expressionBody: (body, owner) => owner.type === "else_clause" ? inBraces(body) : wrapped(body),
});

export const php: Dialect = {
  witness(node, from) {
    const { type, parent } = node;
    if (type === "else_if_clause") return wrapped(partsOf(field(node, "condition"))[0]);
    if (from && /^match_(conditional|default)_expression$/.test(type)) {
      return wrapped(field(node, "return_expression")!);
    }
    if (type === "text" || isEchoed(node)) return "unknown";
    if (parent?.type !== "program") return braces.witness(node, from);
    return (from && braces.witness(node, from)) ?? (takesProbe(node) ? before(node) : "loaded");
  },
  loading(root) {
    const statements = partsOf(root).flatMap((node) =>
      node.type === "namespace_definition" ? partsOf(field(node, "body")) : [node]
    );
    return statements.filter(takesProbe).slice(0, 1).map(before);
  },
  // A constant, as test runners watch global variables. They may also turn a silenced warning into an error.
  probe(id, { name, prefixes, prefixFromSource }) {
    const paths = [...prefixes.map((prefix) => octalLiteral(prefix + id)), `__DIR__ . "/${prefixFromSource}${id}"`];
    const mark = "function ($p) { return \\is_dir(\\dirname($p)) && !\\is_dir($p) && @\\mkdir($p); }";
    return `(\\defined("${name}_${id}") || \\define("${name}_${id}", \\count(\\array_map(${mark}, [${
      paths.join(", ")
    }]))))`;
  },
};

function wrapped(expression: Node): Slot {
  return around(expression, (probe) => `(${probe} ? (`, ") : null)");
}

/** What follows `<?=` is printed, and a probe there would be printed instead. */
function isEchoed(node: Node): boolean {
  return node.type === "expression_statement" && !!node.previousSibling?.text.endsWith("<?=");
}

function takesProbe(statement: Node): boolean {
  return !NO_STATEMENT.has(statement.type) && !isEchoed(statement);
}
