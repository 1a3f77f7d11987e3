// What `retrieve` and `solve` share.
import { SWITCH, TEXT } from "../config/values.ts";
import type { RunContext } from "../core/run-context.ts";
import { tokensAreEstimated } from "../core/tokens.ts";
import { prepareKnowledge } from "../knowledge/prepare.ts";
import type { ContextFile, RetrievalResult } from "../retrieval/types.ts";
import type { Flags, Invocation } from "./command.ts";
import { SETTING_FLAGS } from "./settings.ts";
import { TASK_FLAGS } from "./task.ts";

export const RETRIEVAL_FLAGS = {
  ...TASK_FLAGS,
  ...SETTING_FLAGS,
  prepare: { type: SWITCH, help: "run index and enrich first" },
  no_refresh: { type: SWITCH, help: "do not index the changed files first" },
  file: { type: TEXT, placeholder: "PATH", repeats: true, help: "a file that matters; may be repeated" },
  symbol: { type: TEXT, placeholder: "NAME", repeats: true, help: "a definition that matters; may be repeated" },
} as const satisfies Flags;

export async function prepareRetrieval({ flags }: Invocation<typeof RETRIEVAL_FLAGS>, run: RunContext): Promise<void> {
  await prepareKnowledge(run, { prepare: flags.prepare ?? false, refresh: !flags.no_refresh });
  if (tokensAreEstimated()) {
    run.emit({
      type: "warning",
      message: "The tokenizer could not load, so token counts are estimates on the high side.",
    });
  }
}

export function filesJson({ files }: RetrievalResult): Pick<ContextFile, "path" | "tier" | "tokens" | "spans">[] {
  return files.map(({ path, tier, tokens, spans }) => ({ path, tier, tokens, spans }));
}
