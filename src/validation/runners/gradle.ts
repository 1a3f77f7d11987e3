import { classOfFile, IN_REPORT_FILES, javaTestOf } from "./junit.ts";
import { operandsOf } from "./operands.ts";
import type { Call, Runner, Selection } from "./runner.ts";

const VALUE_OPTIONS = /^(-[xpIg]|--(exclude-task|project-dir|console|init-script|max-workers|warning-mode))$/;

export const gradle: Runner = {
  command: /^(\S*\/)?gradlew?(?=(\s+\S+)*\s+(\S*[tT]est|check|build)(\s|$))/,
  // From its cache, Gradle would restore the reports and run no test.
  reportArguments: ({ text }) => ["--continue", ...text.includes("build-cache") ? [] : ["--no-build-cache"]],
  unwanted: /^--fail-fast$/,
  selectTests(names: readonly string[], call: Call): Selection | undefined {
    const tests = names.map((name) => {
      const test = javaTestOf(name);
      // Without brackets, it may be a display name of one word.
      return test && (test.method && name.endsWith(")") ? `${test.owner}.${test.method}` : test.owner);
    });
    return tests.every((test) => test !== undefined) ? only(tests, call) : undefined;
  },
  selectFiles: (files, call) => only(files.flatMap((file) => classOfFile(file) ?? []), call),
  createReader: IN_REPORT_FILES,
};

/** --tests belongs to the task before it, and fails in each project that has no such test. */
function only(tests: readonly string[], call: Call): Selection | undefined {
  const task = operandsOf(call, VALUE_OPTIONS).at(-1)?.value ?? "";
  const settings = call.source("settings.gradle") ?? call.source("settings.gradle.kts") ?? "";
  const isOneTask = /:test$/.test(task) || task === "test" && !/\binclude\b/.test(settings);
  if (tests.length === 0 || !isOneTask || /\s(--tests|-p|--project-dir)\b/.test(call.text)) return undefined;
  return { add: [...new Set(tests)].flatMap((test) => ["--tests", test]) };
}
