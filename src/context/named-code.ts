// A last resort where retrieval finds nothing: a plain word of the task may be the very name of a definition.
import { isTestPath } from "../core/path-kinds.ts";
import { findSymbol } from "../knowledge/queries.ts";
import { isStopWord } from "../knowledge/stop-words.ts";
import { isCode, languageOf } from "../languages/registry.ts";
import type { Pin } from "../retrieval/pins.ts";
import type { TaskContext } from "./task-context.ts";

const MAX = { words: 30, namesakes: 3, pins: 4 } as const;

export async function showNamedCode(context: TaskContext): Promise<void> {
  if (context.current.ranking.length > 0) return;
  const { task, exclude = [] } = context.request;
  const words = [...new Set(task.slice(0, 2_000).match(/[A-Za-z_]\w{3,}/g))].filter((word) => !isStopWord(word));
  const pins: Pin[] = [];
  for (const word of words.slice(0, MAX.words)) {
    const hits = (await findSymbol(await context.knowledge(), word)).filter(({ path, name }) =>
      name.split(".").at(-1) === word && isCode(languageOf(path)) && !isTestPath(path) && !exclude.includes(path)
    );
    if (hits.length > MAX.namesakes) continue;
    const reason = `defines ${word}, a word of the task`;
    pins.push(...hits.map(({ path, start_line, end_line }): Pin => ({ path, span: [start_line, end_line], reason })));
  }
  if (pins.length > 0) await context.retrieveAround(pins.slice(0, MAX.pins));
}
