import { throwIfInterrupted } from "../core/errors.ts";
import type { RetrievalState, Stage, StageContext } from "./stage.ts";

export async function runStages(stages: readonly Stage[], context: StageContext): Promise<RetrievalState> {
  const { emit, signal } = context.run;
  let state: RetrievalState = { ranking: [], namedTests: [], searchWords: context.request.searchWords };
  let files = context.repository.files.length;
  for (const stage of stages) {
    throwIfInterrupted(signal);
    if (await stage.isNeeded?.(state, context) === false) continue;
    emit({ type: "stage.started", stage: stage.name });
    const started = performance.now();
    state = await stage.run(state, context);
    const left = state.choices ? new Set(state.choices.map(({ source }) => source.path)).size : state.ranking.length;
    const duration_ms = Math.round(performance.now() - started);
    emit({ type: "stage.completed", stage: stage.name, files_in: files, files_out: left, duration_ms });
    files = left;
  }
  return state;
}
