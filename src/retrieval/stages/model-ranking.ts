// The stage that users know as `judge`: a model reorders the best candidates from their outlines.
import { UsageError } from "../../core/errors.ts";
import { truncateToTokens } from "../../core/tokens.ts";
import { fitFirst, type Prompt } from "../../models/fit-prompt.ts";
import { likeliestDefinitions, type RetrievalState, type ScopedFile, type Stage, type StageContext } from "../stage.ts";

const MAX_CANDIDATES = 8;
const MAX_SIGNATURES = 5;
const MAX_TASK_TOKENS = 600;
const MAX_REPLY_TOKENS = 80;
const INSTRUCTIONS =
  "You are shown a task and numbered files of a repository. Decide which files must be changed to do " +
  'the task. Answer with JSON only, the most likely file first: {"files": [numbers]}';

export const judge: Stage = {
  name: "judge",
  needsModel: true,
  async run(state: RetrievalState, context: StageContext): Promise<RetrievalState> {
    const { run, request: { model, budget }, pins } = context;
    if (!model) {
      throw new UsageError("The judge stage needs a model.", { hint: "Add --model, or leave out the stage." });
    }
    const start = state.ranking.filter(({ path }) => pins.some((pin) => pin.path === path)).length;
    if (state.ranking.length - start < 2) return state;
    const unchanged = (why: string): RetrievalState => {
      run.emit({ type: "warning", message: `The judge left the order as it was: ${why}.` });
      return state;
    };

    const prompts = everShorterPrompts(state.ranking.slice(start, start + MAX_CANDIDATES), context);
    const fitted = await fitFirst(model, budget, prompts.keys());
    if (!fitted) return unchanged("the budget is too small for two outlines");
    const files = prompts.get(fitted.prompt)!;
    const reply = await model.generate({
      purpose: "judge",
      messages: fitted.messages,
      maxTokens: Math.min(MAX_REPLY_TOKENS, budget.reservedTokens),
      schema: answerSchema(files.length),
    });
    const picks = reply.finish === "complete" ? parsePicks(reply.text, files.length) : undefined;
    if (!picks) return unchanged("the model's answer was not a list of the files' numbers");

    // Each place keeps its probability, so that what follows spends the budget as it would have.
    const reordered = [...new Set([...picks, ...files.keys()])].map((from, to): ScopedFile => ({
      ...files[from],
      score: files[to].score,
      reasons: to < picks.length
        ? [`the judge put it in place ${to + 1}`, ...files[from].reasons]
        : files[from].reasons,
    }));
    return { ...state, ranking: state.ranking.toSpliced(start, files.length, ...reordered) };
  },
};

/** Shortens the outlines and then the list, for as long as two files are left. Each maps to the files that it shows. */
function everShorterPrompts(
  candidates: readonly ScopedFile[],
  { request: { task, budget } }: StageContext,
): Map<Prompt, readonly ScopedFile[]> {
  const taskTokens = Math.min(MAX_TASK_TOKENS, Math.floor(budget.promptTokens / 3));
  const shortTask = truncateToTokens(task, taskTokens) ||
    truncateToTokens(task.replaceAll(" ", "\n"), taskTokens).replaceAll("\n", " ");
  const parts = { instructions: INSTRUCTIONS, task: `Task:\n${shortTask}` };
  const prompts = new Map<Prompt, readonly ScopedFile[]>();
  for (
    let [count, signatures] = [candidates.length, MAX_SIGNATURES];
    count >= 2;
    signatures > 1 ? signatures-- : count--
  ) {
    const files = candidates.slice(0, count);
    const outlines = files.map((file, i) => `${i + 1}. ${outline(file, signatures)}`);
    prompts.set({ parts, request: `Files:\n${outlines.join("\n")}` }, files);
  }
  return prompts;
}

function outline(file: ScopedFile, signatures: number): string {
  const { path, source } = file;
  const heads = likeliestDefinitions(file).slice(0, signatures).sort((a, b) => a - b).map((i) =>
    source.definitions[i].signature.slice(0, 100)
  );
  return [path, ...heads].join("\n   ");
}

function answerSchema(count: number): Record<string, unknown> {
  const number = { type: "integer", enum: Array.from({ length: count }, (_, i) => i + 1) };
  return {
    type: "object",
    properties: { files: { type: "array", items: number, minItems: 1, maxItems: count } },
    required: ["files"],
    additionalProperties: false,
  };
}

function parsePicks(reply: string, count: number): number[] | undefined {
  const list = reply.match(/\[\s*\d+(?:\s*,\s*\d+)*\s*\]/)?.[0];
  const picks = list?.match(/\d+/g)?.map((number) => Number(number) - 1);
  return picks?.every((pick) => pick >= 0 && pick < count) ? [...new Set(picks)] : undefined;
}
