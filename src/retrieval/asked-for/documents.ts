// The passages that a task means when it gives no exact path: of "the docs", of "the AUTHORS file", of "cargo.toml".
import { bestOf, bm25, inverseFrequency, type Query } from "../../knowledge/bm25.ts";
import { countTerms } from "../../knowledge/terms.ts";
import type { Evidence } from "../evidence/gather.ts";
import type { Repository } from "../evidence/repository.ts";
import type { AskedFor } from "../stage.ts";
import { isOrder, speaksOfDocuments, withoutDocumentWords } from "../task/intent.ts";
import { looselyNamed } from "../task/loose-names.ts";
import { queryOf } from "../task/queries.ts";
import type { Span } from "../types.ts";
import { tellsOfThePast } from "./change-logs.ts";

const OF_CHANGING = /\b(?:update|fix|add|improve|correct|mention|explain|describe|clarify|note|say|typos?)\b/gi;
const MANUAL = /\.(?:mdx?|markdown|rst|adoc|[1-8])$|(?:^|\/)docs?\/.*\.txt$/i;
const MAN_PAGE = /\.[1-8]$/;
const DOCUMENTS = { read: 6, shown: 2 } as const;
/** A reference page is long because it covers everything. */
const LENGTH_COUNTS = 0.3;
const PASSAGES = 4;
const PASSAGE_LINES = 12;

export async function documents(repository: Repository, evidence: Evidence): Promise<AskedFor[]> {
  const { paths, kinds, finder } = repository;
  const { task, inFiles: { text }, candidates } = evidence;
  if (!isOrder(task)) return [];
  const query = queryOf(withoutDocumentWords(task.prose).replace(OF_CHANGING, " "));
  const exact = new Set(task.paths.flatMap((path) => finder.find(path).files));
  const others = paths.filter((path, file) => kinds[file] === "document" && !exact.has(file) && !tellsOfThePast(path));
  const named = looselyNamed(task, others.filter((path) => !path.includes("/") && !/^readme/i.test(path)));
  if (named.length > 0) return await passagesOf(named, query, "is named in the task", repository, evidence);

  const isManual = (path: string): boolean => MANUAL.test(path) && !tellsOfThePast(path);
  if (!speaksOfDocuments(task.written)) return [];
  if (candidates.some(({ path, signals }) => signals.pathNamed > 0 && isManual(path))) return [];
  const wantsManPage = /\bman ?page/i.test(task.prose) && paths.some((path) => MAN_PAGE.test(path));
  const isMeant = (file: number): boolean =>
    kinds[file] === "document" && isManual(paths[file]) && (!wantsManPage || MAN_PAGE.test(paths[file]));
  const best = bestOf(bm25(text, query, { b: LENGTH_COUNTS }), DOCUMENTS.read, isMeant).map((file) => paths[file]);
  return await passagesOf(best, query, "is where the documentation speaks of the task", repository, evidence);
}

async function passagesOf(
  paths: readonly string[],
  query: Query,
  reason: string,
  { knowledge }: Repository,
  { inFiles: { text } }: Evidence,
): Promise<AskedFor[]> {
  const scoreOf = (lines: readonly string[]): number => {
    const counts = countTerms(lines.join("\n"));
    return query.keys().reduce(
      (sum, term) => sum + inverseFrequency(text, term) * Math.log1p(counts.get(term) ?? 0),
      0,
    );
  };
  const read = (await knowledge.sources(paths)).map((source) => {
    const { lines } = source;
    const passages = Array.from(
      { length: Math.ceil(lines.length / PASSAGE_LINES) },
      (_, i): Span => [i * PASSAGE_LINES + 1, Math.min(lines.length, (i + 1) * PASSAGE_LINES)],
    );
    const scores = passages.map(([start, end]) => scoreOf(lines.slice(start - 1, end)));
    const chosen = bestOf(scores, PASSAGES);
    // What is not there yet most often goes at the end.
    const spans = [...chosen.map((i) => passages[i]), ...chosen.length < 2 ? passages.slice(-1) : []];
    return { source, spans, score: chosen.reduce((sum, i) => sum + scores[i], 0) };
  });
  return read.sort((a, b) => b.score - a.score).slice(0, DOCUMENTS.shown).map(({ source, spans }) => (
    { source, spans, reason, need: "toFollow" }
  ));
}
