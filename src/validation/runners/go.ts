import type { Outcome, OutputReader, Runner } from "./runner.ts";
import { anyOf, Detail, Results, SEPARATOR } from "./results.ts";

const SWITCH = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S*)/;
const RESULT = /^ *--- (PASS|FAIL|SKIP): (\S+)/;
const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)$/;
const OUTCOMES: Readonly<Record<string, Outcome>> = { PASS: "passed", FAIL: "failed", SKIP: "skipped" };

export const go: Runner = {
  command: /^(\S*\/)?go\s+test(?=\s|$)(?!.*\s-(args|json)\b)/,
  reportArguments: () => ["-v", "-failfast=false"],
  selectArguments(names: readonly string[], command: string): string[] | undefined {
    const titles = names.map((name) => name.split(SEPARATOR)[1]?.split("/")[0] ?? "");
    return /\s-run\b/.test(command) ? undefined : ["-count=1", "-run", `^${anyOf(titles)}$`];
  },
  createReader(): OutputReader {
    const results = new Results();
    // A package is named only after its tests.
    const outcomes = new Map<string, Outcome>();
    const details = new Map<string, Detail>();
    const compilerSaid = new Detail();
    let current = "";
    const endPackage = (word: string, name: string, rest: string): void => {
      const failed = [...outcomes.keys()].filter((title) => outcomes.get(title) === "failed");
      for (const [title, outcome] of outcomes) {
        if (failed.some((other) => other.startsWith(`${title}/`))) continue;
        results.add(name + SEPARATOR + title, outcome, { detail: details.get(title)?.lines() });
      }
      if (word === "FAIL" && failed.length === 0) {
        const detail = rest.includes("failed]") ? compilerSaid : details.get(current);
        results.add(name, "failed", { whole: true, detail: detail?.lines() });
      }
      const quietPass = word === "ok  " && outcomes.size === 0 && !rest.includes("no tests to run");
      results.addPassed(quietPass ? 1 : [...outcomes.values()].filter((it) => it === "passed").length);
      outcomes.clear();
      details.clear();
      current = "";
    };
    return results.reader((line) => {
      const [next, result, ending] = [SWITCH.exec(line), RESULT.exec(line), PACKAGE.exec(line)];
      if (next) current = next[1];
      else if (ending) endPackage(ending[1], ending[2], ending[3]);
      else if (result) {
        outcomes.set(result[2], OUTCOMES[result[1]]);
        if (result[1] === "FAIL") current = result[2];
        else details.delete(result[2]);
      } else if (/^\S+\.go:\d+:\d+: |^\t(have|want) /.test(line)) compilerSaid.add(line);
      else if (!/^(FAIL|PASS|exit status \d+)$/.test(line)) {
        details.set(current, details.get(current) ?? new Detail()).get(current)?.add(line);
      }
    });
  },
};
