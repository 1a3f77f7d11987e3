import type { Outcome, OutputReader, TestReport } from "./runner.ts";
import { Results } from "./results.ts";

const ID = String.raw`([\p{L}\w.-]+) \(([\p{L}\w.<>-]*)\)`;
const FAILURE = new RegExp(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ${ID}`, "u");
/** The dots come on the next line if the test has a docstring. */
const START = new RegExp(String.raw`^${ID}(?: \.\.\. ?(.*))?$`, "u");
/** What the test before it printed, or its own name up to Python 3.10, may precede a test's name. */
const LATE_START = /test\w* \([\w.]+\)( \.\.\. |$)/;
const NOT_RUN = /(^|\.\.\. )(skipped ['"].*|expected failure)$/;
const FIXTURE = /^(setUp|tearDown)(Class|Module)$/;

interface Started {
  readonly name: string;
  /** From Python 3.11, a class that is skipped as a whole is named too. */
  readonly namesFixtures: boolean;
  outcome?: Outcome;
}

/** Reads unittest's own runner, which Django's extends. */
export function createUnittestReader(): OutputReader {
  const results = new Results();
  let [started, failed] = [[] as Started[], new Map<string, boolean>()];
  let current: Started | undefined;
  /** A name whose docstring is to follow. */
  let pending: Started | undefined;
  let [ran, progress] = [undefined as number | undefined, ""];
  let [inFailures, isUnittest] = [false, false];

  const readStatus = (text: string): void => {
    if (!current) return;
    if (NOT_RUN.test(text)) {
      if (!current.outcome || current.outcome === "passed" && current.namesFixtures) current.outcome = "skipped";
    } else if (text === "ok") current.outcome ??= "passed";
    else if (text === "unexpected success") current.outcome = "failed";
    else if (text === "FAIL" || text === "ERROR") current.outcome ??= "failed";
  };
  const begin = (test: Started, status: string): void => {
    // A test that also fails in its teardown is named twice.
    if (current?.name !== test.name || current.outcome !== "failed") started.push(current = test);
    [pending, isUnittest] = [undefined, true];
    readProgress(status);
  };
  const readProgress = (line: string): void => {
    const [, title, owner, status] = START.exec(line) ?? [];
    if (title && (status !== undefined || !pending)) {
      const test = { name: nameOf(title, owner), namesFixtures: owner.endsWith(`.${title}`) };
      if (FIXTURE.test(title)) current = undefined;
      else if (status === undefined) pending = test;
      else begin(test, status);
    } else if (pending && / \.\.\.( |$)/.test(line)) begin(pending, statusAfterDocstring(line));
    else {
      pending = undefined;
      if (/^[.FEsxu]+$/.test(line)) progress = line;
      const late = line.startsWith("  ") ? "" : line.slice(Math.max(0, line.search(LATE_START)));
      START.test(late) ? readProgress(late) : readStatus(line);
    }
  };
  /** `summary` is undefined where the process ended before it. */
  const endRun = (summary?: string): void => {
    const count = (word: string): number => Number(new RegExp(`[(,] ?${word}=(\\d+)`).exec(summary ?? "")?.[1] ?? 0);
    const notRun = count("skipped") + count("expected failures");
    // What a test prints can hide its "ok". It passed if every other outcome is accounted for.
    const restPassed = summary !== undefined && started.filter(({ outcome }) => outcome === "skipped").length >= notRun;
    for (const { name, outcome } of started.filter(({ name }) => !failed.has(name))) {
      const isListed = outcome === "failed" && summary !== undefined && count("unexpected successes") === 0;
      results.add(name, (isListed ? undefined : outcome) ?? (restPassed ? "passed" : "skipped"));
    }
    const marks = (kinds: string): number => [...progress].filter((mark) => kinds.includes(mark)).length;
    const failedTests = [...failed.values()].filter((isFixture) => !isFixture).length;
    const byCount = (ran ?? 0) - failedTests - notRun - count("unexpected successes");
    // Whether "Ran" counts a skip depends on the version and on where it was raised, so the dots are surer.
    const passed = notRun > 0 && marks("sx") === notRun ? marks(".") : Math.max(0, byCount);
    results.addCounts(started.length > 0 ? 0 : passed, notRun);
    [started, failed, current, pending, ran, progress, inFailures] = [
      [],
      new Map(),
      undefined,
      undefined,
      undefined,
      "",
      false,
    ];
  };
  let previous = "";
  return {
    read(line: string): void {
      const afterRule = /^={70}$/.test(previous);
      previous = line;
      const [, title, owner] = afterRule && FAILURE.exec(line) || [];
      const total = /^Ran (\d+) tests? in [\d.]+s$/.exec(line);
      if (title) {
        const name = nameOf(title, owner);
        failed.set(name, FIXTURE.test(title));
        inFailures = true;
        results.explain(name, owner.includes("_FailedTest") || FIXTURE.test(title));
      } else if (afterRule && /^(FAIL|ERROR): /.test(line)) {
        const name = line.replace(/^\w+: /, "");
        failed.set(name, false);
        inFailures = true;
        results.explain(name);
      } else if (total) {
        [ran, isUnittest] = [Number(total[1]), true];
        results.endExplanation();
      } else if (ran !== undefined && /^(OK|FAILED|NO TESTS RAN)( \(.*\))?$/.test(line)) endRun(line);
      else if (!inFailures) readProgress(line);
      else if (!/^[=-]{70}$/.test(line)) results.note(line);
    },
    finish(): TestReport | undefined {
      endRun();
      return isUnittest ? results.report() : undefined;
    },
  };
}

/** Python 3.11 added the method to what is in the brackets. */
function nameOf(title: string, owner: string): string {
  return owner.endsWith(`.${title}`) ? owner : [owner, title].filter(Boolean).join(".");
}

/** The docstring may hold dots of its own, and the next test's name may follow. */
function statusAfterDocstring(line: string): string {
  const next = line.search(LATE_START);
  return next > 0 && line.slice(0, next).includes(" ... ")
    ? line.slice(next)
    : line.replace(/^.*? \.\.\. ?(?!.* \.\.\. )/, "");
}
