import { outcomeOfPass } from "./expected-failures.ts";
import { NEARBY_SOURCE } from "./jest.ts";
import { narrowFilters, operandsOf } from "./operands.ts";
import type { Call, OutputReader, Runner, Selection, SourceText } from "./runner.ts";
import { anyOf, Detail, Results, SEPARATOR } from "./results.ts";

const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const TEST = /^(?:\((pass|fail|skip|todo)\)|([✓✗»✎])) (.*?)(?: \[[\d.]+m?s\])?$/;
const VALUE_OPTIONS =
  /^(-[rt]|--(preload|timeout|test-name-pattern|rerun-each|reporter.*|coverage-\w+|seed|env-file))$/;
/** With any of these set, Bun names only failures. */
const QUIETING = ["AGENT", "CLAUDECODE", "REPL_ID"];

export const bun: Runner = {
  command: /^(\S*\/)?bun\s+test(?=\s|$)/,
  unwanted: /^--(bail(=\d+)?|dots|only-failures)$/,
  variables: (env, { paths }) =>
    paths.some((path) => /\.[cm]?[jt]sx?$/.test(path))
      ? Object.fromEntries(QUIETING.filter((name) => env[name]).map((name) => [name, ""]))
      : {},
  selectTests(names: readonly string[], call: Call): Selection | undefined {
    if (/\s(-t|--test-name-pattern)\b/.test(call.text)) return undefined;
    const parts = names.map((name) => name.split(SEPARATOR));
    const inFiles = selectFiles([...new Set(parts.map(([file]) => file))], call);
    return { add: ["-t", `${anyOf(parts.map((part) => part.at(-1) ?? ""))}$`], last: inFiles?.last };
  },
  selectFiles,
  createReader(source?: SourceText): OutputReader {
    const results = new Results();
    const passOf = outcomeOfPass(source);
    let [file, inRecap, isBroken] = ["", false, false];
    /** An error comes before the name of its test. */
    let printed = new Detail();
    let [passed, skipped] = [0, 0];
    return results.reader((line) => {
      const [, word, mark, title] = TEST.exec(line) ?? [];
      const [, count, kind] = /^ *(\d+) (pass|skip|todo)$/.exec(line) ?? [];
      if (kind === "pass") passed = Number(count);
      else if (kind) skipped += Number(count);
      else if (/^Ran \d+ tests? across \d+ files?\./.test(line)) {
        results.addCounts(passed, skipped);
        [file, inRecap, passed, skipped] = ["", false, 0, 0];
      } else if (/^\d+ tests? (skipped|todo|failed):$/.test(line)) inRecap = true;
      else if (FILE.test(line) && !inRecap) [file, printed] = [FILE.exec(line)?.[1] ?? "", new Detail()];
      else if (!file || inRecap) return;
      else if (title !== undefined) {
        const [name, sign] = [file + SEPARATOR + title, word ?? mark];
        if (sign === "pass" || sign === "✓") results.addPass(name, passOf(name));
        else if (sign !== "fail" && sign !== "✗") results.add(name, "skipped");
        else results.add(name, "failed", { whole: /\(unnamed\)$|^$/.test(title), detail: printed.lines() });
        printed = new Detail();
      } else if (line === "# Unhandled error between tests") [isBroken, printed] = [true, new Detail()];
      else if (isBroken && /^-{20,}$/.test(line)) {
        if (printed.lines().length === 0) return;
        results.add(file, "failed", { whole: true, detail: printed.lines() });
        [isBroken, printed] = [false, new Detail()];
      } else if (!NEARBY_SOURCE.test(` ${line}`) && !/^ *\^$/.test(line)) printed.add(line);
    });
  },
};

function selectFiles(files: readonly string[], call: Call): Selection | undefined {
  return narrowFilters(files.filter((file) => /[._](test|spec)\.\w+$/.test(file)), operandsOf(call, VALUE_OPTIONS));
}
