// How the names of a piece's definition and of its owner stand to the task.
import { memoize } from "../../core/maps.ts";
import type { Query } from "../../knowledge/bm25.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import { countTerms, foldName } from "../../knowledge/terms.ts";
import type { Mention, TaskAnalysis } from "../task/analyse.ts";
import type { TaskQueries } from "../task/queries.ts";
import { countsInAnyCase, PLAIN_WORD_WORTH } from "./named.ts";
import { CALLABLE } from "./pieces.ts";

const NO_NAME = {
  named: 0,
  titled: 0,
  qualified: 0,
  ownerNamed: 0,
  nameWords: 0,
  nameWordsInTitle: 0,
  ownerWordsInTitle: 0,
};

export type NameSignals = typeof NO_NAME;

/** For a file, gives the signals of each of its definitions, by position. */
export function nameSignals(
  { mentions }: TaskAnalysis,
  queries: TaskQueries,
  idf: (term: number) => number,
): (source: SourceFile) => (definition: number) => NameSignals {
  const exact = new Map(mentions.map((mention) => [mention.name, mention]));
  const folded = new Map(mentions.filter(countsInAnyCase).map((mention) => [foldName(mention.name), mention]));
  const mentionOf = memoize((name: string) => exact.get(name) ?? folded.get(foldName(name)) ?? null);
  const worthOf = (name: string, where?: keyof Mention): number => {
    const mention = mentionOf(name);
    return mention && (!where || mention[where]) ? (mention.asCode ? 1 : PLAIN_WORD_WORTH * 2) : 0;
  };
  const termsOf = memoize((name: string) => [...countTerms(name).keys()]);
  const sharedWords = (name: string, query: Query): number =>
    Math.log1p(termsOf(name).reduce((sum, term) => query.has(term) ? sum + idf(term) : sum, 0));

  return ({ definitions }) => {
    const namesakes = Map.groupBy(definitions, ({ name }) => name);
    return memoize((position: number): NameSignals => {
      if (position < 0) return NO_NAME;
      const { name, qualifiedName, kind } = definitions[position];
      const isType = !CALLABLE.has(kind);
      const owner = isType ? name : qualifiedName.split(".").at(-2) ?? "";
      const ambiguity = Math.sqrt(namesakes.get(name)!.length);
      return {
        named: isType ? 0 : worthOf(name, "inProse") / ambiguity,
        titled: isType ? 0 : worthOf(name, "inTitle") / ambiguity,
        qualified: isType ? 0 : worthOf(`${owner}.${name}`),
        ownerNamed: worthOf(owner),
        nameWords: sharedWords(name, queries.whole),
        nameWordsInTitle: sharedWords(name, queries.title),
        ownerWordsInTitle: sharedWords(owner, queries.title),
      };
    });
  };
}
