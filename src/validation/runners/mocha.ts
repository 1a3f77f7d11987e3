import { detached } from "../../exec/lines.ts";
import { narrowPaths, pathOperands, valuesOf } from "./operands.ts";
import type { Call, OutputReader, Runner, Selection, TestResult } from "./runner.ts";
import { anyOf, MAX_TESTS, Results, SEPARATOR } from "./results.ts";

const RESULT = /^( +)(?:([✔✓√]) (.*?)(?: \(\d+ms\))?|- (.*)|\d+\) (.*))$/;
const HOOK = /"(before|after) (all|each)" hook|Uncaught error outside/;
const VALUE_OPTIONS = /^(-[fgjnOrRstu]|--(require|file|config|package|opts|ignore|exclude|reporter|loader|import))$/;
/** These only show progress, so nothing is lost where "spec" takes their place. */
const TERMINAL_REPORTERS = ["dot", "min", "nyan", "progress", "landing", "list", "tap"];

export const mocha: Runner = {
  command: /^(node(\s+--\S+)*\s+(?=\S*\/_?mocha))?(\S*\/)?(_|ts-)?mocha(\.js)?(?=\s|$)/,
  reportArguments(call: Call): string[] {
    const reporter = valuesOf(call, "-R|--reporter").at(-1) ??
      /(?:\breporter["']?\s*:|--reporter|-R)\s*["']?([^\s"',}]+)/.exec(configuration(call))?.[1];
    return [...TERMINAL_REPORTERS.includes(reporter ?? "") ? ["--reporter=spec"] : [], "--no-bail"];
  },
  selectTests(names: readonly string[], call: Call): Selection | undefined {
    if (/\s(-[fgi]|--(f?grep|invert))\b/.test(call.text) || /grep|invert/.test(configuration(call))) return undefined;
    // Between slashes, as Mocha would take a slash in a title for the pattern's end.
    return { add: ["--grep", `/${anyOf(names.map((name) => name.split(SEPARATOR).at(-1) ?? ""))}$/`] };
  },
  selectFiles(files: readonly string[], call: Call): Selection | undefined {
    const settings = `${call.text}\n${configuration(call)}`;
    // The files in the configuration are run beside those on the command line.
    if (/\bspec["']?\s*:|--spec\b|\b(ignore|exclude)\b/.test(settings) || call.source("test/mocha.opts")) {
      return undefined;
    }
    const operands = pathOperands(call, VALUE_OPTIONS);
    const folders = operands.length > 0 ? operands.map(({ value }) => value.replace(/^\.\/|\/$/g, "")) : ["test"];
    const extension = /extension/.test(settings) ? /\.[cm]?[jt]sx?$/ : /\.[cm]?js$/;
    const isFound = (file: string): boolean =>
      extension.test(file) && (/recursive/.test(settings) || folders.includes(file.replace(/\/[^/]*$/, "")));
    return narrowPaths(files, operands, isFound, folders);
  },
  createReader,
};

function configuration(call: Call): string {
  const files = [
    ...valuesOf(call, "--config"),
    ...call.paths.filter((path) => /^\.mocharc\.|^test\/mocha\.opts$/.test(path)),
  ];
  const inManifest = /"mocha"\s*:\s*\{[^}]*/.exec(call.source("package.json") ?? "")?.[0];
  return [...files.map(call.source), inManifest].join("\n");
}

function createReader(): OutputReader {
  const results = new Results();
  /** What looks like a result counts only once Mocha's totals follow it. */
  let listed: TestResult[] = [];
  let groups: string[] = [];
  /** The title of a failure, which takes a line for each of its groups. */
  let heading: string[] | undefined;
  let [previous, inValue, unexplained] = ["", false, 0];
  let inEpilogue = false;
  const readTree = (line: string): void => {
    const [, indent, mark, passed, pending, failed] = RESULT.exec(line) ?? [];
    const depth = line.search(/\S/) / 2 - 1;
    // The lines of an object or a stack that a test logs are indented as groups are.
    if (/^\S/.test(line)) inValue = /[{[]$/.test(line);
    else if (indent) {
      const name = [...groups.slice(0, depth), passed ?? pending].join(SEPARATOR);
      // The epilogue names every failure, and there nothing that a test prints gets in the way.
      if (failed === undefined && listed.length < MAX_TESTS) {
        listed.push({ name: detached(name), outcome: mark ? "passed" : "skipped" });
      }
      inValue = false;
    } else if (!inValue && Number.isInteger(depth) && depth <= groups.length && !/^ +at .*:\d+/.test(line)) {
      if (depth > 0 || previous === "" || RESULT.test(previous)) groups = [...groups.slice(0, depth), line.trim()];
    }
  };
  const readEpilogue = (line: string): void => {
    const [, count, word] = /^ {2}(\d+) (pending|failing)$/.exec(line) ?? [];
    if (word === "pending") return results.addCounts(0, Number(count));
    if (word) return void (unexplained = Number(count));
    if (unexplained > 0 && /^ {2}\d+\) /.test(line)) [heading, unexplained] = [[], unexplained - 1];
    // Another run may follow.
    else if (!heading && unexplained === 0 && (/^> /.test(line) || previous === "" && /^ {2}\S/.test(line))) {
      inEpilogue = false;
    }
    if (!inEpilogue) results.endExplanation();
    else if (!heading) results.note(line);
    else {
      heading.push(line.replace(/^ {2}\d+\) /, "").trim());
      if (!line.endsWith(":")) return;
      const name = heading.join(SEPARATOR).slice(0, -1);
      results.explain(name, HOOK.test(name));
      heading = undefined;
    }
  };
  return results.reader((line) => {
    const passing = /^ {2}(\d+) passing \(\d+\w+\)$/.exec(line);
    if (passing) {
      results.addCounts(Number(passing[1]));
      for (const { name, outcome } of listed) results.add(name, outcome);
      [listed, groups, inEpilogue] = [[], [], true];
    } else {
      if (inEpilogue) readEpilogue(line);
      if (!inEpilogue && line !== "") readTree(line);
    }
    previous = line;
  });
}
