// The built-in parser: from what a model said to requests, with no model, and checked against the index.
import { shorten } from "../../../core/prompt-text.ts";
import type { ContextRequest } from "../../../core/recovery-events.ts";
import type { Lookup } from "../lookup.ts";
import type { Feedback } from "../types.ts";
import { contentTerms, contentWords, isPathLike, isVague, pathsIn, possibleNamesIn } from "../words.ts";
import { type Phrase, phrasesOf } from "./phrases.ts";

export const MIN_CONFIDENCE: number = 0.6;
/** More than this is no request but a runaway reply. */
const MAX_FEEDBACK_LENGTH = 4_000;
const MAX_TARGET_LENGTH = 300;
const PRIORITIES: readonly ContextRequest["priority"][] = ["high", "medium", "low"];

/** Confidence before the index is asked, by how plainly the feedback asks. Grounding adds up to `GROUNDING`. */
const PLAINNESS = { listed: 0.7, asked: 0.6, implied: 0.4, aside: 0.2 } as const;
const GROUNDING = 0.3;

const EXAMPLE = /\b(examples?|usages?|call[ -]?sites?|callers?|in use|(is|are|gets?) (used|called|invoked)$)\b/i;
const URGENT = /\b(must|critical|essential|crucial|blocked|cannot|can['’]t|impossible|without)\b/i;
const OPTIONAL = /\b(might|maybe|perhaps|optional(ly)?|nice to|if possible|ideally)\b/i;
/** What a model puts in a list that it has nothing for. */
const PLACEHOLDER = /^[\s.…?-]*(none|nothing|null|unknown|n\/a)?[\s.]*$/i;
const UNCLEAR_TASK =
  /\b(task|request|goal|instructions?|requirements?|description)( itself)? (is|are|seems?|remains?) (\w+ )?(unclear|ambiguous|vague|underspecified|contradictory|not clear)\b|\b(unclear|ambiguous|vague) (task|request|goal|instructions?|requirements?)\b/i;

export function saysTaskIsUnclear(feedback: Feedback): boolean {
  return feedback.unclear ||
    (!feedback.missing_context?.length && namedItems(feedback).length === 0 && UNCLEAR_TASK.test(proseOf(feedback)));
}

/** The feedback's free-form part. */
export function proseOf({ reason = "", missing_context = [] }: Feedback): string {
  return [...missing_context, reason].join("\n").trim().slice(0, MAX_FEEDBACK_LENGTH);
}

/** Every text of the feedback whose words may be looked up. */
export function textsToFind(feedback: Feedback): string[] {
  const named = namedItems(feedback).flatMap((item) => [item, ...item.split("::")]);
  return [proseOf(feedback), ...feedback.missing_context ?? [], ...named];
}

function namedItems({ missing_files = [], missing_symbols = [], missing_tests = [] }: Feedback): string[] {
  return [...missing_files, ...missing_symbols, ...missing_tests].filter((item) => !PLACEHOLDER.test(item));
}

/** The files, symbols and tests that the feedback lists as such. */
function listedRequests(feedback: Feedback, lookup: Lookup): ContextRequest[] {
  const { missing_files = [], missing_symbols = [], missing_tests = [] } = feedback;
  const listed = (kind: ContextRequest["kind"], target: string, quote: string = target): ContextRequest =>
    request(kind, target, { quote, priority: "high", plainness: PLAINNESS.listed, lookup });
  return [
    ...missing_files.map((path) => listed(/\s/.test(path) && !/\.\w+$/.test(path) ? "concept" : "file", path)),
    ...missing_symbols.map((name) => listed(isPathLike(name) ? "file" : "concept", name)),
    ...missing_tests.map((test) => listed(isPathLike(test) ? "file" : "concept", test.split("::").at(-1)!, test)),
  ].filter(({ quote }) => !PLACEHOLDER.test(quote));
}

/** What the feedback asks for in words. Where it lists its needs, its reason only explains them. */
export function parseProse(
  feedback: Feedback,
  lookup: Lookup,
  showsWhole: (path: string) => boolean,
): ContextRequest[] {
  const { reason = "", missing_context = [] } = feedback;
  const listed = missing_context.flatMap((item) => phrasesOf(item.slice(0, MAX_FEEDBACK_LENGTH)));
  if (listed.length > 0) return listed.flatMap((phrase) => requestsIn(phrase, PLAINNESS.listed, lookup, showsWhole));
  if (namedItems(feedback).length > 0) return [];
  const phrases = phrasesOf(reason.slice(0, MAX_FEEDBACK_LENGTH));
  const asks = phrases.some(({ tone }) => tone === "lack");
  return phrases.flatMap((phrase) => {
    const isImplied = phrase.tone === "neutral" && !asks;
    const plainness = phrase.tone === "lack" ? PLAINNESS.asked : isImplied ? PLAINNESS.implied : PLAINNESS.aside;
    return requestsIn(phrase, plainness, lookup, showsWhole);
  });
}

/** What the feedback lists and what it asks for `inWords`: the confident ones, each once, the most urgent first. */
export function requestsOf(
  feedback: Feedback,
  inWords: readonly ContextRequest[],
  lookup: Lookup,
  limit: number,
): ContextRequest[] {
  const sorted = [...listedRequests(feedback, lookup), ...inWords]
    .filter(({ target, confidence }) => target && confidence >= MIN_CONFIDENCE)
    .sort((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) || b.confidence - a.confidence);
  return [...Map.groupBy(sorted, needKey).values()].map(([first]) => first).slice(0, limit);
}

/** The same for requests that differ only in the order and form of their words. */
export function needKey({ kind, target }: ContextRequest): string {
  return `${kind} ${kind === "file" ? target : contentTerms(target).sort().join() || target}`;
}

function requestsIn(
  { text, sentence }: Phrase,
  plainness: number,
  lookup: Lookup,
  showsWhole: (path: string) => boolean,
): ContextRequest[] {
  const priority = OPTIONAL.test(sentence) ? "low" : URGENT.test(sentence) ? "high" : "medium";
  const basis = { quote: sentence, priority, plainness, lookup } as const;
  const paths = pathsIn(text);
  const rest = paths.reduce((left, path) => left.replaceAll(path, "\0"), text)
    .replace(/( (in|of|from))?( the)? ?\0( file)?/g, "").trim();
  // A file that the model has before it is named to say where the need arose.
  const wanted = contentWords(rest).length >= 2 ? paths.filter((path) => !showsWhole(path)) : paths;
  if (wanted.length > 0) return wanted.map((path) => request("file", path, basis));
  if (contentWords(rest).length === 0 || (isVague(rest) && !namesDefinition(rest, lookup))) return [];
  return [request(EXAMPLE.test(rest) ? "example" : "concept", rest, basis)];
}

interface Basis extends Pick<ContextRequest, "quote" | "priority"> {
  readonly plainness: number;
  readonly lookup: Lookup;
}

function request(kind: ContextRequest["kind"], target: string, basis: Basis): ContextRequest {
  const { quote, priority, plainness, lookup } = basis;
  const grounded = kind === "file" ? Number(isIndexed(target, lookup)) : groundedShare(target, lookup);
  const confidence = Number((plainness + GROUNDING * grounded).toFixed(2));
  return { kind, target: shorten(target.trim(), MAX_TARGET_LENGTH), priority, confidence, quote };
}

function isIndexed(path: string, { paths }: Lookup): boolean {
  return paths.some((indexed) => indexed === path || indexed.endsWith(`/${path}`));
}

/** How much of a phrase the repository speaks of. */
function groundedShare(phrase: string, lookup: Lookup): number {
  return namesDefinition(phrase, lookup) ? 1 : lookup.knownShare(contentTerms(phrase));
}

function namesDefinition(phrase: string, lookup: Lookup): boolean {
  return possibleNamesIn(phrase).some((name) => lookup.definers(name).length > 0);
}
