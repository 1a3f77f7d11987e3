import type { Emit } from "../core/events.ts";
import { some } from "../core/format.ts";
import { countTokens } from "../core/tokens.ts";
import { specOf } from "./arguments.ts";
import { bash } from "./bash.ts";
import { edit, write } from "./edit.ts";
import { glob } from "./glob.ts";
import { read } from "./read.ts";
import { rename } from "./rename/rename.ts";
import { search } from "./search/search.ts";
import type { OutsideTool, Site } from "./tool.ts";
import type { AnyTool } from "./toolbox.ts";
import type { WorkingCopy } from "./working-copy.ts";

/** They change nothing and run nothing. */
export const READING_TOOLS: readonly AnyTool<Site>[] = [read, search, glob];
export const ALL_TOOLS: readonly AnyTool<WorkingCopy>[] = [...READING_TOOLS, edit, write, rename, bash];

const OUTSIDE_SHARE = 0.15;

/** Those of the caller's tools whose descriptions the window has room for. */
export function affordable(
  offered: readonly OutsideTool[] | undefined,
  promptTokens: number,
  emit: Emit,
): AnyTool<Site>[] {
  let room = promptTokens * OUTSIDE_SHARE;
  const tools = (offered ?? []).map((tool): AnyTool<Site> => ({
    ...tool,
    parameters: {},
    run: (given, { run }) => tool.run(given, run.signal),
  }));
  const kept = tools.filter((tool) => {
    const tokens = countTokens(JSON.stringify(specOf(tool)));
    return tokens <= room && (room -= tokens) >= 0;
  });
  const names = tools.filter((tool) => !kept.includes(tool)).map(({ name }) => name);
  if (names.length > 0) emit({ type: "warning", message: `The window has no room for the tools ${some(names, 6)}.` });
  return kept;
}
