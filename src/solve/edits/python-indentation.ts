// The Python grammar accepts most wrong indentation, which is the mistake that models make most.
import type { SyntaxProblem } from "../../languages/types.ts";
import { indentOf, isBlank } from "./indentation.ts";
import { blockEnd, maskLines } from "./masking.ts";

export function indentationProblems(lines: readonly string[]): SyntaxProblem[] {
  const masked = maskLines("python", lines);
  const problems: SyntaxProblem[] = [];
  const levels = [""];
  let opensBlock = false;
  for (let at = 0; at < lines.length; at++) {
    if (isBlank(masked[at])) continue;
    const report = (message: string): number => problems.push({ line: at + 1, message });
    const indent = indentOf(lines[at]);
    if (indent.length > levels.at(-1)!.length) {
      if (!opensBlock) report("unexpected indentation");
      else if (!indent.startsWith(levels.at(-1)!)) report("tabs and spaces are mixed");
      levels.push(indent);
    } else {
      if (opensBlock) report("expected an indented block");
      while (levels.at(-1)!.length > indent.length) levels.pop();
      if (levels.at(-1) !== indent) {
        report("the indentation matches no outer level");
        levels.push(indent);
      }
    }
    at = (blockEnd(masked, at) ?? lines.length) - 1;
    opensBlock = masked[at].trimEnd().endsWith(":");
  }
  return opensBlock ? [...problems, { line: lines.length, message: "expected an indented block" }] : problems;
}
