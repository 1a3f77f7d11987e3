import { UsageError } from "../../core/errors.ts";
import type { RunLimits } from "../../core/limits.ts";
import { KnowledgeBase } from "../../knowledge/knowledge-base.ts";
import { prepareKnowledge } from "../../knowledge/prepare.ts";
import * as queries from "../../knowledge/queries.ts";
import type { ProjectCall } from "../call.ts";
import { fillIn } from "../form.ts";
import { loggedRun } from "../logged-run.ts";
import { repositoryPath } from "../paths.ts";
import { QUERY, type QueryRequest, type Question, QUESTIONS } from "../requests.ts";
import { readConfig } from "../settings.ts";

type Listing<Item> = { readonly results: readonly Item[] };

interface Answers {
  readonly symbol: Listing<queries.SymbolHit>;
  readonly refs: Listing<queries.LineHit>;
  readonly deps: Omit<queries.Dependencies, "dependencies"> & Listing<string>;
  readonly dependents: Listing<string>;
  readonly cochange: Omit<queries.Cochanges, "files"> & Listing<queries.Cochanges["files"][number]>;
  readonly tests: Listing<string>;
  readonly outline: Omit<queries.FileOutline, "definitions"> & Listing<queries.SymbolHit>;
  readonly search: Listing<queries.LineHit>;
  readonly unresolved: Listing<{ readonly path: string; readonly specifier: string }>;
}

export type QueryResult<Q extends Question = Question> = { [One in Q]: { readonly query: One } & Answers[One] }[Q];

type Lookup<Answer> = (
  knowledge: KnowledgeBase,
  subject: string,
  limit: number | undefined,
  limits: RunLimits,
) => Promise<Answer>;

const LOOKUPS: { readonly [Q in Question]: Lookup<Answers[Q]> } = {
  symbol: listing(queries.findSymbol),
  refs: listing(queries.findReferences),
  deps: (knowledge, path) =>
    queries.findDependencies(knowledge, path).then(({ dependencies: results, ...rest }) => ({ ...rest, results })),
  dependents: listing(queries.findDependents),
  cochange: (knowledge, path) =>
    queries.findCochanges(knowledge, path).then(({ files: results, ...rest }) => ({ ...rest, results })),
  tests: listing(queries.findTests),
  outline: (knowledge, path, _limit, { default_ttl_days }) =>
    queries.findOutline(knowledge, path, default_ttl_days).then(({ definitions: results, ...rest }) => ({
      ...rest,
      results,
    })),
  search: listing(queries.search),
  unresolved: listing(queries.findUnresolved),
};

export async function query<Q extends Question>(call: ProjectCall, given: QueryRequest<Q>): Promise<QueryResult<Q>> {
  const { question, subject: typed = "", limit, no_refresh } = fillIn(QUERY, given, call.defaults);
  if (!Object.hasOwn(QUESTIONS, question) || (QUESTIONS[question] && !typed.trim())) {
    throw new UsageError("A query needs a question and, but for `unresolved`, a subject.", {
      hint: `Ask one of: ${Object.keys(QUESTIONS).join(", ")}.`,
    });
  }
  const config = await readConfig(call.repo);
  const subject = QUESTIONS[question] === "PATH" ? await repositoryPath(call.repo, typed) : typed;
  return await loggedRun(call, { command: "query", config }, async (run) => {
    const options = { prepare: !!call.defaults.prepare, refresh: !no_refresh, needsMetadata: false };
    const preparing = prepareKnowledge(run, options);
    await Promise.allSettled([preparing, run.gate?.open()]);
    await Promise.all([preparing, run.gate?.open()]);
    using knowledge = await KnowledgeBase.open(run.repo);
    const answer = await LOOKUPS[question](knowledge, subject, limit, run.limits);
    return { query: question, ...answer, results: answer.results.slice(0, limit) } as QueryResult<Q>;
  });
}

function listing<Item>(
  find: (knowledge: KnowledgeBase, subject: string, limit?: number) => Promise<readonly Item[]>,
): Lookup<Listing<Item>> {
  return async (knowledge, subject, limit) => ({ results: await find(knowledge, subject, limit) });
}
