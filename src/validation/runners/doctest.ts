import { narrowPaths, operandsOf } from "./operands.ts";
import type { OutputReader, Runner } from "./runner.ts";
import { Results } from "./results.ts";

const LIST = /^\d+ items? (passed all tests|had failures|had no tests):$/;

/** A docstring is one test, however many examples it holds. */
export const doctest: Runner = {
  command: /^doctest(?=\s|$)/,
  optionsFirst: true,
  reportArguments: () => ["-v"],
  unwanted: /^(-f|--fail-fast)$/,
  selectFiles: (files, call) => narrowPaths(files, operandsOf(call, /^(-o|--option)$/), () => false),
  createReader(): OutputReader {
    const results = new Results();
    let [list, previous] = ["", ""];
    return results.reader((line) => {
      const failure = /^\*{70}$/.test(previous) && /^File ".*", line \S+, in (\S+)$/.exec(line)?.[1];
      const passed = list === "passed all tests" && /^ +\d+ tests? in (\S+)$/.exec(line)?.[1];
      previous = line;
      if (!line.startsWith(" ")) list = LIST.exec(line)?.[1] ?? "";
      if (failure) results.explain(failure);
      else if (passed) results.add(passed, "passed");
      else if (list || /^(Trying:|\*{70})$/.test(line)) results.endExplanation();
      if (/^\d+ tests? in \d+ items?\.$/.test(line)) results.addCounts(0);
      else results.note(line);
    });
  },
};
