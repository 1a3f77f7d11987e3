import type { Node } from "web-tree-sitter";
import { field } from "../../../languages/syntax/syntax.ts";
import { before, type Dialect, kinds, partsOf, type Witness } from "../slots.ts";
import { Braces } from "./braces.ts";
import { utf16Literal } from "./literals.ts";

const MEMBERS = `method_declaration constructor_declaration destructor_declaration operator_declaration
  conversion_operator_declaration accessor_declaration local_function_statement`;

const braces = new Braces({
  blocks: kinds("block"),
  cases: kinds("switch_section"),
  heads: kinds(`${MEMBERS} lambda_expression anonymous_method_expression catch_clause finally_clause`),
  controls: kinds("if_statement for_statement foreach_statement while_statement do_statement using_statement"),
  // A lambda without braces may be an expression tree, which a probe would change.
  expressionBody: (body, owner) => body.type === "arrow_expression_clause" ? asBlock(body, owner) : "unknown",
});

export const csharp: Dialect = {
  witness(node, from) {
    const { type, parent } = node;
    const value = /^(property|indexer)_declaration$/.test(type) ? field(node, "value") : null;
    if (from && value?.type === "arrow_expression_clause") return asBlock(value, node);
    if (type === "switch_expression_arm" || type === "query_expression") return "unknown";
    const isListed = /^(global_statement|labeled_statement|preproc_(if|elif|else))$/.test(parent?.type ?? "");
    const inner = braces.witness(node, from);
    return inner ?? (isListed && type.endsWith("_statement") ? before(node) : undefined);
  },
  loading: (root) => braces.entries(root, [...kinds(MEMBERS)]),
  probe: (id, { name }) => `C${name}.Hit(${id})`,
  support: (text, { name, prefixes }, count) =>
    `${text}
#pragma warning disable
internal static class C${name}
{
    private static readonly bool[] Seen = new bool[${count}];

    internal static void Hit(int n)
    {
        if (Seen[n]) return;
        Seen[n] = true;
        foreach (string prefix in new[] { ${prefixes.map(utf16Literal).join(", ")} })
        {
            try
            {
                if (global::System.IO.Directory.Exists(global::System.IO.Path.GetDirectoryName(prefix)))
                    global::System.IO.Directory.CreateDirectory(prefix + n);
            }
            catch (global::System.Exception) { }
        }
    }
}
`,
};

/** Turns `=> value;` into a body with braces. */
function asBlock(arrow: Node, member: Node): Witness {
  const isGetter = /^(property|indexer)_declaration$/.test(member.type);
  const word = givesValue(member) && partsOf(arrow)[0].type !== "throw_expression" ? "return " : "";
  const open = (probe: string): string => `${isGetter ? "{ get " : ""}{ ${probe}; ${word}`;
  return {
    start: arrow.startIndex,
    end: member.endIndex,
    open,
    close: isGetter ? " } }" : " }",
    replaces: "=>".length,
  };
}

function givesValue(member: Node): boolean {
  if (member.type === "accessor_declaration") return member.children.some(({ text }) => text === "get");
  const type = (field(member, "returns") ?? field(member, "type"))?.text;
  const isAsync = member.children.some(({ text }) => text === "async");
  return type !== undefined && type !== "void" && (!isAsync || type.includes("<"));
}
