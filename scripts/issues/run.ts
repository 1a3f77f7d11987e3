// One agent's run of one task, and its judgement by the maintainers' tests.
import { join } from "node:path";
import { removeIfExists } from "../../src/core/files.ts";
import { isTestPath } from "../../src/core/path-kinds.ts";
import { tryGit } from "../../src/git/run.ts";
import { type Agent, type Claims, cra, type Server } from "./agents.ts";
import type { FileChange } from "./change.ts";
import { changedPaths, dropBytecode, writeFiles } from "./checkout.ts";
import type { Kept } from "./qualify.ts";
import { testCommand } from "./recipes.ts";
import { serveReplay } from "./replay.ts";
import { environmentOf, missing, reset, runTests, type Trial } from "./trial.ts";

export interface Result extends Claims {
  readonly id: string;
  readonly error?: string;
  /** The checkout differs after the run. */
  readonly changed: boolean;
  /** The maintainers' tests pass on what the agent left. */
  readonly resolved: boolean;
  /** The first of those that do not. */
  readonly failing: readonly string[];
  /** Why the replay was refused until it had `--allow-test-edits`. */
  readonly refusal?: string;
  /** Why it was refused even then. */
  readonly refused?: string;
  readonly seconds: number;
}

export interface Run {
  readonly trial: Trial;
  readonly kept: Kept;
  /** What the agent's test command runs. */
  readonly targets: readonly string[];
  readonly logFile: string;
}

/** Generous, so that a slower patch is not taken for a wrong one. */
const JUDGING_SECONDS = 120;
const LISTED_FAILURES = 10;
/** The second attempt lets `cra` act on a test that keeps failing. */
const REPLAY_ATTEMPTS = "--max-attempts=2";

export async function runAgent({ trial, kept, targets, logFile }: Run, agent: Agent, server: Server): Promise<Result> {
  const { checkout, issue, recipe, work } = trial;
  await reset(trial);
  const variables = await environmentOf(trial);
  const [scratch, taskFile] = [join(work, "scratch"), join(work, "scratch", "task.md")];
  await Deno.mkdir(scratch, { recursive: true });
  await Deno.writeTextFile(taskFile, issue.task);
  const job = { ...server, checkout, taskFile, testCommand: testCommand(recipe, targets), variables, scratch };
  const started = performance.now();
  const { log, ...claims } = await agent(job);
  const seconds = Math.round((performance.now() - started) / 1_000);
  await Deno.writeTextFile(logFile, log, { append: true });

  const paths = await changedPaths(checkout);
  const changed = paths.length > 0;
  if (changed) await installHiddenTests(trial, paths);
  const failing = changed ? missing(kept.required, await runTests(trial, variables, JUDGING_SECONDS)) : kept.proving;
  const resolved = failing.length === 0;
  return { id: issue.id, resolved, changed, ...claims, failing: failing.slice(0, LISTED_FAILURES), seconds };
}

/** A refused reply is tried again with `--allow-test-edits`, which counts only where it lifts the refusal. */
export async function runReplay(
  run: Run,
  files: readonly FileChange[],
  command: string,
  flags: readonly string[],
): Promise<Result> {
  const format = flags.includes("--mode=agent") ? [] : ["--edit-format=search-replace"];
  const runWith = async (...more: string[]): Promise<{ result: Result; refusal?: string }> => {
    await using server = serveReplay(files, testCommand(run.trial.recipe, run.targets));
    const result = await runAgent(run, cra(command, [...format, REPLAY_ATTEMPTS, ...flags, ...more]), server);
    const rejected = result.applied ? undefined : result.tried?.find(({ outcome }) => outcome === "rejected");
    return { result, refusal: server.refusal() ?? rejected?.detail };
  };
  const { result, refusal } = await runWith();
  if (refusal === undefined) return result;
  const allowed = await runWith("--allow-test-edits");
  return { ...allowed.result, ...allowed.refusal === undefined ? { refusal } : { refused: allowed.refusal } };
}

/** The agent's changes to tests are taken back first. */
async function installHiddenTests({ checkout, change, issue }: Trial, changed: readonly string[]): Promise<void> {
  await dropBytecode(checkout, changed);
  for (const path of changed.filter((path) => isTestPath(path) && !change.fix.some((file) => file.path === path))) {
    const { code } = await tryGit(checkout, ["--literal-pathspecs", "checkout", issue.base, "--", path]);
    if (code !== 0) await removeIfExists(join(checkout, path));
  }
  await writeFiles(checkout, change.tests);
}
