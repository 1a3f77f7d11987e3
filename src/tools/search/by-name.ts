// Where a name is defined and used, and which names are like one that is not there.
import { editDistance } from "../../core/edit-distance.ts";
import { memoize } from "../../core/maps.ts";
import { compareText, escapeRegExp, splitLines } from "../../core/text.ts";
import { partsOf } from "../../knowledge/terms.ts";
import { isCode, languageOf } from "../../languages/registry.ts";
import type { Definition } from "../../languages/types.ts";
import { type Corpus, rankOf } from "./corpus.ts";
import { type Hit, sourceFirst } from "./listing.ts";
import { namePattern } from "./patterns.ts";
import { type Scan, scan } from "./scan.ts";

export interface Named {
  readonly definitions: readonly Hit[];
  readonly uses: Scan;
}

/** So many are all shown, and so stay in the order of their lines. */
const FEW_USES: number = 20;
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*[?!]?$/u;

/** `Cart.total`, `Cart::total` and `Cart#total()` are all `Cart` and `total`. Undefined if the text is no name. */
export function segmentsOf(text: string): string[] | undefined {
  const segments = text.replace(/\(\)$/, "").split(/\.|::|(?<=\w)#|->|\\/);
  return segments.every((segment) => NAME.test(segment)) ? segments : undefined;
}

/** Whether the last owners of a qualified name are those of something in this file, its module included. */
export function isOwnedBy(qualifiers: readonly string[], path: string, owners: readonly string[]): boolean {
  const modules = path.replace(/\.[^/]*$/, "").split("/");
  let [at, rest] = [qualifiers.length - 1, owners.length - 1];
  while (at >= 0 && rest >= 0 && qualifiers[at] === owners[rest]) [at, rest] = [at - 1, rest - 1];
  return at < 0 || (rest < 0 && qualifiers.slice(0, at + 1).every((name) => modules.includes(name)));
}

/** Undefined for a qualified name that no definition has. */
export async function findName(corpus: Corpus, segments: readonly string[]): Promise<Named | undefined> {
  const [name, qualifiers] = [segments.at(-1)!, segments.slice(0, -1)];
  const { users, definers } = await corpus.naming(name);
  const definitions: Hit[] = [];
  const declaring = new Set<string>();
  for (const [path, all] of await corpus.definitions(sourceFirst(definers))) {
    const named = all.filter((each) => each.name === name && each.kind !== "section" && each.kind !== "window");
    const lines = named.length > 0 ? splitLines(corpus.text(path)) : [];
    for (const definition of named) {
      const hit = definitionHit(path, definition, lines);
      declaring.add(`${path}:${hit.line}`);
      if (isOwnedBy(qualifiers, path, definition.qualifiedName.split(".").slice(0, -1))) definitions.push(hit);
    }
  }
  if (qualifiers.length > 0 && definitions.length === 0) return undefined;
  const { hits, stopped } = await scan(corpus, namePattern(name), users);
  const uses = hits.filter(({ path, line }) => !declaring.has(`${path}:${line}`));
  // Uses are matched by spelling, so those in a file that names the owner are the likelier ones.
  const isFar = memoize((path) => !corpus.roughText(path).includes(qualifiers.at(-1) ?? ""));
  const rank = memoize(rankOf);
  const lateness = (hit: Hit): number =>
    uses.length <= FEW_USES ? 0 : (readsLikeProse(hit, name) ? 8 : 0) + (isFar(hit.path) ? 4 : 0) + rank(hit.path);
  const ordered = [...Map.groupBy(uses, lateness)].sort(([a], [b]) => a - b).flatMap(([, group]) => group);
  return { definitions, uses: { hits: ordered, stopped } };
}

/** Whether the name stands in a comment, or between the words of a sentence. */
function readsLikeProse({ text, column = 0 }: Hit, name: string): boolean {
  const [before, after] = [text.slice(Math.max(0, column - 200), column), text.slice(column + name.length)];
  return /(^|\s)(#|\/\/|\/?\*) |`|"""/.test(before) ||
    (/\b(an?|the|to|of) $/i.test(before) && !/^[(<[]|^\.\w/.test(after));
}

export function definitionHit(path: string, definition: Definition, lines: readonly string[]): Hit {
  const { name, qualifiedName, declarationLine, signatureEndLine, signature } = definition;
  const offset = lines.slice(declarationLine - 1, signatureEndLine).findIndex((line) => line.includes(name));
  const owner = qualifiedName.slice(0, -name.length - 1);
  const text = signature || (lines[declarationLine - 1] ?? name);
  const line = declarationLine + Math.max(0, offset);
  return { path, line, text: owner && !text.includes(owner) ? `${text} (in ${owner})` : text };
}

const MAX_SUGGESTIONS: number = 5;
const END_LENGTH: number = 4;

/** A name that is misspelt or misremembered mostly keeps its start or its end. */
export function nearNames(corpus: Corpus, name: string): string[] {
  const plain = (text: string): string => text.toLowerCase().replaceAll("_", "");
  const [wanted, parts] = [plain(name), partsOf(name)];
  const size = Math.min(END_LENGTH, Math.ceil(name.length / 2));
  const ends = new RegExp(`\\b${escapeRegExp(name.slice(0, size))}|${escapeRegExp(name.slice(-size))}\\b`, "gi");
  const found = new Set<string>();
  for (const path of size > 1 ? corpus.paths.filter((path) => isCode(languageOf(path))) : []) {
    const text = corpus.roughText(path);
    for (ends.lastIndex = 0; ends.test(text);) {
      let [start, end] = [ends.lastIndex - 1, ends.lastIndex];
      while (/\w/.test(text[start - 1] ?? "")) start--;
      while (/\w/.test(text[end] ?? "")) end++;
      if (end - start <= name.length * 2) found.add(text.slice(start, end));
      ends.lastIndex = end;
    }
  }
  const distanceOf = (other: string): number => {
    const spelling = editDistance(wanted, plain(other)) / Math.max(wanted.length, other.length);
    const shared = parts.length > 1 ? partsOf(other).filter((part) => parts.includes(part)).length : 0;
    return spelling - shared / (parts.length || 1) / 4;
  };
  return [...found].filter((other) => other !== name).map((other) => ({ other, distance: distanceOf(other) }))
    .filter(({ distance }) => distance <= 0.34)
    .sort((a, b) => a.distance - b.distance || compareText(a.other, b.other))
    .slice(0, MAX_SUGGESTIONS).map(({ other }) => other);
}
