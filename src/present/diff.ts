import { splitLines } from "../core/text.ts";
import { bold, cyan, dim, green, red, type Text } from "./text.ts";

export function diffLines(patch: string): Text[] {
  let inHunk = false;
  return splitLines(patch).map((line) => {
    if (line.startsWith("diff --git ")) inHunk = false;
    if (line.startsWith("@@")) inHunk = true;
    if (!inHunk) return /^(---|\+\+\+) /.test(line) ? bold(line) : dim(line);
    return ({ "@": cyan, "+": green, "-": red }[line[0]] ?? String)(line);
  });
}
