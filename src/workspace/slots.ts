// A slot is a folder that holds one copy of one repository. A run locks its slot; a second run takes the next.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { StateError } from "../core/errors.ts";
import { atomicWrite, exists, ifExists } from "../core/files.ts";
import type { RunContext } from "../core/run-context.ts";
import { tryLock, waitForLock } from "./lock.ts";
import type { MirrorState } from "./mirror.ts";
import { SLOT_NAME, SLOT_STATE_FILE } from "./leftovers.ts";
import { removeTree } from "./tree.ts";

export interface Slot {
  readonly folder: string;
  readonly state: MirrorState;
  /** Saves the state for the next run. Only the first call counts. */
  release(): Promise<void>;
}

const REPO_FILE = "repository";
const MAX_RESTING = 8;
const MAX_REST_MS = 14 * 24 * 3_600_000;
const PATIENCE_MS = 120_000;

export async function claimSlot(run: RunContext, home: string): Promise<Slot> {
  // Slots are removed with their lock files, so none may be claimed meanwhile.
  using homeLock = await waitForLock(join(home, "lock"), PATIENCE_MS, run.signal);
  if (!homeLock) throw new StateError(`Another cra command keeps ${home} locked.`, { hint: "End it and try again." });
  await clearOut(home);
  for (let number = 1;; number++) {
    const folder = join(home, slotName(run.repo, number));
    await Deno.mkdir(folder, { recursive: true });
    const lock = tryLock(join(folder, "lock"));
    if (!lock) continue;
    const stateFile = join(folder, SLOT_STATE_FILE);
    const state = await takeState(stateFile);
    await Deno.writeTextFile(join(folder, REPO_FILE), run.repo);
    const held = new AsyncDisposableStack();
    held.use(lock);
    held.defer(() => atomicWrite(stateFile, JSON.stringify({ ...state, stamps: [...state.stamps] })));
    return { folder, state, release: () => held.disposeAsync() };
  }
}

export function hasSlot(repo: string, home: string): Promise<boolean> {
  return exists(join(home, slotName(repo, 1)));
}

function slotName(repo: string, number: number): string {
  return `${createHash("sha256").update(repo).digest("hex").slice(0, 12)}-${number}`;
}

/** Leaves the work to whoever is claiming a slot right now. */
export async function clearDeadSlots(home: string): Promise<void> {
  using homeLock = tryLock(join(home, "lock"));
  if (homeLock) await clearOut(home);
}

async function takeState(file: string): Promise<MirrorState> {
  const text = await ifExists(Deno.readTextFile(file));
  if (text === undefined) return { clock: 0, stamps: new Map() };
  await Deno.remove(file);
  try {
    const { clock, wasFork, untouchedAt, stamps } = JSON.parse(text);
    return { clock: Number(clock) || Date.now(), wasFork, untouchedAt, stamps: new Map(stamps) };
  } catch {
    return { clock: Date.now(), wasFork: true, stamps: new Map() };
  }
}

/** Removes the slots of dead runs and of deleted repositories, and those least recently used. */
async function clearOut(home: string): Promise<void> {
  const resting: { folder: string; since: number }[] = [];
  for (const { name } of await Array.fromAsync(Deno.readDir(home))) {
    if (!SLOT_NAME.test(name)) continue;
    const folder = join(home, name);
    using lock = tryLock(join(folder, "lock"));
    if (!lock) continue;
    const repo = await ifExists(Deno.readTextFile(join(folder, REPO_FILE)));
    const since = (await ifExists(Deno.stat(join(folder, SLOT_STATE_FILE))))?.mtime?.getTime() ?? 0;
    resting.push({ folder, since: repo && await exists(repo).catch(() => false) ? since : 0 });
  }
  for (const [rank, { folder, since }] of resting.sort((a, b) => b.since - a.since).entries()) {
    if (rank < MAX_RESTING && Date.now() - since < MAX_REST_MS) continue;
    try {
      removeTree(join(folder, SLOT_STATE_FILE));
      removeTree(folder);
    } catch {
      // Files that a container made as another user must not stop runs in other repositories.
    }
  }
}
