import { outcomeOfPass } from "./expected-failures.ts";
import { NEARBY_SOURCE, selectByFileAndTitle } from "./jest.ts";
import { narrowFilters, operandsOf } from "./operands.ts";
import { configuredReporters } from "./reporters.ts";
import type { Call, OutputReader, Runner, Selection, SourceText } from "./runner.ts";
import { countOf, Results, SEPARATOR } from "./results.ts";

const TEST =
  /^ ([✓×↓□]) +(\S.*? > .*?)(?: [\d.]+m?s)?(?: \((?:retry|repeat) x\d+\))?(?: \d+ MB heap used)?(?:(?<=ms) \[.*\])?$/;
const FAILURE = /^ FAIL +(.+?)( \[ .+ \])?$/;
const VALUE_OPTIONS = /^(-[ct]|--(config|reporter|project|environment|pool|mode|bail|exclude|testNamePattern))$/;
/** The verbose reporter prints all that these do. */
const TERMINAL_REPORTERS = ["default", "basic", "dot", "tree", "verbose"];

export const vitest: Runner = {
  command: /^(\S*\/)?vitest(?=\s|$)/,
  reportArguments: (call) => [
    ...reportersToAdd(call).map((name) => `--reporter=${name}`),
    // Vitest refuses a second value.
    ...call.text.includes("--bail") ? [] : ["--bail=0"],
  ],
  selectTests: selectByFileAndTitle,
  selectFiles(files: readonly string[], call: Call): Selection | undefined {
    if (/\s(related|bench|-r|--(root|dir|shard))\b/.test(call.text)) return undefined;
    return narrowFilters(files, operandsOf(call, VALUE_OPTIONS).filter(({ value }) => value !== "run"));
  },
  createReader(source?: SourceText): OutputReader {
    const passOf = outcomeOfPass(source);
    const results = new Results();
    let inFailedSuites = false;
    return results.reader((line) => {
      const [, mark, name] = TEST.exec(line) ?? [];
      const failure = FAILURE.exec(line);
      if (mark === "✓") results.addPass(name, passOf(name));
      else if (mark) results.add(name, mark === "×" ? "failed" : "skipped");
      else if (failure) results.explain(failure[1], inFailedSuites || !failure[1].includes(SEPARATOR));
      else if (line.startsWith("⎯")) {
        if (line.includes(" Failed ")) inFailedSuites = line.includes("Suites");
        results.endExplanation();
      } else if (/^ +Tests {2}(\d|no tests)/.test(line)) {
        results.addCounts(countOf("passed", line), countOf("skipped|todo|expected fail", line));
      } else if (!NEARBY_SOURCE.test(line)) results.note(line);
    });
  },
};

/** Reporters on the command line replace those in the configuration. */
function reportersToAdd(call: Call): string[] {
  if (call.text.includes("--reporter")) return /--reporter[= ]verbose/.test(call.text) ? [] : ["verbose"];
  const own = configuredReporters(call, /^vite(st)?\.config\.\w+$/);
  return own?.hasCode ? [] : ["verbose", ...own?.names.filter((name) => !TERMINAL_REPORTERS.includes(name)) ?? []];
}
