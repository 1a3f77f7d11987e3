// What follows an answer: how far it can be trusted, and what it cost.
import type { AskResult } from "../answer/types.ts";
import { some } from "../core/format.ts";
import { plural } from "../core/text.ts";
import { questionLines, spendingLine } from "./recovery-text.ts";
import { bold, dim, type Text, yellow } from "./text.ts";

/** `repo` is the --repo that the user gave, if any. */
export function answerNotes(result: AskResult, repo?: string): Text[] {
  const { citations, sources, escalation, next_step, steps } = result;
  const unfounded = citations.filter(({ verified }) => !verified).map(({ text }) => text);
  const checked = citations.length - unfounded.length;
  const basis = sources.length > 0 ? `Shown ${some(sources.map(({ path }) => path), 4)}.` : "Shown no code.";
  return [
    ...unfounded.length > 0
      ? [[yellow("warning: "), `The model was never shown what it cites as ${some(unfounded, 5)}.`]]
      : [],
    ...escalation ? [[bold(yellow("Needs your answer.")), ` ${escalation.message}`]] : [],
    ...questionLines(result.questions),
    ...next_step ? [[bold("Next: "), next_step]] : [],
    dim(`${basis}${checked > 0 ? ` ${plural(checked, "citation")} checked.` : ""}`),
    spendingLine(plural(steps, "reply", "replies"), result, repo),
  ];
}
