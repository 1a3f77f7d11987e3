import type { EnrichSummary } from "../core/events.ts";
import type { RunContext } from "../core/run-context.ts";
import type { ModelEnrichment } from "./enrichment/from-model.ts";
import { indexRepository } from "./indexer.ts";
import { readMeta, writeMeta } from "./meta.ts";
import { oldestFreshTime, STALENESS_SQL } from "./metadata.ts";
import { hasIndex, notIndexed } from "./readiness.ts";
import { writeCurated } from "./writer.ts";

export interface EnrichOptions {
  /** Has this model summarise the files into raw. */
  readonly withModel?: ModelEnrichment;
  /** Copies the summaries in raw that pass the checks to curated. */
  readonly promote?: boolean;
}

/** `cra enrich`: brings an existing index up to date first, so that what is described is what is on disk. */
export async function enrich(run: RunContext, options: EnrichOptions = {}): Promise<EnrichSummary> {
  if (!await hasIndex(run.repo)) throw notIndexed();
  await indexRepository(run);
  return await enrichIndexed(run, options);
}

/** Fills `file_metadata` for the files as they were last indexed. */
export async function enrichIndexed(
  run: RunContext,
  { withModel, promote }: EnrichOptions = {},
): Promise<EnrichSummary> {
  const started = performance.now();
  // A model may take hours, so it works outside the writer's lock.
  const generated = withModel
    ? await (await import("./enrichment/from-model.ts")).summariseFiles(run, withModel)
    : { generated: 0, resumed: 0, failed: 0 };
  const { rows, rejected } = promote
    ? await (await import("./enrichment/promote.ts")).checkSummaries(run)
    : { rows: [], rejected: [] };

  const { described, stale } = await writeCurated(run, (db) =>
    db.write(async () => {
      const index = await readMeta(db, "index");
      if (!index) throw notIndexed();
      let described = 0;
      if (await readMeta(db, "enriched") !== index.revision) {
        described = await (await import("./enrichment/from-code.ts")).describeChangedFiles(run, db);
        await writeMeta(db, "enriched", index.revision);
      }
      await db.insert("INSERT OR REPLACE INTO file_metadata", rows);
      const stale = await db.json<number>(
        `SELECT count(${STALENESS_SQL}) FROM file_metadata JOIN files USING (path) WHERE origin = 'model'`,
        [oldestFreshTime(run.limits.default_ttl_days)],
      );
      return { described, stale: stale ?? 0 };
    }));

  const duration_ms = Math.round(performance.now() - started);
  const summary = { described, ...generated, promoted: rows.length, rejected, stale, duration_ms };
  run.emit({ type: "enrich.completed", summary });
  return summary;
}
