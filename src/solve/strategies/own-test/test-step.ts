// A narrow step after a fix: the model writes one test, and we put it in its place.
import { ownFailure } from "../../../core/errors.ts";
import { clip, fenced, paragraphs, section } from "../../../core/prompt-text.ts";
import { areInert } from "../../../edits/guard/inert.ts";
import type { EditChanges } from "../../../edits/types.ts";
import { languageOf } from "../../../languages/registry.ts";
import type { Prompt } from "../../../models/fit-prompt.ts";
import { describeFailure } from "../failure-report.ts";
import { failedOwnTest, isGood } from "../past-attempts.ts";
import { type Attempt, withoutAnswer } from "../strategy.ts";
import { addTest, testIsComplete } from "./add-test.ts";
import { shortenedTests } from "./cut-test.ts";
import { excerptOf, openingOf } from "./test-file.ts";
import { findTestPlace, type Subject, type TestPlace, wantsTest } from "./test-place.ts";

export interface FixedSubject extends Subject {
  /** As much of it as the model is to see. */
  readonly code: string;
}

const INSTRUCTIONS = "You are an expert programmer. You write short, exact tests.";
const TINY_REPLY_TOKENS = 250;

/** The fix with a test, where one is wanted and comes out usable. Otherwise the fix as it is. */
export async function withOwnTest(attempt: Attempt, fix: EditChanges, subject: FixedSubject): Promise<EditChanges> {
  if (!wantsTest(attempt) || fix.newTests.length > 0 || await areInert(fix.changes)) return fix;
  const place = await findTestPlace(attempt, subject);
  if (!place) return fix;
  for (const reply of await askForTest(attempt, place, subject).catch((error) => void ownFailure(error)) ?? []) {
    const tested = await addTest(fix, { place, subject: subject.path, reply }, attempt.scope);
    if (tested) return tested;
  }
  return fix;
}

/** The readings of the reply, the best first. */
async function askForTest(attempt: Attempt, place: TestPlace, subject: FixedSubject): Promise<string[]> {
  const { model, size, history } = attempt;
  const prompt = await model.fitWhole(await promptFor(attempt, place, subject));
  if (!prompt) return [];
  const reply = await model.send(prompt, {
    purpose: "test",
    retries: history.filter((past) => isGood(past) || failedOwnTest(past)).length,
    maxTokens: size === "tiny" ? TINY_REPLY_TOKENS : undefined,
    isComplete: (text) => prompt.prefill !== undefined && testIsComplete(place, text),
  });
  if (reply.finish === "cut_off" && prompt.prefill) return shortenedTests(reply.text, place);
  return withoutAnswer(reply) ? [] : [reply.text];
}

async function promptFor(
  attempt: Attempt,
  { path, isNew, pattern }: TestPlace,
  subject: FixedSubject,
): Promise<Prompt> {
  const { model, allowance, history, scope } = attempt;
  const language = languageOf(path);
  const last = history.at(-1);
  const opening = !isNew && pattern ? `\n${openingOf(pattern.source, pattern.test)}` : "";
  return {
    parts: {
      instructions: INSTRUCTIONS,
      project_notes: attempt.notes,
      task: attempt.task,
      sources: paragraphs(
        section(`The code, in ${subject.path}:`, fenced(clip(subject.code, allowance.test), language)),
        pattern && section(
          `From ${pattern.source.path}:`,
          fenced(excerptOf(pattern.source, pattern.test, allowance.test), language),
        ),
      ),
      previous_attempt: last && failedOwnTest(last) ? await describeFailure(attempt, { last }) : "",
    },
    request: [
      isNew ? `Write the new file ${path}, with its imports and one short test` : "Write one more short test like that",
      "for the very case that the task describes. It must expect the right behaviour.",
      !pattern && `It is run by: ${scope.testCommand}`,
      !isNew && !model.capabilities.prefill && "Give only that test and any new import, in one code block.",
    ].filter(Boolean).join(" "),
    prefill: model.capabilities.prefill ? `\`\`\`${language}${opening}` : undefined,
  };
}
