import type { Node } from "web-tree-sitter";
import { field } from "../../../languages/syntax/syntax.ts";
import { around, type Dialect, inBraces, kinds, partsOf, type Witness } from "../slots.ts";
import { Braces } from "./braces.ts";
import { utf16Literal } from "./literals.ts";

const FUNCTIONS = ["method_declaration", "constructor_declaration", "compact_constructor_declaration"];
/** As a lambda's body these may or may not give a value, which only the compiler knows. */
const MAY_BE_VOID = kinds("method_invocation assignment_expression update_expression object_creation_expression");

const braces = new Braces({
  blocks: kinds("block constructor_body"),
  cases: kinds("switch_block_statement_group"),
  heads: new Set([...FUNCTIONS, "lambda_expression", "catch_clause", "finally_clause", "static_initializer"]),
  controls: kinds("if_statement for_statement enhanced_for_statement while_statement do_statement"),
  staysFirst: ({ type }) => type === "explicit_constructor_invocation",
  expressionBody: lambdaBody,
});

export const java: Dialect = {
  witness: (node, from) => node.type === "switch_rule" && from ? ruleEntry(node) : braces.witness(node, from),
  loading: (root) => braces.entries(root, [...FUNCTIONS, "static_initializer"]),
  probe: (id, { name }) => `${name}.hit(${id})`,
  support: (text, { name, prefixes }, count) =>
    `${text}
final class ${name} {
  private static final boolean[] SEEN = new boolean[${count}];

  private ${name}() {}

  static int hit(int n) {
    if (SEEN[n]) return n;
    SEEN[n] = true;
    for (java.lang.String prefix : new java.lang.String[] {${prefixes.map(utf16Literal).join(", ")}}) {
      try {
        if (new java.io.File(prefix + n).mkdir()) break;
      } catch (java.lang.RuntimeException refused) {
        break;
      }
    }
    return n;
  }

  static <T> T then(int n, T value) {
    return value;
  }
}
`,
};

function lambdaBody(body: Node, lambda: Node): Witness {
  if (!MAY_BE_VOID.has(body.type)) return around(body, (probe) => `{ ${probe}; return `, "; }");
  // A parameter on which a method is called can pass through the probe and keep its type.
  let receiver = body;
  while (field(receiver, "object")) receiver = field(receiver, "object")!;
  const parameters = field(lambda, "parameters")!.descendantsOfType("identifier");
  if (receiver.type !== "this" && !parameters.some(({ text }) => text === receiver.text)) return "unknown";
  return around(receiver, (probe) => `${probe.split(".")[0]}.then(${probe}, `, ")");
}

function ruleEntry(rule: Node): Witness {
  const body = partsOf(rule).at(-1)!;
  if (body.type === "block") return braces.entry(body);
  const holder = rule.parent!.parent!.parent!.type;
  const isStatement = /^(block|constructor_body|switch_block_statement_group|(if|labeled|\w*for|while)_statement)$/
    .test(holder);
  return isStatement || body.type === "throw_statement"
    ? inBraces(body)
    : around(body, (probe) => `{ ${probe}; yield `, " }");
}
