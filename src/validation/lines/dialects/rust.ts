import type { Node } from "web-tree-sitter";
import { childOfType, field } from "../../../languages/syntax/syntax.ts";
import { before, type Dialect, inBraces, isComment, kinds, partsOf, type Witness } from "../slots.ts";
import { Braces } from "./braces.ts";
import { rustLiteral } from "./literals.ts";

const braces = new Braces({
  blocks: kinds("block"),
  cases: new Set(),
  heads: kinds("function_item closure_expression"),
  controls: kinds("if_expression while_expression for_expression loop_expression"),
  staysFirst: (node) => node.type === "label" || isItem(node),
  before: beforeAttributes,
  expressionBody: inBraces,
});

export const rust: Dialect = {
  witness(node, from) {
    if (node.type === "match_arm" && from) return inBraces(field(node, "value")!);
    // A macro outside a function may make functions.
    if (node.type === "macro_invocation" && !isInFunction(node)) return "unknown";
    return braces.witness(node, from);
  },
  sealed,
  loading: (root) => braces.entries(root, ["function_item"], sealed),
  // It stands alone, as a module cannot name the file that it lies in. `extern crate` serves `no_std` crates too.
  probe(id, { prefixes }) {
    const paths = prefixes.map((prefix) => rustLiteral(prefix + id)).join(", ");
    const atomic = "cra_std::sync::atomic";
    return `{ extern crate std as cra_std; static CRA_SEEN: ${atomic}::AtomicBool = ${atomic}::AtomicBool::new(false); ` +
      `if !CRA_SEEN.load(${atomic}::Ordering::Relaxed) { CRA_SEEN.store(true, ${atomic}::Ordering::Relaxed); ` +
      `for cra_path in &[${paths}] { let _cra_made = cra_std::fs::create_dir(cra_path); } } }`;
  },
};

function sealed(node: Node): Witness | undefined {
  const isConstFunction = node.type === "function_item" &&
    childOfType(node, "function_modifiers")?.children.some(({ type }) => type === "const");
  if (isConstFunction || node.type === "macro_definition") return "unknown";
  if (!/^(const_item|static_item|const_block|enum_item|array_type|type_arguments)$/.test(node.type)) return undefined;
  if (node.descendantsOfType("closure_expression").length > 0) return "unknown";
  const isPartOfCode = !node.type.endsWith("_item") && node.descendantsOfType("block").length === 0;
  return isPartOfCode ? undefined : "declared";
}

/** An item may follow a block's last statement, where a probe could never run. */
function isItem(node: Node | null): boolean {
  if (node?.type === "attribute_item" || (node && isComment(node))) return isItem(node.nextNamedSibling);
  return /_item$|^(use_declaration|macro_definition)$/.test(node?.type ?? "");
}

function isInFunction({ parent }: Node): boolean {
  return !!parent && (parent.type === "function_item" || isInFunction(parent));
}

/** The grammar has a statement's attributes as statements of their own. */
function beforeAttributes(statement: Node): Witness {
  const siblings = partsOf(statement.parent);
  let first = siblings.findIndex(({ id }) => id === statement.id);
  let last = first;
  while (siblings[first - 1]?.type === "attribute_item") first--;
  while (siblings[last]?.type === "attribute_item") last++;
  const isConditional = siblings.slice(first, last).some((node) => /^#\[\s*cfg\b/.test(node.text));
  return isConditional ? "unknown" : before(siblings[first]);
}
