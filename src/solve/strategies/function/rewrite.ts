import { clip, fenced, fenceFor, paragraphs, section } from "../../../core/prompt-text.ts";
import { countTokens } from "../../../core/tokens.ts";
import { REQUEST_FORM } from "../../../edits/parse/context-request.ts";
import { definitionIsComplete } from "../../../edits/place/completion.ts";
import { maskCode } from "../../../edits/text/masking.ts";
import { mentions } from "../../../edits/text/source.ts";
import type { DefinitionRewrite } from "../../../edits/types.ts";
import { codeLanguageOf } from "../../../languages/notebook.ts";
import type { Prompt } from "../../../models/fit-prompt.ts";
import type { Reply } from "../../../models/types.ts";
import { describeFailure, failureLines } from "../failure-report.ts";
import { holdsBlocks, readAnswer } from "../files/answer.ts";
import { failedOwnTest, isGood } from "../past-attempts.ts";
import { codeIn } from "../source-lines.ts";
import type { Attempt } from "../strategy.ts";
import { type Candidate, isRequested } from "./candidates.ts";
import { steer } from "./departures.ts";
import { isOf, partialSuccess, triesOf } from "./earlier-rewrites.ts";
import { FUNCTION_INSTRUCTIONS } from "./instructions.ts";
import { abridge, headOf } from "./opening.ts";
import { uses } from "./uses.ts";

export interface RewriteOrder {
  readonly candidate: Candidate;
  /** Every candidate, for the code that this one uses. */
  readonly ranked: readonly Candidate[];
  /** Rewrites that will be applied together with this one. */
  readonly settled: readonly DefinitionRewrite[];
  /** How often it has been written anew already, if not once for each attempt that names it. */
  readonly retries?: number;
  /** The replies for it so far. Where given, this one is steered away from them and from a copy of the code. */
  readonly avoided?: readonly string[];
  /** The source files that this attempt has created, ready for a prompt. */
  readonly newFiles?: string;
}

interface Rewritten extends Reply, Pick<DefinitionRewrite, "shown"> {
  /** The text without a head that was begun for it. */
  readonly own: string;
}
type RewritePrompt = { readonly prompt: Prompt; readonly shown: string };

const UNKNOWN_NAME = /NameError|ReferenceError|is not defined|undefined: |cannot find|not declared|undeclared/i;
const UNDEFINED_NAME = /(\w+)'? is not defined|undefined: (\w+)|cannot find \w+ `(\w+)`/;
/** A tiny model that has written this much more than the original is running on. */
const RUNAWAY = { factor: 2, tokens: 120 } as const;
const DIAGNOSIS_TOKENS = 80;

/** Has one definition written anew, from a prompt about it alone. Undefined if the budget cannot hold it whole. */
export async function rewrite(attempt: Attempt, order: RewriteOrder): Promise<Rewritten | undefined> {
  const { model, size } = attempt;
  const { candidate, avoided } = order;
  const tries = triesOf(candidate, attempt.history);
  const { retries = tries.length } = order;
  const { prompt, shown } = await promptFor(attempt, order, retries);
  const preface = prompt.prefill && size === "tiny" ? await prefaceFor(attempt, prompt, retries) : "";
  const prefill = prompt.prefill && preface + prompt.prefill;
  const { head, fullHead, body } = abridge(candidate);
  const isAbridged = size === "tiny" && prefill?.endsWith(head);
  // A model that does not just copy writes freely at first, and after it has named the faulty line.
  const start = isAbridged && avoided && (model.copiesCode || (retries > 0 && retries % 2 === 0))
    ? await steer(attempt, { ...prompt, prefill }, { candidate, body: shown.slice(head.length), avoided })
    : "";
  const steered = start ? await model.fitWhole({ ...prompt, prefill: prefill + start }) : undefined;
  const fitted = steered ?? await model.fitWhole({ ...prompt, prefill });
  if (!fitted) return undefined;
  const written = isAbridged ? body : candidate.code;
  const capped = size === "tiny" && !tries.some(({ outcome }) => outcome === "cut_off");
  // A large model ends by itself, and may explain itself between two blocks of code.
  const endsEarly = prompt.prefill !== undefined || size !== "large";
  const afterPreface = (text: string): string => text.startsWith(preface) ? text.slice(preface.length) : text;
  const ownPart = (text: string): string =>
    fitted.prefill && text.startsWith(fitted.prefill) && holdsBlocks(text) ? text.slice(fitted.prefill.length) : text;
  // A reply that gives blocks or a new file may have more to give.
  const isWhole = (text: string): boolean =>
    definitionIsComplete(candidate.path, text) && !holdsBlocks(text) &&
    !readAnswer(text, attempt.scope).showsFile;
  const reply = await model.send(fitted, {
    purpose: "solve",
    // A steered reply differs already, and warmth would only add slips.
    retries: steered ? 0 : retries + attempt.history.filter(isGood).length,
    maxTokens: capped ? countTokens(written) * RUNAWAY.factor + RUNAWAY.tokens : undefined,
    isComplete: (text) => endsEarly && isWhole(afterPreface(text)),
  });
  const code = afterPreface(reply.text);
  const text = isAbridged ? code.replace(head, () => fullHead) : code;
  return { ...reply, text, own: ownPart(reply.text), shown: paragraphs(prompt.parts.sources, candidate.code) };
}

/**
 * Left to itself a tiny model tends to copy the code, so its reply opens by calling the code fixed. On every other
 * try it first names the faulty line, which leads it to another answer than warmer sampling alone does.
 */
async function prefaceFor(attempt: Attempt, prompt: Prompt, retries: number): Promise<string> {
  const diagnosis = hasBug(attempt) ? "The bug is in the line `" : "The line to change is `";
  const announcement = "Here is the fixed code:\n";
  const fitted = retries % 2 === 1 && await attempt.model.fitWhole({ ...prompt, prefill: diagnosis });
  if (!fitted) return announcement;
  const { text, finish } = await attempt.model.send(fitted, {
    purpose: "diagnose",
    // The diagnosis is the new element, and is best made as cool as the try before it.
    retries: retries - 1,
    maxTokens: DIAGNOSIS_TOKENS,
    stop: ["\n"],
  });
  return paragraphs(finish === "cut_off" ? text.slice(0, text.lastIndexOf(". ") + 1) : text, announcement) + "\n";
}

function hasBug({ baseline }: Attempt): boolean {
  return baseline.targets.length > 0;
}

async function promptFor(attempt: Attempt, order: RewriteOrder, retries: number): Promise<RewritePrompt> {
  const { candidate, settled, avoided } = order;
  const { path, definition: { qualifiedName } } = candidate;
  const tiny = attempt.size === "tiny";
  const earlier = settled.find((other) => isOf(candidate, other));
  // What went wrong with another definition only distracts a tiny model.
  const previous = attempt.history.at(-1);
  const last = tiny && !(previous && failedOwnTest(previous)) ? triesOf(candidate, attempt.history).at(-1) : previous;
  const focus = { base: partialSuccess(attempt.history), last };
  const failure = await describeFailure(attempt, focus);
  const output = failureLines(attempt, focus).join("\n");
  // In Python the import of a new file is supplied.
  const mustImport = Boolean(order.newFiles) && codeLanguageOf(path) !== "python";
  const lacksName = mustImport || (UNKNOWN_NAME.test(output) && !lostOwnName(output, candidate, attempt));
  // The head is written for the model, until it may be the head that must change or imports that must precede it.
  const { prefill: canPrefill } = attempt.model.capabilities;
  const { head: shortHead, fullHead } = abridge(candidate);
  // To a tiny model that can write a head, being given one is a cue to copy the rest. It still saves a long docstring.
  const writesHead = tiny && !order.newFiles && !attempt.model.copiesCode && retries < 2 && shortHead === fullHead;
  const keepsHead = canPrefill && !writesHead && !mustImport &&
    retries < (!tiny || lacksName ? 1 : avoided ? 3 : 2);
  const current = earlier ? codeIn(earlier.code) : candidate.code;
  const { code, head } = keepsHead ? withHead(candidate, current, tiny) : { code: current, head: "" };
  const prefill = canPrefill ? fenceFor(code) + codeLanguageOf(path) + (head && `\n${head}`) : undefined;
  const [heading, demand] = tiny && hasBug(attempt) && !order.newFiles
    ? [`This code in ${path} has a bug:`, `Fix the bug in \`${qualifiedName}\`.`]
    : [
      `The code to change, in ${path}:`,
      tiny ? `Fix \`${qualifiedName}\` to resolve the task.` : `Write \`${qualifiedName}\` anew with the change.`,
    ];
  const prompt = {
    parts: {
      instructions: FUNCTION_INSTRUCTIONS,
      project_notes: attempt.notes,
      task: attempt.task,
      sources: paragraphs(relatedCode(attempt, order), order.newFiles),
      previous_attempt: failure,
    },
    subject: section(heading, fenced(code, codeLanguageOf(path))),
    request: [
      demand,
      !(tiny && prefill) && "Give all of it, in one code block.",
      (!tiny || lacksName) && "Add to that block any new import or definition that it needs.",
      !tiny && !prefill && `If you need code that is not shown, answer with only this:\n${REQUEST_FORM}`,
    ].filter(Boolean).join(" "),
    prefill,
  };
  return { prompt, shown: code };
}

/** Whether the unknown name is one that the code had, until an attempt dropped what defined it. No import mends that. */
function lostOwnName(output: string, { path, code }: Candidate, attempt: Attempt): boolean {
  const name = UNDEFINED_NAME.exec(output)?.slice(1).find(Boolean);
  const variables = maskCode(codeLanguageOf(path), code).replace(/\.\w+/g, "");
  return name !== undefined && mentions(variables, name) && !UNKNOWN_NAME.test(failureLines(attempt, {}).join("\n"));
}

/** The code as the model sees it, and how much of it starts the reply. */
function withHead(candidate: Candidate, code: string, tiny: boolean): { code: string; head: string } {
  const { head, fullHead } = tiny ? abridge(candidate) : { head: headOf(candidate), fullHead: headOf(candidate) };
  return code.startsWith(fullHead) ? { code: head + code.slice(fullHead.length), head } : { code, head: "" };
}

/** For a large model the whole context; otherwise the definitions that this one uses, or that were asked for. */
function relatedCode(attempt: Attempt, { candidate, ranked, settled }: RewriteOrder): string {
  const block = (path: string, code: string): string => `${path}\n${fenced(code, codeLanguageOf(path))}`;
  const changed = settled.filter((other) => !isOf(candidate, other));
  const changedCode = section(
    "Already changed:",
    paragraphs(...changed.map(({ path, code }) => block(path, codeIn(code)))),
  );
  if (attempt.size === "large") return paragraphs(attempt.context.context, changedCode);

  const wanted = ranked.filter((other) =>
    other !== candidate && !changed.some((rewrite) => isOf(other, rewrite)) &&
    (uses(candidate, other) || isRequested(other, attempt))
  );
  const shown = attempt.size === "tiny" ? "" : clip(changedCode, attempt.allowance.related);
  const blocks: string[] = [];
  for (const { path, code } of wanted) {
    if (countTokens(paragraphs(shown, ...blocks, block(path, code))) <= attempt.allowance.related) {
      blocks.push(block(path, code));
    }
  }
  return paragraphs(section("For reference:", paragraphs(...blocks)), shown);
}
