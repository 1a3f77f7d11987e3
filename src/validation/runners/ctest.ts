import type { OutputReader, Runner } from "./runner.ts";
import { anyOf, Results } from "./results.ts";

const TEST =
  /^ *(?:\d+\/\d+ )?Test +#\d+: (.*?) \.* *(?:\*\*\*)?(Passed|Failed|Skipped|Not Run|Timeout|Exception)(.*) sec$/;

export const ctest: Runner = {
  command: /^(\S*\/)?ctest(?=\s|$)(?!.*\s(--build-and-test|-S)\s)/,
  unwanted: /^(-Q|--quiet|--progress|--stop-on-failure)$/,
  reportArguments: ({ text }) => text.includes("--output-on-failure") ? [] : ["--output-on-failure"],
  variables: () => ({ CTEST_OUTPUT_ON_FAILURE: "1" }),
  selectTests: (names, { text }) =>
    /\s(-[RIU]|--(tests-regex|rerun-failed))\b/.test(text) ? undefined : { add: ["-R", `^${anyOf(names)}$`] },
  createReader(): OutputReader {
    const results = new Results();
    return results.reader((line) => {
      const [, name, word, rest] = TEST.exec(line) ?? [];
      const isEnd = /^(\d+% tests passed|No tests were found!!!)/.test(line);
      if (word || isEnd || /^ +Start +\d+: /.test(line)) results.endExplanation();
      else results.note(line);
      // Its total takes a skipped test for a pass.
      if (isEnd) results.addCounts(0);
      else if (word === "Passed") results.add(name, "passed");
      else if (word === "Skipped" || rest?.includes("Disabled")) results.add(name, "skipped");
      else if (word) {
        results.explain(name);
        if (word !== "Failed") results.note(word + rest.replace(/ +[\d.]+$/, ""));
      }
    });
  },
};
