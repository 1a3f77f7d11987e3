// The only way from raw to curated.
import type { SkippedFile } from "../../core/events.ts";
import type { RunContext } from "../../core/run-context.ts";
import { getConnection } from "../../store/connection.ts";
import type { SqlValue } from "../../store/database.ts";
import { KnowledgeBase } from "../knowledge-base.ts";
import { type Description, metadataRow } from "../metadata.ts";
import type { SourceFile } from "../source-file.ts";
import { describe } from "./from-code.ts";
import { parseSummary, readSummaries, type StoredSummary } from "./summaries.ts";

/** For each file, the newest summary in raw that passes the checks, or why its newest does not. */
export async function checkSummaries(run: RunContext): Promise<{ rows: SqlValue[][]; rejected: SkippedFile[] }> {
  using knowledge = await KnowledgeBase.open(run.repo);
  using raw = await getConnection("raw", run);
  const rows: SqlValue[][] = [];
  const rejected: SkippedFile[] = [];
  for (const [path, summaries] of Map.groupBy((await readSummaries(raw)).reverse(), ({ path }) => path)) {
    const [source] = await knowledge.sources([path]);
    const verdicts = summaries.map((summary) => check(summary, source));
    const passing = verdicts.findIndex((verdict) => typeof verdict !== "string");
    if (passing < 0) rejected.push({ path, reason: verdicts[0] as string });
    else rows.push(metadataRow(path, source.hash, verdicts[passing] as Description, summaries[passing]));
  }
  return { rows, rejected };
}

function check(stored: StoredSummary, source: SourceFile | undefined): Description | string {
  if (!source) return "the file is no longer in the index";
  if (source.hash !== stored.hash) return "the file has changed since it was summarised";
  const summary = parseSummary(stored.reply);
  if (!summary) return "the reply is not a summary of the right shape";
  const defined = new Set(source.definitions.flatMap(({ name, qualifiedName }) => [name, qualifiedName]));
  const names = summary.public_surface.map((name) => name.replace(/\(.*$/, "").replaceAll("::", "."));
  const invented = names.filter((name) => !defined.has(name));
  if (invented.length > 0) return `it names what the file does not define: ${invented.join(", ")}`;
  return { ...summary, public_surface: names, module: describe(source.path, source).module };
}
