// Ranks files, and the passages in them, by how well they answer one need.
import { bestOf, bm25, type Query } from "../../../knowledge/bm25.ts";
import type { SourceFile } from "../../../knowledge/source-file.ts";
import { countTerms } from "../../../knowledge/terms.ts";
import { Matches } from "../../../knowledge/vectors.ts";
import { type FileKind, kindOf } from "../../../retrieval/evidence/file-kinds.ts";
import { relativeToBest } from "../../../retrieval/evidence/sheet.ts";
import type { RetrievalResult } from "../../../retrieval/types.ts";
import type { Lookup } from "../lookup.ts";
import { compoundTerms, contentTerms, synonymsOf } from "../words.ts";
import { type Passage, passagesOf } from "./passages.ts";

export interface ScoredPassage extends Passage {
  /** Comparable between the files of one search. */
  readonly score: number;
  /** The share of the need's information that it holds, with its name and path. */
  readonly coverage: number;
}

export interface Hit {
  readonly source: SourceFile;
  /** The best first. */
  readonly passages: readonly ScoredPassage[];
}

export interface SearchOptions {
  /** Only these files, if given. */
  readonly among?: readonly string[];
  /** Files to score whatever the shortlist says. */
  readonly also?: readonly string[];
}

const WEIGHT = {
  synonym: 0.5,
  compound: 0.7,
  hint: 0.2,
  // For a file.
  text: 1,
  names: 0.5,
  path: 0.5,
  description: 0.3,
  neighbour: 0.25,
  // For a passage.
  file: 0.6,
  passage: 1,
  passageName: 0.4,
  coverage: 0.6,
};
const SHORTLIST = 12;
const WORTH: Readonly<Record<FileKind, number>> = { source: 1, document: 0.6, peripheral: 0.6, test: 0.5 };
/** Translations and histories hold every word of a project, and explain none of it. */
const WORDY = /\.pot?$|(^|\/)(change(log|s)|history|news)(\.(md|rst|txt))?$/i;
const WORDY_WORTH = 0.2;
const ASKS_FOR: Readonly<Partial<Record<FileKind, RegExp>>> = {
  document: /\b(doc(s|ument\w*)?|guide(line)?s?|manual|conventions?|polic(y|ies)|schemas?|readme|architecture)\b/i,
  test: /\b(tests|test (case|file|for|of|that)|fixtures?)\b/i,
};

export class Search {
  readonly #hints: readonly number[];
  readonly #kinds: (FileKind | undefined)[] = [];
  readonly #read = new Map<string, { source: SourceFile; passages: Passage[] }>();

  private constructor(
    private readonly lookup: Lookup,
    private readonly fields: Readonly<Record<"text" | "names" | "path" | "description", Matches>>,
    private readonly neighbours: ReadonlySet<string>,
    private readonly setting: SearchSetting,
  ) {
    this.#hints = contentTerms(setting.hints);
  }

  static async open(lookup: Lookup, setting: SearchSetting): Promise<Search> {
    const { knowledge, terms, paths, matches } = lookup;
    const [description, graph] = [await knowledge.matchMetadata(terms), await knowledge.graph()];
    const path = new Matches(terms);
    for (const file of paths) path.add(pathTerms(file));
    const primary = setting.shown.files.filter(({ tier }) => tier === "primary");
    const neighbours = new Set(primary.flatMap(({ path }) => graph.dependenciesOf(path)));
    return new Search(lookup, { ...matches, path, description }, neighbours, setting);
  }

  /** The best first. */
  async find(need: string, { among, also = [] }: SearchOptions = {}): Promise<Hit[]> {
    const { paths } = this.lookup;
    const query = this.#queryOf(need);
    const fileScores = this.#scoreFiles(query);
    const wanted = (Object.keys(ASKS_FOR) as FileKind[]).filter((kind) => ASKS_FOR[kind]!.test(need));
    const worthOf = (file: number): number => {
      if (WORDY.test(paths[file])) return WORDY_WORTH;
      const kind = this.#kinds[file] ??= kindOf(paths[file]);
      return wanted.includes(kind) ? 1 : WORTH[kind];
    };
    const allowed = among && new Set(among);
    const shortlist = bestOf(
      fileScores.map((score, file) => allowed ? (score + 0.01) * worthOf(file) : score && score * worthOf(file)),
      SHORTLIST,
      (file) => (allowed?.has(paths[file]) ?? true) && !this.setting.excluded.includes(paths[file]),
    );
    const files = await this.#load([...new Set([...shortlist.map((file) => paths[file]), ...also])]);
    const scores = this.#scorePassages(files.flatMap(({ passages }) => passages), query);
    const top = fileScores.reduce((most, score) => Math.max(most, score), 0) || 1;
    const terms = contentTerms(need);
    let next = 0;
    return files.map(({ source, passages }) => {
      const [file, inPath] = [paths.indexOf(source.path), pathTerms(source.path)];
      const scored = passages.map((passage) => {
        const coverage = this.#coverage(terms, [passage.terms, passage.nameTerms, inPath]);
        const sum = WEIGHT.file * fileScores[file] / top + scores[next++] + WEIGHT.coverage * coverage;
        return { ...passage, coverage, score: sum * worthOf(file) };
      });
      return { source, passages: scored.sort((a, b) => b.score - a.score) };
    }).filter(({ passages }) => passages.length > 0).sort((a, b) => b.passages[0].score - a.passages[0].score);
  }

  #queryOf(need: string): Query {
    const terms = contentTerms(need);
    const weighted = (list: readonly number[], weight: number): [number, number][] => list.map((t) => [t, weight]);
    // Many words around a need must not outweigh its own.
    const hint = WEIGHT.hint * Math.min(1, 2 * (terms.length || 1) / this.#hints.length);
    return new Map([
      ...weighted(this.#hints, hint),
      ...weighted(terms.flatMap(synonymsOf), WEIGHT.synonym),
      ...weighted(compoundTerms(need), WEIGHT.compound),
      ...weighted(terms, 1),
    ]);
  }

  #scoreFiles(query: Query): Float64Array {
    const { paths } = this.lookup;
    const total = new Float64Array(paths.length);
    for (const field of ["text", "names", "path", "description"] as const) {
      relativeToBest(bm25(this.fields[field], query)).forEach((score, file) => total[file] += WEIGHT[field] * score);
    }
    return total.map((score, file) => this.neighbours.has(paths[file]) ? score * (1 + WEIGHT.neighbour) : score);
  }

  #scorePassages(passages: readonly Passage[], query: Query): Float64Array {
    const scoresOf = (field: "terms" | "nameTerms"): Float64Array => {
      const matches = new Matches(query.keys());
      for (const passage of passages) matches.add(passage[field]);
      return relativeToBest(bm25(matches, query, { b: 0.4, idf: (term) => this.lookup.rarity(term) }));
    };
    const names = scoresOf("nameTerms");
    return scoresOf("terms").map((score, i) => WEIGHT.passage * score + WEIGHT.passageName * names[i]);
  }

  #coverage(terms: readonly number[], fields: readonly ReadonlyMap<number, number>[]): number {
    const holds = (term: number): boolean => fields.some((field) => field.has(term));
    // A word that the repository lacks counts as one of middling rarity: it may be the point, or just a way to talk.
    const unknown = Math.log(1 + this.lookup.paths.length) / 2;
    let [held, total] = [0, 0];
    for (const term of terms) {
      const worth = this.lookup.knows(term) ? this.lookup.rarity(term) : unknown;
      total += worth;
      held += holds(term) ? worth : synonymsOf(term).some(holds) ? worth * WEIGHT.compound : 0;
    }
    return held / (total || 1);
  }

  async #load(paths: readonly string[]): Promise<{ source: SourceFile; passages: Passage[] }[]> {
    for (const source of await this.lookup.knowledge.sources(paths.filter((path) => !this.#read.has(path)))) {
      this.#read.set(source.path, { source, passages: passagesOf(source) });
    }
    return paths.flatMap((path) => this.#read.get(path) ?? []);
  }
}

export interface SearchSetting {
  readonly shown: RetrievalResult;
  readonly excluded: readonly string[];
  /** The task and the rest of the feedback, which tell between passages that answer a need equally well. */
  readonly hints: string;
}

function pathTerms(path: string): Map<number, number> {
  return countTerms(path.replace(/\.\w+$/, ""));
}
