// Asks the model which file a task needs, where nothing else says so.
import { posix } from "node:path";
import { clip, section } from "../../../core/prompt-text.ts";
import { describeFailure } from "../failure-report.ts";
import type { Attempt } from "../strategy.ts";
import { fileMeant, type FileTarget } from "./file-names.ts";
import { FILE_INSTRUCTIONS } from "./write-file.ts";

const OPENING = "The file is `";
const LISTING_TOKENS = 120;
const PATH_TOKENS = 40;

/** The reply, less what was begun for it. */
export async function askForPath(attempt: Attempt): Promise<string> {
  const { model, scope, history, context } = attempt;
  const top = scope.paths.map((path) => path.replace(/\/.*/, "/"));
  const listing = [...new Set([...scope.shownPaths, ...top])].join("\n");
  const prefill = model.capabilities.prefill ? OPENING : undefined;
  const prompt = await model.fit({
    parts: {
      instructions: FILE_INSTRUCTIONS,
      project_notes: attempt.notes,
      task: attempt.task,
      sources: context.hasMap
        ? context.preface
        : section("Some of the repository's files:", clip(listing, LISTING_TOKENS)),
      previous_attempt: await describeFailure(attempt, { last: history.at(-1) }),
    },
    request: "Which file must be created or changed? Answer with its path and nothing else.",
    prefill,
  });
  const { text } = await model.send(prompt, {
    purpose: "pick",
    maxTokens: prefill && attempt.size === "tiny" ? PATH_TOKENS : undefined,
    isComplete: (text) => prefill !== undefined && /^[^`\n]+`/.test(text.slice(OPENING.length)),
  });
  return prefill && text.startsWith(prefill) ? text.slice(prefill.length) : text;
}

/** The first file that a reply names. A path that stands alone needs no known extension. */
export function fileIn(reply: string, paths: readonly string[]): FileTarget | undefined {
  const words = reply.match(/[\p{L}\p{N}_@+./\\-]*[\p{L}\p{N}_]/gu) ?? [];
  const known = words.values().map((word) => fileMeant(word, paths)).find(Boolean);
  const isAlone = words.length === 1 && /[./]/.test(words[0]!);
  return known ?? (isAlone ? { path: posix.normalize(words[0]!), isNew: true } : undefined);
}
