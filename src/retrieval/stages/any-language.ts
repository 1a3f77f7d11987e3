// `scope` for a task in any language. Its weights were fitted on tasks in the language of the code.
import { isForeign } from "../evidence/foreign.ts";
import type { RetrievalState, Stage, StageContext } from "../stage.ts";
import { analyseTask } from "../task/analyse.ts";
import type { RetrievalRequest } from "../types.ts";
import { scope } from "./scope.ts";

/** A task in another language that names code is placed by that, from this confidence on. */
const SURE = 0.5;

export const scopeInAnyLanguage: Stage = {
  ...scope,
  async run(state: RetrievalState, context: StageContext): Promise<RetrievalState> {
    const { request, repository } = context;
    const task = await withSearchWords(context);
    const ranked = await scope.run(state, { ...context, request: { ...request, task, searchWords: undefined } });
    // Such a task matches the project's translations of anything, and with some confidence.
    const first = repository.positions.get(ranked.ranking[0]?.path);
    const isMisled = !request.searchWords && first !== undefined &&
      ["document", "peripheral"].includes(repository.kinds[first]) && await needsTranslating(ranked, context);
    return isMisled ? { ...ranked, isWeak: true, isTied: false } : ranked;
  },
};

/** Whether the task is in another language than the code, and no name in it says where to look. */
export async function needsTranslating(state: RetrievalState, context: StageContext): Promise<boolean> {
  const { request, repository } = context;
  return await isForeign(request.task, repository) && ((state.confidence ?? 0) < SURE || !speaksOfCode(request));
}

/** Whether the task, or the failure that comes with it, holds a path or a name written as code. */
export function speaksOfCode({ task, evidence }: RetrievalRequest): boolean {
  const { mentions, paths } = analyseTask(task, evidence);
  return paths.length > 0 || mentions.some(({ asCode }) => asCode);
}

/** The title counts most, so the words join it, or take the place of one that the code cannot match. */
async function withSearchWords({ request: { task, searchWords }, repository }: StageContext): Promise<string> {
  if (!searchWords) return task;
  return await isForeign(task, repository) ? `${searchWords}\n${task}` : task.replace(/$/m, () => ` ${searchWords}`);
}
