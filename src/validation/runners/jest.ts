import type { OutputReader, Runner, TestReport } from "../types.ts";
import { countOf, NEARBY_SOURCE, Results, selectByFileAndTitle, SEPARATOR } from "./results.ts";

const FILE = /^ ?(?:PASS|FAIL) +(.+?)(?: \([\d.]+ m?s.*\))?$/;
const TEST = /^( +)([✓√✕×○✎]) (?:(?<=[○✎] )(?:skipped|todo) )?(.*?)(?: \([\d.]+ ?m?s\))?$/;

export const jest: Runner = {
  command: /^((\S*\/)?jest(\.js)?|react-scripts test)(?=\s|$)/,
  reportArguments: (command) => [
    ...command.includes("--verbose") ? [] : ["--verbose"],
    "--bail=0",
    // Where it detects a coding agent, Jest otherwise picks a reporter that names only failures.
    ...command.includes("--reporters") ? [] : ["--reporters=default"],
  ],
  // Jest reads a file as a pattern, in which `[id]` or `(group)` would not match itself.
  selectArguments: (names, command) =>
    selectByFileAndTitle(names, command, (file) => file.replace(/[$+()[\]]/g, "\\$&")),
  createReader(): OutputReader {
    const results = new Results();
    let file = "";
    /** Undefined outside a file's tree of titles. */
    let groups: string[] | undefined;
    let passed: number | undefined;
    return {
      read(line: string): void {
        const header = FILE.exec(line);
        if (header) {
          [file, groups] = [header[1], []];
          results.endExplanation();
        } else if (/^Tests: .*\d+ total/.test(line)) passed = (passed ?? 0) + countOf("passed", line);
        else if (
          /^(Test Suites:|Summary of all failing|-+\|| › \d+ snapshot| {2}console\.\w+$| {2}● Console$)/.test(line)
        ) {
          groups = undefined;
          results.endExplanation();
        } else if (file && line.startsWith("  ● ")) {
          const title = line.slice(4);
          const whole = title === "Test suite failed to run";
          groups = undefined;
          results.explain(whole ? file : [file, ...title.split(" › ")].join(SEPARATOR), whole);
        } else if (groups && line.startsWith("  ")) {
          const [, indent, mark, title] = TEST.exec(line) ?? [];
          if (!mark) groups = [...groups.slice(0, line.search(/\S|$/) / 2 - 1), line.trim()];
          else {
            const name = [file, ...groups.slice(0, indent.length / 2 - 1), title].join(SEPARATOR);
            results.add(name, "✓√".includes(mark) ? "passed" : "✕×".includes(mark) ? "failed" : "skipped");
          }
        } else if (!NEARBY_SOURCE.test(line)) results.note(line);
      },
      finish: (): TestReport | undefined => passed === undefined ? undefined : results.report(passed),
    };
  },
};
