// The definitions and lines that say most of what some words say.
import { splitLines } from "../../core/text.ts";
import { bestOf, bm25, inverseFrequency } from "../../knowledge/bm25.ts";
import { isStopWord } from "../../knowledge/stop-words.ts";
import { countTerms, forEachWord, termsOfWord, wordsOf } from "../../knowledge/terms.ts";
import type { Definition } from "../../languages/types.ts";
import { definitionHit } from "./by-name.ts";
import { type Corpus, rankOf } from "./corpus.ts";
import type { Hit } from "./listing.ts";

const MAX_FILES: number = 10;
const MAX_PLACES: number = 10;
const MAX_PLACES_PER_FILE: number = 3;
/** By `rankOf`. Tests and documents repeat the words of the source that they are about. */
const WEIGHTS: readonly number[] = [1, 0.6, 0.6, 0.4];

type Worth = ReadonlyMap<number, number>;

interface Place {
  readonly hits: readonly Hit[];
  readonly score: number;
}

export async function findWords(corpus: Corpus, text: string): Promise<Hit[]> {
  const telling = wordsOf(text).filter((word) => !isStopWord(word));
  const query = countTerms(telling.length > 0 ? telling.join(" ") : text);
  const matches = await corpus.knowledge.matchFiles([...query.keys()]);
  for (const edited of corpus.edited.values()) matches.text.add(countTerms(edited));
  const paths = [...corpus.indexed, ...corpus.edited.keys()];
  const worth = new Map([...query.keys()].map((term) => [term, inverseFrequency(matches.text, term)]));
  const byName = bm25(matches.names, query);
  const scores = bm25(matches.text, query).map((score, at) => {
    const isEdited = at >= corpus.indexed.length;
    if (score === 0 || !(isEdited || corpus.isUntouched(paths[at]))) return 0;
    return (score + (isEdited ? score : byName[at]) / 2) * WEIGHTS[rankOf(paths[at])];
  });
  const best = bestOf(scores, MAX_FILES);
  const outlines = await corpus.definitions(best.map((at) => paths[at]));
  const places = best.flatMap((at) =>
    placesIn(paths[at], splitLines(corpus.text(paths[at])), outlines.get(paths[at])!, worth)
      .map(({ hits, score }) => ({ hits, score: score * Math.sqrt(scores[at]) * WEIGHTS[rankOf(paths[at])] }))
  ).sort((a, b) => b.score - a.score);
  return places.slice(0, MAX_PLACES).filter(({ score }) => score >= places[0].score / 3).flatMap(({ hits }) => hits);
}

/** A place is a definition without those inside it, or else a line. */
function placesIn(path: string, lines: readonly string[], definitions: readonly Definition[], worth: Worth): Place[] {
  const owners = new Array<Definition | undefined>(lines.length);
  for (const each of definitions) if (each.kind !== "window") owners.fill(each, each.startLine - 1, each.endLine);
  const sum = (terms: Iterable<number>): number => [...new Set(terms)].reduce((all, term) => all + worth.get(term)!, 0);
  const matching = lines.map((text, at) => ({ text, at, terms: termsIn(text, worth) })).filter(({ terms }) =>
    terms.length > 0
  );
  return [...Map.groupBy(matching, ({ at }) => owners[at] ?? at)].map(([owner, group]): Place => {
    const top = group.reduce((best, next) => sum(next.terms) > sum(best.terms) ? next : best);
    const line = { path, line: top.at + 1, text: top.text };
    const score = sum(group.flatMap(({ terms }) => terms)) + sum(top.terms) / 2;
    if (typeof owner === "number") return { hits: [line], score };
    const head = definitionHit(path, owner, lines);
    const saysMore = top.at >= owner.signatureEndLine && sum(top.terms) > sum(termsIn(head.text, worth));
    return { hits: saysMore ? [head, line] : [head], score: score + sum(termsIn(owner.name, worth)) };
  }).sort((a, b) => b.score - a.score).slice(0, MAX_PLACES_PER_FILE);
}

function termsIn(text: string, worth: Worth): number[] {
  const terms: number[] = [];
  forEachWord(text, (start, end) => {
    for (const term of termsOfWord(text, start, end)) if (worth.has(term)) terms.push(term);
  });
  return terms;
}
