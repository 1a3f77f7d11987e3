import type { Outcome, OutputReader, Runner } from "./runner.ts";
import { anyOf, countOf, Results, SEPARATOR } from "./results.ts";

// Under --parallel each line starts with its file. Indented lines and a second " ... " are steps, which count with
// their test.
const TEST = /^(?:\.\/(\S+) => )?(\S.*?) \.\.\. (ok|FAILED|ignored|cancelled) \(/;
const ERROR_TITLE = /^(.+?)(?: \.\.\. .+)? => (?:\.\/)?\S+:\d+:\d+$|^(?:\.\/)?(\S+) \(uncaught error\)$/;
const OUTCOMES: Readonly<Record<string, Outcome>> = { ok: "passed", ignored: "skipped" };

export const deno: Runner = {
  command: /^(\S*\/)?deno\s+test(?=\s|$)/,
  selectArguments(names: readonly string[], command: string): string[] | undefined {
    if (command.includes("--filter")) return undefined;
    return ["--filter", `/^${anyOf(names.map((name) => name.split(SEPARATOR).slice(1).join(SEPARATOR)))}$/`];
  },
  createReader(): OutputReader {
    const results = new Results();
    let file = "";
    let section = "";
    return results.reader((line) => {
      if (/^ (ERRORS|FAILURES) $/.test(line)) {
        section = line.trim();
        results.endExplanation();
      } else if (/^(ok|FAILED) \| \d+ passed/.test(line)) {
        results.addPassed(countOf("passed", line));
        section = "";
      } else if (section === "ERRORS") {
        const [, title, brokenFile] = ERROR_TITLE.exec(line) ?? [];
        if (brokenFile) results.explain(brokenFile, true);
        else if (title) results.explainMatching((name) => name.endsWith(SEPARATOR + title));
        else results.note(line);
      } else {
        file = /^running \d+ tests? from (?:\.\/)?(.+)$/.exec(line)?.[1] ?? file;
        const [, ownFile = file, title, word] = TEST.exec(line) ?? [];
        if (!title || title.includes(" ... ")) return;
        results.add(ownFile + SEPARATOR + title, OUTCOMES[word] ?? "failed");
      }
    });
  },
};
