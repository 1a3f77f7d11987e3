// Each task's repository is checked out at its base commit and indexed by the shipped indexer once; a copy of that
// index is kept, so that later runs cost only the retrieval.
import { dirname, join, resolve } from "node:path";
import { UsageError } from "../../src/core/errors.ts";
import { exists } from "../../src/core/files.ts";
import { DEFAULT_LIMITS } from "../../src/core/limits.ts";
import type { RunContext } from "../../src/core/run-context.ts";
import { headCommit } from "../../src/git/repository.ts";
import { git, tryGit } from "../../src/git/run.ts";
import { CONTENT_VERSION } from "../../src/knowledge/content.ts";
import { KnowledgeBase } from "../../src/knowledge/knowledge-base.ts";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import type { FileReader } from "../../src/knowledge/source-file.ts";
import { databasePath } from "../../src/store/connection.ts";
import type { Task } from "./tasks.ts";

export interface Folders {
  /** Holds a clone of each repository, as `OWNER__NAME`, `OWNER/NAME` or `NAME`. They are only read. */
  readonly clones: string;
  /** For checkouts, indexes and results. */
  readonly work: string;
}

export function quietRun(repo: string): RunContext {
  return {
    repo,
    taskId: crypto.randomUUID(),
    limits: DEFAULT_LIMITS,
    emit: () => {},
    signal: new AbortController().signal,
  };
}

export async function prepareSnapshots(tasks: readonly Task[], folders: Folders): Promise<void> {
  const missing: Task[] = [];
  for (const task of tasks) if (!await exists(snapshotFile(task, folders))) missing.push(task);
  let done = 0;
  for (const task of await inCommitOrder(missing, folders)) {
    const repo = await checkOut(task, folders);
    await prepareKnowledge(quietRun(repo), { prepare: true, refresh: true });
    const snapshot = snapshotFile(task, folders);
    await Deno.mkdir(dirname(snapshot), { recursive: true });
    await Deno.copyFile(databasePath("curated", { repo }), `${snapshot}.partial`);
    await Deno.rename(`${snapshot}.partial`, snapshot);
    console.error(`Indexed ${task.id} (${++done} of ${missing.length})`);
  }
}

export async function openSnapshot(task: Task, folders: Folders): Promise<KnowledgeBase> {
  const clone = await cloneOf(task, folders);
  return await KnowledgeBase.open(snapshotRoot(task, folders), commitReader(clone, task.base_commit), clone);
}

/** A work tree at the task's base commit. One is shared by all tasks of a repository. */
export async function checkOut(task: Task, folders: Folders): Promise<string> {
  const checkout = resolve(folders.work, "checkouts", task.repo.replace("/", "__"));
  if (!await exists(checkout)) {
    await git(".", ["clone", "--quiet", "--shared", "--no-checkout", await cloneOf(task, folders), checkout]);
  }
  // A clone that lacks some large blobs makes git fail after it has written everything else.
  const { stderr } = await tryGit(checkout, ["checkout", "--quiet", "--force", "--detach", task.base_commit]);
  if (await headCommit(checkout) !== task.base_commit) {
    throw new UsageError(`Could not check out ${task.id}: ${stderr}`);
  }
  await git(checkout, ["clean", "-ffdq"]);
  return await Deno.realPath(checkout);
}

/** Neighbouring commits share most files, so each index run after a repository's first has little to parse. */
export async function inCommitOrder(tasks: readonly Task[], folders: Folders): Promise<Task[]> {
  const ordered: Task[] = [];
  for (const group of Map.groupBy(tasks, ({ repo }) => repo).values()) {
    const args = ["rev-list", "--no-walk", "--reverse", ...group.map(({ base_commit }) => base_commit)];
    const commits = await git(await cloneOf(group[0], folders), args);
    ordered.push(...group.toSorted((a, b) => commits.indexOf(a.base_commit) - commits.indexOf(b.base_commit)));
  }
  return ordered;
}

function snapshotRoot(task: Task, { work }: Folders): string {
  return resolve(work, `indexes-${CONTENT_VERSION}`, task.id);
}

function snapshotFile(task: Task, folders: Folders): string {
  return databasePath("curated", { repo: snapshotRoot(task, folders) });
}

export async function cloneOf(
  { repo, clone_from = repo }: Pick<Task, "repo" | "clone_from">,
  { clones }: Pick<Folders, "clones">,
): Promise<string> {
  for (const name of [clone_from, repo].flatMap((full) => [full.replace("/", "__"), full, full.split("/")[1]])) {
    if (await exists(join(clones, name, ".git")) || await exists(join(clones, name, "HEAD"))) {
      return resolve(clones, name);
    }
  }
  throw new UsageError(`${clones} has no clone of ${clone_from}.`, {
    hint: `Clone it to ${join(clones, clone_from.replace("/", "__"))}.`,
  });
}

export function commitReader(clone: string, commit: string): FileReader {
  return async (paths) => {
    if (paths.length === 0) return [];
    const { stdout } = await tryGit(clone, ["cat-file", "--batch"], {
      input: paths.map((path) => `${commit}:${path}\n`).join(""),
    });
    let at = 0;
    return paths.map(() => {
      const headerEnd = stdout.indexOf(10, at);
      const size = new TextDecoder().decode(stdout.subarray(at, headerEnd)).match(/ blob (\d+)$/)?.[1];
      at = headerEnd + 1 + (size === undefined ? 0 : Number(size) + 1);
      return size === undefined ? undefined : stdout.slice(headerEnd + 1, at - 1);
    });
  };
}
