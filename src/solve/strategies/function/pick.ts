import type { ModelSize } from "../../../context/model-size.ts";
import { stalenessSection } from "../../../context/sections.ts";
import { clip, fenced, paragraphs } from "../../../core/prompt-text.ts";
import { findContextRequest, REQUEST_FORM } from "../../../edits/parse/context-request.ts";
import { codeLanguageOf } from "../../../languages/notebook.ts";
import type { Prompt } from "../../../models/fit-prompt.ts";
import { objectSchema } from "../../../planning/object-schema.ts";
import type { RefinementRequest } from "../../../retrieval/types.ts";
import { describeFailure } from "../failure-report.ts";
import { type Answer, readAnswer } from "../files/answer.ts";
import { fileMeant, isSource } from "../files/file-names.ts";
import { type Lead, visible } from "../files/leads.ts";
import { type Attempt, type Proposal, withoutAnswer } from "../strategy.ts";
import type { Candidate } from "./candidates.ts";
import { partialSuccess, settledRewrites } from "./earlier-rewrites.ts";
import { FUNCTION_INSTRUCTIONS } from "./instructions.ts";

interface Picked {
  readonly kind: "picked";
  readonly candidates: readonly Candidate[];
  readonly files?: readonly Lead[];
  /** Set where the model wants a file that it has yet to name. */
  readonly namesFile?: boolean;
  /** Set where it gave edits in place of a pick. */
  readonly answer?: Answer;
}

export type Choice = Picked | Proposal["outcome"];

/** What the model may pick beside a definition. */
interface Alternatives {
  readonly files?: readonly Lead[];
  readonly mayNameFile?: boolean;
  /** The files that are written already, so that it may pick nothing. */
  readonly done?: readonly string[];
}

export const NONE: string = "none: I need more";
export const SEVERAL: string = "several: more than one must change";
export const OTHER_FILE: string = "file: a new file, or one that is not listed";
export const DONE: string = "done: the task needs no other change";

const EDITS = /```|<{4}/;
const MAX_OFFERED: Readonly<Record<ModelSize, number>> = { tiny: 3, small: 10, large: 40 };
/** With weak evidence their order says little, so the model must be able to pick any that it sees. */
const MAX_OFFERED_AS_GUESS: Readonly<Record<ModelSize, number>> = { tiny: 9, small: 120, large: 200 };
const MAX_PICKED = 5;
/** How many times likelier a tiny model's pick makes a candidate. A larger model's pick stands. */
const TINY_TRUST = 3;
const TINY_CANDIDATE_TOKENS = 200;

const NAMES = { type: "array", items: { type: "string" } };
const REQUEST_SCHEMA = objectSchema({
  status: { enum: ["insufficient_context"], type: "string" },
  reason: { type: "string" },
  missing_files: NAMES,
  missing_symbols: NAMES,
  missing_tests: NAMES,
});

/** Which definitions or files to write anew. The model is asked only where its answer can matter. */
export async function pickDefinitions(
  attempt: Attempt,
  ranked: readonly Candidate[],
  { files = [], mayNameFile, done }: Alternatives = {},
): Promise<Choice> {
  const { model, size, history, scope, context } = attempt;
  const tiny = size === "tiny";
  const offered = ranked.slice(0, (context.isWeak ? MAX_OFFERED_AS_GUESS : MAX_OFFERED)[size]).filter(({ weight }) =>
    !tiny || weight * TINY_TRUST > ranked[0].weight
  );
  const nothing: Picked = { kind: "picked", candidates: [] };
  const likeliest = done ? nothing : { ...nothing, ...ranked[0] ? { candidates: [ranked[0]] } : { files: [files[0]] } };
  const ways = [...mayNameFile ? [OTHER_FILE] : [], ...done ? [DONE] : []];
  // Beside a map, even a lone definition is a guess, until the model has asked for something.
  const isGuess = context.hasMap && attempt.requested.size === 0;
  if (offered.length + files.length + ways.length === 1 && !isGuess) return likeliest;

  const labels = labelsOf(offered);
  const fileLabels = new Map(files.map((file) => [file.isNew ? `${file.path} (a new file)` : file.path, file]));
  const parts = await partsOf(attempt, [...labels.values()], done);
  const list = [...labels.keys(), ...fileLabels.keys()];
  const choices = [...list, ...ways, ...tiny || list.length === 1 ? [] : [SEVERAL], ...done ? [] : [NONE]];
  const what = files.length > 0 || mayNameFile ? "definition or file" : "definition";
  const request = `Which ${what} must change${done ? " too" : ""}? Answer with one of these lines and nothing else:\n${
    choices.join("\n")
  }`;
  let reply = await model.send(await model.fit({ parts, request }), {
    purpose: "pick",
    choices,
    isComplete: tiny
      ? (text) => text.endsWith("\n") && readPicks(text, labels).length > 0 && !EDITS.test(text)
      : undefined,
  });
  if (/^\W*several\b/i.test(reply.text) && readPicks(reply.text, labels).length < 2) {
    const request = `Which of these ${files.length > 0 ? "" : "definitions "}must change? ` +
      `Answer with their lines and nothing else:\n${list.join("\n")}`;
    reply = await model.send(await model.fit({ parts, request }), { purpose: "pick" });
  }

  const answer = readAnswer(reply.text, scope);
  if ((answer.hasBlocks || answer.files.length > 0) && !withoutAnswer(reply)) return { ...nothing, answer };
  const asked = findContextRequest(reply.text);
  if (asked) return { kind: "insufficient_context", request: asked };
  if (done && /^\W*(done|none|nothing)\b/i.test(reply.text)) return nothing;
  if (/^\W*none\b/i.test(reply.text)) {
    // A tiny model says this of the right code too, so it is believed only once an attempt has failed.
    if (tiny && history.length === 0 && !(isGuess && context.isWeak)) return likeliest;
    return { kind: "insufficient_context", request: await askWhatIsMissing(attempt, parts) };
  }
  const most = tiny ? 1 : MAX_PICKED;
  const pickedFiles = (await readFiles(attempt, reply.text, fileLabels, ranked)).slice(0, most);
  const namesFile = mayNameFile && /^\W*file:/i.test(reply.text) && pickedFiles.length === 0;
  const isFile = namesFile || pickedFiles.length > 0;
  const candidates = (isFile ? listedIn(reply.text, labels) : readPicks(reply.text, labels)).slice(0, most);
  return isFile || candidates.length > 0 ? { kind: "picked", candidates, files: pickedFiles, namesFile } : likeliest;
}

/** The listed files; failing those, the file without definitions whose path is all of the reply. */
async function readFiles(
  attempt: Attempt,
  reply: string,
  labels: ReadonlyMap<string, Lead>,
  ranked: readonly Candidate[],
): Promise<Lead[]> {
  const listed = listedIn(reply, new Map([...labels, ...labels.values().map((file) => [file.path, file] as const)]));
  const named = fileMeant(bare(reply.trim().replace(/^(new )?file: *| \(a new file\)$/gi, "")), attempt.scope.paths);
  const isText = named && !ranked.some(({ path }) => path === named.path) && (named.isNew || !isSource(named.path));
  return listed.length > 0 || !isText || /\s/.test(named.path) ? listed : await visible(attempt, [named]);
}

async function partsOf(
  attempt: Attempt,
  offered: readonly Candidate[],
  done?: readonly string[],
): Promise<Prompt["parts"]> {
  const { task, context, history, size } = attempt;
  const bodies = offered.map(({ path, code }) =>
    `${path}\n${fenced(clip(code, TINY_CANDIDATE_TOKENS), codeLanguageOf(path))}`
  );
  const fixed = settledRewrites(history).map(({ qualifiedName }) => qualifiedName).join(", ");
  const last = size === "tiny" ? undefined : history.at(-1);
  return {
    instructions: FUNCTION_INSTRUCTIONS,
    project_notes: attempt.notes,
    task: paragraphs(
      task,
      fixed && `Already changed, which fixed some of the tests: ${fixed}.`,
      done && `Already written: ${done.join(", ")}.`,
    ),
    sources: size === "tiny" ? paragraphs(...bodies, context.preface) : context.context,
    staleness_notes: stalenessSection(context),
    previous_attempt: await describeFailure(attempt, { base: partialSuccess(history), last }),
  };
}

/** Names as short as tell the candidates apart. */
function labelsOf(candidates: readonly Candidate[]): Map<string, Candidate> {
  const forms = ({ path, definition: { qualifiedName, startLine } }: Candidate): string[] => [
    qualifiedName,
    `${qualifiedName} in ${path}`,
    `${qualifiedName} in ${path}:${startLine}`,
  ];
  const isUnique = (form: string): boolean => candidates.filter((other) => forms(other).includes(form)).length === 1;
  return new Map(candidates.map((one) => [forms(one).find(isUnique) ?? forms(one)[2], one]));
}

/** Lines that are a label and no more; failing those, the first label or bare name that the prose mentions. */
function readPicks(reply: string, labels: ReadonlyMap<string, Candidate>): Candidate[] {
  const listed = listedIn(reply, labels);
  if (listed.length > 0) return listed;
  const mentions = [...labels].flatMap(([label, candidate]) =>
    [label, candidate.definition.qualifiedName, candidate.definition.name].map((name) => {
      const at = reply.search(new RegExp(`(?<![\\w/])${RegExp.escape(name)}(?![\\w/])`));
      return { candidate, length: name.length, at };
    })
  );
  const first = mentions.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at || b.length - a.length)[0];
  return first ? [first.candidate] : [];
}

function listedIn<T>(reply: string, labels: ReadonlyMap<string, T>): T[] {
  return [...new Set(reply.split(/[\n,]/).flatMap((line) => labels.get(bare(line)) ?? []))];
}

function bare(line: string): string {
  return line.replace(/^\s*(\d+[.)]|[-*])\s+|[`*"']|\(\)|\.\s*$/g, "").trim();
}

async function askWhatIsMissing({ model }: Attempt, parts: Prompt["parts"]): Promise<RefinementRequest> {
  const request = `What code do you need to see? Answer with only this, filled in:\n${REQUEST_FORM}`;
  const prompt = await model.fit({ parts, request });
  const { text } = await model.send(prompt, { purpose: "request", schema: REQUEST_SCHEMA, maxTokens: 256 });
  const reason = clip(text.trim(), 100);
  return findContextRequest(text) ?? { reason, missing_files: [], missing_symbols: [], missing_tests: [] };
}
