import type { OutputReader, Runner, TestReport } from "./runner.ts";
import { Results } from "./results.ts";

const FAILURE = /^(?:FAIL|ERROR): (\w+) \(([\w.]+)\)/;

export const unittest: Runner = {
  command: /^unittest(?=\s|$)/,
  noTestsExitCode: 5,
  createReader(): OutputReader {
    const results = new Results();
    const failed = new Set<string>();
    let ran: number | undefined;
    let unproven = 0;
    return {
      read(line: string): void {
        const [, title, owner] = FAILURE.exec(line) ?? [];
        const total = /^Ran (\d+) tests? in /.exec(line);
        if (title) {
          const name = owner.endsWith(`.${title}`) ? owner : `${owner}.${title}`;
          failed.add(name);
          results.explain(name, owner.includes("_FailedTest") || title.startsWith("setUp"));
        } else if (total) {
          ran = (ran ?? 0) + Number(total[1]);
          results.endExplanation();
        } else if (/^(OK|FAILED) \(/.test(line)) {
          for (const [, count] of line.matchAll(/(?:skipped|expected failures)=(\d+)/g)) unproven += Number(count);
        } else if (!/^[=-]{70}$/.test(line)) results.note(line);
      },
      finish: (): TestReport | undefined =>
        ran === undefined ? undefined : results.report(ran - failed.size - unproven),
    };
  },
};
