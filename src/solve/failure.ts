import { isTestPath } from "../core/path-kinds.ts";
import { countTokens } from "../core/tokens.ts";
import type { Attempt, Brief } from "./attempt.ts";
import { framesIn } from "./frames.ts";
import { clip, fenced, paragraphs, section } from "./prompt.ts";
import { dedent, indentOf, sourceLines } from "./source-lines.ts";

export interface FailureFocus {
  /** The partial success that the shown code includes, if any. */
  readonly base?: Attempt;
  /** The attempt to learn from. */
  readonly last?: Attempt;
}

const MAX_TEST_LINES = 8;
const PATCH_SHARE = 0.4;

/** How the code as shown fails, then how the last attempt did, within the room that was set aside for both. */
export async function describeFailure(brief: Brief, { base, last }: FailureFocus): Promise<string> {
  const { failure: room } = brief.room;
  const standing = await explain(base?.tested?.verdict.failure ?? brief.baseline.failure, brief);
  if (!last || last === base) return clip(standing, room);
  const lesson = describeAttempt(last, room);
  const first = clip(standing, Math.max(room / 2, room - countTokens(lesson)));
  return paragraphs(first, clip(lesson, room - countTokens(first)));
}

function describeAttempt({ tested, failure }: Attempt, room: number): string {
  if (!tested) return failure;
  const changedLines = tested.patch.split("\n").filter((line) => /^[-+]/.test(line) && !line.startsWith("--- "));
  const edit = fenced(clip(changedLines.join("\n"), room * PATCH_SHARE), "diff");
  return paragraphs(section("Your last edit was not enough, and has been undone:", edit), failure);
}

/** Most runners say what was expected but not of which call, so the lines of the test come first. */
async function explain(failure: string, { scope }: Brief): Promise<string> {
  const frames = framesIn(failure, scope.root, scope.paths).filter(({ path }) => isTestPath(path));
  const frame = frames.filter(({ path }) => path === frames[0].path).slice(0, 2).sort((a, b) => b.line - a.line)[0];
  const lines = frame ? await sourceLines(scope.root, frame.path) : [];
  const failing = lines[(frame?.line ?? 0) - 1];
  const test = failing?.trim() && !failure.includes(failing.trim()) ? fenced(leadUpTo(lines, frame.line - 1)) : "";
  return paragraphs(section("This test fails:", test), section("Test output:", failure));
}

/** The statement at `index`, after those before it in its block. */
function leadUpTo(lines: readonly string[], index: number): string {
  const depth = indentOf(lines[index]);
  let [start, end] = [index, index + 1];
  const continues = (line: string): boolean =>
    indentOf(line) > depth || (indentOf(line) === depth && /^\s*[)\]}]/.test(line));
  while (end < lines.length && end - index < MAX_TEST_LINES && continues(lines[end])) end++;
  const belongs = (line: string): boolean => depth > 0 && (line.trim() === "" || indentOf(line) >= depth);
  while (start > 0 && end - start < MAX_TEST_LINES && belongs(lines[start - 1])) start--;
  while (lines[start].trim() === "") start++;
  return dedent(lines.slice(start, end));
}
