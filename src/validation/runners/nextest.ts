import { BACKTRACE_NOISE, selectTestTargets, THREAD } from "./cargo.ts";
import type { Call, OutputReader, Runner, Selection, TestReport } from "./runner.ts";
import { countOf, Detail, Results, SEPARATOR } from "./results.ts";

const TEST = /^ *(?:TRY \d+ )?([A-Z][A-Z+ -]*?) \[[ \d.s]+\] (?:\([^)]*\) )?(\S+) +(\S.*)$/;
const HARNESS_NOISE =
  /^(running 1 test|test .* \.\.\. \w+|failures:|test result: .*|(─+ |--- )?(std|STD|output).*(──|--).*|─+)$/;
/** No other word, which would be a filter of the user's. */
const ONLY_OPTIONS =
  /\b(run|r)(\s+((-[pPFj]|--(package|features|profile|test|bin|target|exclude|retries))\s+\S+|--?[a-z][\w=,-]*))*\s*$/;

interface Run {
  readonly status: string;
  readonly detail: Detail;
  /** Whether the test's harness started and has not ended: nextest passes a test that exits with code 0. */
  isOpen?: boolean;
}

export const nextest: Runner = {
  command: /^(\S*\/)?cargo(\s+\+\S+|-nextest)?\s+nextest\s+(run|r)(?=\s|$)/,
  reportArguments: ({ text }) => /--(no-fail-fast|nff|max-fail)\b/.test(text) ? [] : ["--no-fail-fast"],
  unwanted: /^--(fail-fast|ff|(status-level|success-output|failure-output)=.*)$/,
  variables: () => ({
    NEXTEST_STATUS_LEVEL: "skip",
    NEXTEST_SUCCESS_OUTPUT: "immediate",
    NEXTEST_FAILURE_OUTPUT: "immediate",
  }),
  selectTests(names: readonly string[], { text }: Call): Selection | undefined {
    const paths = names.map((name) => name.split(SEPARATOR)[1] ?? "");
    return ONLY_OPTIONS.test(text) && paths.every((path) => /^[\w:]+$/.test(path)) ? { add: paths } : undefined;
  },
  selectFiles: selectTestTargets,
  noTestsExitCode: 4,
  createReader(): OutputReader {
    const results = new Results();
    /** A retry takes the place of the run before it. */
    const runs = new Map<string, Run>();
    let current: Run | undefined;
    let [isNextest, inRecap] = [false, false];
    return {
      read(line: string): void {
        const [, status, binary, path] = TEST.exec(line) ?? [];
        const text = line.replace(/^ {4}/, "");
        if (/^ +Starting \d+ tests? across \d+ binar/.test(line)) [isNextest, inRecap] = [true, false];
        else if (!isNextest || inRecap) return;
        else if (/^ +Summary \[/.test(line)) {
          const cutShort = [...runs.values()].filter((run) => run.isOpen && run.status === "PASS").length;
          results.addCounts(countOf("passed", line) - cutShort, countOf("skipped", line) + cutShort);
          [inRecap, current] = [true, undefined];
        } else if (status) {
          if (!/^(START|SLOW|SETUP.*)$/.test(status)) {
            runs.set(binary + SEPARATOR + path, current = { status, detail: new Detail() });
          }
        } else if (current && /^(running 1 test|test result: )/.test(text)) current.isOpen = text.startsWith("running");
        else if (current?.status !== "PASS" && !HARNESS_NOISE.test(text.trim()) && !BACKTRACE_NOISE.test(text)) {
          current?.detail.add(text.replace(THREAD, ""));
        }
      },
      finish(): TestReport | undefined {
        for (const [name, { status, detail, isOpen }] of runs) {
          const passed = status === "PASS" || status === "LEAK";
          if (status === "SKIP" || passed && isOpen) results.add(name, "skipped");
          else results.add(name, passed ? "passed" : "failed", { detail: detail.lines() });
        }
        return isNextest ? results.report() : undefined;
      },
    };
  },
};
