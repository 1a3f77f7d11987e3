import { dirname, join, normalize } from "node:path";
import { readTextIfFile } from "../../workspace/inventory.ts";
import { covers, operandsOf } from "./operands.ts";
import type {
  Call,
  Environment,
  Folder,
  Outcome,
  OutputReader,
  Runner,
  Selection,
  SourceText,
  TestReport,
} from "./runner.ts";
import { anyOf, Detail, Results, SEPARATOR } from "./results.ts";

const SWITCH = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S*)/;
const RESULT = /^ *--- (PASS|FAIL|SKIP): (\S+)/;
const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)$/;
const VALUE_OPTIONS =
  /^--?(run|skip|count|timeout|tags|p|parallel|cpu|bench(time)?|cover(mode|pkg)|\w+(profile|flags)|mod|vet|exec|o|shuffle)$/;
const OUTCOMES: Readonly<Record<string, Outcome>> = { PASS: "passed", FAIL: "failed", SKIP: "skipped" };

export const go: Runner = {
  command: /^(\S*\/)?go\s+test(?=\s|$)(?!.*\s-(args|json)\b)/,
  reportArguments: () => ["-v", "-failfast=false"],
  variables(env: Environment, { paths }: Folder, isHidden: boolean): Environment {
    if (!isHidden || !paths.some((path) => path.endsWith("_test.go"))) return {};
    // Unlike -v, this spelling means nothing to `go build` and `go vet`.
    return { GOFLAGS: `${env.GOFLAGS || savedFlags(env)} -test.v=true`.trim() };
  },
  selectTests(names: readonly string[], { text }: Call): Selection | undefined {
    const titles = names.map((name) => name.split(SEPARATOR)[1]?.split("/")[0] ?? "");
    return /\s--?(test\.)?run\b/.test(text) ? undefined : { add: ["-count=1", "-run", `^${anyOf(titles)}$`] };
  },
  selectFiles(files: readonly string[], call: Call): Selection | undefined {
    const packages = operandsOf(call, VALUE_OPTIONS);
    if (packages.some(({ value }) => !value.startsWith(".")) || /\s-C\b/.test(call.text)) return undefined;
    const patterns = packages.length > 0 ? packages.map(({ value }) => normalize(value).replace(/\/$/, "")) : ["."];
    const modules = call.paths.filter((path) => path.endsWith("/go.mod")).map(dirname);
    const isCovered = (folder: string): boolean =>
      !modules.some((module) => covers(module, folder)) && !/(^|\/)(testdata|vendor)(\/|$)/.test(folder) &&
      patterns.some((pattern) => pattern.endsWith("...") ? covers(dirname(pattern), folder) : pattern === folder);
    const folders = new Set(files.filter((file) => file.endsWith("_test.go")).map(dirname).filter(isCovered));
    if (folders.size === 0) return undefined;
    return { drop: packages.map(({ index }) => index), add: [...folders].map((folder) => `./${folder}`) };
  },
  createReader(_source?: SourceText, hasReportArguments: boolean = false): OutputReader {
    const results = new Results();
    // A package is named only after its tests.
    const outcomes = new Map<string, Outcome>();
    const details = new Map<string, Detail>();
    const compilerSaid = new Detail();
    let current = "";
    // A package that exits before its first test looks like one that passes quietly.
    let isVerbose = hasReportArguments;
    const endPackage = (word: string, name: string, rest: string): void => {
      const failed = [...outcomes.keys()].filter((title) => outcomes.get(title) === "failed");
      for (const [title, outcome] of outcomes) {
        if (failed.some((other) => other.startsWith(`${title}/`))) continue;
        results.add(name + SEPARATOR + title, outcome, { detail: details.get(title)?.lines() });
      }
      if (word === "FAIL" && failed.length === 0) {
        const detail = rest.includes("failed]") ? compilerSaid : details.get(current);
        results.add(name, "failed", { whole: true, detail: detail?.lines() });
      }
      const quietPass = word === "ok  " && !isVerbose && outcomes.size === 0 && !rest.includes("no tests to run");
      results.addCounts(quietPass ? 1 : [...outcomes.values()].filter((it) => it === "passed").length);
      outcomes.clear();
      details.clear();
      current = "";
    };
    const { read, finish } = results.reader((line) => {
      const [next, result, ending] = [SWITCH.exec(line), RESULT.exec(line), PACKAGE.exec(line)];
      if (next) [current, isVerbose] = [next[1], true];
      else if (ending) endPackage(ending[1], ending[2], ending[3]);
      else if (result) {
        outcomes.set(result[2], OUTCOMES[result[1]]);
        if (result[1] === "FAIL") current = result[2];
        else details.delete(result[2]);
      } else if (/^\S+\.go:\d+:\d+: |^\t(have|want) /.test(line)) compilerSaid.add(line);
      else if (!/^(FAIL|PASS|exit status \d+)$/.test(line)) {
        details.set(current, details.get(current) ?? new Detail()).get(current)?.add(line);
      }
    });
    return {
      read,
      finish(): TestReport | undefined {
        const report = finish();
        return report && { ...report, namesAll: isVerbose };
      },
    };
  },
};

/** What `go env -w` stored, which the variable would hide. */
function savedFlags({ GOENV, HOME = "", XDG_CONFIG_HOME }: Environment): string {
  const usual = Deno.build.os === "darwin" ? "Library/Application Support" : ".config";
  const file = GOENV || join(XDG_CONFIG_HOME || join(HOME, usual), "go/env");
  return /^GOFLAGS=(.*)$/m.exec(readTextIfFile(file) ?? "")?.[1] ?? "";
}
