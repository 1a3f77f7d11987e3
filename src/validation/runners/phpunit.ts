import { basename } from "node:path";
import type { Call, Outcome, OutputReader, Runner, Selection, TestReport } from "./runner.ts";
import { anyOf, Results } from "./results.ts";

const MESSAGE = /##teamcity\[(test\w+) (.*)\]$/;
/** PHPUnit tells TeamCity that a risky test failed, though it passes the run. */
const RISKY = /^(This test (did not perform any|printed output|is annotated|executed code)|Test code or tested code)/;
const LISTS = /^There (?:was|were) \d+ (\w+)/;

export const phpunit: Runner = {
  command: /^((\S*\/)?php[\d.]*(\s+-d\s*\S+)*\s+)?(\S*\/)?(simple-)?phpunit(\.phar)?(?=\s|$)/,
  optionsFirst: true,
  reportArguments: ({ text }) => text.includes("--teamcity") ? [] : ["--teamcity"],
  unwanted: /^--(stop-on-\w+|testdox)$/,
  selectTests: (names, call) =>
    names.every((name) => name.includes("::")) ? only(names.map((name) => name.split(" ")[0]), "\\b", call) : undefined,
  // Up to version 9 it takes only one file, while a filter also keeps to the configured suites.
  selectFiles: (files, call) =>
    only(files.filter((file) => file.endsWith(".php")).map((file) => basename(file, ".php")), "::", call),
  createReader(): OutputReader {
    const [named, quiet] = [new Results(), new Results()];
    const readMessage = createMessageReader(named);
    let [isPhpunit, hasMessages, list] = [false, false, ""];
    const readQuiet = (line: string): void => {
      const count = (word: string): number => Number(new RegExp(`\\b${word}: (\\d+)`).exec(line)?.[1] ?? 0);
      const failure = /^\d+\) (\S+(?: with data set (?:#\d+|".*?"))?)/.exec(line)?.[1];
      const allPassed = /^OK \((\d+) tests?,/.exec(line);
      if (allPassed) quiet.addCounts(Number(allPassed[1]));
      else if (/^Tests: \d+, Assertions/.test(line)) {
        const skipped = count("Skipped") + count("Incomplete");
        quiet.addCounts(count("Tests") - count("Errors") - count("Failures") - skipped, skipped);
      } else if (LISTS.test(line) || /^(--|FAILURES!|ERRORS!)$/.test(line)) {
        list = LISTS.exec(line)?.[1] ?? "";
        quiet.endExplanation();
      } else if (failure && /^(error|failure)/.test(list)) quiet.explain(failure, !failure.includes("::"));
      else quiet.note(line);
    };
    return {
      read(line: string): void {
        isPhpunit ||= /^PHPUnit \d+\.\d+/.test(line);
        const [, kind, attributes] = isPhpunit && MESSAGE.exec(line) || [];
        if (kind) readMessage(kind, attributes);
        else if (isPhpunit) readQuiet(line);
        hasMessages ||= kind !== undefined;
      },
      finish(): TestReport | undefined {
        readMessage("end", "");
        return hasMessages ? named.report() : quiet.reader(readQuiet).finish();
      },
    };
  },
};

function only(starts: readonly string[], end: string, { text }: Call): Selection | undefined {
  return starts.length === 0 || text.includes("--filter")
    ? undefined
    : { add: ["--filter", `/\\b${anyOf(starts)}${end}/`] };
}

function createMessageReader(results: Results): (kind: string, attributes: string) => void {
  let owner = "";
  let open: { readonly name: string; outcome?: Outcome; detail?: string[] } | undefined;
  const close = (otherwise: Outcome): void => {
    if (open) {
      results.add(open.name, open.outcome ?? otherwise, { detail: open.detail, whole: !open.name.includes("::") });
    }
    open = undefined;
  };
  return (kind, attributes) => {
    const value = (key: string): string =>
      (new RegExp(`(?:^| )${key}='((?:\\|.|[^|'])*)`).exec(attributes)?.[1] ?? "")
        .replace(/\|(.)/g, (_, sign) => sign === "n" ? "\n" : sign === "r" ? "" : sign);
    const located = /::\\(.*)$/.exec(value("locationHint"))?.[1];
    const name = located ??
      (value("name").includes("\\") || value("name") === owner ? value("name") : `${owner}::${value("name")}`);
    if (kind === "testFinished") close("passed");
    else if (kind === "testIgnored") (open ??= { name }).outcome ??= "skipped";
    else if (kind === "testFailed") {
      if (RISKY.test(value("message"))) return;
      const compared = value("type") ? [`expected: ${value("expected")}`, `actual: ${value("actual")}`] : [];
      const detail = [value("message"), ...compared, value("details")].join("\n").trim().split("\n");
      open = { name: open?.name ?? name, outcome: "failed", detail };
    } else {
      // A test that is still open has ended the process.
      close("skipped");
      if (kind === "testStarted") open = { name };
      else if (kind === "testSuiteStarted" && located) owner = located.split("::")[0];
    }
  };
}
