// One issue, set up so that its tests can run.
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { exists, ifExists, removeIfExists } from "../../src/core/files.ts";
import { shell } from "../solve/tasks.ts";
import type { Change, FileChange } from "./change.ts";
import { checkOut, writeFiles } from "./checkout.ts";
import { prepareEnvironment, type Tools, type Variables } from "./environment.ts";
import type { Issue } from "./issues.ts";
import { type Recipe, recipeOf, targetsOf, testCommand } from "./recipes.ts";

export interface Trial {
  readonly issue: Issue;
  readonly change: Change;
  readonly recipe: Recipe;
  /** The test modules concerned. */
  readonly targets: readonly string[];
  readonly checkout: string;
  readonly work: string;
  readonly tools: Tools;
}

export interface TestRun {
  readonly passed: readonly string[];
  /** Of processor time, which a busy machine does not stretch. Absent where the run was ended. */
  readonly seconds?: number;
  readonly output: string;
}

const RECORDER = fileURLToPath(new URL("record_passes.py", import.meta.url));
/** For a test that waits for ever, and so never uses up its processor time. */
const WALL_SECONDS_PER_SECOND = 20;

export async function openTrial(issue: Issue, change: Change, work: string, tools: Tools): Promise<Trial> {
  const checkout = await checkOut(issue, work);
  const recipe = recipeOf(issue.repo, await exists(join(checkout, "src")));
  const kept = change.tests.filter(({ after }) => after !== undefined);
  const isNew = (path: string): boolean => kept.some((file) => file.path === path && file.before === undefined);
  return { issue, change, recipe, targets: targetsOf(kept.map(({ path }) => path), isNew), checkout, work, tools };
}

export function environmentOf({ checkout, recipe, tools, work }: Trial): Promise<Variables> {
  return prepareEnvironment(checkout, recipe, tools, join(work, "environments", basename(checkout)));
}

/** Puts the checkout at the commit before the fix, with `files` changed. */
export async function reset({ issue, recipe, work }: Trial, files: readonly FileChange[] = []): Promise<void> {
  const generated = Object.entries(recipe.generated ?? {}).map(([path, after]) => ({ path, after }));
  await writeFiles(await checkOut(issue, work), [...generated, ...files]);
}

export async function runTests(trial: Trial, variables: Variables, seconds: number): Promise<TestRun> {
  const file = join(trial.work, "passes.json");
  await removeIfExists(file);
  const command = testCommand(trial.recipe, trial.targets, RECORDER);
  const settings = { PASSES_FILE: file, MAX_SECONDS: String(seconds) };
  const wall = seconds * WALL_SECONDS_PER_SECOND;
  const { output } = await shell(command, trial.checkout, wall, { ...variables, ...settings });
  return { passed: [], ...JSON.parse(await ifExists(Deno.readTextFile(file)) || "{}"), output };
}

export function missing(required: readonly string[], { passed }: TestRun): string[] {
  return [...new Set(required).difference(new Set(passed))];
}
