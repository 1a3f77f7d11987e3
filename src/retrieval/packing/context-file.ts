import { countTokens } from "../../core/tokens.ts";
import type { Definition } from "../../languages/types.ts";
import type { ContextFile } from "../types.ts";
import type { SelectedFile } from "./selection.ts";

/** A selected file as a result gives it, with a score for each definition that is shown whole. */
export function contextFile(
  { source, tier, spans, note, text }: SelectedFile,
  scoreOf: (definition: Definition) => number,
): ContextFile {
  const definitions = source.definitions
    .filter(({ kind, declarationLine, endLine }) =>
      kind !== "window" && spans.some(([start, end]) => start <= declarationLine && endLine <= end)
    )
    .map((definition) => ({ ...definition, score: scoreOf(definition) }));
  const isWhole = spans.some(([start, end]) => start === 1 && end === source.lines.length);
  return { path: source.path, tier, tokens: countTokens(text), spans, isWhole, definitions, note, text };
}
