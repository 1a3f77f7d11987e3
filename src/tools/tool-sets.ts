import { bash } from "./bash.ts";
import { edit, write } from "./edit.ts";
import { glob } from "./glob.ts";
import { read } from "./read.ts";
import { rename } from "./rename/rename.ts";
import { search } from "./search/search.ts";
import type { Site } from "./tool.ts";
import type { AnyTool } from "./toolbox.ts";
import type { WorkingCopy } from "./working-copy.ts";

/** They change nothing and run nothing. */
export const READING_TOOLS: readonly AnyTool<Site>[] = [read, search, glob];
export const ALL_TOOLS: readonly AnyTool<WorkingCopy>[] = [...READING_TOOLS, edit, write, rename, bash];
