// The questions of `cra query`, each with its answer as JSON and as lines that editors and grep can take.
import type { RunLimits } from "../core/limits.ts";
import { plural } from "../core/text.ts";
import type { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import * as queries from "../knowledge/queries.ts";
import { cyan, dim, type Text } from "../present/text.ts";

export interface Question {
  readonly takes?: "NAME" | "PATH" | "TEXT";
  answer(asked: Asked): Promise<Answer>;
}

interface Asked {
  readonly knowledge: KnowledgeBase;
  readonly subject: string;
  readonly limit: number | undefined;
  readonly limits: RunLimits;
}

interface Answer {
  readonly json: { readonly results: readonly unknown[] };
  readonly lines: readonly Text[];
}

export const QUESTIONS: Readonly<Record<string, Question>> = {
  symbol: { takes: "NAME", answer: listing(queries.findSymbol, symbolLine) },
  refs: { takes: "NAME", answer: listing(queries.findReferences, hitLine) },
  deps: { takes: "PATH", answer: dependencies },
  dependents: { takes: "PATH", answer: listing(queries.findDependents, String) },
  cochange: { takes: "PATH", answer: cochanges },
  tests: { takes: "PATH", answer: listing(queries.findTests, String) },
  outline: { takes: "PATH", answer: outline },
  search: { takes: "TEXT", answer: listing(queries.search, hitLine) },
  unresolved: { answer: listing(queries.findUnresolved, ({ path, specifier }) => [cyan(path), `: ${specifier}`]) },
};

function listing<T>(
  find: (knowledge: KnowledgeBase, subject: string, limit?: number) => Promise<readonly T[]>,
  describe: (result: T) => Text,
): Question["answer"] {
  return async ({ knowledge, subject, limit }) => {
    const results = (await find(knowledge, subject, limit)).slice(0, limit);
    return { json: { results }, lines: results.map(describe) };
  };
}

async function dependencies({ knowledge, subject, limit }: Asked): Promise<Answer> {
  const { dependencies, ...rest } = await queries.findDependencies(knowledge, subject);
  const results = dependencies.slice(0, limit);
  return {
    json: { ...rest, results },
    lines: [...results, ...rest.unresolved.map((name) => dim(`unresolved: ${name}`))],
  };
}

async function cochanges({ knowledge, subject, limit }: Asked): Promise<Answer> {
  const { files, ...rest } = await queries.findCochanges(knowledge, subject);
  const results = files.slice(0, limit);
  return {
    json: { ...rest, results },
    lines: results.map(({ path, together }) => [path, dim(`  ${together} of ${plural(rest.commits, "commit")}`)]),
  };
}

async function outline({ knowledge, subject, limit, limits }: Asked): Promise<Answer> {
  const { definitions, ...rest } = await queries.findOutline(knowledge, subject, limits.default_ttl_days);
  const results = definitions.slice(0, limit);
  const purpose = rest.metadata?.purpose ? `: ${rest.metadata.purpose}${rest.metadata.stale ? " (stale)" : ""}` : "";
  const rows = results.map((hit) => [`  ${hit.start_line}-${hit.end_line}`.padEnd(12), " ", titleOf(hit)]);
  return { json: { ...rest, results }, lines: [[cyan(rest.path), purpose], ...rows] };
}

function symbolLine(hit: queries.SymbolHit): Text {
  return [cyan(`${hit.path}:${hit.start_line}`), `: ${titleOf(hit)}`];
}

function titleOf({ kind, name, qualified_name, signature }: queries.SymbolHit): Text {
  const title = signature || `${kind} ${name}`;
  return qualified_name === name ? title : [title, dim(`  (${qualified_name})`)];
}

function hitLine({ path, line, text }: queries.LineHit): Text {
  return [cyan(`${path}:${line}`), `: ${text}`];
}
