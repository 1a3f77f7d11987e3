import type { Call, OutputReader, Runner, Selection } from "./runner.ts";
import { countOf, Results } from "./results.ts";

const TEST = /^test (.+?) \.\.\. (ok|FAILED|ignored)\b/;
const OUTPUT_TITLE = /^---- (.+) stdout ----$/;
export const BACKTRACE_NOISE: RegExp = /^(note: .*RUST_BACKTRACE|stack backtrace:| +\d+: \S)/;
export const THREAD: RegExp = /^thread '.*?' (\(\d+\) )?(?=panicked)/;
/** Any other word would be a filter of the user's. */
const ONLY_OPTIONS = /\btest(\s+((-p|-F|--(package|features|test|bin|target|exclude))\s+\S+|--?[a-z][\w=,-]*))*\s*$/;

export const cargo: Runner = {
  command: /^(\S*\/)?cargo(\s+\+\S+)?\s+test(?=\s|$)/,
  reportArguments: ({ text }) => text.includes("--no-fail-fast") ? [] : ["--no-fail-fast"],
  unwanted: /^(-q|--quiet)$/,
  variables: () => ({ CARGO_TERM_QUIET: "false" }),
  selectTests(names: readonly string[], { text }: Call): Selection | undefined {
    const arePaths = names.every((name) => /^[\w:]+$/.test(name));
    return ONLY_OPTIONS.test(text) && arePaths ? { add: ["--", ...names] } : undefined;
  },
  selectFiles: (files, call) => ONLY_OPTIONS.test(call.text) ? selectTestTargets(files, call) : undefined,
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
        if (!inList) results.addCounts(countOf("passed", line), countOf("ignored", line));
        results.endExplanation();
      } else if (inList && line.startsWith("    ")) results.explain(stableName(line.trim()));
      else if (!BACKTRACE_NOISE.test(line)) results.note(line.replace(THREAD, ""));
    });
  },
};

/** Each file directly in the root package's tests/ is a program of its own. */
export function selectTestTargets(files: readonly string[], { text, source }: Call): Selection | undefined {
  const targets = files.flatMap((file) => /^tests\/([\w-]+)\.rs$/.exec(file)?.[1] ?? []);
  const isChosen = /\s(-p|--(package|exclude|manifest-path|lib|bins?|tests?|doc|examples?|all-targets))\b/.test(text);
  const isListed = /\[\[test\]\]|autotests|default-members/.test(source("Cargo.toml") ?? "");
  if (isChosen || isListed || targets.length < files.length) return undefined;
  return { add: targets.flatMap((target) => ["--test", target]) };
}

/** A doctest is named for its line, which any edit above it moves. */
function stableName(name: string): string {
  return name.replace(/ \(line \d+\)| - (should panic|compile( fail)?)$/g, "");
}
