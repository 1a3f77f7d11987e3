import { lineAt, type Node, parseJsonc, valueOf } from "../core/jsonc.ts";
import type { Entry, ParsedFile } from "./entries.ts";

/** `32k` and `32_768` are no JSON, but leave no doubt. */
const BARE_COUNT = /(":\s*)(\d+[kK]|\d+(?:_\d+)+)(?=\s*([,}]|$))/g;

export function readJson(lines: readonly string[]): ParsedFile {
  const text = lines.map((line) => line.replace(BARE_COUNT, '$1"$2"')).join("\n");
  const { tree, problem } = parseJsonc(text);
  if (problem) {
    const message = `this is not JSON (${problem.message}): ${lines[problem.line - 1].trim().slice(0, 80)}`;
    return { entries: [], problems: [{ line: problem.line, message }] };
  }
  if (tree?.type !== "object") return { entries: [], problems: [{ line: 1, message: "the JSON must be one object" }] };
  const entriesOf = (node: Node, path: readonly string[]): Entry[] =>
    node.type === "object"
      ? node.children!.flatMap(({ children: [key, value] = [] }) => entriesOf(value, [...path, key.value]))
      : [{ path, value: valueOf(node), line: lineAt(text, node.parent!.offset) }];
  return { entries: entriesOf(tree, []), problems: [] };
}
