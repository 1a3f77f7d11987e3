import { narrowPaths, pathOperands } from "./operands.ts";
import type { Call, Outcome, OutputReader, Runner, Selection } from "./runner.ts";
import { anyOf, countOf, Results, SEPARATOR } from "./results.ts";

// Under --parallel each line starts with its file. Indented lines and a second " ... " are steps, which count with
// their test.
const TEST = /^(?:\.\/(\S+) => )?(\S.*?) \.\.\. (ok|FAILED|ignored|cancelled) \(/;
const ERROR_TITLE = /^(.+?)(?: \.\.\. .+)? => (?:\.\/)?\S+:\d+:\d+$|^(?:\.\/)?(\S+) \(uncaught error\)$/;
const TEST_FILE = /(^|[/._])test\.[cm]?[jt]sx?$|(^|\/)__tests__\/.*\.[cm]?[jt]sx?$/;
const OUTCOMES: Readonly<Record<string, Outcome>> = { ok: "passed", ignored: "skipped" };

export const deno: Runner = {
  command: /^(\S*\/)?deno\s+test(?=\s|$)/,
  unwanted: /^--(fail-fast(=\d+)?|reporter=dot)$/,
  selectTests(names: readonly string[], { text }: Call): Selection | undefined {
    if (text.includes("--filter")) return undefined;
    const titles = names.map((name) => name.split(SEPARATOR).slice(1).join(SEPARATOR));
    return { add: ["--filter", `/^${anyOf(titles)}$/`] };
  },
  selectFiles(files: readonly string[], call: Call): Selection | undefined {
    const operands = pathOperands(call, /^(-c|--(config|import-map|filter|cert|lock|seed|junit-path))$/);
    return call.text.includes(" -- ") ? undefined : narrowPaths(files, operands, (file) => TEST_FILE.test(file));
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
        results.addCounts(countOf("passed", line), countOf("ignored", line));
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
