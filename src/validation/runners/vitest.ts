import { NEARBY_SOURCE, selectByFileAndTitle } from "./jest.ts";
import type { OutputReader, Runner } from "./runner.ts";
import { countOf, Results, SEPARATOR } from "./results.ts";

const TEST = /^ ([✓×↓□]) +(\S.*? > .*?)(?: [\d.]+m?s)?(?: \((?:retry|repeat) x\d+\))?(?: \d+ MB heap used)?$/;
const FAILURE = /^ FAIL +(.+?)( \[ .+ \])?$/;

export const vitest: Runner = {
  command: /^(\S*\/)?vitest(?=\s|$)/,
  reportArguments: (command) => [
    .../--reporter[= ]verbose/.test(command) ? [] : ["--reporter=verbose"],
    // Vitest refuses a second value.
    ...command.includes("--bail") ? [] : ["--bail=0"],
  ],
  selectArguments: selectByFileAndTitle,
  createReader(): OutputReader {
    const results = new Results();
    let inFailedSuites = false;
    return results.reader((line) => {
      const [, mark, name] = TEST.exec(line) ?? [];
      const failure = FAILURE.exec(line);
      if (mark) results.add(name, mark === "✓" ? "passed" : mark === "×" ? "failed" : "skipped");
      else if (failure) results.explain(failure[1], inFailedSuites || !failure[1].includes(SEPARATOR));
      else if (line.startsWith("⎯")) {
        if (line.includes(" Failed ")) inFailedSuites = line.includes("Suites");
        results.endExplanation();
      } else if (/^ +Tests {2}(\d|no tests)/.test(line)) results.addPassed(countOf("passed", line));
      else if (!NEARBY_SOURCE.test(line)) results.note(line);
    });
  },
};
