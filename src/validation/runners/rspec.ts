import { detached } from "../../exec/lines.ts";
import { narrowPaths, pathOperands } from "./operands.ts";
import type { Call, Environment, Folder, Outcome, OutputReader, Runner, Selection } from "./runner.ts";
import { countOf, MAX_TESTS, Results, SEPARATOR } from "./results.ts";

const OPTIONS = ["--format=documentation", "--no-fail-fast"];
const EXAMPLE = /^(.*?)(?: \((?:FAILED - (\d+)|(PENDING): .*)\))?$/;
const VALUE_OPTIONS = /^(-[IrOfoeEtP]|--(require|options|format|out|example.*|tag|(exclude-)?pattern|default-path))$/;
/** RSpec makes these up as the example runs, so nothing selects them. */
const GENERATED = /^(is expected|should|example at) /;

export const rspec: Runner = {
  command: /^(\S*\/)?rspec(?=\s|$)/,
  reportArguments: () => OPTIONS,
  unwanted: /^(-f(p|progress)|--format=(p|progress))$/,
  variables({ SPEC_OPTS = "" }: Environment, { paths }: Folder, isHidden: boolean): Environment {
    if (!isHidden || !paths.some((path) => path.endsWith("_spec.rb"))) return {};
    return { SPEC_OPTS: [SPEC_OPTS, ...OPTIONS].join(" ").trim() };
  },
  selectTests(names: readonly string[], { text }: Call): Selection | undefined {
    if (/\s(-[eE]|--example)|:\d/.test(text)) return undefined;
    const titles = names.map((name) => name.split(SEPARATOR).findLast((title) => !GENERATED.test(title)) ?? "");
    return { add: [...new Set(titles)].map((title) => `--example=${title}`) };
  },
  selectFiles(files: readonly string[], call: Call): Selection | undefined {
    if (/-P\b|pattern|default-path/.test(`${call.text} ${call.source(".rspec")}`)) return undefined;
    return narrowPaths(files, pathOperands(call, VALUE_OPTIONS), (file) => file.endsWith("_spec.rb"), ["spec"]);
  },
  createReader,
};

interface Row {
  readonly depth: number;
  readonly text: string;
}

function createReader(): OutputReader {
  const results = new Results();
  /** What looks like a tree counts only once RSpec's totals follow it. */
  let rows: Row[] = [];
  let [section, previous, dots] = ["", "", 0];
  /** By the number that RSpec gives each. */
  let failures = new Map<string, string>();
  const endTree = (next: string): void => {
    const groups: string[] = [];
    for (const [index, { depth, text }] of (section === "" ? rows : []).entries()) {
      const [, title, number, pending] = EXAMPLE.exec(text) ?? [];
      groups.splice(depth, Infinity, title);
      if (depth === 0 || (!number && !pending && rows[index + 1]?.depth > depth)) continue;
      const outcome: Outcome = number ? "failed" : pending ? "skipped" : "passed";
      results.add(groups.join(SEPARATOR), outcome);
      if (number) failures.set(number, groups.join(SEPARATOR));
    }
    results.endExplanation();
    [rows, section] = [[], next];
  };
  return results.reader((line) => {
    const broken = /^(?:An error occurred (?:while loading (?:\.\/)?(.*)|(in an? .* hook))\.)$/.exec(line);
    const [, number, description] = /^ {2}(\d+)\) (.*)$/.exec(line) ?? [];
    const depth = line.search(/\S/) / 2;
    if (/^\d+ examples?, \d+ failures?/.test(line) && section === "Finished") {
      // The total takes an example that exits the process for a pass.
      results.addCounts(dots, countOf("pending", line));
      [section, dots, failures] = ["", 0, new Map()];
    } else if (/^(Failures:$|Pending: \(|Finished in .*files took|Top \d+ slowest)/.test(line)) {
      endTree(line.split(/\W/)[0]);
    } else if (broken) results.explain(broken[1] ?? broken[2], true);
    else if (section === "Failures") number ? results.explain(failures.get(number) ?? description) : results.note(line);
    else if (section === "") {
      results.note(line);
      if (/^[.F*]+$/.test(line)) dots += line.replace(/[F*]/g, "").length;
      // An empty line comes before each outermost group, and tells it from what an example prints.
      else if (depth === 0 ? previous === "" : Number.isInteger(depth) && depth <= (rows.at(-1)?.depth ?? -1) + 1) {
        if (!results.isExplaining || depth === 0 && !/^(Failure\/Error|#|\S+:$)/.test(line)) {
          results.endExplanation();
          if (rows.length < MAX_TESTS) rows.push({ depth, text: detached(line.trim()) });
        }
      }
    }
    previous = line;
  });
}
