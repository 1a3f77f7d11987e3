// deno task bench:recovery --clones DIR [--work DIR] [--set all|tuning|held-out] [--only TEXT] [--out FILE]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { spreadOf } from "../../src/context/recovery/stats.ts";
import { UsageError } from "../../src/core/errors.ts";
import { table } from "../../src/core/format.ts";
import { cacheDir } from "../../src/core/locations.ts";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import { checkOut, quietRun } from "../retrieval/snapshots.ts";
import { runScript } from "../script.ts";
import { type Case, closestTo, readCases } from "./cases.ts";
import { runTrial, type Trial } from "./trial.ts";

const SETS: Readonly<Record<string, (labelled: Case) => boolean>> = {
  all: () => true,
  tuning: ({ held_out }) => !held_out,
  "held-out": ({ held_out }) => held_out,
};

await runScript(async () => {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { clones: text, work: text, set: text, only: text, out: text } });
  const { clones, work = join(cacheDir(), "bench-recovery"), set = "all", only = "", out } = values;
  if (!clones || !Object.hasOwn(SETS, set)) {
    throw new UsageError("Give --clones DIR, and as --set all, tuning or held-out.", {
      hint: "docs/benchmarks.md describes both.",
    });
  }
  const all = await readCases();
  const cases = all.filter((labelled) => SETS[set](labelled) && labelled.id.includes(only));
  const trials: Trial[] = [];
  for (const group of Map.groupBy(cases, ({ repo }) => repo).values()) {
    const repo = await checkOut({ ...group[0], set, files: [], lines: {} }, { clones, work });
    await prepareKnowledge(quietRun(repo), { prepare: true, refresh: true });
    const peers = all.filter((other) => other.repo === group[0].repo);
    for (const labelled of group) trials.push(await runTrial(repo, labelled, closestTo(labelled, peers)));
    console.error(`Ran ${group.length} cases of ${group[0].repo}`);
  }
  if (out) await Deno.writeTextFile(out, trials.map((trial) => `${JSON.stringify(trial)}\n`).join(""));
  console.log([...qualityLines(trials), "", ...costLines(trials)].join("\n"));
});

function qualityLines(trials: readonly Trial[]): string[] {
  const groups: [string, Trial[]][] = [
    ["all", [...trials]],
    ...Map.groupBy(trials, ({ held_out }) => held_out ? "held out" : "tuning"),
    ...Map.groupBy(trials, ({ named }) => named ? "named" : "not named"),
    ...Map.groupBy(trials, ({ repo }) => repo),
  ];
  const share = (flags: readonly boolean[]): string => {
    const count = flags.filter(Boolean).length;
    return `${count}/${flags.length} ${Math.round(100 * count / (flags.length || 1))}%`;
  };
  return table([
    ["CASES", "RECOVERED", "ESCALATED", "REQUESTS RELEVANT", "FILES RELEVANT", "REPEATS CAUGHT", "FALSE REPEATS"],
    ...groups.map(([name, group]) => [
      name,
      share(group.map(({ recovered }) => recovered)),
      share(group.map(({ escalated }) => escalated)),
      share(group.flatMap(({ requests }) => requests.map(({ relevant }) => relevant))),
      share(group.flatMap(({ files }) => files.map(({ relevant }) => relevant))),
      share(group.map(({ repeat_caught }) => repeat_caught)),
      share(group.map(({ false_repeat }) => false_repeat)),
    ]),
  ]);
}

function costLines(trials: readonly Trial[]): string[] {
  const measures = ["tokens_added", "parse_ms", "duration_ms", "cpu_ms"] as const;
  return table([
    ["MEAN / P95 / MAXIMUM", "TOKENS ADDED", "PARSING MS", "RECOVERY MS", "RECOVERY CPU MS"],
    ...[...Map.groupBy(trials, ({ repo }) => repo)].map(([repo, group]) => [
      repo,
      ...measures.map((measure) => Object.values(spreadOf(group.map((trial) => trial[measure]))!).join(" / ")),
    ]),
  ]);
}
