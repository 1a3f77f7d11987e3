// How a turn ended.
import type { AskResult } from "../../src/answer/types.ts";
import { shortId, some } from "../../src/core/format.ts";
import { plural } from "../../src/core/text.ts";
import { questionLines } from "../../src/present/recovery-text.ts";
import { sandboxLines } from "../../src/present/sandbox-text.ts";
import { evidenceLines } from "../../src/present/solve-text.ts";
import { bold, dim, DOT, dotted, green, red, yellow } from "../../src/present/text.ts";
import type { SolveResult } from "../../src/solve/types.ts";
import { Diff } from "../components/diff.tsx";
import { Flow, Hanging } from "../components/layout.tsx";
import { MARKS } from "../components/row.tsx";
import type { Block } from "../display.ts";

export interface Setting {
  /** The --repo that the user gave, if any. */
  readonly repo?: string;
  /** Set in a session, which has commands of its own, and says a thing once. */
  readonly said?: Set<string>;
}

/** `seen` says that the patch and its evidence stand just above. */
export function taskOutcome(result: SolveResult, seen: boolean, { repo, said }: Setting): Block[] {
  const { patch, patch_path, applied, files, commit, attempts, steps, tokens, task_id } = result;
  const sandbox = sandboxLines(result.sandbox).filter((line) => !said?.has(line));
  for (const line of sandbox) said?.add(line);
  if (!seen || !applied || result.next_step) {
    return [
      patch && !seen ? <Diff key="diff" patch={patch} /> : "",
      "",
      ...evidenceLines(result, repo),
      ...said && patch_path && !applied ? [["/apply", dim(" takes the kept patch.")]] : [],
    ];
  }
  const headline = [bold(green("Applied")), ` to ${some(files)}${commit ? `, in commit ${commit.slice(0, 8)}` : ""}`];
  const notes = dotted(
    steps > 0 ? plural(steps, "step") : plural(attempts, "attempt"),
    plural(tokens.prompt + tokens.completion, "token"),
    `cra show ${shortId(task_id)}`,
    `${said ? "/undo" : "cra undo"} reverses it`,
  );
  const under = [notes, ...sandbox].map((line) => ["\n", dim(line)]);
  return [<Hanging key="applied" lead={green("✓ ")}>{[headline, under]}</Hanging>];
}

/** What stands under an answer: how far it can be trusted, and what it cost. */
export function answerOutcome(result: AskResult): Block[] {
  const { citations, sources, escalation, questions, next_step, tokens, task_id } = result;
  const unverified = citations.filter(({ verified }) => !verified).map(({ text }) => text);
  const checked = citations.length - unverified.length;
  const notes = [
    ...checked > 0 ? [`${plural(checked, "citation")} checked`] : [],
    sources.length > 0 ? `from ${some(sources.map(({ path }) => path), 1)}` : "from no code",
    plural(tokens.prompt + tokens.completion, "token"),
    `cra show ${shortId(task_id)}`,
  ];
  const warning = [red("Unverified: "), unverified.join(", "), dim(". The model was never shown those lines.")];
  return [
    ...unverified.length > 0 ? [<Hanging key="unverified" lead={[MARKS.failed, " "]}>{warning}</Hanging>] : [],
    ...escalation ? [[bold(yellow("Needs your answer.")), ` ${escalation.message}`], ...questionLines(questions)] : [],
    ...next_step && !escalation ? [<Hanging key="next" lead={[MARKS.warning, " "]}>{next_step}</Hanging>] : [],
    <Flow key="notes" items={notes.map(dim)} gap={DOT} indent={2} />,
  ];
}
