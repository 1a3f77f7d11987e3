import { throwIfInterrupted } from "../core/errors.ts";
import type { IndexSummary } from "../core/events.ts";
import type { RunContext } from "../core/run-context.ts";
import { compareText } from "../core/text.ts";
import { headCommit, listFiles } from "../git/repository.ts";
import { PARSE_DEADLINE_MS } from "../languages/registry.ts";
import type { Database } from "../store/database.ts";
import { CONTENT_VERSION } from "./content.ts";
import { applyHistory, type HistoryUpdate, planHistory } from "./indexing/commits.ts";
import {
  affectLinks,
  applyFileChanges,
  diffFiles,
  dropOtherVersions,
  type FileChanges,
  loadFileRows,
} from "./indexing/file-rows.ts";
import { ingestFiles, type IngestSettings } from "./indexing/ingest.ts";
import { SkipReason } from "./indexing/limits.ts";
import { surveyFiles } from "./indexing/survey.ts";
import { type IndexState, readMeta, writeMeta } from "./meta.ts";
import { renewMetadataTerms } from "./metadata.ts";
import { writeCurated } from "./writer.ts";

const DEFAULT_SETTINGS: IngestSettings = { version: CONTENT_VERSION, parseDeadlineMs: PARSE_DEADLINE_MS };

/** Brings the knowledge base up to date with the working tree and HEAD. Readers see the old state or the new. */
export async function indexRepository(run: RunContext, settings: Partial<IngestSettings> = {}): Promise<IndexSummary> {
  const summary = await writeCurated(run, (db) => update(run, db, { ...DEFAULT_SETTINGS, ...settings }));
  run.emit({ type: "index.completed", summary });
  return summary;
}

async function update(run: RunContext, db: Database, settings: IngestSettings): Promise<IndexSummary> {
  const started = performance.now();
  const [previous, known] = [await readMeta(db, "index"), await loadFileRows(db)];
  const isSameVersion = previous?.version === settings.version;
  const [head, { settled, unread }] = await Promise.all([
    headCommit(run.repo),
    surveyFiles(run.repo, listFiles(run.repo, run.signal), isSameVersion ? known : []),
  ]);
  const storedCommits = !isSameVersion
    ? []
    : previous.head === head
    ? undefined
    : await db.rows<string>("SELECT json_quote(hash) FROM commits");
  const [history, ingested] = await Promise.all([
    storedCommits && planHistory(run, head, storedCommits),
    ingestFiles(run, db, unread, settings),
  ]);
  throwIfInterrupted(run.signal);

  const rows = settled.concat(ingested.rows);
  const changes = diffFiles(known, rows);
  const state = previous && !history && changes.rows.length + changes.gone.length === 0
    ? previous
    : await db.write(() => publish(run, db, { previous, version: settings.version, changes, history }));

  for (const { path, skipped } of ingested.rows) {
    if (skipped !== SkipReason.slowParse) continue;
    run.emit({ type: "warning", message: `Skipped ${path}: parsing it took over ${settings.parseDeadlineMs} ms.` });
  }
  const skipped = rows
    .filter((row) => row.skipped)
    .map(({ path, skipped }) => ({ path, reason: skipped! }))
    .sort((a, b) => compareText(a.path, b.path));
  return {
    files: rows.length - skipped.length,
    parsed: ingested.parsed,
    changed: changes.changed.length,
    removed: changes.removed.length,
    definitions: state.definitions,
    imports: state.imports,
    commits: state.commits,
    skipped,
    duration_ms: Math.round(performance.now() - started),
  };
}

interface Update {
  readonly previous: IndexState | undefined;
  readonly version: string;
  readonly changes: FileChanges;
  readonly history: HistoryUpdate | undefined;
}

/** The one transaction that readers can observe. */
async function publish(
  run: RunContext,
  db: Database,
  { previous, version, changes, history }: Update,
): Promise<IndexState> {
  const linksAffected = await affectLinks(db, changes);
  await applyFileChanges(db, changes);
  if (history) await applyHistory(db, history);
  if (previous && previous.version !== version) {
    await dropOtherVersions(db, version);
    await renewMetadataTerms(db);
  }
  const count = async (sql: string): Promise<number> => await db.json<number>(sql) ?? 0;
  const state: IndexState = {
    version,
    head: history ? history.head : previous?.head ?? null,
    definitions: await count("SELECT sum(definitions) FROM files JOIN contents ON key = content"),
    imports: previous && !linksAffected
      ? previous.imports
      : await (await import("./indexing/links.ts")).relink(db, run.repo),
    commits: await count("SELECT count(*) FROM commits"),
    revision: (previous?.revision ?? 0) + Math.sign(changes.changed.length + changes.removed.length),
  };
  await writeMeta(db, "index", state);
  return state;
}
