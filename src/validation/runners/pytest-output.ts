import type { Outcome, OutputReader, TestReport } from "./runner.ts";
import { countOf, Detail, Results } from "./results.ts";

const SECTION = /^=+ (.+?) =+$/;
const TITLE = /^_+ (?:ERROR (?:collecting|at \w+ of) |\[doctest\] )?(.*[^_ ].*?) _+$/;
/** Parameters end at the first bracket that leaves theirs paired, if any does. */
const ID = String.raw`::[^\s[]+(?:\[(?:[^[\]]|\[[^[\]]*\])*\](?= |$)|\[.*?\](?= |$))?`;
const SUMMARY_ENTRY = new RegExp(
  `^(PASSED|FAILED|ERROR|XFAIL|XPASS) ((?:(?! - ).)+?${ID}|.+?(?= - |$))(?: (?:- )?(.*))?$`,
);
const SUBTEST_ENTRY = /^SUBFAIL(?:ED)? ?(?:\[.*?\] ?)?(?:\(.*?\) ?)?(?=\S+::)/;
const TOTALS = /^=* ?(\d+ \w+( \w+)?(, \d+ \w+( \w+)?)*|no tests ran) in [\d.]+ ?s/;
const STARTED = new RegExp(String.raw`^([^\s:]+\.\w+${ID})(?: <- \S+)?(?: (.*))?$`);
/** Under -s, what a test prints comes before it. */
const STATUS =
  /(?:^|(?<!SUB)(?=PASSED))(PASSED|FAILED|ERROR|SKIPPED|X(?:FAIL|PASS)|SUB(?:SKIP|XFAIL)\w*)( *[[(\d].*)? *$/;
const FROM_WORKER = /^\[gw\d+\] (?:\[[^\]]*\] )?([A-Z]+)(?:[[(].*?[\])])* (\S+::.*?) *$/;
const SUMMARY = "short test summary info";
const MAX_SECTIONS = 300;

interface Entry {
  /** Undefined until the test ends, which it may never do. */
  outcome?: Outcome;
  message?: string;
}

export function createPytestReader(): OutputReader {
  const details = new Map<string, Detail>();
  const entries = new Map<string, Entry>();
  const results = new Results();
  let [section, running] = ["", ""];
  let detail: Detail | undefined;
  let hasTotals = false;
  // The output of a test may hold a whole pytest run of its own.
  let nesting = 0;
  /** The last summary that was taken for a nested one. It is the real one if a nested run never ended. */
  let doubtful: string[] | undefined;
  const record = (name: string, word: string, message?: string): void => {
    const outcome = word === "PASSED" ? "passed" : word === "FAILED" || word === "ERROR" ? "failed" : "skipped";
    const known = entries.get(name)?.outcome;
    // A test is listed again if its teardown or one of its subtests does not pass.
    if (outcome === "failed" || known === undefined || known === "passed") entries.set(name, { outcome, message });
  };
  const readProgress = (line: string): void => {
    const [, word, finished] = FROM_WORKER.exec(line) ?? [];
    if (finished) return STATUS.test(word) ? record(finished, word) : undefined;
    const [, name, rest = line] = STARTED.exec(line) ?? [];
    if (name) entries.set(running = name, entries.get(name) ?? {});
    const status = STATUS.exec(rest)?.[1];
    if (running && status) record(running, status);
  };
  const read = (line: string): void => {
    if (nesting === 0 && /^\S+::.*= test session starts/.test(line)) readProgress(line);
    const heading = SECTION.exec(line)?.[1];
    if (/= test session starts =+$/.test(line) && (running || /^(FAILURES|ERRORS|PASSES)$/.test(section))) nesting++;
    if (nesting > 0) {
      if (heading === SUMMARY) doubtful = [];
      doubtful?.push(line);
      if (TOTALS.test(line) && --nesting === 0) doubtful = undefined;
    } else if (TOTALS.test(line)) {
      results.addCounts(countOf("passed", line), countOf("skipped|xfailed|xpassed", line));
      [section, running, hasTotals] = ["", "", true];
    } else if (heading) [section, detail] = [heading, undefined];
    else if (section === SUMMARY) {
      const [, word, name, message] = SUMMARY_ENTRY.exec(line.replace(SUBTEST_ENTRY, "FAILED ")) ?? [];
      if (name) record(name, word, message);
    } else if (section === "FAILURES" || section === "ERRORS") {
      const title = TITLE.exec(line)?.[1];
      if (title === undefined) return detail?.add(line);
      detail = new Detail();
      if (details.size < MAX_SECTIONS) details.set(freeTitle(details, title), detail);
    } else if (section === "test session starts" || section === "" && (running || /\.py::/.test(line))) {
      readProgress(line);
    }
  };
  return {
    read,
    finish(): TestReport | undefined {
      nesting = 0;
      for (const line of doubtful?.splice(0) ?? []) read(line);
      if (!hasTotals && entries.size === 0) return undefined;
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
