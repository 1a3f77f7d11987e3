// The only module that knows jsonc-parser, which reads JSON with comments and trailing commas, and keeps positions.
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export { getNodeValue as valueOf, type Node };

export interface JsonDocument {
  /** As much as could be read. */
  readonly tree?: Node;
  readonly value?: unknown;
  /** The first mistake. */
  readonly problem?: { readonly line: number; readonly message: string };
}

/** With `strict`, a comment or a trailing comma is a mistake. */
export function parseJsonc(text: string, strict: boolean = false): JsonDocument {
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(text, errors, { disallowComments: strict, allowTrailingComma: !strict });
    const [problem] = errors.slice(0, 1).map(({ error, offset }) => ({
      line: lineAt(text, offset),
      message: printParseErrorCode(error).replace(/\B[A-Z]/g, " $&").toLowerCase(),
    }));
    return { tree, value: tree && getNodeValue(tree), problem };
  } catch {
    // The parser recurses, and throws only when the stack is full.
    return { problem: { line: 1, message: "nested too deeply" } };
  }
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
