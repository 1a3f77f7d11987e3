import type { Outcome, OutputReader, SourceText, TestReport } from "./runner.ts";
import { countOf, Detail, Results } from "./results.ts";

const SECTION = /^=+ (.+?) =+$/;
const TITLE = /^_+ (?:ERROR (?:collecting|at \w+ of) |\[doctest\] )?(.*[^_ ].*?) _+$/;
/** Parameters end at the first bracket that leaves theirs paired, if any does. */
const ID = String.raw`::[^\s[]+(?:\[(?:[^[\]]|\[[^[\]]*\])*\](?= |$)|\[.*?\](?= |$))?`;
const SUMMARY_ENTRY = new RegExp(
  `^(PASSED|FAILED|ERROR|XFAIL|XPASS) ((?:(?! - ).)+?${ID}|.+?(?= - |$))(?: (?:- )?(.*))?$`,
);
const SUBTEST_ENTRY = /^SUBFAIL(?:ED)? ?(?:\[.*?\] ?)?(?:\(.*?\) ?)?(?=\S+::)/;
const SKIP_PLACE = /^(?:SUB)?SKIP.*? \[\d+\] (\S+):(\d+): /;
const TOTALS = /^=* ?(\d+ \w+( \w+)?(, \d+ \w+( \w+)?)*|no tests ran) in [\d.]+ ?s/;
const STARTED = new RegExp(String.raw`^([^\s:]+\.\w+${ID})(?: <- \S+)?(?: (.*))?$`);
/** Under -s, what a test prints comes before it. */
const STATUS =
  /(?:^|(?<!SUB)(?=PASSED))(PASSED|FAILED|ERROR|SKIPPED|X(?:FAIL|PASS)|SUB(?:SKIP|XFAIL)\w*)( *[[(\d].*)? *$/;
const FROM_WORKER = /^\[gw\d+\] (?:\[[^\]]*\] )?([A-Z]+)(?:[[(].*?[\])])* (\S+::.*?) *$/;
const SUMMARY = "short test summary info";
const WITH_OUTPUT = /^(FAILURES|ERRORS|PASSES)$/;
const MAX_SECTIONS = 300;

interface Entry {
  /** Undefined until the test ends, which it may never do. */
  outcome?: Outcome;
  message?: string;
}

export function createPytestReader(source?: SourceText): OutputReader {
  const details = new Map<string, Detail>();
  const results = new Results();
  /** There are several where tox or a script starts pytest again. */
  const runs = [new Run()];
  let [run, section, hasTotals] = [runs[0], "", false];
  let detail: Detail | undefined;
  let summary: string[][] = [];
  // The output of a test may hold a whole pytest run of its own.
  let nesting = 0;
  /** Set while a verbose run shows its tests' output. Their names tell its summary from a nested one. */
  let isQuoting = false;
  const takeSummary = (): void => {
    for (const [word, name, message] of summary.splice(0)) run.record(name, word, message);
  };
  const readTotals = (line: string): void => {
    const isOwn = !isQuoting || summary.some(([, name]) => run.entries.has(name)) ||
      summary.length === 0 && (["passed", "failed"] as const).every((word) => run.count(word) === countOf(word, line));
    if (!isOwn) return void ([section, summary] = ["FAILURES", []]);
    takeSummary();
    // The total takes a test for a pass even if its subtests fail.
    results.addCounts(run.namesPasses ? 0 : countOf("passed", line), countOf("skipped|xfailed|xpassed", line));
    runs.push(run = new Run());
    [section, hasTotals, isQuoting] = ["", true, false];
  };
  return {
    read(line: string): void {
      const heading = SECTION.exec(line)?.[1];
      if (!isQuoting && /= test session starts =+$/.test(line) && (run.running || WITH_OUTPUT.test(section))) {
        if (nesting++ === 0) run.readProgress(line);
      } else if (nesting > 0) nesting -= TOTALS.test(line) ? 1 : 0;
      else if (TOTALS.test(line)) readTotals(line);
      else if (heading) {
        isQuoting ||= WITH_OUTPUT.test(heading) &&
          (heading === "PASSES" ? run.count("passed") : run.count("failed")) > 0;
        [section, detail] = [isQuoting && heading === "test session starts" ? "FAILURES" : heading, undefined];
        if (heading === SUMMARY) summary = [];
      } else if (section === SUMMARY) {
        const entry = SUMMARY_ENTRY.exec(line.replace(SUBTEST_ENTRY, "FAILED "));
        const [, file, lineNumber] = SKIP_PLACE.exec(line) ?? [];
        if (entry) summary.push(entry.slice(1));
        else if (file) {
          summary.push(...run.withSubtestsAt(file, Number(lineNumber), source).map((name) => ["SKIPPED", name]));
        }
      } else if (section === "FAILURES" || section === "ERRORS") {
        const title = TITLE.exec(line)?.[1];
        if (title === undefined) return detail?.add(line);
        detail = new Detail();
        if (details.size < MAX_SECTIONS) details.set(freeTitle(details, title), detail);
      } else if (section === "test session starts" || section === "" && (run.running || line.includes(".py::"))) {
        run.readProgress(line);
      }
    },
    finish(): TestReport | undefined {
      takeSummary();
      const entries = runs.flatMap(({ entries }) => [...entries]);
      if (!hasTotals && entries.length === 0) return undefined;
      for (const [name, { outcome = "skipped", message }] of entries) {
        if (outcome !== "failed") results.add(name, outcome);
        else {
          const detail = takeDetail(details, name) ?? (message ? [message] : []);
          results.add(name, "failed", { whole: !name.includes("::"), detail });
        }
      }
      return results.report();
    },
  };
}

class Run {
  readonly entries: Map<string, Entry> = new Map();
  /** The test that started last. */
  running: string = "";
  namesPasses: boolean = false;
  /** A test's name is printed again after its subtests. */
  readonly #withSubtests = new Set<string>();

  record(name: string, word: string, message?: string): void {
    const outcome = word === "PASSED" ? "passed" : word === "FAILED" || word === "ERROR" ? "failed" : "skipped";
    const known = this.entries.get(name)?.outcome;
    this.namesPasses ||= outcome === "passed";
    // A test is listed again if its teardown or one of its subtests does not pass.
    if (outcome === "failed" || known === undefined || known === "passed") this.entries.set(name, { outcome, message });
  }

  readProgress(line: string): void {
    const [, word, finished] = FROM_WORKER.exec(line) ?? [];
    if (finished) return STATUS.test(word) ? this.record(finished, word) : undefined;
    const [, name, rest = line] = STARTED.exec(line) ?? [];
    if (name === this.running) this.#withSubtests.add(name);
    if (name) this.entries.set(this.running = name, this.entries.get(name) ?? {});
    const status = STATUS.exec(rest)?.[1];
    if (this.running && status) this.record(this.running, status);
  }

  /** A skipped subtest is reported only by the line at which its test starts. */
  withSubtestsAt(file: string, line: number, source?: SourceText): string[] {
    if (this.#withSubtests.size === 0) return [];
    const title = /^ *(?:@[^]*?)??(?:async )?def (\w+)/.exec(
      (source?.(file) ?? "").split("\n").slice(line - 1).join("\n"),
    )?.[1];
    return [...this.#withSubtests].filter((name) => name.startsWith(`${file}::`) && name.endsWith(`::${title}`));
  }

  count(wanted: Outcome): number {
    return [...this.entries.values()].filter(({ outcome }) => outcome === wanted).length;
  }
}

/** Sections are titled without their file, so equal titles are told apart by their order. */
function freeTitle(details: ReadonlyMap<string, Detail>, title: string): string {
  return details.has(title) ? freeTitle(details, `${title}\n`) : title;
}

function takeDetail(details: Map<string, Detail>, name: string): string[] | undefined {
  const [, path, parameters] = /^([^[]*)(.*)$/.exec(name) ?? [];
  const title = (path.split("::").slice(1).join(".") || path) + parameters;
  // A subtest's section has its parameters after the title.
  const key = [...details.keys()].find((known) => known.trimEnd() === title || known.startsWith(`${title} `));
  if (key === undefined) return undefined;
  const lines = details.get(key)?.lines();
  details.delete(key);
  return lines;
}
