import type { OutputReader, Runner, TestReport } from "./runner.ts";
import { countOf, Detail, Results } from "./results.ts";

const SECTION = /^=+ (.+?) =+$/;
const TITLE = /^_+ (?:ERROR (?:collecting|at \w+ of) )?(.*[^_ ].*?) _+$/;
const SUMMARY_ENTRY = /^(PASSED|FAILED|ERROR|XFAIL|XPASS) (.+?(?:::[^\s[]+(?:\[.*?\])?)?)(?: - (.*))?$/;
const SUBTEST_ENTRY = /^SUBFAIL(?:ED)? ?(?:\[.*?\] ?)?(?:\(.*?\) ?)?(?=\S+::)/;
const TOTALS = /^=* ?(\d+ \w+( \w+)?(, \d+ \w+( \w+)?)*|no tests ran) in [\d.]+ ?s/;
const MAX_SECTIONS = 300;

export const pytest: Runner = {
  command: /^(\S*\/)?py\.?test(-3)?(?=\s|$)/,
  reportArguments: () => ["-rfEp", "--tb=short", "--maxfail=0", "--continue-on-collection-errors"],
  selectArguments(names: readonly string[], command: string): string[] | undefined {
    const titles = new Set(names.map((name) => /::(\w+)(\[.*)?$/.exec(name)?.[1]));
    return titles.has(undefined) || /\s-k/.test(command) ? undefined : ["-k", [...titles].join(" or ")];
  },
  noTestsExitCode: 5,
  createReader(): OutputReader {
    const details = new Map<string, Detail>();
    const entries = new Map<string, { passed: boolean; message?: string }>();
    let section = "";
    let detail: Detail | undefined;
    let passed: number | undefined;
    // The output of a failed test may hold a whole pytest run of its own.
    let nesting = 0;
    return {
      read(line: string): void {
        const heading = SECTION.exec(line)?.[1];
        if (heading === "test session starts" && section === "FAILURES") nesting++;
        if (TOTALS.test(line)) {
          if (nesting > 0) nesting--;
          else [passed, section] = [(passed ?? 0) + countOf("passed", line), ""];
        } else if (nesting > 0) return;
        else if (heading) [section, detail] = [heading, undefined];
        else if (section === "short test summary info") {
          const [, word, name, message] = SUMMARY_ENTRY.exec(line.replace(SUBTEST_ENTRY, "FAILED ")) ?? [];
          // A test that passes and then fails in its teardown is listed twice.
          if (name && !word.startsWith("X") && entries.get(name)?.passed !== false) {
            entries.set(name, { passed: word === "PASSED", message });
          }
        } else if (section === "FAILURES" || section === "ERRORS") {
          const title = TITLE.exec(line)?.[1];
          if (title === undefined) return detail?.add(line);
          detail = new Detail();
          if (details.size < MAX_SECTIONS) details.set(freeTitle(details, title), detail);
        }
      },
      finish(): TestReport | undefined {
        if (passed === undefined && entries.size === 0) return undefined;
        const results = new Results();
        for (const [name, entry] of entries) {
          if (entry.passed) results.add(name, "passed");
          else {
            const detail = takeDetail(details, name) ?? (entry.message ? [entry.message] : []);
            results.add(name, "failed", { whole: !name.includes("::"), detail });
          }
        }
        return results.report(passed);
      },
    };
  },
};

/** Sections are titled without their file, so equal titles are told apart by their order. */
function freeTitle(details: ReadonlyMap<string, Detail>, title: string): string {
  return details.has(title) ? freeTitle(details, `${title}\n`) : title;
}

function takeDetail(details: Map<string, Detail>, name: string): string[] | undefined {
  const [, path, parameters] = /^([^[]*)(.*)$/.exec(name) ?? [];
  const title = (path.split("::").slice(1).join(".") || path) + parameters;
  const key = [...details.keys()].find((known) => known.trimEnd() === title);
  if (key === undefined) return undefined;
  const lines = details.get(key)?.lines();
  details.delete(key);
  return lines;
}
