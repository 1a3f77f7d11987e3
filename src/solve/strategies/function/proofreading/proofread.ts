// Shown faulty code, a tiny model copies it. Made to recite code that it has not seen, it shows what it expected instead.
import { fenceFor } from "../../../../core/prompt-text.ts";
import { codeLanguageOf } from "../../../../languages/notebook.ts";
import type { Prompt } from "../../../../models/fit-prompt.ts";
import { describeFailure } from "../../failure-report.ts";
import type { Attempt } from "../../strategy.ts";
import type { Candidate } from "../candidates.ts";
import { FUNCTION_INSTRUCTIONS } from "../instructions.ts";
import { abridge } from "../opening.ts";
import { weighCode } from "../recital.ts";
import { type Doubt, findDoubts } from "./doubts.ts";

const LINE_TOKENS = 80;

/** The doubts have offsets into the abridged code. Undefined if the server gives no odds after all. */
export async function proofread(attempt: Attempt, candidate: Candidate): Promise<Doubt[] | undefined> {
  const { head, body } = abridge(candidate);
  const prompt = await promptFor(attempt, candidate, openingOf(candidate) + head);
  const tokens = await weighCode(attempt.model, prompt, { head, body }, "proofread");
  return tokens && findDoubts(candidate.path, head + body, tokens);
}

/** The whole definition, with the doubted line as the model would have it. */
export async function mendLine(attempt: Attempt, candidate: Candidate, doubt: Doubt): Promise<string> {
  const { head, body, fullHead } = abridge(candidate);
  const code = head + body;
  const { at, found, expected, isSwap } = doubt;
  const end = `${code}\n`.indexOf("\n", at + found.length);
  let rest = code.slice(at + found.length, end);
  if (!isSwap) {
    const opening = openingOf(candidate);
    const lineSoFar = code.slice(code.lastIndexOf("\n", at) + 1, at) + expected;
    const prefill = `${opening}${code.slice(0, end)}\n${fenceFor(candidate.code)}\n` +
      `The last line has a bug. It should be:\n${opening}${lineSoFar}`;
    const prompt = await attempt.model.fitWhole(await promptFor(attempt, candidate, prefill));
    const call = { purpose: "mend", stop: ["\n"], maxTokens: LINE_TOKENS };
    const reply = prompt && await attempt.model.send(prompt, call);
    if (reply?.finish === "complete" && reply.text.startsWith(prefill)) {
      rest = reply.text.slice(prefill.length).trimEnd();
    }
  }
  return fullHead + code.slice(head.length, at) + expected + rest + code.slice(end);
}

function openingOf({ path, code }: Candidate): string {
  return `${fenceFor(code)}${codeLanguageOf(path)}\n`;
}

async function promptFor(attempt: Attempt, { path, definition }: Candidate, prefill: string): Promise<Prompt> {
  const { notes, task } = attempt;
  const failure = await describeFailure(attempt, {});
  return {
    parts: { instructions: FUNCTION_INSTRUCTIONS, project_notes: notes, task, previous_attempt: failure },
    request: `Write the correct code of \`${definition.qualifiedName}\` in ${path}.`,
    prefill,
  };
}
