// Real issues with the maintainers' tests put in: what those tests say and execute, and an index of that state.
import { dirname, join } from "node:path";
import { git } from "../../src/git/run.ts";
import { KnowledgeBase } from "../../src/knowledge/knowledge-base.ts";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import { kindOf } from "../../src/retrieval/evidence/file-kinds.ts";
import type { ExecutedFile, Span } from "../../src/retrieval/types.ts";
import { databasePath } from "../../src/store/connection.ts";
import { createValidator } from "../../src/validation/validator.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { type FileChange, patchOf, readChange } from "../issues/change.ts";
import type { Tools } from "../issues/environment.ts";
import type { Issue } from "../issues/issues.ts";
import { reachesNetwork, testCommand } from "../issues/recipes.ts";
import { environmentOf, openTrial, reset } from "../issues/trial.ts";
import { commitReader, quietRun } from "../retrieval/snapshots.ts";
import type { Task } from "../retrieval/tasks.ts";

export interface TracedIssue extends Task {
  /** Holds `base_commit`, which here is a tree. */
  readonly checkout: string;
  readonly failure: string;
  readonly executed: readonly ExecutedFile[];
  readonly traceMs: number;
}

export interface Untraced {
  readonly id: string;
  readonly reason: string;
}

/** More failures than this come from the environment, not from the issue. */
const MAX_TARGETS = 10;
const TEST_SECONDS = 30;
/** Enough to reach the name of a test in which a line changes. */
const CONTEXT_LINES = 15;

export async function traceIssue(issue: Issue, work: string, tools: Tools): Promise<TracedIssue | Untraced> {
  const { id, repo, task } = issue;
  const change = await readChange(issue);
  const trial = change && await openTrial(issue, change, work, tools);
  if (!trial?.targets.length || reachesNetwork(trial.recipe, trial.targets)) return { id, reason: "no tests to run" };
  const { checkout, recipe, change: { fix, tests } } = trial;
  // Python's bytecode then outlives each reset of the copy.
  const env = { ...Deno.env.toObject(), ...await environmentOf(trial), PYTHONPYCACHEPREFIX: join(work, "bytecode") };
  await reset(trial, tests);
  const run = quietRun(checkout);
  const copyIgnored = Object.keys(recipe.generated ?? {});
  const workspace = await openWorkspace(run, { home: join(work, "copies"), copyIgnored });
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => workspace.close());
  const validator = createValidator(run, workspace, {
    // The targets are the failing tests that the maintainers' change to the tests names.
    task: tests.flatMap((file) => patchOf(file, CONTEXT_LINES).hunks.flatMap(({ lines }) => lines)).join("\n"),
    testCommand: testCommand(recipe, trial.targets),
    timeoutSeconds: TEST_SECONDS,
    sandbox: { sandbox: "off" },
    env,
  });
  const { targets, failure, timedOut } = await validator.baseline();
  if (timedOut) return { id, reason: "slow" };
  if (targets.length === 0 || targets.length > MAX_TARGETS) return { id, reason: `${targets.length} targets` };
  const started = performance.now();
  const executed = await validator.trace();
  const traceMs = Math.round(performance.now() - started);
  if (executed.length === 0) return { id, reason: "no trace" };

  await prepareKnowledge(run, { prepare: true, refresh: true });
  const snapshot = databasePath("curated", { repo: join(work, "indexes", id) });
  await Deno.mkdir(dirname(snapshot), { recursive: true });
  await Deno.copyFile(databasePath("curated", { repo: checkout }), snapshot);
  await git(checkout, ["add", "--all"]);
  const base_commit = (await git(checkout, ["write-tree"])).trim();
  const code = fix.filter(({ path, before }) => before !== undefined && kindOf(path) === "source");
  const [files, lines] = [code.map(({ path }) => path), Object.fromEntries(code.map(changedLines))];
  return { set: "traced", id, repo, task, checkout, base_commit, files, lines, failure, executed, traceMs };
}

export function openIndex({ id, checkout, base_commit }: TracedIssue, work: string): Promise<KnowledgeBase> {
  return KnowledgeBase.open(join(work, "indexes", id), commitReader(checkout, base_commit), checkout);
}

/** An insertion is the line before it. */
function changedLines(file: FileChange): [string, Span[]] {
  const spans = patchOf(file, 0).hunks.map(({ oldStart, oldLines }): Span =>
    oldLines === 0 ? [oldStart - 1, oldStart - 1] : [oldStart, oldStart + oldLines - 1]
  );
  return [file.path, spans];
}
