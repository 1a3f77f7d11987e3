// Where the answer to one request lies: in named files, definitions, a topic's documents, real uses, or by its words.
import type { ContextRequest } from "../../../core/recovery-events.ts";
import { termsOfWord } from "../../../knowledge/terms.ts";
import type { Definition } from "../../../languages/types.ts";
import { kindOf } from "../../../retrieval/evidence/file-kinds.ts";
import type { RetrievalResult, Span } from "../../../retrieval/types.ts";
import { showsSpan } from "../../../retrieval/widen.ts";
import { type Lookup, spellingsOf } from "../lookup.ts";
import type { Domains, Feedback } from "../types.ts";
import { codeNamesIn, contentTerms, contentWords, possibleNamesIn } from "../words.ts";
import { domainFiles } from "./domains.ts";
import { matchFiles } from "./files.ts";
import type { Hit, ScoredPassage, Search } from "./search.ts";

/** Part of a file that answers a request. Its passages are those within that part. */
export interface Place extends Hit {
  /** What to show whole if it fits; absent where only the best passages are wanted. */
  readonly whole?: Span;
}

export interface Located {
  readonly places: readonly Place[];
  /** How they were found, or what was tried in vain. */
  readonly detail: string;
  /** Every file that was weighed, the best first. */
  readonly hits: readonly Hit[];
  /** The places only match its words, and nothing named them. */
  readonly byWords?: boolean;
}

export interface Ground {
  readonly lookup: Lookup;
  readonly search: Search;
  readonly shown: RetrievalResult;
  readonly domains?: Domains;
  readonly lines?: Feedback["lines"];
  /** Files that earlier recoveries brought. */
  readonly earlier: readonly string[];
}

const MAX_GLOB_FILES = 8;
const MAX_EXAMPLES = 3;
const MAX_TOPIC_FILES = 3;
const LIMIT = {
  /** If the repository has a smaller share of a need's words, the need is about something else. */
  known: 0.5,
  /** A passage that holds less of a need than this does not answer it. */
  coverage: 0.25,
  /** A second file comes too if it scores this share of the first. */
  closeSecond: 0.9,
  /** The model has read what it was shown, so that is taken for the answer only if all else scores below this share. */
  unseen: 0.6,
};

export async function locate(request: ContextRequest, ground: Ground): Promise<Located> {
  if (request.kind === "file") return await locateFile(request, ground);
  const named = request.kind === "example" ? await locateUses(request, ground) : await locateNames(request, ground);
  return named ?? await locateTopic(request, ground) ?? await locateByWords(request, ground);
}

async function locateFile({ target, quote }: ContextRequest, { lookup, search, lines }: Ground): Promise<Located> {
  const { paths, near } = matchFiles(target, lookup.paths);
  const hits = await search.find(`${target} ${quote}`, paths.length > 0 ? { among: paths } : {});
  if (paths.length === 0) return { places: [], hits, detail: "no indexed file has that name, or one like it" };
  if (hits.length === 0) return { places: [], hits, detail: `${paths[0]} is empty, or you dropped it` };
  const places = hits.slice(0, /[*?]|\/$/.test(target) ? MAX_GLOB_FILES : 1).map(({ source, passages }): Place => {
    const traced = ({ span: [start, end] }: ScoredPassage): number =>
      Number(lines?.some(({ path, line }) => path === source.path && start <= line && line <= end) ?? false);
    return wholeFile({ source, passages: passages.toSorted((a, b) => traced(b) - traced(a)) });
  });
  const taken = places.map(({ source }) => source.path).join(", ");
  return { places, hits, detail: near ? `there is no ${target}; the nearest name is ${taken}` : "by its path" };
}

function wholeFile(hit: Hit): Place {
  return { ...hit, whole: [1, hit.source.lines.length] };
}

async function locateNames({ target }: ContextRequest, ground: Ground): Promise<Located | undefined> {
  const { lookup, search, shown } = ground;
  const [places, hits]: [Place[], Hit[]] = [[], []];
  // A plain word is a name only in a short request: in a long one it is more often just a word.
  const isShort = contentWords(target).length <= 3;
  for (const name of isShort ? possibleNamesIn(target) : codeNamesIn(target)) {
    const definers = lookup.definers(name);
    // A namesake in a bundle or a test is no news once the project's own is shown.
    const own = definers.filter((path) => kindOf(path) === "source");
    const among = own.length > 0 ? own : definers;
    const found = among.length > 0 ? await search.find(target, { among }) : [];
    const all = found.flatMap((hit) => definitionsNamed(name, hit).map((definition) => placeOf(definition, hit)));
    const unseen = all.filter((place) => isUnseen(place, shown));
    places.push(...(unseen.length > 0 ? unseen : all).sort((a, b) => bestScore(b) - bestScore(a)).slice(0, 1));
    hits.push(...found);
  }
  const isNews = places.some((place) => isUnseen(place, shown));
  // A name that the model has before it only says where the need arose.
  return isNews || (places.length > 0 && isShort) ? { places, hits, detail: "its definition" } : undefined;
}

function definitionsNamed(name: string, { source }: Hit): Definition[] {
  const matching = spellingsOf(name).map((spelling) =>
    source.definitions.filter(({ qualifiedName }) => `.${qualifiedName}`.endsWith(`.${spelling}`))
  );
  return matching.find((found) => found.length > 0) ?? [];
}

function placeOf({ startLine, endLine }: Definition, hit: Hit): Place {
  return { ...narrowed(hit, ({ span }) => span[0] <= endLine && startLine <= span[1]), whole: [startLine, endLine] };
}

function narrowed({ source, passages }: Hit, isKept: (passage: ScoredPassage) => boolean): Hit {
  return { source, passages: passages.filter(isKept) };
}

async function locateUses({ target }: ContextRequest, { lookup, search, shown }: Ground): Promise<Located | undefined> {
  const named = possibleNamesIn(target).find((name) => lookup.definers(name).length > 0);
  if (!named) return undefined;
  const name = spellingsOf(named).at(-1)!;
  const holders = lookup.matches.text.documentsWith(termsOfWord(name).at(-1) ?? 0).map((file) => lookup.paths[file]);
  const uses = await lookup.knowledge.references(name, holders);
  const hits = await search.find(target, { among: [...uses.keys()] });
  const places = hits.flatMap(({ source, passages }): Place[] => {
    const use = passages.find(({ span: [start, end], definition }) =>
      definition >= 0 && source.definitions[definition].name !== name && !showsSpan(shown, source.path, [start, end]) &&
      uses.get(source.path)!.some((line) => start <= line && line <= end)
    );
    return use ? [{ source, passages: [use], whole: use.span }] : [];
  });
  return places.length > 0 ? { places: places.slice(0, MAX_EXAMPLES), hits, detail: `uses of ${name}` } : undefined;
}

async function locateTopic({ target }: ContextRequest, ground: Ground): Promise<Located | undefined> {
  const topics = domainFiles(target, ground.lookup.paths, ground.domains);
  if (topics.length === 0) return undefined;
  const hits = await ground.search.find(target, { among: topics.flat() });
  const mostCoverage = ({ passages }: Hit): number => Math.max(...passages.map(({ coverage }) => coverage));
  const best = Math.max(...hits.map(mostCoverage));
  // Those that speak of the need most; where none does, the first of each topic.
  const chosen = hits.filter((hit) =>
    best > 0 ? mostCoverage(hit) >= best * LIMIT.unseen : topics.some(([first]) => first === hit.source.path)
  );
  const places = chosen.slice(0, MAX_TOPIC_FILES).map(wholeFile);
  return places.length > 0 ? { places, hits, detail: "the files of its topic" } : undefined;
}

async function locateByWords({ target }: ContextRequest, { lookup, search, shown, earlier }: Ground): Promise<Located> {
  const hits = await search.find(target, { also: earlier });
  const answering = hits.map((hit) => narrowed(hit, ({ coverage }) => coverage > 0))
    .filter(({ passages }) => passages.some(({ coverage }) => coverage >= LIMIT.coverage));
  // The words of a name that nothing defines are no answer to where it is.
  const isStrayName = codeNamesIn(target).includes(target) && answering[0]?.passages[0].coverage < 1;
  if (answering.length === 0 || isStrayName || lookup.knownShare(contentTerms(target)) < LIMIT.known) {
    return { places: [], hits, detail: "no definition, document or description in the index speaks of it" };
  }
  const unseen = answering
    .map((hit) => narrowed(hit, ({ span }) => !showsSpan(shown, hit.source.path, span)))
    .filter((hit) => bestScore(hit) >= bestScore(answering[0]) * LIMIT.unseen)
    .sort((a, b) => bestScore(b) - bestScore(a));
  const places = unseen.length > 0
    ? unseen.slice(0, 2).filter((hit) => bestScore(hit) >= bestScore(unseen[0]) * LIMIT.closeSecond)
    : [{ ...answering[0], whole: answering[0].passages[0].span }];
  return { places, hits, byWords: true, detail: "the best match for its words" };
}

export function isUnseen({ source, whole, passages }: Place, shown: RetrievalResult): boolean {
  return !showsSpan(shown, source.path, whole ?? passages[0].span);
}

export function bestScore({ passages }: Hit): number {
  return passages[0]?.score ?? 0;
}
