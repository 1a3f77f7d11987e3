// Reads changed files, has new content analysed on every core, and stores it.
import { setImmediate } from "node:timers/promises";
import { isPlainlyBinary } from "../../core/decode.ts";
import { throwIfInterrupted } from "../../core/errors.ts";
import { isMissing } from "../../core/files.ts";
import type { RunContext } from "../../core/run-context.ts";
import { languageOf } from "../../languages/registry.ts";
import type { Database, SqlValue } from "../../store/database.ts";
import { contentKey, hashContent } from "../content.ts";
import type { Analysis, AnalysisJob } from "./analyse.ts";
import { type Analyser, InlineAnalyser, WorkerAnalyser } from "./analysers.ts";
import { SkipReason } from "./limits.ts";
import type { FileRow, UnreadFile } from "./survey.ts";

export interface IngestSettings {
  readonly version: string;
  readonly parseDeadlineMs: number;
}

interface KeyedJob extends AnalysisJob {
  readonly key: string;
}

const BATCH_BYTES = 384 * 1024;
const BATCH_FILES = 200;
/** About what one thread parses in the time that a worker takes to start. */
const BYTES_PER_WORKER = 768 * 1024;

/**
 * Content is committed batch by batch. No reader sees it before `files` points at it, and an interrupted run's work
 * is there for the next.
 */
export async function ingestFiles(
  run: RunContext,
  db: Database,
  files: readonly UnreadFile[],
  settings: IngestSettings,
): Promise<{ rows: FileRow[]; parsed: number }> {
  if (files.length === 0) return { rows: [], parsed: 0 };
  const stored = new Set(await db.rows<string>("SELECT json_quote(key) FROM contents"));
  const skippedContent = new Map<string, SkipReason>();
  const rows: FileRow[] = [];
  const batches = batchesOf(files);
  let [done, parsed, failed] = [0, 0, false];
  let writes: Promise<void> = Promise.resolve();

  function read({ path, stamp }: UnreadFile): KeyedJob[] {
    let bytes: Uint8Array<ArrayBuffer>;
    try {
      bytes = Deno.readFileSync(`${run.repo}/${path}`);
    } catch (error) {
      if (!isMissing(error)) rows.push({ path, stamp: "", content: null, skipped: SkipReason.unreadable });
      return [];
    }
    if (isPlainlyBinary(bytes)) {
      rows.push({ path, stamp, content: null, skipped: SkipReason.binary });
      return [];
    }
    const key = contentKey(path, hashContent(bytes), settings.version);
    rows.push({ path, stamp, content: key, skipped: null });
    if (stored.has(key)) return [];
    stored.add(key);
    return [{ path, key, bytes, deadlineMs: settings.parseDeadlineMs }];
  }

  async function feed(analyser: Analyser): Promise<void> {
    for (let batch = batches.pop(); batch && !failed; batch = batches.pop()) {
      throwIfInterrupted(run.signal);
      const jobs = batch.flatMap(read);
      if (jobs.length > 0) {
        const analyses = await analyser.analyse(jobs);
        analyses.forEach((analysis, i) => {
          if ("skipped" in analysis) skippedContent.set(jobs[i].key, analysis.skipped);
          else parsed++;
        });
        await (writes = writes.then(() => storeContents(db, jobs, analyses)));
      } else await setImmediate();
      done += batch.length;
      run.emit({ type: "progress", label: "Indexing", done, total: files.length, unit: "files" });
    }
  }

  const analysers = analysersFor(files, run.signal);
  // Two feeders to an analyser: its next batch is already waiting while its last is being stored.
  const feeders = [...analysers, ...analysers].map((analyser) => feed(analyser));
  for (const feeder of feeders) feeder.catch(() => failed = true);
  await Promise.allSettled(feeders);
  for (const analyser of analysers) analyser[Symbol.dispose]();
  await Promise.all(feeders);

  const settle = (row: FileRow): FileRow => {
    const skipped = skippedContent.get(row.content ?? "");
    return skipped ? { ...row, content: null, skipped } : row;
  };
  return { rows: rows.map(settle), parsed };
}

function analysersFor(files: readonly UnreadFile[], signal: AbortSignal): Analyser[] {
  const worthwhile = Math.floor(files.reduce((sum, { size }) => sum + size, 0) / BYTES_PER_WORKER);
  if (worthwhile === 0) return [new InlineAnalyser()];
  return Array.from({ length: Math.min(worthwhile, navigator.hardwareConcurrency) }, () => new WorkerAnalyser(signal));
}

/**
 * To be taken from the end. A file of each language leads, since compiling a grammar briefly takes up to 180 MB, which
 * is best spent while little else is. Then come the largest: one started last would leave the other cores idle.
 */
function batchesOf(files: readonly UnreadFile[]): UnreadFile[][] {
  const bySize = files.toSorted((a, b) => a.size - b.size);
  const leading = new Set(new Map(bySize.map((file) => [languageOf(file.path), file])).values());
  const batches: UnreadFile[][] = [];
  let bytes = Infinity;
  for (const file of [...bySize.filter((file) => !leading.has(file)), ...leading]) {
    if (bytes + file.size > BATCH_BYTES || batches.at(-1)!.length === BATCH_FILES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)!.push(file);
    bytes += file.size;
  }
  return batches;
}

async function storeContents(db: Database, jobs: readonly KeyedJob[], analyses: readonly Analysis[]): Promise<void> {
  const [contents, terms, facts]: SqlValue[][][] = [[], [], []];
  analyses.forEach((analysis, i) => {
    if ("skipped" in analysis) return;
    const { key } = jobs[i];
    contents.push([key, analysis.lines, analysis.tokens, analysis.definitions, analysis.linkage]);
    terms.push([key, analysis.vector]);
    facts.push([key, analysis.outline, analysis.lineTokens, analysis.references]);
  });
  await db.write(async () => {
    await db.insert("INSERT INTO contents", contents);
    await db.insert("INSERT INTO content_terms", terms);
    await db.insert("INSERT INTO content_facts", facts);
  });
}
