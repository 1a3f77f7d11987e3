import { dirname, join, resolve } from "node:path";
import { UsageError } from "../../src/core/errors.ts";
import { exists } from "../../src/core/files.ts";
import { runShell } from "../../src/exec/process.ts";
import { git, tryGit } from "../../src/git/run.ts";

/** On one line of a file, `length` characters from `column` on give way to `text`. Lines and columns count from 1. */
export interface Mutation {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly length: number;
  readonly text: string;
}

export interface Project {
  readonly repo: string;
  readonly commit: string;
  readonly test_command: string;
  /** Paths that would give the answer away. */
  readonly without?: readonly string[];
}

/** One line of a task file. */
export interface Task extends Project {
  readonly id: string;
  /** A seeded bug. Absent where the repository comes with its own. */
  readonly bug?: Mutation;
  /** Whether `commit` is the fix of a real bug: its tests stay, and its change to `file` is taken back. */
  readonly undo_fix?: boolean;
  /** Where the bug is, unless it is seeded. */
  readonly file?: string;
  readonly definition?: string;
  readonly report: string;
  /** For a feature or a rename, which no existing test asks for: the command that passes once it is done. */
  readonly acceptance?: string;
}

export interface CommandResult {
  readonly code: number;
  readonly timedOut: boolean;
  readonly output: string;
}

export const TEST_SECONDS: number = 40;
const FAILURE_CHARACTERS = 1_200;
const IDENTITY = ["user.name=bench", "user.email=bench@example.com", "commit.gpgSign=false", "core.hooksPath=none"];

export async function readJsonLines<T>(file: string | URL): Promise<T[]> {
  return (await Deno.readTextFile(file)).split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** A new repository with one commit, so that no history points at the bug. */
export async function checkOut(task: Project & Partial<Task>, clones: string, folder: string): Promise<void> {
  const clone = resolve(clones, task.repo.replace("/", "__"));
  if (!await exists(clone)) {
    throw new UsageError(`${clones} has no clone of ${task.repo}.`, { hint: `Clone it to ${clone}.` });
  }
  if (await exists(folder)) await Deno.remove(folder, { recursive: true });
  await Deno.mkdir(dirname(folder), { recursive: true });
  await git(".", ["clone", "--quiet", "--shared", "--no-checkout", clone, folder]);
  // A clone that lacks some large blobs makes git fail after it has written everything else.
  const { stderr } = await tryGit(folder, ["checkout", "--quiet", "--force", "--detach", task.commit]);
  if ((await tryGit(folder, ["merge-base", "--is-ancestor", "HEAD", task.commit])).code !== 0) {
    throw new UsageError(`Could not check out ${task.repo} at ${task.commit}: ${stderr}`);
  }
  if (task.undo_fix) await git(folder, ["checkout", "--quiet", `${task.commit}^`, "--", fileOf(task)]);
  for (const path of [".git", ...task.without ?? []]) await Deno.remove(join(folder, path), { recursive: true });
  if (task.bug) await mutate(folder, task.bug);
  await commitAll(folder);
}

export function fileOf({ id, bug, file = bug?.path }: Partial<Task>): string {
  if (!file) throw new UsageError(`The task ${id} names no file.`, { hint: 'Give it a "file" and a "definition".' });
  return file;
}

export async function commitAll(folder: string): Promise<void> {
  await git(folder, ["init", "--quiet"]);
  await git(folder, ["add", "--all"]);
  await git(folder, [...IDENTITY.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "-m", "Import"]);
}

export async function mutate(folder: string, { path, line, column, length, text }: Mutation): Promise<void> {
  const lines = (await Deno.readTextFile(join(folder, path))).split("\n");
  lines[line - 1] = lines[line - 1].slice(0, column - 1) + text + lines[line - 1].slice(column - 1 + length);
  await Deno.writeTextFile(join(folder, path), lines.join("\n"));
}

export function runTests(
  { test_command }: Project,
  folder: string,
  seconds: number = TEST_SECONDS,
): Promise<CommandResult> {
  return shell(test_command, folder, seconds);
}

/** What a user would paste: the end of the output. Undefined if the tests pass. */
export async function testFailure(project: Project, folder: string): Promise<string | undefined> {
  const { code, timedOut, output } = await runTests(project, folder);
  return code === 0 ? undefined : output.slice(-FAILURE_CHARACTERS) + (timedOut ? "\nThe tests timed out." : "");
}

export async function shell(
  command: string,
  cwd: string,
  seconds: number,
  variables: Readonly<Record<string, string>> = {},
): Promise<CommandResult> {
  const decoder = new TextDecoder();
  let output = "";
  const result = await runShell(command, {
    cwd,
    // Python would take the bytecode of a file for current if an edit keeps its size and second.
    env: { ...Deno.env.toObject(), PYTHONDONTWRITEBYTECODE: "1", ...variables },
    timeout: seconds * 1_000,
    signal: new AbortController().signal,
    onOutput: (bytes) => output += decoder.decode(bytes, { stream: true }),
  });
  return { ...result, output };
}
