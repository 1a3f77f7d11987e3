// deno run -A scripts/hints/execution.ts --tasks FILE --clones DIR [--work DIR] [--only ID]... [--uv COMMAND] [--fit]
// Scores retrieval for real issues' failing tests, with and without what they execute. `--fit` writes the weights.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { UsageError } from "../../src/core/errors.ts";
import { createBudget } from "../../src/core/limits.ts";
import { cacheDir } from "../../src/core/locations.ts";
import { addTo } from "../../src/core/maps.ts";
import { loadRepository } from "../../src/retrieval/evidence/repository.ts";
import { buildContext } from "../../src/retrieval/retrieve.ts";
import { FITTED_WEIGHTS } from "../../src/retrieval/scoring.ts";
import { scope } from "../../src/retrieval/stages/scope.ts";
import type { RetrievalRequest } from "../../src/retrieval/types.ts";
import { locate, readEntries } from "../issues/issues.ts";
import { openLedger } from "../issues/ledger.ts";
import { type Answer, TABLE_HEAD, tableRow } from "../retrieval/metrics.ts";
import { quietRun } from "../retrieval/snapshots.ts";
import { runScript } from "../script.ts";
import { type Case, caseOf, fitWeights, rightWhenHeldOut } from "./execution-fit.ts";
import { openIndex, type TracedIssue, traceIssue, type Untraced } from "./traced-issues.ts";

const WEIGHTS_FILE = new URL("../../src/retrieval/hints/execution-weights.json", import.meta.url);
const WORDINGS: Readonly<Record<string, (task: string) => string>> = {
  "whole issue": (task) => task,
  "title": (task) => task.trim().split("\n")[0],
  "no description": () => "Fix the failing tests.",
};

await runScript(async () => {
  const text = { type: "string" } as const;
  const options = { tasks: text, clones: text, work: text, uv: text, only: { ...text, multiple: true } } as const;
  const { values } = parseArgs({ options: { ...options, fit: { type: "boolean" } } });
  const { tasks, clones, only, uv = "uv", work = join(cacheDir(), "bench-hints") } = values;
  if (!tasks || !clones) throw new UsageError("Give --tasks and --clones.", { hint: "See docs/real-issues.md." });
  const entries = (await readEntries(tasks)).filter(({ id }) => only?.includes(id) ?? true);
  const ledger = await openLedger<TracedIssue | Untraced>(join(work, "traced.jsonl"));
  for (const issue of await locate(entries.filter(({ id }) => !ledger.get(id)), clones)) {
    await ledger.add(await traceIssue(issue, work, { uv }));
  }
  const issues = entries.map(({ id }) => ledger.get(id)!).filter((issue) => "executed" in issue);
  await (values.fit ? fit : score)(issues, work);
});

function requestsFor({ task, failure }: TracedIssue): [wording: string, request: RetrievalRequest][] {
  const budget = createBudget(8_192 + 256, 256);
  return Object.entries(WORDINGS).map(([name, word]) => [name, { task: word(task), evidence: failure, budget }]);
}

async function fit(issues: readonly TracedIssue[], work: string): Promise<void> {
  const cases: Case[] = [];
  for (const issue of issues) {
    using knowledge = await openIndex(issue, work);
    const setting = { run: quietRun(work), repository: await loadRepository(knowledge), pins: [], tokens: 0 };
    for (const [wording, plain] of requestsFor(issue)) {
      const context = { ...setting, weights: FITTED_WEIGHTS, request: { ...plain, executed: issue.executed } };
      const { ranking } = await scope.run({ ranking: [], namedTests: [] }, context);
      cases.push(caseOf(issue, wording, ranking, setting.repository));
    }
  }
  const weights = Object.entries(fitWeights(cases)).map(([signal, weight]) => [signal, Number(weight.toFixed(2))]);
  await Deno.writeTextFile(WEIGHTS_FILE, `${JSON.stringify(Object.fromEntries(weights), null, 2)}\n`);
  for (const [wording, own] of Map.groupBy(rightWhenHeldOut(cases), ({ wording }) => wording)) {
    console.log(`${wording}: the first file is right in ${own.length} of ${issues.length}, each held out of the fit`);
  }
}

async function score(issues: readonly TracedIssue[], work: string): Promise<void> {
  const answers = new Map<string, [TracedIssue, Answer][]>();
  for (const issue of issues) {
    using knowledge = await openIndex(issue, work);
    for (const [wording, plain] of requestsFor(issue)) {
      const variants = { "output alone": plain, "with executed lines": { ...plain, executed: issue.executed } };
      for (const [variant, request] of Object.entries(variants)) {
        const { ranking, files } = await buildContext(quietRun(work), knowledge, request);
        const spans = Object.fromEntries(files.map(({ path, spans }) => [path, spans]));
        addTo(answers, `${wording}\n${variant}`, [issue, { ranking: ranking.map(({ path }) => path), spans }]);
      }
    }
  }
  console.log(TABLE_HEAD);
  for (const [key, own] of answers) console.log(tableRow(key.split("\n")[0], key.split("\n")[1], own));
}
