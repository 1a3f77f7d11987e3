import type { OutputReader, Runner } from "./runner.ts";
import { countOf, Results } from "./results.ts";

const TEST = /^test (.+?) \.\.\. (ok|FAILED|ignored)\b/;
const OUTPUT_TITLE = /^---- (.+) stdout ----$/;
const BACKTRACE_NOISE = /^(note: .*RUST_BACKTRACE|stack backtrace:| +\d+: \S)/;
const THREAD = /^thread '.*?' (\(\d+\) )?(?=panicked)/;
/** Any other word would be a filter of the user's. */
const ONLY_OPTIONS = /\btest(\s+((-p|-F|--(package|features|test|bin|target|exclude))\s+\S+|--?[a-z][\w=,-]*))*\s*$/;

export const cargo: Runner = {
  command: /^(\S*\/)?cargo(\s+\+\S+)?\s+test(?=\s|$)/,
  reportArguments: (command) => command.includes("--no-fail-fast") ? [] : ["--no-fail-fast"],
  selectArguments(names: readonly string[], command: string): string[] | undefined {
    return ONLY_OPTIONS.test(command) && names.every((name) => /^[\w:]+$/.test(name)) ? ["--", ...names] : undefined;
  },
  createReader(): OutputReader {
    const results = new Results();
    let inList = false;
    return results.reader((line) => {
      const [, name, word] = TEST.exec(line) ?? [];
      const title = OUTPUT_TITLE.exec(line)?.[1];
      if (name) results.add(stableName(name), word === "ok" ? "passed" : word === "FAILED" ? "failed" : "skipped");
      else if (title) {
        inList = false;
        results.explain(stableName(title));
      } else if (line === "failures:" || line.startsWith("test result: ")) {
        inList = line === "failures:";
        if (!inList) results.addPassed(countOf("passed", line));
        results.endExplanation();
      } else if (inList && line.startsWith("    ")) results.explain(stableName(line.trim()));
      else if (!BACKTRACE_NOISE.test(line)) results.note(line.replace(THREAD, ""));
    });
  },
};

/** A doctest is named for its line, which any edit above it moves. */
function stableName(name: string): string {
  return name.replace(/ \(line \d+\)| - (should panic|compile( fail)?)$/g, "");
}
