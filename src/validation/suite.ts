// The first run of the user's test command: where it works, what it needs, and whether an earlier one still holds.
import type { RunContext } from "../core/run-context.ts";
import { isRefusal } from "../exec/sandbox/denial-text.ts";
import type { Workspace } from "../workspace/types.ts";
import { BaselineCache } from "./baseline-cache.ts";
import { type Check, type Checker, failuresOf } from "./checks.ts";
import { foldersMissed, leftOutAdvice } from "./left-out.ts";
import { runMeetingNeeds } from "./sandbox-needs.ts";
import { hasStarted, throwIfTestsNotStarted } from "./start-errors.ts";
import { TestRuns } from "./test-runs.ts";
import type { ValidatorOptions } from "./types.ts";

export interface Suite {
  readonly runs: TestRuns;
  /** Its failures were seen in this run, even where its passes come from the cache. */
  readonly baseline: Check;
  /** Set where they do. */
  readonly cache?: BaselineCache;
}

interface Setting {
  readonly run: RunContext;
  readonly workspace: Workspace;
  readonly options: ValidatorOptions & { readonly testCommand: string };
  runsIn(folder: string): TestRuns;
  runFirstTime(runs: TestRuns): Promise<Check>;
}

const FIRST = { purpose: "baseline" } as const;

export async function startSuite(
  run: RunContext,
  workspace: Workspace,
  checker: Checker,
  options: Setting["options"],
): Promise<Suite> {
  const runsIn = (folder: string): TestRuns => new TestRuns(checker, workspace, options.testCommand, folder);
  const runFirstTime = (runs: TestRuns): Promise<Check> =>
    runMeetingNeeds(checker.box, "The tests work", () => runs.all(FIRST), (check) => {
      const selection = runs.named(failuresOf(check).map(({ name }) => name), check);
      return selection && (() => selection(FIRST));
    });
  const setting: Setting = { run, workspace, options, runsIn, runFirstTime };
  const cache = await BaselineCache.open(run.repo, workspace, options);
  const suite = cache && !options.isFresh && await fromCache(setting, cache) || await runFirst(setting, cache);
  const { runs, baseline } = suite;
  const advice = leftOutAdvice(baseline, workspace);
  if (advice) run.emit({ type: "warning", message: advice });
  // A suite that stopped at its start or timed out says nothing of how long it takes.
  const ranThrough = baseline.passed > 0 && !failuresOf(baseline).some(({ whole }) => whole);
  runs.timeBy(baseline, options.timeoutSeconds === undefined && ranThrough);
  return suite;
}

/** What failed is run again, so that no fix rests on a remembered failure. */
async function fromCache({ run, runsIn }: Setting, cache: BaselineCache): Promise<Suite | undefined> {
  const stored = await cache.read();
  if (!stored) return undefined;
  const runs = runsIn(stored.folder);
  const failing = failuresOf(stored.check).map(({ name }) => name);
  const again = failing.length > 0 ? await runs.named(failing, stored.check)?.(FIRST) : stored.check;
  if (!again || again.denials?.some(isRefusal) || failuresOf(again).length !== failing.length) return undefined;
  if (failing.some((name) => again.tests.get(name)?.outcome !== "failed")) return undefined;
  const tests = new Map([...stored.check.tests, ...failuresOf(again).map((test) => [test.name, test] as const)]);
  run.emit({ type: "baseline.reused", passed: stored.check.passed });
  return { runs, baseline: { ...stored.check, tests, output: again.output }, cache };
}

async function runFirst(setting: Setting, cache: BaselineCache | undefined): Promise<Suite> {
  const { run, workspace } = setting;
  let { runs, baseline } = await runWhereItWorks(setting);
  await throwIfTestsNotStarted(baseline, workspace, run.repo, { ...setting.options, testDir: runs.folder });
  const missed = foldersMissed(baseline, run.repo, workspace);
  if (missed.length === 0) await cache?.write({ folder: runs.folder, check: baseline });
  else {
    const flag = `--copy-ignored ${missed.join(",")}`;
    const message = `The tests miss something in ${missed.join(", ")}, which git ignores. It is now copied too; ` +
      `${flag} saves a test run.`;
    run.emit({ type: "warning", message });
    await workspace.bringIn(missed);
    baseline = await setting.runFirstTime(runs);
  }
  return { runs, baseline };
}

async function runWhereItWorks(setting: Setting): Promise<Suite> {
  const { workspace, options: { testDir, startedIn }, runsIn, runFirstTime } = setting;
  const runIn = async (folder: string): Promise<Suite> => {
    const runs = runsIn(folder);
    return { runs, baseline: await runFirstTime(runs) };
  };
  const usual = await runIn(testDir ?? "");
  const worth = ({ baseline }: Suite): number => {
    const named = failuresOf(baseline).filter(({ reportedName }) => reportedName);
    if (baseline.passed > 0 || baseline.timedOut || named.some(({ whole }) => !whole)) return 4;
    if (!hasStarted(baseline, workspace) || (baseline.recognised && baseline.tests.size === 0)) return 0;
    return baseline.code === 0 ? 3 : named.length > 0 ? 2 : 1;
  };
  if (testDir !== undefined || !startedIn || worth(usual) >= 3) return usual;
  const here = await runIn(startedIn);
  return worth(here) > worth(usual) ? here : usual;
}
