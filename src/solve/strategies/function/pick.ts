import type { ModelSize } from "../../../context/model-size.ts";
import { stalenessSection } from "../../../context/sections.ts";
import { clip, fenced, paragraphs } from "../../../core/prompt-text.ts";
import { findContextRequest, REQUEST_FORM } from "../../../edits/parse/context-request.ts";
import { languageOf } from "../../../languages/registry.ts";
import type { Prompt } from "../../../models/fit-prompt.ts";
import { objectSchema } from "../../../planning/object-schema.ts";
import type { RefinementRequest } from "../../../retrieval/types.ts";
import { describeFailure } from "../failure-report.ts";
import type { Attempt, Proposal } from "../strategy.ts";
import type { Candidate } from "./candidates.ts";
import { partialSuccess, settledRewrites } from "./earlier-rewrites.ts";
import { FUNCTION_INSTRUCTIONS } from "./instructions.ts";

export type Choice = { readonly kind: "picked"; readonly candidates: readonly Candidate[] } | Proposal["outcome"];

export const NONE: string = "none: I need more";
export const SEVERAL: string = "several: more than one must change";

const MAX_OFFERED: Readonly<Record<ModelSize, number>> = { tiny: 3, small: 10, large: 40 };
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

/** Which definitions to write anew. The model is asked only where its answer can matter. */
export async function pickDefinitions(attempt: Attempt, ranked: readonly Candidate[]): Promise<Choice> {
  const { model, size, history } = attempt;
  const tiny = size === "tiny";
  const offered = ranked.slice(0, MAX_OFFERED[size]).filter(({ weight }) =>
    !tiny || weight * TINY_TRUST > ranked[0].weight
  );
  const likeliest: Choice = { kind: "picked", candidates: [ranked[0]] };
  if (offered.length === 1) return likeliest;

  const labels = labelsOf(offered);
  const parts = await partsOf(attempt, [...labels.values()]);
  const list = [...labels.keys()].join("\n");
  const choices = [...labels.keys(), ...tiny ? [] : [SEVERAL], NONE];
  const request = `Which definition must change? Answer with one of these lines and nothing else:\n${
    choices.join("\n")
  }`;
  let reply = await model.send(await model.fit({ parts, request }), {
    purpose: "pick",
    choices,
    isComplete: tiny ? (text) => text.endsWith("\n") && readPicks(text, labels).length > 0 : undefined,
  });
  if (/^\W*several\b/i.test(reply.text) && readPicks(reply.text, labels).length < 2) {
    const request = `Which of these definitions must change? Answer with their lines and nothing else:\n${list}`;
    reply = await model.send(await model.fit({ parts, request }), { purpose: "pick" });
  }

  const asked = findContextRequest(reply.text);
  if (asked) return { kind: "insufficient_context", request: asked };
  if (/^\W*none\b/i.test(reply.text)) {
    // A tiny model says this of the right code too, so it is believed only once an attempt has failed.
    if (tiny && history.length === 0) return likeliest;
    return { kind: "insufficient_context", request: await askWhatIsMissing(attempt, parts) };
  }
  const picks = readPicks(reply.text, labels).slice(0, tiny ? 1 : MAX_PICKED);
  return picks.length > 0 ? { kind: "picked", candidates: picks } : likeliest;
}

async function partsOf(attempt: Attempt, offered: readonly Candidate[]): Promise<Prompt["parts"]> {
  const { task, context, history, size } = attempt;
  const bodies = offered.map(({ path, code }) =>
    `${path}\n${fenced(clip(code, TINY_CANDIDATE_TOKENS), languageOf(path))}`
  );
  const fixed = settledRewrites(history).map(({ qualifiedName }) => qualifiedName).join(", ");
  const last = size === "tiny" ? undefined : history.at(-1);
  return {
    instructions: FUNCTION_INSTRUCTIONS,
    project_notes: attempt.notes,
    task: paragraphs(task, fixed && `Already changed, which fixed some of the tests: ${fixed}.`),
    sources: size === "tiny" ? paragraphs(...bodies) : context.context,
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
  const bare = (line: string): string => line.replace(/^\s*(\d+[.)]|[-*])\s+|[`*"']|\(\)|\.\s*$/g, "").trim();
  const listed = reply.split(/[\n,]/).flatMap((line) => labels.get(bare(line)) ?? []);
  if (listed.length > 0) return [...new Set(listed)];
  const mentions = [...labels].flatMap(([label, candidate]) =>
    [label, candidate.definition.qualifiedName, candidate.definition.name].map((name) => {
      const at = reply.search(new RegExp(`(?<![\\w/])${RegExp.escape(name)}(?![\\w/])`));
      return { candidate, length: name.length, at };
    })
  );
  const first = mentions.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at || b.length - a.length)[0];
  return first ? [first.candidate] : [];
}

async function askWhatIsMissing({ model }: Attempt, parts: Prompt["parts"]): Promise<RefinementRequest> {
  const request = `What code do you need to see? Answer with only this, filled in:\n${REQUEST_FORM}`;
  const prompt = await model.fit({ parts, request });
  const { text } = await model.send(prompt, { purpose: "request", schema: REQUEST_SCHEMA, maxTokens: 256 });
  const reason = clip(text.trim(), 100);
  return findContextRequest(text) ?? { reason, missing_files: [], missing_symbols: [], missing_tests: [] };
}
