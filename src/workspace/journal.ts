// Every write to the user's files is announced in a journal first. Removing the journal makes the writes final; a
// journal whose lock nobody holds belongs to a dead process, and is rolled back.
import { basename, dirname, join } from "node:path";
import { StateError } from "../core/errors.ts";
import { atomicWrite, ifExists, removeIfExists, TEMPORARY_SUFFIX } from "../core/files.ts";
import { ensureStateDir, stateDir } from "../core/locations.ts";
import type { RunContext } from "../core/run-context.ts";
import type { FileChange } from "./file-change.ts";
import {
  decode,
  holds,
  parseRecord,
  recordChanges,
  removeEmptyFolders,
  reverseStep,
  type StepRecord,
  takeStep,
} from "./file-step.ts";
import { type Lock, tryLock, waitForLock } from "./lock.ts";
import { JOURNAL_NAME } from "./leftovers.ts";

const PATIENCE_MS = 5_000;

export interface Rollback {
  readonly restored: readonly string[];
  /** A sentence for each file that someone else has changed since, and that was therefore left alone. */
  readonly conflicts: readonly string[];
}

/** The right to write the user's files, and so to call the functions below. */
export async function lockCheckout(run: RunContext): Promise<Lock> {
  await ensureStateDir(run.repo);
  const lock = await waitForLock(lockPath(run.repo), PATIENCE_MS, run.signal);
  if (!lock) {
    throw new StateError("Another cra command is changing the files of this repository.", {
      hint: "Wait for the run with --in-place to end, then run the command again.",
    });
  }
  try {
    for (const message of describe(await rollBack(run.repo))) run.emit({ type: "warning", message });
    return lock;
  } catch (error) {
    lock[Symbol.dispose]();
    throw error;
  }
}

export async function recoverIfAbandoned(repo: string): Promise<string[]> {
  using lock = tryLock(lockPath(repo));
  return lock ? describe(await rollBack(repo)) : [];
}

/** The paths that do not hold what the steps start from. */
export async function findConflicts(root: string, record: StepRecord): Promise<string[]> {
  const conflicts: string[] = [];
  for (const { path, before } of record.steps) if (!await holds(root, path, before)) conflicts.push(path);
  return conflicts;
}

export async function recordIfUnchanged(
  run: RunContext,
  root: string,
  changes: readonly FileChange[],
): Promise<StepRecord> {
  const record = await recordChanges(root, run.taskId, changes);
  const conflicts = await findConflicts(root, record);
  if (conflicts.length === 0) return record;
  throw new StateError(`${conflicts.join(", ")} changed after the edit was made.`, { hint: "Run the command again." });
}

/** Takes all the steps or none. They stay provisional until `makeFinal`. */
export async function writeProvisionally(repo: string, record: StepRecord): Promise<void> {
  await atomicWrite(journalPath(repo), JSON.stringify(record), { mode: 0o600 });
  try {
    for (const step of record.steps) await takeStep(repo, step);
  } catch (error) {
    await rollBack(repo);
    throw error;
  }
}

export async function makeFinal(repo: string): Promise<void> {
  await removeIfExists(journalPath(repo));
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
  await makeFinal(repo);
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
  for (const { name } of await ifExists(Array.fromAsync(Deno.readDir(dirname(file)))) ?? []) {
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
