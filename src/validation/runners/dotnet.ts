import { basename } from "node:path";
import type { Call, OutputReader, Runner, Selection } from "./runner.ts";
import { Results } from "./results.ts";

const TEST = /^ {2}(Passed|Failed|Skipped) (\S.*?)(?: \[(?:< )?\d[\w ]*\])?$/;
const SHORT_TOTALS = /^\w+! +- Failed: +\d+, Passed: +(\d+), Skipped: +(\d+)/;

export const dotnet: Runner = {
  command: /^(\S*\/)?dotnet\s+test(?=\s|$)/,
  reportArguments: (call) =>
    usesOtherPlatform(call) || call.args.some((arg) => /console;verbosity=(normal|detailed)/.test(arg))
      ? []
      : ["--logger", "console;verbosity=normal"],
  variables: () => ({ DOTNET_CLI_UI_LANGUAGE: "en" }),
  selectTests(names: readonly string[], call: Call): Selection | undefined {
    const methods = names.map((name) => name.replace(/ ?\(.*/, ""));
    // One with a space is a display name.
    return methods.every((method) => /^[\w.+]+$/.test(method)) ? only(methods, call) : undefined;
  },
  selectFiles: (files, call) =>
    only(files.flatMap((file) => /^(\w+)\.(cs|fs|vb)$/.exec(basename(file))?.[1] ?? []), call),
  createReader(): OutputReader {
    const results = new Results();
    return results.reader((line) => {
      const [, word, name] = TEST.exec(line) ?? [];
      const totals = SHORT_TOTALS.exec(line);
      if (word || totals || /^(Test Run \w+\.|Total tests: \w+|\[xUnit\.net .*)$/.test(line)) results.endExplanation();
      else if (!/^ {2}(Error Message|Stack Trace):$/.test(line)) results.note(line);
      if (totals) results.addCounts(Number(totals[1]), Number(totals[2]));
      else if (line.startsWith("Total tests: ")) results.addCounts(0);
      else if (word) results.add(name, word === "Passed" ? "passed" : word === "Failed" ? "failed" : "skipped");
      if (word === "Failed") results.explain(name);
    });
  },
};

/** Microsoft.Testing.Platform refuses the options of VSTest. */
function usesOtherPlatform({ source }: Call): boolean {
  return /Microsoft\.Testing\.Platform/.test(`${source("global.json")} ${source("dotnet.config")}`);
}

function only(parts: readonly string[], call: Call): Selection | undefined {
  if (parts.length === 0 || call.text.includes("--filter") || usesOtherPlatform(call)) return undefined;
  return { add: ["--filter", [...new Set(parts)].map((part) => `FullyQualifiedName~${part}`).join("|")] };
}
