// One file's change in a form that can be stored, checked and reversed.
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { StateError } from "../core/errors.ts";
import { atomicWrite, exists, ifExists } from "../core/files.ts";
import type { FileChange } from "./file-change.ts";

export interface FileStep {
  readonly path: string;
  /** Base64; absent where the file is. */
  readonly before?: string;
  readonly after?: string;
  /** For when the file has to be created. */
  readonly mode?: number;
}

/** What the journal and an undo record hold. */
export interface StepRecord {
  readonly version: typeof RECORD_VERSION;
  readonly task_id: string;
  readonly steps: readonly FileStep[];
  /** Folders that the steps create, deepest first. */
  readonly folders: readonly string[];
}

export const RECORD_VERSION = 1;

/** Call it while `root` still holds the files as they were. */
export async function recordChanges(root: string, taskId: string, changes: readonly FileChange[]): Promise<StepRecord> {
  const steps: FileStep[] = [];
  for (const { path, before, after, renamedFrom } of changes) {
    const mode = (await ifExists(Deno.lstat(join(root, renamedFrom ?? path))))?.mode ?? undefined;
    steps.push({ path, before: before && encode(before), after: after && encode(after), mode });
  }
  return await recordSteps(root, taskId, steps);
}

export async function recordSteps(root: string, taskId: string, steps: readonly FileStep[]): Promise<StepRecord> {
  const folders = new Set<string>();
  for (const folder of steps.flatMap(({ path }) => ancestorsOf(path))) {
    if (!await exists(join(root, folder))) folders.add(folder);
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

export function reverseStep(step: FileStep): FileStep {
  return { ...step, before: step.after, after: step.before };
}

export function changeOf({ path, before, after }: FileStep): FileChange {
  return { path, before: decode(before), after: decode(after) };
}

/** True if `path` is a plain file with this content, or is absent as the content is, and is ours to write. */
export async function holds(root: string, path: string, content: string | undefined): Promise<boolean> {
  if (!await isWritablePath(root, path)) return false;
  const info = await ifExists(Deno.lstat(join(root, path)));
  if (!info || content === undefined) return !info && content === undefined;
  return info.isFile && encode(await Deno.readFile(join(root, path))) === content;
}

/** Inside `root`, outside `.git`, and reached through real folders only. */
async function isWritablePath(root: string, path: string): Promise<boolean> {
  if (path.split(/[\\/]/).some((part) => /^(\.{0,2}|\.git)$/i.test(part))) return false;
  for (const folder of ancestorsOf(path)) {
    if ((await ifExists(Deno.lstat(join(root, folder))))?.isDirectory === false) return false;
  }
  return true;
}

export async function takeStep(root: string, { path, after, mode }: FileStep, mtime?: Date): Promise<void> {
  const file = join(root, path);
  const bytes = decode(after);
  if (!bytes) return await ifExists(Deno.remove(file));
  const old = await ifExists(Deno.stat(file));
  await atomicWrite(file, bytes, old ? {} : { mode });
  const time = mtime ?? laterSecond(old?.mtime?.getTime() ?? 0);
  await Deno.utime(file, time, time);
}

/** Now, or the next whole second: Python takes a file of the same size and second for the one it has compiled. */
export function laterSecond(previousMs: number): Date {
  return new Date(Math.max(Date.now(), (Math.floor(previousMs / 1000) + 1) * 1000));
}

export async function removeEmptyFolders(root: string, folders: readonly string[]): Promise<void> {
  for (const folder of folders) {
    if (!await isWritablePath(root, `${folder}/file`)) continue;
    // Not recursive, so it fails on a folder that has since been put to use.
    await Deno.remove(join(root, folder)).catch(() => {});
  }
}

/** Deepest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === "." || parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

export function isAtOrUnder(places: ReadonlySet<string>, path: string): boolean {
  return [path, ...ancestorsOf(path)].some((part) => places.has(part));
}

export function encode(content: Uint8Array | string): string {
  return Buffer.from(content).toString("base64");
}

export function decode(content: string | undefined): Uint8Array | undefined {
  return content === undefined ? undefined : new Uint8Array(Buffer.from(content, "base64"));
}
