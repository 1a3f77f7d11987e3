// deno task bench:retrieval --clones DIR [--work DIR] [--weights fit|last-fit|shipped] [--roust PROGRAM] [--sample N]
//   [--judge MODEL [--base-url URL] [--judge-sample N]] [--solve-tokens N] TASKS.jsonl...
import { parseArgs } from "node:util";
import { UsageError } from "../../src/core/errors.ts";
import { ifExists } from "../../src/core/files.ts";
import { openModel } from "../../src/models/open.ts";
import { FITTED_WEIGHTS, type Weights } from "../../src/retrieval/scoring.ts";
import { runScript } from "../script.ts";
import { type Answer, calibrationTable, TABLE_HEAD, tableRow } from "./metrics.ts";
import { fitFile, FOLDER_OPTIONS, readInputs } from "./options.ts";
import { askBm25, askCra, askRoust, JUDGE_BUDGET, kept } from "./retrievers.ts";
import { type Folders, prepareSnapshots, quietRun } from "./snapshots.ts";
import { fixedSample, type Task, titleOf } from "./tasks.ts";
import { type Fit, fit } from "./training.ts";

const OPTIONS = {
  ...FOLDER_OPTIONS,
  weights: { type: "string", default: "fit" },
  "solve-tokens": { type: "string" },
  roust: { type: "string" },
  sample: { type: "string", default: "100" },
  judge: { type: "string" },
  "base-url": { type: "string" },
  "judge-sample": { type: "string", default: "20" },
} as const;

type Retriever = (task: Task) => Promise<Answer>;

await runScript(async () => {
  const { values, positionals } = parseArgs({ args: Deno.args, options: OPTIONS, allowPositionals: true });
  const { tasks, folders } = await readInputs(values, positionals);
  await prepareSnapshots(tasks, folders);
  const heldOut = await heldOutWeights(values.weights, tasks, folders);
  const weightsFor = (task: Task): Weights => heldOut[task.repo] ?? FITTED_WEIGHTS;
  const cra: Retriever = (task) => askCra(task, folders, weightsFor(task));

  console.log(TABLE_HEAD);
  if (values["solve-tokens"]) {
    const solveTokens = Number(values["solve-tokens"]);
    await report(tasks, "", { solve: (task) => askCra(task, folders, weightsFor(task), { solveTokens }) });
    return;
  }
  const answers = await report([...tasks, ...tasks.map(titleOf)], "", { cra, BM25: (task) => askBm25(task, folders) });
  const { roust, judge } = values;
  if (roust) {
    await report(await fixedSample(tasks, Number(values.sample)), ", sample", {
      cra,
      roust: (task) => kept("roust", task, folders, () => askRoust(task, folders, roust)),
    });
  }
  if (judge) {
    const settings = {
      name: judge,
      baseUrl: values["base-url"],
      temperature: 0,
      confirmDownload: () => Promise.resolve(true),
    };
    const model = await openModel(quietRun(folders.work), settings, JUDGE_BUDGET);
    await report(await fixedSample(tasks, Number(values["judge-sample"])), ", judge's sample", {
      cra,
      "cra with judge": (task) =>
        kept(
          `judge-${encodeURIComponent(judge)}`,
          task,
          folders,
          () => askCra(task, folders, weightsFor(task), { model }),
        ),
    });
    await model.close();
  }
  console.log(`\n${calibrationTable(answers.filter(([, { confidence }]) => confidence !== undefined))}`);
});

async function heldOutWeights(from: string, tasks: readonly Task[], folders: Folders): Promise<Fit["without"]> {
  if (from === "fit") return (await fit(tasks, folders)).without;
  if (from === "shipped") return {};
  const last = from === "last-fit" && await ifExists(Deno.readTextFile(fitFile(folders)));
  if (last) return JSON.parse(last).without;
  throw new UsageError("--weights takes fit, shipped, or last-fit after `deno task fit` has run with the same --work.");
}

async function report(
  tasks: readonly Task[],
  suffix: string,
  retrievers: Readonly<Record<string, Retriever>>,
): Promise<[Task, Answer][]> {
  const all: [Task, Answer][] = [];
  for (const [set, members] of Map.groupBy(tasks, (task) => task.set)) {
    for (const [name, retriever] of Object.entries(retrievers)) {
      const answers: [Task, Answer][] = [];
      for (const task of members) answers.push([task, await retriever(task)]);
      console.log(tableRow(set + suffix, name, answers));
      all.push(...answers);
    }
  }
  return all;
}
