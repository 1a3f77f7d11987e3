import { join } from "node:path";
import { messageOf, StateError, ValidationError } from "../../core/errors.ts";
import { atomicWrite } from "../../core/files.ts";
import { createBudget } from "../../core/limits.ts";
import type { RunContext } from "../../core/run-context.ts";
import { plural } from "../../core/text.ts";
import { git } from "../../git/run.ts";
import { prepareKnowledge } from "../../knowledge/prepare.ts";
import { DEMO_MODEL } from "../../models/names.ts";
import { openModel } from "../../models/open.ts";
import type { ModelSettings } from "../../models/types.ts";
import { solve } from "../../solve/solve.ts";
import type { SolveResult } from "../../solve/types.ts";
import { DEMO_FILES, DEMO_TASK, DEMO_TEST_COMMAND } from "./project.ts";

export { DEMO_TASK, DEMO_TEST_COMMAND };

export interface DemoOptions {
  /** Random if absent. */
  readonly seed?: number;
  /** The embedded `DEMO_MODEL` if absent. */
  readonly model?: Pick<ModelSettings, "name" | "provider" | "baseUrl">;
}

const CONTEXT_WINDOW = 2_048;
const RESERVED_TOKENS = 256;
/** Above zero, so that the seed matters from the first reply on. */
const TEMPERATURE = 0.3;
const MAX_ATTEMPTS = 4;
const OLDEST_NODE = 18;

/** Makes the demo's repository in a new temporary folder, which stays for the user to look at. Returns its path. */
export async function createDemoRepository(): Promise<string> {
  await checkNode();
  const repo = await Deno.makeTempDir({ prefix: "cra-demo-" }).then(Deno.realPath, (cause) => {
    throw new StateError(`Could not make a temporary folder: ${messageOf(cause)}`, { cause });
  });
  for (const [path, content] of Object.entries(DEMO_FILES)) await atomicWrite(join(repo, path), content);
  // The user's git may lack an identity, or sign commits and run hooks that ask.
  const settings = ["user.name=cra demo", "user.email=demo@example.com", "commit.gpgSign=false", "core.hooksPath=none"];
  await git(repo, ["init", "--quiet"]);
  await git(repo, ["add", "--all", "--force"]);
  await git(repo, [...settings.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "-m", "Open the shop"]);
  return repo;
}

/** Indexes the repository from `createDemoRepository`, which is `run.repo`, and solves its task. Asks nothing. */
export async function runDemo(run: RunContext, options: DemoOptions = {}): Promise<SolveResult> {
  const { seed = Math.floor(Math.random() * 2 ** 31), model: settings = { name: DEMO_MODEL } } = options;
  const budget = createBudget(CONTEXT_WINDOW, RESERVED_TOKENS, run.limits);
  await prepareKnowledge(run, { prepare: true, refresh: true });
  const confirmDownload = (description: string, bytes: number): Promise<boolean> => {
    const size = plural(Math.round(bytes / 1e6), "MB", "MB");
    run.emit({ type: "notice", message: `Downloading ${description} (${size}) to your cache, once.` });
    return Promise.resolve(true);
  };
  const model = await openModel(run, { ...settings, confirmDownload }, budget);
  try {
    return await solve(run, {
      task: DEMO_TASK,
      model,
      budget,
      maxAttempts: MAX_ATTEMPTS,
      maxRefinementLoops: 1,
      testCommand: DEMO_TEST_COMMAND,
      temperature: TEMPERATURE,
      seed,
    });
  } finally {
    await model.close();
  }
}

/** Checked first, so that nobody downloads a model for a demo that cannot run. */
async function checkNode(): Promise<void> {
  let version = "";
  try {
    version = new TextDecoder().decode((await new Deno.Command("node", { args: ["--version"] }).output()).stdout)
      .trim();
  } catch {
    // Reported below.
  }
  if (parseInt(version.slice(1)) >= OLDEST_NODE) return;
  const found = version ? `PATH has ${version}` : "there is no `node` on PATH";
  throw new ValidationError(`The demo's tests run on Node ${OLDEST_NODE} or later, and ${found}.`, {
    hint: "Install Node and run the demo again. Nothing else in cra needs it.",
  });
}
