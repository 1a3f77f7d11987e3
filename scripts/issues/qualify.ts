// Decides whether an issue can be judged by its tests. No agent has a part in it.
import { type Change, codeHunks, type FileChange, type HunkId, readChange, withoutHunk } from "./change.ts";
import { InstallError, type Tools } from "./environment.ts";
import type { Issue } from "./issues.ts";
import { reachesNetwork } from "./recipes.ts";
import { environmentOf, missing, openTrial, reset, runTests, type TestRun } from "./trial.ts";

export const REASONS = {
  not_one_fix: "the commit merges branches or changes a binary file",
  no_tests: "no test module changes",
  network: "the tests reach the network",
  no_environment: "the packages cannot be installed, or no test passes with the fix",
  slow: "the tests take longer than the limit",
  no_proof: "no test fails before the fix and passes after it",
} as const;

export interface Kept {
  readonly id: string;
  readonly seconds: number;
  /** Every test that passes with the fix. An agent's patch must pass them all. */
  readonly required: readonly string[];
  /** Those of them that do not pass without it. */
  readonly proving: readonly string[];
  /** Absent where the fix has one hunk of code, or the tests can do without each. */
  readonly needed_hunk?: HunkId;
}

export interface LeftOut {
  readonly id: string;
  readonly reason: keyof typeof REASONS;
  /** The limit that a slow task missed. */
  readonly limit?: number;
  readonly output?: string;
}

export type Qualification = Kept | LeftOut;

/** The first run of a commit also compiles it. */
const COLD_FACTOR = 2;

export async function qualify(issue: Issue, work: string, tools: Tools, limit: number): Promise<Qualification> {
  const { id } = issue;
  const change = await readChange(issue);
  if (!change) return { id, reason: "not_one_fix" };
  const trial = await openTrial(issue, change, work, tools);
  if (trial.targets.length === 0) return { id, reason: "no_tests" };
  if (reachesNetwork(trial.recipe, trial.targets)) return { id, reason: "network" };
  const variables = await environmentOf(trial).catch((error) => {
    if (error instanceof InstallError) return error;
    throw error;
  });
  if (variables instanceof InstallError) return { id, reason: "no_environment", output: variables.message };
  const runWith = async (files: readonly FileChange[]): Promise<TestRun> => {
    await reset(trial, files);
    return await runTests(trial, variables, limit * COLD_FACTOR);
  };

  const after = await runWith([...change.fix, ...change.tests]);
  if (after.seconds === undefined) return { id, reason: "slow", limit };
  if (after.passed.length === 0) return { id, reason: "no_environment", output: after.output.slice(-1_500) };
  const before = await runWith(change.tests);
  if (before.seconds === undefined || before.seconds > limit) return { id, reason: "slow", limit };
  const proving = missing(after.passed, before);
  if (proving.length === 0) return { id, reason: "no_proof", output: after.output.slice(-1_500) };
  const needed_hunk = await findNeededHunk(change, async (files) => missing(after.passed, await runWith(files)));
  return { id, seconds: Number(before.seconds.toFixed(1)), proving, needed_hunk, required: after.passed };
}

export function isKept(qualification: Qualification): qualification is Kept {
  return "required" in qualification;
}

/** An installation may succeed another time, and a slow task may fit a higher limit. */
export function isSettled(verdict: Qualification, limit: number): boolean {
  return isKept(verdict) || verdict.reason !== "no_environment" && (verdict.limit ?? Infinity) >= limit;
}

/** From the last, since the first is often an import, whose absence is the easiest to notice. */
async function findNeededHunk(
  change: Change,
  failuresWith: (files: readonly FileChange[]) => Promise<string[]>,
): Promise<HunkId | undefined> {
  const hunks = codeHunks(change);
  if (hunks.length < 2) return undefined;
  for (const hunk of hunks.toReversed()) {
    if ((await failuresWith(withoutHunk(change, hunk))).length > 0) return hunk;
  }
}
