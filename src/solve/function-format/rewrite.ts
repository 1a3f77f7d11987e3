import { UsageError } from "../../core/errors.ts";
import { countTokens } from "../../core/tokens.ts";
import { languageOf } from "../../languages/registry.ts";
import type { Reply } from "../../models/types.ts";
import type { Attempt, Brief } from "../attempt.ts";
import { definitionIsComplete } from "../edits/definitions.ts";
import { mentions } from "../edits/source.ts";
import type { DefinitionRewrite } from "../edits/types.ts";
import { describeFailure } from "../failure.ts";
import { clip, fenced, fenceFor, paragraphs, type Prompt, section } from "../prompt.ts";
import { REQUEST_FORM } from "../refinement.ts";
import { type Candidate, isOf, triesOf } from "./candidates.ts";
import { FUNCTION_INSTRUCTIONS } from "./instructions.ts";
import { documentedHeadOf, headOf } from "./opening.ts";

export interface Assignment {
  readonly candidate: Candidate;
  /** Every candidate, for the code that this one uses. */
  readonly ranked: readonly Candidate[];
  readonly base?: Attempt;
  /** Rewrites that will be applied together with this one. */
  readonly settled: readonly DefinitionRewrite[];
}

const UNKNOWN_NAME = /NameError|ReferenceError|is not defined|undefined: |cannot find|not declared|undeclared/i;
/** A tiny model that has written this much more than the original is running on. */
const RUNAWAY = { factor: 2, tokens: 120 } as const;

/** Has one definition written anew, from a prompt about it alone. Undefined if the budget cannot hold it whole. */
export async function rewrite(brief: Brief, assignment: Assignment): Promise<Reply | undefined> {
  const { candidate } = assignment;
  const tries = triesOf(candidate, brief.history);
  const prompt = await promptFor(brief, assignment, tries);
  const fitted = await brief.conversation.fit(prompt).catch((error: unknown) => {
    if (!(error instanceof UsageError)) throw error;
  });
  if (!fitted) return undefined;
  const capped = brief.size === "tiny" && !tries.some(({ outcome }) => outcome === "cut_off");
  return await brief.conversation.send(fitted, {
    purpose: "solve",
    retries: tries.length,
    maxTokens: capped ? countTokens(candidate.code) * RUNAWAY.factor + RUNAWAY.tokens : undefined,
    // A large model ends by itself, and may explain itself between two blocks of code.
    isComplete: prompt.prefill || brief.size !== "large"
      ? (text) => definitionIsComplete(candidate.path, text)
      : undefined,
  });
}

async function promptFor(brief: Brief, assignment: Assignment, tries: readonly Attempt[]): Promise<Prompt> {
  const { candidate, base, settled } = assignment;
  const { path, definition: { qualifiedName } } = candidate;
  const tiny = brief.size === "tiny";
  const earlier = settled.find((other) => isOf(candidate, other));
  const code = earlier ? codeIn(earlier.code) : candidate.code;
  const others = settled.filter((other) => other !== earlier).map((other) =>
    `${other.path}\n${fenced(codeIn(other.code))}`
  );
  // What went wrong with another definition only distracts a tiny model.
  const last = tiny ? tries.at(-1) : brief.history.at(-1);
  const failure = await describeFailure(brief, { base, last });
  const prefill = prefillFor(brief, candidate, { tries, failure, code });
  return {
    parts: {
      instructions: FUNCTION_INSTRUCTIONS,
      project_notes: brief.notes,
      task: brief.task,
      sources: relatedCode(brief, assignment, tiny ? [] : others),
      previous_attempt: failure,
    },
    subject: section(`The code to change, from ${path}:`, fenced(code, languageOf(path))),
    request: paragraphs(
      `Write the corrected \`${qualifiedName}\` in full.` +
        (tiny && !UNKNOWN_NAME.test(failure) ? "" : " In the same code block, add any new import or helper it needs."),
      !tiny && !prefill && `If you need code that is not shown, answer with only this:\n${REQUEST_FORM}`,
    ),
    prefill,
  };
}

/** The head is written for the model, until a failure suggests that the head must change or imports must precede it. */
function prefillFor(
  { conversation, size }: Brief,
  candidate: Candidate,
  { tries, failure, code }: { tries: readonly Attempt[]; failure: string; code: string },
): string | undefined {
  if (!conversation.capabilities.prefill) return undefined;
  const fence = fenceFor(code) + languageOf(candidate.path);
  const head = size === "tiny" ? documentedHeadOf(candidate) : headOf(candidate);
  const headMayChange = tries.length >= (size === "tiny" ? 2 : 1) || !code.startsWith(head);
  return headMayChange || (tries.length > 0 && UNKNOWN_NAME.test(failure)) ? fence : `${fence}\n${head}`;
}

/** For a large model the whole context; otherwise the definitions that this one uses, or that were asked for. */
function relatedCode(brief: Brief, { candidate, ranked }: Assignment, changed: readonly string[]): string {
  const wanted = ({ path, definition: { name, qualifiedName } }: Candidate): boolean =>
    mentions(candidate.code, name) || [path, name, qualifiedName].some((item) => brief.requested.has(item));
  const used = ranked.filter((other) => other !== candidate && wanted(other));
  let room = brief.room.related;
  const fitting = used.map(({ path, code }) => `${path}\n${fenced(code, languageOf(path))}`).filter((block) => {
    const fits = countTokens(block) <= room;
    if (fits) room -= countTokens(block);
    return fits;
  });
  return paragraphs(
    brief.size === "large" ? brief.context.context : section("For reference:", paragraphs(...fitting)),
    clip(section("Already changed:", paragraphs(...changed)), brief.room.related),
  );
}

function codeIn(reply: string): string {
  return /^(`{3,}).*\n([^]*?)(?:\n\1|$(?![^]))/m.exec(reply)?.[2] ?? reply;
}
