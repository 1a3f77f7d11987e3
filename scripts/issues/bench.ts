// deno task bench:issues --tasks FILE --clones DIR [--model NAME --base-url URL] [--peer COMMAND] [--modes LIST]
//   [--mode MODE] [-- FLAGS OF CRA SOLVE]. docs/real-issues.md has the other flags.
import { join } from "node:path";
import { UsageError } from "../../src/core/errors.ts";
import { removeIfExists } from "../../src/core/files.ts";
import { tryLock } from "../../src/workspace/lock.ts";
import { runScript } from "../script.ts";
import { cra, peer } from "./agents.ts";
import { readChange } from "./change.ts";
import { inTurns, type Issue, locate, readEntries } from "./issues.ts";
import { openLedger } from "./ledger.ts";
import { type Mode, type Options, readOptions } from "./options.ts";
import { isKept, isSettled, type Kept, type Qualification, qualify } from "./qualify.ts";
import { reachesNetwork } from "./recipes.ts";
import { replayedFiles, REPLAYS } from "./replay.ts";
import { describeQualification, type Row, tabulate } from "./report.ts";
import { type Result, runAgent, runReplay } from "./run.ts";
import { openTrial } from "./trial.ts";

await runScript(async () => {
  const options = readOptions(Deno.args);
  const issues = await chooseIssues(options);
  const folder = join(options.work, "results", options.name);
  await Deno.mkdir(join(folder, "logs"), { recursive: true });
  using lock = tryLock(join(options.work, "lock"));
  if (!lock) throw new UsageError(`Another run uses ${options.work}.`, { hint: "Wait, or give another --work." });

  const judged = await qualifyAll(issues, options);
  console.log(describeQualification([...judged]));
  const ledgers = await Promise.all(options.modes.map((mode) => openLedger<Result>(join(folder, `${mode}.jsonl`))));
  const kept = issues.filter((issue) => judged.has(issue) && isKept(judged.get(issue)!));
  for (const issue of kept) {
    for (const [at, mode] of options.modes.entries()) {
      if (ledgers[at].get(issue.id)) continue;
      const logFile = join(folder, "logs", `${issue.id}.${mode}.txt`);
      const result = await runMode(mode, issue, judged.get(issue) as Kept, logFile, options);
      if (!result) continue;
      await ledgers[at].add(result);
      const verdict = `hidden tests ${result.resolved ? "pass" : "fail"}`;
      console.error(
        `${issue.id}, ${mode}: ${result.status ?? result.error ?? "ended"}, ${verdict}, ${result.seconds} s`,
      );
    }
  }
  const rows = options.modes
    .map((mode, at) => ({ ...headingOf(mode, options), results: kept.flatMap(({ id }) => ledgers[at].get(id) ?? []) }));
  if (rows.length === 0) return;
  console.log(`\n${tabulate(rows)}`);
  console.error(`Results and logs are in ${folder}. Delete a line to run it again.`);
});

async function chooseIssues({ tasks, texts, only, clones }: Options): Promise<Issue[]> {
  const entries = await readEntries(tasks, texts);
  const matches = (wanted: string): typeof entries => entries.filter(({ id, repo }) => [id, repo].includes(wanted));
  const unknown = only?.find((wanted) => matches(wanted).length === 0);
  if (unknown) throw new UsageError(`${tasks} has no ${unknown}.`, { hint: "--only takes an id or OWNER/NAME." });
  return await locate(only ? [...new Set(only.flatMap(matches))] : entries, clones);
}

async function qualifyAll(issues: readonly Issue[], options: Options): Promise<Map<Issue, Qualification>> {
  const { work, tools, testSeconds, limit } = options;
  const ledger = await openLedger<Qualification>(join(work, "qualified.jsonl"));
  const judged = new Map<Issue, Qualification>();
  for (const issue of inTurns(issues)) {
    if ([...judged.values()].filter(isKept).length >= limit) break;
    let verdict = ledger.get(issue.id);
    if (!verdict || !isSettled(verdict, testSeconds)) {
      verdict = await qualify(issue, work, tools, testSeconds);
      await ledger.add(verdict);
      console.error(`${issue.id}: ${isKept(verdict) ? "kept" : `left out (${verdict.reason})`}`);
    }
    judged.set(issue, isKept(verdict) && verdict.seconds > testSeconds ? { id: issue.id, reason: "slow" } : verdict);
  }
  return judged;
}

/** Undefined where the mode does not apply to the task. */
async function runMode(
  mode: Mode,
  issue: Issue,
  kept: Kept,
  logFile: string,
  options: Options,
): Promise<Result | undefined> {
  if (mode === "partial" && !kept.needed_hunk) return undefined;
  const trial = await openTrial(issue, (await readChange(issue))!, options.work, options.tools);
  const run = { trial, kept, logFile, targets: options.wholeSuite ? [trial.recipe.suite] : trial.targets };
  if (reachesNetwork(trial.recipe, run.targets)) {
    console.error(`${issue.id} is not run, as its whole suite reaches the network.`);
    return undefined;
  }
  await removeIfExists(logFile);
  if (mode === "cra") return await runAgent(run, cra(options.cra, options.craFlags), options.server);
  if (mode === "peer") return await runAgent(run, peer(options.peer), options.server);
  return await runReplay(run, replayedFiles(mode, trial.change, kept)!, options.cra, options.craFlags);
}

function headingOf(mode: Mode, { server: { model }, craMode }: Options): Omit<Row, "results"> {
  const how = craMode && mode !== "peer" ? `, --mode ${craMode}` : "";
  if (mode === "cra" || mode === "peer") return { label: `${mode}${model && ` with ${model}`}${how}` };
  return { label: `Replay, not a model: ${REPLAYS[mode]}${how}`, wanted: mode === "fix" ? "solved" : "not solved" };
}
