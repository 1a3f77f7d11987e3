import { classOfFile, IN_REPORT_FILES, javaTestOf } from "./junit.ts";
import type { Call, Runner, Selection } from "./runner.ts";

/** What Surefire runs unless it is told otherwise. -Dtest would run any class. */
const FOUND_BY_DEFAULT = /(^|\.)Test\w*$|(Tests?|TestCase)$/;

export const maven: Runner = {
  command: /^(\S*\/)?mvn[wd]?(?=(\s+\S+)*\s+(test|verify|package|install|surefire:test)(\s|$))/,
  reportArguments: ({ text }) => /\s(-f(f|ae|n)|--fail-\S+)(\s|$)/.test(text) ? [] : ["--fail-at-end"],
  selectTests(names: readonly string[], call: Call): Selection | undefined {
    const tests = names.map(javaTestOf);
    if (!tests.every((test) => test && FOUND_BY_DEFAULT.test(test.owner.replace(/\$.*/, "")))) return undefined;
    // Surefire's versions disagree on the class in whose report a nested class's tests belong.
    const spelt = tests.map((test) =>
      test?.method && !test.owner.includes("$") ? `${test.owner}#${test.method}` : `${test?.owner.replace(/\$.*/, "")}*`
    );
    return only(spelt, call);
  },
  selectFiles(files: readonly string[], call: Call): Selection | undefined {
    const isConfigured = (path: string): boolean =>
      /(^|\/)pom\.xml$/.test(path) &&
      /surefire(?:(?!<\/plugin>)[^])*<(includes|excludes|suiteXml)/.test(call.source(path) ?? "");
    if (call.paths.some(isConfigured)) return undefined;
    const classes = files.flatMap((file) => classOfFile(file) ?? []).filter((name) => FOUND_BY_DEFAULT.test(name));
    return only(classes.flatMap((name) => [name, `${name}$*`]), call);
  },
  createReader: IN_REPORT_FILES,
};

function only(tests: readonly string[], { args }: Call): Selection | undefined {
  if (tests.length === 0 || args.some((arg) => /^(-D)?test=/.test(arg))) return undefined;
  // The other modules have no such test.
  const tolerant = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
  return { add: [`-Dtest=${[...new Set(tests)].join(",")}`, ...tolerant] };
}
