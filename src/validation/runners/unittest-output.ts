import type { Outcome, OutputReader, TestReport } from "./runner.ts";
import { Results } from "./results.ts";

const ID = String.raw`([\p{L}\w.-]+) \(([\p{L}\w.<>-]*)\)`;
const FAILURE = new RegExp(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (?:${ID}|(.*))`, "u");
/** The dots come on the next line if the test has a docstring. */
const START = new RegExp(String.raw`^${ID}(?: \.\.\. ?(.*))?$`, "u");
/** What the test before it printed, or up to Python 3.10 that test's name, may precede a test's name. */
const LATE_START = /test\w* \(\w+\.[\w.]+\)( \.\.\. |$)/;
const NOT_RUN = /(skipped ('.*'|".*"|<.*>|None)|expected failure)$/;
const FIXTURE = /^(setUp|tearDown)(Class|Module)$/;

/** Reads unittest's own runner, which Django's extends. */
export function createUnittestReader(): OutputReader {
  const results = new Results();
  let progress = new Progress();
  /** For each name, whether it is a fixture's. */
  let failed = new Map<string, boolean>();
  let ran: number | undefined;
  let [previous, isUnittest] = ["", false];
  /** `summary` is undefined where the process ended before it. */
  const endRun = (summary?: string): void => {
    const count = (word: string): number => Number(new RegExp(`[(,] ?${word}=(\\d+)`).exec(summary ?? "")?.[1] ?? 0);
    const [notRun, unexpected] = [count("skipped") + count("expected failures"), count("unexpected successes")];
    // What a test prints can hide its "ok". It passed if every other outcome is accounted for.
    const unseen = summary !== undefined && progress.skips >= notRun ? "passed" : "skipped";
    for (const { name, outcome } of progress.tests.filter(({ name }) => !failed.has(name))) {
      // A failure that a finished run does not list was a fixture's.
      const isOthers = outcome === "failed" && summary !== undefined && unexpected === 0;
      results.add(name, isOthers ? unseen : outcome ?? unseen);
    }
    const marks = (kinds: string): number => [...progress.dots].filter((mark) => kinds.includes(mark)).length;
    const failedTests = [...failed.values()].filter((isFixture) => !isFixture).length;
    // Whether "Ran" counts a skip depends on the version and on where it was raised, so the dots are surer.
    const byDots = progress.tests.length === 0 && notRun + unexpected > 0 && marks("sxu") === notRun + unexpected;
    results.addCounts(byDots ? marks(".") : Math.max(0, (ran ?? 0) - failedTests - notRun - unexpected), notRun);
    isUnittest ||= progress.tests.length > 0;
    [progress, failed, ran] = [new Progress(), new Map(), undefined];
  };
  return {
    read(line: string): void {
      const [failure, title, owner, whole] = /^={70}$/.test(previous) && FAILURE.exec(line) || [];
      const total = /^Ran (\d+) tests? in [\d.]+s$/.exec(line);
      previous = line;
      if (failure) {
        const name = whole ?? nameOf(title, owner);
        failed.set(name, FIXTURE.test(title));
        results.explain(name, name.includes("_FailedTest") || FIXTURE.test(title));
      } else if (total) {
        [ran, isUnittest] = [Number(total[1]), true];
        results.endExplanation();
      } else if (ran !== undefined && /^(OK|FAILED|NO TESTS RAN)( \(.*\))?$/.test(line)) endRun(line);
      else if (failed.size === 0) progress.read(line);
      else if (!/^[=-]{70}$/.test(line)) results.note(line);
    },
    finish(): TestReport | undefined {
      endRun();
      return isUnittest ? results.report() : undefined;
    },
  };
}

interface Started {
  readonly name: string;
  /** From Python 3.11, a class that is skipped as a whole is named too. */
  readonly namesFixtures: boolean;
  outcome?: Outcome;
}

/** What a run prints while its tests run, mixed with what they print. */
class Progress {
  readonly tests: Started[] = [];
  /** How many skips and expected failures it showed, a class's and a subtest's among them. */
  skips: number = 0;
  /** A quiet run's line of marks. */
  dots: string = "";
  #current: Started | undefined;
  /** A name whose docstring is to follow. */
  #pending: Started | undefined;

  read(line: string): void {
    const pending = this.#pending;
    this.#pending = undefined;
    if (pending && / \.\.\.( |$)/.test(line)) {
      const next = line.search(LATE_START);
      const status = line.lastIndexOf(" ...", next > 0 && line.slice(0, next).includes(" ... ") ? next : Infinity);
      return this.#begin(pending, line.slice(status + 5));
    }
    // An indented name is a subtest's.
    const late = line.startsWith("  ") || START.test(line) ? 0 : Math.max(0, line.search(LATE_START));
    const [, title, owner, status] = START.exec(line.slice(late)) ?? [];
    if (!title || (status !== undefined && !owner.includes("."))) return this.#readStatus(line);
    const test = { name: nameOf(title, owner), namesFixtures: owner.endsWith(`.${title}`) };
    if (FIXTURE.test(title)) {
      this.#current = undefined;
      this.#readStatus(line);
    } else if (status === undefined) this.#pending = test;
    else this.#begin(test, status);
  }

  #begin(test: Started, rest: string): void {
    // A test that also fails in its teardown is named twice.
    if (this.#current?.name !== test.name || this.#current.outcome !== "failed") this.tests.push(this.#current = test);
    this.read(rest);
  }

  #readStatus(text: string): void {
    const test = this.#current;
    if (NOT_RUN.test(text)) {
      this.skips++;
      if (test && (!test.outcome || test.outcome === "passed" && test.namesFixtures)) test.outcome = "skipped";
    } else if (!test) this.dots = /^[.FEsxu]+$/.test(text) ? text : this.dots;
    else if (text === "ok") test.outcome ??= "passed";
    else if (/^(FAIL|ERROR)$|unexpected success$/.test(text)) test.outcome ??= "failed";
  }
}

/** Python 3.11 added the method to what is in the brackets. A test's output may run into the title. */
function nameOf(title: string, owner: string): string {
  const last = owner.slice(owner.lastIndexOf(".") + 1);
  const isWhole = owner.endsWith(`.${title}`) ||
    /^test_/.test(last) && owner.split(".").length > 2 && title.endsWith(last);
  return isWhole ? owner : [owner, title].filter(Boolean).join(".");
}
