// One agent on one task, and the judgement of what it left.
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { UsageError } from "../../src/core/errors.ts";
import { exists, ifExists } from "../../src/core/files.ts";
import { isTestPath } from "../../src/core/path-kinds.ts";
import { git } from "../../src/git/run.ts";
import type { Agent, Limits } from "./agents.ts";
import { hideCatchingTests } from "./hidden-tests.ts";
import { openMeter } from "./meter.ts";
import type { Result } from "./results.ts";
import { checkOut, runTests, type Task } from "./tasks.ts";

export interface Setting extends Limits {
  readonly baseUrl: string;
  readonly clones: string;
  readonly work: string;
  readonly hidesTests: boolean;
}

/** Long, so that a busy machine does not turn a fix into a failure. */
const CONFIRMING_SECONDS = 180;

export async function runTask(task: Task, name: string, agent: Agent, setting: Setting): Promise<Result> {
  const folder = join(setting.work, name, task.id);
  const [checkout, scratch] = [join(folder, "checkout"), join(folder, "scratch")];
  await ifExists(Deno.remove(folder, { recursive: true }));
  await cp(await startingPoint(task, setting), checkout, { recursive: true, verbatimSymlinks: true });
  await Deno.mkdir(scratch);
  const meter = openMeter(setting.baseUrl, setting.replyCap);
  const started = performance.now();
  const { log, ...claims } = await agent({ ...setting, task, checkout, scratch, meter }).finally(() => meter.close());
  const seconds = Math.round((performance.now() - started) / 1_000);
  await Deno.writeTextFile(join(folder, "log.txt"), log);
  await Deno.writeTextFile(join(folder, "calls.json"), JSON.stringify(meter.calls));
  const sum = (part: "prompt" | "completion"): number => meter.calls.reduce((total, call) => total + call[part], 0);
  const tokens = { prompt: sum("prompt"), completion: sum("completion") };
  const judgement = await judge(task, setting.clones, checkout, scratch);
  await Deno.remove(scratch, { recursive: true });
  return { id: task.id, agent: name, ...judgement, ...claims, tokens, calls: meter.calls.length, seconds };
}

/** Made once, so that every agent starts from the same files. */
export async function startingPoint(
  task: Task,
  { work, clones, hidesTests }: Pick<Setting, "work" | "clones" | "hidesTests">,
): Promise<string> {
  const folder = join(work, ".tasks", task.id);
  if (await exists(folder)) return folder;
  const unfinished = `${folder}.new`;
  await checkOut(task, clones, unfinished);
  if (task.acceptance) await requireFailure(judged(task), unfinished);
  else if (hidesTests) await hideCatchingTests(task, unfinished);
  else await requireFailure(task, unfinished);
  await Deno.rename(unfinished, folder);
  return folder;
}

async function requireFailure(task: Task, folder: string): Promise<void> {
  if ((await runTests(task, folder)).code === 0) {
    throw new UsageError(`The tests of ${task.id} pass with its bug, so they cannot judge a fix.`, {
      hint: "Remove the task.",
    });
  }
  await git(folder, ["clean", "--quiet", "--force", "-dx"]);
  await git(folder, ["checkout", "--quiet", "."]);
}

function judged(task: Task): Task {
  return { ...task, test_command: task.acceptance ?? task.test_command };
}

/** The agent's changes, less those to tests, are carried over to a fresh copy that has all the project's own. */
async function judge(
  task: Task,
  clones: string,
  checkout: string,
  fresh: string,
): Promise<Pick<Result, "applied" | "solved">> {
  const listed = async (...args: string[]): Promise<string[]> =>
    (await git(checkout, args)).split("\0").filter((path) =>
      path && !isTestPath(path) && !path.includes("_testcases/")
    );
  const changed = await listed("diff", "--name-only", "--no-renames", "-z", "HEAD");
  const added = await listed("ls-files", "--others", "--exclude-standard", "-z");
  if (changed.length === 0 && !(task.acceptance && added.length > 0)) return { applied: false, solved: false };
  await checkOut(task, clones, fresh);
  for (const path of [...changed, ...added]) {
    if (await exists(join(checkout, path))) await cp(join(checkout, path), join(fresh, path));
    else await Deno.remove(join(fresh, path));
  }
  return { applied: true, solved: (await runTests(judged(task), fresh, CONFIRMING_SECONDS)).code === 0 };
}
