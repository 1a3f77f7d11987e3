import type { OutputReader, Runner } from "./runner.ts";
import { anyOf, countOf, Results, SEPARATOR } from "./results.ts";

const FILE = /^ ?(?:PASS|FAIL) +(.+?)(?: \([\d.]+ m?s.*\))?$/;
const TEST = /^( +)([✓√✕×○✎]) (?:(?<=[○✎] )(?:skipped|todo) )?(.*?)(?: \([\d.]+ ?m?s\))?$/;

/** Jest and Vitest print the lines around a failing one, which cost tokens and say little. */
export const NEARBY_SOURCE: RegExp = /^ +\d+ ?\|/;

export const jest: Runner = {
  command: /^((node(\s+--\S+)*\s+(?=\S*\/jest))?(\S*\/)?jest(\.js)?|react-scripts test)(?=\s|$)/,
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
    return results.reader((line) => {
      const header = FILE.exec(line);
      if (header) {
        [file, groups] = [header[1], []];
        results.endExplanation();
      } else if (/^Tests: .*\d+ total/.test(line)) results.addPassed(countOf("passed", line));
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
    });
  },
};

/** Jest and Vitest both select by file, and by a pattern over the title. */
export function selectByFileAndTitle(
  names: readonly string[],
  command: string,
  spell: (file: string) => string = (file) => file,
): string[] | undefined {
  if (/\s(-t|--testNamePattern|--test-name-pattern)\b/.test(command)) return undefined;
  const parts = names.map((name) => name.split(SEPARATOR));
  const files = new Set(parts.map(([file]) => spell(file.split(" ").at(-1) ?? file)));
  return ["-t", `${anyOf(parts.map((part) => part.at(-1) ?? ""))}$`, ...files];
}
