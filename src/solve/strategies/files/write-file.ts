// Has one file written as text: a new or a short one whole, and of a long one a passage.
import { posix } from "node:path";
import { FENCE } from "../../../core/edit-markers.ts";
import { clip, fenced, fenceFor, paragraphs, section } from "../../../core/prompt-text.ts";
import { countTokens } from "../../../core/tokens.ts";
import { Draft } from "../../../edits/draft.ts";
import { writeText } from "../../../edits/from-strings.ts";
import { checkNoPlaceholder } from "../../../edits/guard/placeholders.ts";
import { replaceLines } from "../../../edits/match/replacement.ts";
import { inMeantSpelling, type Spelling } from "../../../edits/meant-spelling.ts";
import { findContextRequest } from "../../../edits/parse/context-request.ts";
import { quoteLines, Refusal } from "../../../edits/refusal.ts";
import { indentOf, isBlank } from "../../../edits/text/indentation.ts";
import { inOldSpelling } from "../../../edits/text/respelling.ts";
import { type TextFile, textsOf } from "../../../edits/text/text-file.ts";
import type { EditChanges } from "../../../edits/types.ts";
import { languageOf } from "../../../languages/registry.ts";
import type { Prompt } from "../../../models/fit-prompt.ts";
import { describeFailure } from "../failure-report.ts";
import { sourceLines } from "../source-lines.ts";
import { type Attempt, type Proposal, withoutAnswer } from "../strategy.ts";
import { applyAnswer, closingFence, holdsBlocks, include, NAMING_COMMENT, onTopOf, readAnswer } from "./answer.ts";
import { isProse } from "./file-names.ts";
import type { Lead } from "./leads.ts";
import { choosePassage, type Passage } from "./passage.ts";
import { asksForLess } from "./wording.ts";

export interface FileOrder {
  readonly file: Lead;
  /** What has been written so far, which the outcome includes. */
  readonly base?: EditChanges;
  /** The code to show beside it. */
  readonly sources: string;
}

interface Subject extends Passage {
  readonly file: TextFile;
  readonly lines: readonly string[];
}

export const FILE_INSTRUCTIONS: string = "You are an expert programmer. You do what the task asks, and no more.";

/** The most that is written anew. Every line that a model copies is one that it may spoil. */
const PASSAGE_TOKENS: Readonly<Record<Attempt["size"], number>> = { tiny: 250, small: 600, large: 1_200 };
const REPLY_SHARE = 0.5;
const TRIES_PER_PASSAGE = 2;

export async function writeFile(attempt: Attempt, order: FileOrder): Promise<Proposal["outcome"]> {
  const { model, scope, history } = attempt;
  const { file: { path }, base } = order;
  const retries = history.filter(({ proposals }) => proposals.some(({ changed }) => changed?.includes(path))).length;
  let subject: Subject | undefined;
  try {
    subject = await subjectOf(attempt, order, retries);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { kind: error.kind, feedback: error.message };
  }
  const prompt = await model.fitWhole(await promptFor(attempt, order, subject));
  if (!prompt) return { kind: "rejected", feedback: `${path} is too long for the prompt.` };
  const { prefill = "" } = prompt;
  const reply = await model.send(prompt, {
    purpose: "solve",
    retries,
    isComplete: (text) => prefill !== "" && text.includes(`\n${FENCE.exec(prefill)![1]}`) && !holdsBlocks(text),
  });
  const failure = withoutAnswer(reply);
  if (failure) return failure;
  const own = reply.text.startsWith(prefill) ? reply.text.slice(prefill.length) : reply.text;
  const answer = readAnswer(own, scope);
  const isAsAsked = !answer.hasBlocks && answer.files.every((file) => file.path === path);
  if (!isAsAsked) return await onTopOf(base, scope, (draft) => applyAnswer(draft, answer));
  const lines = answer.files[0]?.lines ?? textIn(reply.text, path, subject?.lines[0]);
  const request = (!lines || !path.endsWith(".json")) && findContextRequest(own);
  if (request && (!lines || lines.join("").trim().startsWith("{"))) return { kind: "insufficient_context", request };
  if (!lines) return { kind: "malformed", feedback: `The reply holds no code block with the text of ${path}.` };
  return await inMeantSpelling(scope.task ?? "", (spelling) =>
    onTopOf(base, scope, async (draft) => {
      if (subject) {
        draft.write(rewritten({ ...subject, file: await draft.read(path) }, lines, spelling, scope.task ?? ""));
      } else await writeText(draft, path, lines.map((line) => `${line}\n`).join(""));
      return undefined;
    }));
}

/** Undefined where there is no text yet. */
async function subjectOf(
  attempt: Attempt,
  { file: { path }, base }: FileOrder,
  retries: number,
): Promise<Subject | undefined> {
  const { scope, size, model, baseline } = attempt;
  const draft = new Draft(scope);
  if (base) await include(draft, base);
  const file = await draft.has(path) ? await draft.read(path) : undefined;
  const all = file ? textsOf(file) : [];
  if (!file || all.every(isBlank)) return undefined;
  const tokens = Math.min(PASSAGE_TOKENS[size], model.budget.reservedTokens * REPLY_SHARE);
  const query = paragraphs(scope.task, ...baseline.failures.slice(0, 1).flatMap(({ lines }) => lines.slice(-2)));
  const { start, end } = countTokens(all.join("\n")) <= tokens
    ? { start: all.findIndex((line) => !isBlank(line)), end: all.findLastIndex((line) => !isBlank(line)) + 1 }
    : choosePassage(path, all, query, { tokens, misses: Math.floor(retries / TRIES_PER_PASSAGE) });
  return { file, start, end, lines: all.slice(start, end) };
}

async function promptFor(attempt: Attempt, { file, sources }: FileOrder, subject?: Subject): Promise<Prompt> {
  const { model, scope, history, allowance } = attempt;
  const { path, importer } = file;
  const language = languageOf(path) === "text" ? posix.extname(path).slice(1) : languageOf(path);
  const test = importer ? (await sourceLines(scope.root, importer)).join("\n") : "";
  const text = subject?.lines.join("\n") ?? "";
  const isWhole = subject?.lines.length === (subject && textsOf(subject.file).join("\n").trim().split("\n").length);
  const it = isWhole ? path : "this part";
  return {
    parts: {
      instructions: FILE_INSTRUCTIONS,
      project_notes: attempt.notes,
      task: attempt.task,
      sources: paragraphs(
        sources,
        test && !sources.includes(test) &&
          section(`It is used by ${importer}:`, fenced(clip(test, allowance.test * 2), languageOf(importer!))),
      ),
      previous_attempt: await describeFailure(attempt, { last: history.at(-1) }),
    },
    subject: subject && section(isWhole ? `The file ${path}:` : `A part of ${path}:`, fenced(text, language)),
    request: subject
      ? `Write ${it} anew with the change, in one code block. Keep every other line as it is.`
      : `Write the new file ${path}, and no other. Give all of it, in one code block.`,
    prefill: model.capabilities.prefill ? fenceFor(isProse(path) ? `${text}\n\`\`\`` : text) + language : undefined,
  };
}

/** What the reply's first code block holds, closed or not, less a comment that gives the path and is new. */
function textIn(reply: string, path: string, oldFirstLine?: string): string[] | undefined {
  const lines = reply.split(/\r?\n/);
  const opening = lines.findIndex((line) => FENCE.test(line));
  if (opening < 0) return undefined;
  const first = lines[opening + 1] ?? "";
  const isLabel = first !== oldFirstLine && NAMING_COMMENT.exec(first)?.[1] === path;
  const text = lines.slice(opening + (isLabel ? 2 : 1), closingFence(lines, opening, path));
  return text.slice(text.findIndex((line) => !isBlank(line)), text.findLastIndex((line) => !isBlank(line)) + 1);
}

function rewritten(subject: Subject, written: readonly string[], spelling: Spelling, task: string): TextFile {
  const { file, start, end, lines: old } = subject;
  checkNoPlaceholder(file.path, old, written);
  // A model moves an indented passage to the margin.
  const lostMargin = marginOf(old).slice(marginOf(written).length);
  const placed = written.map((line) => isBlank(line) ? line : lostMargin + line);
  const fresh = spelling.keepsOld ? inOldSpelling(old, placed) : placed;
  if (fresh.some((line, at) => line !== placed[at])) spelling.restoredIn.add(file.path);
  const [before, after] = [old, fresh].map((lines) => lines.map((line) => line.trim()).filter(Boolean));
  const lost = before.filter((line) => !after.includes(line));
  if (after.length < before.length && lost.length * 2 > before.length && !asksForLess(task)) {
    throw new Refusal(
      `The new text of ${file.path} leaves out lines that must stay, such as:\n${quoteLines(lost.slice(0, 3))}`,
    );
  }
  return replaceLines(file, start, end, fresh);
}

function marginOf(lines: readonly string[]): string {
  return lines.filter((line) => !isBlank(line)).map(indentOf).sort((a, b) => a.length - b.length)[0] ?? "";
}
