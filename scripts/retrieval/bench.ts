// deno task bench:retrieval --clones DIR [--work DIR] [--shipped-weights] [--roust PROGRAM] [--sample N]
//   [--judge MODEL [--base-url URL] [--judge-sample N]] TASKS.jsonl...
import { parseArgs } from "node:util";
import { openModel } from "../../src/models/open.ts";
import { FITTED_WEIGHTS, type Weights } from "../../src/retrieval/scoring.ts";
import { runScript } from "../script.ts";
import { type Answer, TABLE_HEAD, tableRow } from "./metrics.ts";
import { FOLDER_OPTIONS, readInputs } from "./options.ts";
import { askBm25, askCra, askRoust, JUDGE_BUDGET, kept } from "./retrievers.ts";
import { prepareSnapshots, quietRun } from "./snapshots.ts";
import { fixedSample, type Task } from "./tasks.ts";
import { fit, measureAll } from "./training.ts";

const OPTIONS = {
  ...FOLDER_OPTIONS,
  "shipped-weights": { type: "boolean" },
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
  const fitted = values["shipped-weights"] ? undefined : fit(await measureAll(tasks, folders));
  const weightsFor = (task: Task): Weights => fitted?.without.get(task.repo) ?? FITTED_WEIGHTS;
  const cra: Retriever = (task) => askCra(task, folders, weightsFor(task));

  console.log(TABLE_HEAD);
  await report(tasks, "", { cra, BM25: (task) => askBm25(task, folders) });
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
        kept(`judge-${encodeURIComponent(judge)}`, task, folders, () => askCra(task, folders, weightsFor(task), model)),
    });
    await model.close();
  }
});

async function report(
  tasks: readonly Task[],
  suffix: string,
  retrievers: Readonly<Record<string, Retriever>>,
): Promise<void> {
  for (const [set, members] of Map.groupBy(tasks, (task) => task.set)) {
    for (const [name, retriever] of Object.entries(retrievers)) {
      const answers: [Task, Answer][] = [];
      for (const task of members) answers.push([task, await retriever(task)]);
      console.log(tableRow(set + suffix, name, answers));
    }
  }
}
