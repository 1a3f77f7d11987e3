// The retrievers that the benchmark compares.
import { dirname, join } from "node:path";
import { StateError } from "../../src/core/errors.ts";
import { ifExists } from "../../src/core/files.ts";
import { type BudgetConfig, createBudget } from "../../src/core/limits.ts";
import { bestOf, bm25 } from "../../src/knowledge/bm25.ts";
import { isCode, languageOf } from "../../src/languages/registry.ts";
import type { Model } from "../../src/models/types.ts";
import { buildContext } from "../../src/retrieval/retrieve.ts";
import type { Weights } from "../../src/retrieval/scoring.ts";
import { queryOf } from "../../src/retrieval/task/queries.ts";
import type { Answer } from "./metrics.ts";
import { checkOut, type Folders, openSnapshot, quietRun } from "./snapshots.ts";
import type { Task } from "./tasks.ts";

const CONTEXT_TOKENS = 8_192;
/** The judge's own prompts must fit a small model's window. */
export const JUDGE_BUDGET: BudgetConfig = createBudget(4_096, 256);

interface CraOptions {
  /** With one, the judge stage runs too. */
  readonly model?: Model;
  /** The room for sources in `solve`, which stops early. If absent, 8,192 tokens are filled, as `retrieve` does. */
  readonly solveTokens?: number;
}

/** The shipped stages and assembly. */
export async function askCra(
  task: Task,
  folders: Folders,
  weights: Weights,
  { model, solveTokens }: CraOptions = {},
): Promise<Answer> {
  using knowledge = await openSnapshot(task, folders);
  const request = {
    task: task.task,
    budget: createBudget((solveTokens ?? CONTEXT_TOKENS) + 256, 256),
    stopsEarly: solveTokens !== undefined,
    stages: model && ["scope", "judge", "precision"],
    model,
  };
  const { ranking, files, used, confidence } = await buildContext(
    quietRun(folders.work),
    knowledge,
    request,
    [],
    weights,
  );
  return {
    ranking: ranking.map(({ path }) => path),
    spans: Object.fromEntries(files.map(({ path, spans }) => [path, spans])),
    tokens: used,
    confidence,
  };
}

/** The whole task against whole code files, tests among them, and nothing else. */
export async function askBm25(task: Task, folders: Folders): Promise<Answer> {
  using knowledge = await openSnapshot(task, folders);
  const query = queryOf(task.task);
  const [files, { text }] = [await knowledge.files(), await knowledge.matchFiles([...query.keys()])];
  const best = bestOf(bm25(text, query), 10, (file) => isCode(languageOf(files[file].path)));
  return { ranking: best.map((file) => files[file].path) };
}

export async function askRoust(task: Task, folders: Folders, program: string): Promise<Answer> {
  const args = ["--json", "--budget", String(CONTEXT_TOKENS), "--", task.task, await checkOut(task, folders)];
  const { code, stdout, stderr } = await new Deno.Command(program, { args }).output();
  // It exits with 1 when it finds nothing.
  if (code > 1) throw new StateError(`roust failed on ${task.id}: ${new TextDecoder().decode(stderr)}`);
  const { files, regions }: { files: { path: string }[]; regions: Answer["spans"] } = JSON.parse(
    new TextDecoder().decode(stdout),
  );
  return { ranking: files.map(({ path }) => path), spans: regions };
}

/** Keeps a slow retriever's answers as they come, so that an interrupted run goes on where it stopped. */
export async function kept(name: string, task: Task, { work }: Folders, ask: () => Promise<Answer>): Promise<Answer> {
  const file = join(work, "answers", name, `${task.id}.json`);
  const earlier = await ifExists(Deno.readTextFile(file));
  if (earlier) return JSON.parse(earlier);
  const answer = await ask();
  await Deno.mkdir(dirname(file), { recursive: true });
  await Deno.writeTextFile(file, JSON.stringify(answer));
  return answer;
}
