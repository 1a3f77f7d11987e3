import { basename, join } from "node:path";
import { decodeText } from "../core/decode.ts";
import { isSecretPath } from "../core/path-kinds.ts";
import type { RunContext } from "../core/run-context.ts";
import { asksForInertEdit } from "../edits/guard/inert-requests.ts";
import { plainLine } from "../exec/lines.ts";
import type { ExecutedFile } from "../retrieval/types.ts";
import { sameBytes } from "../workspace/file-change.ts";
import { readTextIfFile } from "../workspace/inventory.ts";
import type { Workspace } from "../workspace/types.ts";
import { type Check, Checker, failuresOf } from "./checks.ts";
import { namingDenials, refusalsOf, withoutDenied } from "./denied-tests.ts";
import { distillFailures } from "./distill.ts";
import { traceTests } from "./executed/trace.ts";
import { resolvePrinted } from "./frames.ts";
import { Leftovers } from "./leftovers.ts";
import {
  codeOf,
  type DraftVerdict,
  idleVerdict,
  type Patch,
  type PatchScope,
  readPatch,
  withoutTests,
} from "./patch.ts";
import { essenceOf, tailoringIn } from "./patch-text.ts";
import { titleOfTest } from "./runners/names.ts";
import type { TestResult } from "./runners/runner.ts";
import { runMeetingNeeds, runSetup } from "./sandbox-needs.ts";
import { commandError, throwIfNotStarted } from "./start-errors.ts";
import { startSuite, type Suite } from "./suite.ts";
import { chooseTargets } from "./targets.ts";
import { TestEvidence } from "./test-evidence.ts";
import type {
  Baseline,
  Changes,
  FailingTest,
  Names,
  OwnTests,
  TestGuide,
  Validator,
  ValidatorOptions,
  Verdict,
} from "./types.ts";
import { UnloadedFiles } from "./unloaded.ts";

interface BeforeEdits {
  readonly lint?: Check;
  readonly evidence?: TestEvidence;
  readonly scope: PatchScope;
}

const UNTESTED: Baseline = {
  failing: [],
  targets: [],
  unrelated: [],
  passed: 0,
  timedOut: false,
  testDir: "",
  failure: "",
  failures: [],
  output: "",
};
const NOTHING_SEEN = {
  proof: "none",
  dropped: [],
  fixed: [],
  broken: [],
  stillFailing: [],
  earlierFailures: [],
  flaky: [],
  passed: 0,
  unreached: [],
  unwatched: [],
} as const;

export function createValidator(run: RunContext, workspace: Workspace, options: ValidatorOptions): Validator {
  const { task, testCommand, lintCommand, setupCommand, testWrapper } = options;
  const checker = new Checker(run, workspace, options);
  const leftovers = workspace.root === run.repo ? new Leftovers() : undefined;
  let started: Promise<BeforeEdits> | undefined;
  const start = (): Promise<BeforeEdits> => started ??= runBeforeEdits();

  async function baseline(): Promise<Baseline> {
    const { evidence } = await start();
    if (!evidence) return UNTESTED;
    const { suite: { baseline: check, runs }, targets: { names: targets } } = evidence;
    const { passed, timedOut, output } = check;
    const failing = failuresOf(check).map(({ name }) => name);
    const told = distill(failuresBehind(targets, check), []);
    const unrelated = failingTests(evidence.suite, failing.filter((name) => !targets.includes(name)));
    return { failing, targets, unrelated, passed, timedOut, output, testDir: runs.folder, ...told };
  }

  async function consult(guide: TestGuide): Promise<Baseline> {
    const { evidence } = await start();
    if (evidence) evidence.guide = guide;
    if (!evidence?.targets.isGuessed || evidence.targets.names.length === 0) return await baseline();
    const { commandFailure } = evidence.suite.baseline;
    // Nothing can be proven while the command as a whole fails, so that stays a target.
    const named = failingTests(evidence.suite, evidence.targets.names);
    const related = asksForInertEdit(task) ? [] : await guide.relatedAmong(named);
    evidence.targets = { names: [...related, ...commandFailure ? [commandFailure.name] : []], isGuessed: true };
    return await baseline();
  }

  async function trace(): Promise<readonly ExecutedFile[]> {
    const { evidence } = await start();
    // In place, the reports and whatever else the run leaves would lie among the user's files.
    if (!evidence || workspace.root === run.repo) return [];
    const executed = await traceTests(checker, workspace, evidence.suite, evidence.targets.names);
    await checker.resetIfUsed();
    return executed;
  }

  async function validate(changes: Changes, { editsTests = false } = {}): Promise<Verdict> {
    const before = await start();
    // Without a command to run, nothing is written that would make this check.
    await workspace.watch?.throwIfChanged(changes);
    const verdict = await judge(before, await readPatch(changes, before.scope, editsTests));
    await checker.resetIfUsed();
    return leftovers?.doubt(verdict) ?? verdict;
  }

  /** A test of the patch's own never vetoes its code, which is judged again without it. */
  async function judge(before: BeforeEdits, patch: Patch): Promise<Verdict> {
    const { check, ...draft } = await examine(before, patch);
    const { changes } = patch;
    const { broken = [], stillFailing = [], dropped = [] } = draft;
    const told = distill(check ? failuresBehind([...broken, ...stillFailing, ...dropped], check) : [], changes);
    if (dropped.length === 0) {
      const alone = await judgeCodeAlone(before, patch, draft);
      if (alone) return { ...alone, cause: "own_test", ...told };
      const sources = await sourcesOf(before.evidence, draft.fixed ?? []);
      const text = { tailoring: await tailoringIn(patch, sources), essence: essenceOf(patch) };
      const verdict = { ...NOTHING_SEEN, changes, output: check?.output ?? "", ...told, ...text, ...draft };
      return check ? namingDenials(verdict, [...broken, ...stillFailing], check) : verdict;
    }
    const titles = dropped.map((name) => titleOfTest(check?.tests.get(name)?.reportedName ?? name));
    await checker.resetIfUsed();
    const rest = await judge(before, await withoutTests(patch, titles, before.scope));
    const lesson = rest.status === "failed" || rest.status === "partial" ? {} : { cause: "own_test" as const, ...told };
    return { ...rest, ...lesson, dropped: [...dropped, ...rest.dropped] };
  }

  /** A test that hangs, or an assertion put into a target, fails under no name of its own. Set if the code is good. */
  async function judgeCodeAlone(before: BeforeEdits, patch: Patch, draft: DraftVerdict): Promise<Verdict | undefined> {
    const mayBeTheTests = draft.status === "partial" || draft.cause === "still_failing" || draft.cause === "timeout";
    if (!mayBeTheTests || patch.editsTests || patch.tests.length === 0 || patch.code.length === 0) return undefined;
    await checker.resetIfUsed();
    const alone = await judge(before, { ...codeOf(patch), hasLostTests: true });
    const titles = patch.added.map(({ title }) => title);
    const dropped = titles.length > 0 ? titles : patch.tests.map(({ path }) => `addition to ${path}`);
    return alone.status === "solved" || alone.status === "no_regression" ? { ...alone, dropped } : undefined;
  }

  /** Whole files where they are known, as a test's input may come from its set-up. */
  async function sourcesOf(evidence: TestEvidence | undefined, names: Names): Promise<readonly string[]> {
    const tests = evidence ? failingTests(evidence.suite, names) : [];
    const placed = new Set(tests.flatMap(({ path }) => path ?? []));
    const unplaced = tests.filter(({ path }) => !path);
    const found = unplaced.length > 0 ? await evidence?.guide?.sourcesOf(unplaced) ?? [] : [];
    return [...found, ...[...placed].map((path) => readTextIfFile(join(workspace.root, path)) ?? "")];
  }

  async function passes(changes: Changes, tests: OwnTests): Promise<boolean | undefined> {
    const { code } = await readPatch(changes, (await start()).scope, false);
    if (code.some(({ path }) => tests.changes.some((test) => test.path === path))) return undefined;
    const passed = await tests.run([...code, ...tests.changes]);
    await checker.resetIfUsed();
    return passed;
  }

  async function runBeforeEdits(): Promise<BeforeEdits> {
    const { box } = checker;
    await box.open();
    if (setupCommand) {
      // It runs before any code of the model's, and may need the network.
      const request = { purpose: "setup", command: setupCommand, policy: { confined: false } } as const;
      const setup = await runSetup(box, () => checker.check(request));
      if (setup.commandFailure) throw commandError("The setup command failed", setup, workspace);
      workspace.keepAdditions();
    }
    if (testWrapper) {
      const trial = await checker.check({ purpose: "setup", command: "true" });
      if (trial.commandFailure) throw commandError("The test wrapper could not start", trial, workspace);
    }
    const lint = lintCommand
      ? await runMeetingNeeds(
        box,
        "The lint command works",
        () => checker.check({ purpose: "lint", command: lintCommand }),
      )
      : undefined;
    if (lint) throwIfNotStarted("The lint command", lint, workspace);
    const evidence = testCommand === undefined ? undefined : await startTests(testCommand);
    await box.settle();
    await checker.resetIfUsed();
    // Started only now, as the commands above may rewrite files before the model sees them.
    workspace.watch?.start();
    const { root, paths } = workspace;
    return { lint, evidence, scope: { root, paths, testCommand, testDir: evidence?.suite.runs.folder } };
  }

  async function startTests(testCommand: string): Promise<TestEvidence> {
    const suite = await startSuite(run, workspace, checker, { ...options, testCommand });
    const warn = (message: string): void => run.emit({ type: "warning", message });
    const targets = chooseTargets(suite, new UnloadedFiles(suite, workspace.root), options, warn);
    return new TestEvidence(
      suite,
      withoutDenied(targets, suite.baseline),
      workspace.root,
      task,
      workspace.root === run.repo,
    );
  }

  async function examine({ lint, evidence }: BeforeEdits, patch: Patch): Promise<DraftVerdict> {
    const { changes } = patch;
    const isSame = changes.every(({ before, after }) => sameBytes(before, after));
    if (isSame) return { status: "no_change", summary: "The edit leaves every file as it was." };
    const idle = idleVerdict(patch, task);
    // A test that checks formatting may be fixed by spacing alone.
    if (idle && !evidence?.suite.baseline.code) return idle;
    if (lintCommand && lint) {
      const check = await checker.check({ purpose: "lint", command: lintCommand, changes });
      if (check.commandFailure && lintsWorse(lint, check, changes)) {
        const told = distill([{ ...check.commandFailure, name: "the lint command" }], changes);
        return { status: "failed", cause: "lint", summary: "The lint command refuses the edit.", ...told, check };
      }
    }
    const verdict = await evidence?.verdictOn(patch) ?? { status: "unverified", summary: "No test was run." };
    return idle && !verdict.fixed?.length && (patch.isInert || verdict.status === "no_regression") ? idle : verdict;
  }

  function distill(failures: readonly TestResult[], changes: Changes): Pick<Verdict, "failure" | "failures"> {
    return distillFailures(failures, (printed, line) => {
      const text = readPrinted(printed.replace(/^\.\//, ""), workspace, changes)?.split("\n")[line - 1];
      return text && checker.redact(plainLine(text));
    });
  }

  return {
    baseline,
    consult,
    trace,
    validate,
    passes,
    executorIn: (fork) => checker.box.executorIn(fork),
    sandbox: () => checker.box.report(),
  };
}

/** Those of `names` that the runner reported as failing before any edit. */
function failingTests({ baseline, runs }: Suite, names: Names): FailingTest[] {
  return names.flatMap((name) => {
    const { reportedName, outcome, detail: lines = [] } = baseline.tests.get(name) ?? {};
    if (!reportedName || outcome !== "failed") return [];
    return { name, lines, title: titleOfTest(reportedName), path: runs.fileOf(reportedName) };
  });
}

/** The text, with the changes, of the file that a runner means. */
function readPrinted(printed: string, { root, paths }: Workspace, changes: Changes): string | undefined {
  const path = resolvePrinted(printed, [...new Set([...paths, ...changes.map(({ path }) => path)])]);
  if (path === undefined || isSecretPath(path)) return undefined;
  const change = changes.find((change) => change.path === path);
  return change ? change.after && decodeText(change.after)?.text : readTextIfFile(join(root, path));
}

/** The failures of these tests, and that of the command, which may hide them. A denial is none. */
function failuresBehind(names: Names, check: Check): TestResult[] {
  const { tests, commandFailure } = check;
  const results = names.length > 0 ? [...names.map((name) => tests.get(name)), commandFailure] : [];
  return [...new Set(results)].filter((result): result is TestResult =>
    result?.outcome === "failed" && refusalsOf(result.name, check).length === 0
  );
}

/** Where the project failed its linter already, an edit is refused only if it draws more complaints. */
function lintsWorse(before: Check, after: Check, changes: Changes): boolean {
  if (before.code === 0 || after.timedOut) return true;
  const complaints = ({ output }: Check): number =>
    output.split("\n").filter((line) =>
      changes.some(({ path }) => line.includes(basename(path))) || /^\s+\d+:\d+\s/.test(line)
    ).length;
  return complaints(after) > complaints(before);
}
