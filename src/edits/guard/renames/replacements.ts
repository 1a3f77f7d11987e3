// Where an edit has put one name in the place of another.
import { diffArrays } from "diff";
import { escapeRegExp } from "../../../core/text.ts";
import type { Rename } from "./infer.ts";

export interface Replacement {
  /** In the text before the edit. */
  readonly start: number;
  readonly old: string;
  /** More than the new name where a shorthand had to be spelt out: `subtotal: total`. */
  readonly text: string;
  readonly renames: readonly Rename[];
  /** Whether the name is only a part of the word, as in `test_subtotal`. */
  readonly isPart: boolean;
}

const WORD = /[\p{L}\p{N}_]+/uy;
/** A test that has changed this much is no mere rename, and comparing it would take long. */
const MAX_EDIT_LENGTH: number = 3_000;

export function replacementsIn(before: string, after: string, renames: readonly Rename[]): Replacement[] {
  const plain = (name: string): string => name.replace(/^[#$]+|[?!]$/g, "");
  const relevant = renames.filter(({ from, to }) =>
    before.includes(plain(from).slice(1)) && after.includes(plain(to).slice(1))
  );
  if (relevant.length === 0) return [];
  const spellings = relevant.flatMap(({ from, to }) => [`${from}: ${to}`, `${to}: ${from}`]).filter((text) =>
    !before.includes(text)
  );
  const whole = [
    ...spellings,
    ...relevant.flatMap(({ from, to }) => [from, to].filter((name) => name !== plain(name))),
  ];
  const token = new RegExp(
    [...whole.map((text) => `${escapeRegExp(text)}(?![\\w])`), WORD.source, "\\S"].join("|"),
    "gu",
  );
  const [old, current] = [before, after].map((text) => [...text.matchAll(token)]);
  const successors = new Map<string, Map<string, Rename[]>>();
  for (const word of new Set(old.map(([text]) => text))) {
    const pairs = relevant.flatMap((rename) => successorsOf(word, rename).map((text) => ({ text, rename })));
    const groups = [...Map.groupBy(pairs, ({ text }) => text)];
    if (pairs.length > 0) {
      successors.set(
        word,
        new Map(groups.map(([text, all]) => [text, all.map(({ rename }) => rename)])),
      );
    }
  }
  const comparator = (a: string, b: string): boolean => a === b || successors.get(a)?.has(b) === true;
  const words = [old, current].map((tokens) => tokens.map(([text]) => text));
  const found: Replacement[] = [];
  let [oldAt, at] = [0, 0];
  for (
    const { count, added, removed } of diffArrays(words[0], words[1], { comparator, maxEditLength: MAX_EDIT_LENGTH }) ??
      []
  ) {
    for (let step = 0; !added && !removed && step < count; step++) {
      const [word, text] = [words[0][oldAt + step], words[1][at + step]];
      if (word === text) continue;
      const causes = successors.get(word)!.get(text)!;
      found.push({ start: old[oldAt + step].index, old: word, text, renames: causes, isPart: causes[0].from !== word });
    }
    if (!added) oldAt += count;
    if (!removed) at += count;
  }
  return found;
}

function successorsOf(word: string, { from, to }: Rename): string[] {
  if (word === from) return [to, `${from}: ${to}`, `${to}: ${from}`];
  // A runner goes by how a name starts and ends, and both stay.
  const [, prefix, middle, suffix = ""] = /^(_*(?:[tT]est|Example|Benchmark|Fuzz|(?=\w+Test)))(\w+?)(Tests?|TestCase)?$/
    .exec(word) ?? [];
  if (!middle || !(prefix || suffix)) return [];
  const capital = (name: string): string => name[0].toUpperCase() + name.slice(1);
  return [[from, to], [capital(from), capital(to)]].filter(([part]) => middle.includes(part))
    .map(([part, fresh]) => prefix + middle.replaceAll(part, fresh) + suffix)
    .filter((name) => /\p{Ll}/u.test(name[prefix.length]) === /\p{Ll}/u.test(middle[0]));
}

export function applyReplacements(text: string, all: readonly Pick<Replacement, "start" | "old" | "text">[]): string {
  let [result, at] = ["", 0];
  for (const { start, old, text: fresh } of all.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(at, start) + fresh;
    at = start + old.length;
  }
  return result + text.slice(at);
}
