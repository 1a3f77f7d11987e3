import { outcomeOfPass } from "./expected-failures.ts";
import { narrowFilters, operandsOf } from "./operands.ts";
import { configuredReporters } from "./reporters.ts";
import type { Call, OutputReader, Runner, Selection, SourceText } from "./runner.ts";
import { anyOf, countOf, Results, SEPARATOR } from "./results.ts";

const FILE = /^ ?(?:PASS|FAIL) +(.+?)(?: \([\d.]+ m?s.*\))?$/;
const TEST = /^( +)([✓√✕×○✎]) (?:(?<=[○✎] )(?:skipped|todo) )?(.*?)(?: \([\d.]+ ?m?s\))?$/;
const VALUE_OPTIONS =
  /^(-[ctw]|--(config|env|maxWorkers|rootDir|reporters|selectProjects|test(Environment|NamePattern|Timeout)))$/;

/** Jest and Vitest print the lines around a failing one, which cost tokens and say little. */
export const NEARBY_SOURCE: RegExp = /^ +\d+ ?\|/;

export const jest: Runner = {
  command: /^((node(\s+--\S+)*\s+(?=\S*\/jest))?(\S*\/)?jest(\.js)?|react-scripts test)(?=\s|$)/,
  reportArguments: (call) => [
    ...call.text.includes("--verbose") ? [] : ["--verbose"],
    "--bail=0",
    ...reportersToAdd(call).map((name) => `--reporters=${name}`),
  ],
  // Jest reads a file as a pattern, in which `[id]` or `(group)` would not match itself.
  selectTests: (names, call) => selectByFileAndTitle(names, call, (file) => file.replace(/[$+()[\]]/g, "\\$&")),
  selectFiles(files: readonly string[], call: Call): Selection | undefined {
    if (/--(testPathPatterns?|findRelatedTests|shard)\b/.test(call.text)) return undefined;
    const selection = narrowFilters(files, operandsOf(call, VALUE_OPTIONS));
    return selection && { ...selection, add: ["--runTestsByPath"] };
  },
  createReader(source?: SourceText): OutputReader {
    const passOf = outcomeOfPass(source);
    const results = new Results();
    let file = "";
    /** Undefined outside a file's tree of titles. */
    let groups: string[] | undefined;
    return results.reader((line) => {
      const header = FILE.exec(line);
      if (header) {
        [file, groups] = [header[1], []];
        results.endExplanation();
      } else if (/^Tests: .*\d+ total/.test(line)) {
        results.addCounts(countOf("passed", line), countOf("skipped|todo", line));
      } else if (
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
          if ("✓√".includes(mark)) results.addPass(name, passOf(name));
          else results.add(name, "✕×".includes(mark) ? "failed" : "skipped");
        }
      } else if (!NEARBY_SOURCE.test(line)) results.note(line);
    });
  },
};

/** Reporters on the command line replace those in the configuration. */
function reportersToAdd(call: Call): string[] {
  if (call.text.includes("--reporters")) return call.args.some((arg) => /(^|=)default$/.test(arg)) ? [] : ["default"];
  const own = configuredReporters(call, /^(jest\.config\.\w+|package\.json)$/);
  // Where it detects a coding agent, Jest otherwise picks a reporter that names only failures.
  if (!own) return ["default"];
  return own.names.includes("default") || own.hasOptions || own.hasCode ? [] : ["default", ...own.names];
}

/** Jest and Vitest both select by file, and by a pattern over the title. */
export function selectByFileAndTitle(
  names: readonly string[],
  { text }: Call,
  spell: (file: string) => string = (file) => file,
): Selection | undefined {
  if (/\s(-t|--testNamePattern|--test-name-pattern)\b/.test(text)) return undefined;
  const parts = names.map((name) => name.split(SEPARATOR));
  const files = new Set(parts.map(([file]) => spell(file.split(" ").at(-1) ?? file)));
  return { add: ["-t", `${anyOf(parts.map((part) => part.at(-1) ?? ""))}$`, ...files] };
}
