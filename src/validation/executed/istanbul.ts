// Jest and Vitest transform what they run, and only their own reports lead back to the source's lines.
import { join, posix } from "node:path";
import { readTextIfFile } from "../../workspace/inventory.ts";
import { linesFrom, reportsIn, type Sighting, type Tracer, type TraceSite, type Tracing } from "./tracer.ts";

interface Range {
  readonly start: { readonly line: number };
  readonly end: { readonly line: number };
}

/** `s` and `f` hold the counts of the statements and the functions. */
interface FileCounts {
  readonly statementMap: Readonly<Record<string, Range>>;
  readonly fnMap: Readonly<Record<string, { readonly loc: Range }>>;
  readonly s: Readonly<Record<string, number>>;
  readonly f: Readonly<Record<string, number>>;
}

export const jestReport: Tracer = {
  // Given twice, the folder would become a list.
  start: ({ folder, call: { call } }) =>
    /\s--coverage-?directory\b/i.test(call.text)
      ? undefined
      : { add: ["--coverage", "--coverageReporters=json", `--coverageDirectory=${folder}`] },
  read,
};

export const vitestReport: Tracer = {
  start({ root, paths, folder, call: { call } }: TraceSite): Tracing | undefined {
    const provider = paths.filter((path) => posix.basename(path) === "package.json")
      .map((path) => /"@vitest\/coverage-(v8|istanbul)"/.exec(readTextIfFile(join(root, path)) ?? "")?.[1])
      .find(Boolean);
    // Vitest refuses a second value.
    if (!provider || call.text.includes("--coverage.")) return undefined;
    const settings = ["enabled", "reportOnFailure", "reporter=json", `provider=${provider}`];
    return {
      drop: call.args.flatMap((arg, index) => arg === "--coverage" ? index : []),
      add: [...settings, `reportsDirectory=${folder}`].map((setting) => `--coverage.${setting}`),
    };
  },
  read,
};

function* read({ folder }: TraceSite): Generator<Sighting> {
  for (const report of reportsIn(folder, /^coverage-final\.json$/)) {
    for (const [file, { statementMap, fnMap, s, f }] of Object.entries<FileCounts>(JSON.parse(report))) {
      const ran = Object.keys(s).filter((id) => s[id] > 0).map((id) => statementMap[id].start.line);
      const called = Object.keys(f).filter((id) => f[id] > 0).map((id) => fnMap[id].loc);
      // What lies in no function ran on import.
      const inCalled = new Set(called.flatMap(({ start, end }) => linesFrom(start.line, end.line)));
      if (ran.length > 0) yield [file, ran.filter((line) => inCalled.has(line))];
    }
  }
}
