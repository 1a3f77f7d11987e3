import { inverseFrequency } from "../../knowledge/bm25.ts";
import type { FileMatches, KnowledgeBase } from "../../knowledge/knowledge-base.ts";
import { countTerms, definedNameTerm } from "../../knowledge/terms.ts";
import { compoundTerms, possibleNamesIn, synonymsOf } from "./words.ts";

/** Where the words of some texts occur, from one scan of the index. Files are numbered as in `paths`. */
export class Lookup {
  private constructor(
    readonly knowledge: KnowledgeBase,
    readonly paths: readonly string[],
    readonly terms: readonly number[],
    readonly matches: FileMatches,
  ) {}

  static async of(knowledge: KnowledgeBase, texts: readonly string[]): Promise<Lookup> {
    const terms = [
      ...new Set(texts.flatMap((text) => [
        ...[...countTerms(text).keys()].flatMap((term) => [term, ...synonymsOf(term)]),
        ...compoundTerms(text),
        ...possibleNamesIn(text).flatMap(spellingsOf).map(definedNameTerm),
      ])),
    ];
    const paths = (await knowledge.files()).map(({ path }) => path);
    return new Lookup(knowledge, paths, terms, await knowledge.matchFiles(terms));
  }

  knows(term: number): boolean {
    return (this.matches.text.postings.get(term)?.length ?? 0) > 0;
  }

  /** The share of these terms that the repository holds, as they are or in another word. */
  knownShare(terms: readonly number[]): number {
    return terms.filter((term) => [term, ...synonymsOf(term)].some((one) => this.knows(one))).length /
      (terms.length || 1);
  }

  /** How much a term tells: more, the fewer files hold it. */
  rarity(term: number): number {
    return inverseFrequency(this.matches.text, term);
  }

  /** The files that define a name, which may be qualified. */
  definers(name: string): string[] {
    const found = spellingsOf(name).map((spelling) => this.matches.names.documentsWith(definedNameTerm(spelling)));
    return found.find((files) => files.length > 0)?.map((file) => this.paths[file]) ?? [];
  }
}

/** The index knows a definition by its own name, and by that with its owner's. */
export function spellingsOf(name: string): string[] {
  const parts = name.replace(/\(\)$/, "").split(/\.|::|#/);
  return [...new Set([parts.slice(-2).join("."), parts.at(-1)!])];
}
