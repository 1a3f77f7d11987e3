// Every write to the user's files is announced in a journal first. Removing the journal makes the writes final; a
// journal whose lock nobody holds belongs to a dead process, and is rolled back.
import { basename, dirname, join } from "node:path";
import { StateError } from "../core/errors.ts";
import { atomicWrite, exists, ifExists, removeIfExists, TEMPORARY_SUFFIX } from "../core/files.ts";
import { ensureStateDir, stateDir } from "../core/locations.ts";
import { giveToFolderOwner } from "../core/owners.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Position } from "../git/position.ts";
import { ancestorsOf, decode, type FileStep, holds, removeEmptyFolders, reverseStep, takeStep } from "./file-step.ts";
import { tryLock, waitForLock } from "./lock.ts";
import { JOURNAL_NAME, namesIn } from "./leftovers.ts";

const RECORD_VERSION = 1;
const PATIENCE_MS = 5_000;

/** What the journal and an undo record hold. */
export interface StepRecord {
  readonly version: typeof RECORD_VERSION;
  readonly task_id: string;
  readonly steps: readonly FileStep[];
  /** Folders that the steps create, deepest first. */
  readonly folders: readonly string[];
  /** Where the checkout stood. Only an undo record has it, and none from version 0.1.0. */
  readonly position?: Position;
}

export interface Rollback {
  readonly restored: readonly string[];
  /** A sentence for each file that someone else has changed since, and that was therefore left alone. */
  readonly conflicts: readonly string[];
}

/** The right to write the user's files, and so to call the functions below. */
export async function lockCheckout(run: RunContext): Promise<Disposable> {
  await ensureStateDir(run.repo);
  const lock = await waitForLock(lockPath(run.repo), PATIENCE_MS, run.signal);
  if (!lock) {
    throw new StateError("Another cra command is changing the files of this repository.", {
      hint: "Wait for the run with --in-place to end, then run the command again.",
    });
  }
  using held = new DisposableStack();
  held.use(lock);
  await giveToFolderOwner(lockPath(run.repo));
  for (const message of describe(await rollBack(run.repo))) run.emit({ type: "warning", message });
  return held.move();
}

export async function recoverIfAbandoned(repo: string): Promise<string[]> {
  using lock = tryLock(lockPath(repo));
  return lock ? describe(await rollBack(repo)) : [];
}

/** Call it before the steps are taken. */
export async function recordSteps({ repo, taskId }: RunContext, steps: readonly FileStep[]): Promise<StepRecord> {
  const folders = new Set<string>();
  for (const folder of steps.flatMap(({ path }) => ancestorsOf(path))) {
    if (!await exists(join(repo, folder))) folders.add(folder);
  }
  return { version: RECORD_VERSION, task_id: taskId, steps, folders: [...folders].sort().reverse() };
}

export function parseRecord(text: string, file: string): StepRecord {
  let record: Partial<StepRecord> | undefined;
  try {
    record = JSON.parse(text);
  } catch {
    // Reported below.
  }
  if (typeof record?.version === "number" && record.version > RECORD_VERSION) {
    throw new StateError(`${file} was written by a newer cra.`, { hint: "Upgrade cra and run the command again." });
  }
  const isText = (value: unknown): boolean => typeof value === "string";
  const isStep = (step: FileStep): boolean => [step?.path, step?.before ?? "", step?.after ?? ""].every(isText);
  if (!Array.isArray(record?.steps) || !record.steps.every(isStep) || !record.folders?.every?.(isText)) {
    throw new StateError(`${file} is damaged.`, { hint: "Look over `git status`, then delete that file." });
  }
  return record as StepRecord;
}

/** Takes all the steps or none, and leaves the journal for `rollBack`. */
export async function writeProvisionally(run: RunContext, steps: readonly FileStep[]): Promise<void> {
  await atomicWrite(journalPath(run.repo), JSON.stringify(await recordSteps(run, steps)), { mode: 0o600 });
  try {
    for (const step of steps) await takeStep(run.repo, step);
  } catch (error) {
    await rollBack(run.repo);
    throw error;
  }
}

export async function writeFinally(run: RunContext, steps: readonly FileStep[]): Promise<void> {
  await writeProvisionally(run, steps);
  await removeIfExists(journalPath(run.repo));
}

/** Safe to kill and to repeat. */
export async function rollBack(repo: string): Promise<Rollback> {
  const restored: string[] = [];
  const conflicts: string[] = [];
  await removeTemporaries(journalPath(repo));
  const text = await ifExists(Deno.readTextFile(journalPath(repo)));
  if (text === undefined) return { restored, conflicts };
  const record = parseRecord(text, journalPath(repo));
  for (const step of record.steps.toReversed()) {
    if (await holds(repo, step.path, step.after)) {
      await takeStep(repo, reverseStep(step));
      restored.push(step.path);
    } else if (!await holds(repo, step.path, step.before)) {
      conflicts.push(await rescue(repo, step.path, decode(step.before)));
      continue;
    }
    await removeTemporaries(join(repo, step.path));
  }
  await removeEmptyFolders(repo, record.folders);
  await removeIfExists(journalPath(repo));
  return { restored, conflicts };
}

async function rescue(repo: string, path: string, original: Uint8Array | undefined): Promise<string> {
  const news = `${path} was changed while it held an edit of cra's, and is left as it is.`;
  if (!original) return news;
  const copy = join(stateDir(repo), "rescued", crypto.randomUUID(), basename(path));
  await atomicWrite(copy, original);
  return `${news} Its content from before that edit is in ${copy}.`;
}

async function removeTemporaries(file: string): Promise<void> {
  const prefix = `.${basename(file).slice(0, 40)}.`;
  for (const name of namesIn(dirname(file))) {
    if (name.startsWith(prefix) && name.endsWith(TEMPORARY_SUFFIX)) await removeIfExists(join(dirname(file), name));
  }
}

function describe({ restored, conflicts }: Rollback): string[] {
  const news = `An earlier command was killed while it wrote files. Restored: ${restored.toReversed().join(", ")}.`;
  return restored.length > 0 ? [news, ...conflicts] : [...conflicts];
}

function journalPath(repo: string): string {
  return join(stateDir(repo), JOURNAL_NAME);
}

function lockPath(repo: string): string {
  return join(stateDir(repo), "checkout.lock");
}
