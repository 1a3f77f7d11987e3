import { decodeText } from "../../core/decode.ts";
import { parseJsonc } from "../../core/jsonc.ts";
import { splitLines } from "../../core/text.ts";
import { tomlProblem } from "../../core/toml.ts";
import { ParseTimeout, syntaxErrors } from "../../languages/extract.ts";
import { languageOf } from "../../languages/registry.ts";
import type { SyntaxProblem } from "../../languages/types.ts";
import { abridge, quoteLines, Refusal } from "../refusal.ts";

/** Refuses a file that has more syntax errors than it had. */
export async function checkSyntax(path: string, before?: Uint8Array, after?: Uint8Array): Promise<void> {
  const [oldText = "", newText] = [before, after].map((bytes) => bytes && decodeText(bytes)?.text);
  if (!newText || newText === oldText) return;
  const problems = await problemsIn(path, newText);
  if (problems.length === 0) return;
  const oldProblems = oldText ? await problemsIn(path, oldText) : [];
  if (problems.length <= oldProblems.length) return;
  const [oldLines, lines] = [splitLines(oldText), splitLines(newText)];
  const known = new Set(oldProblems.map(({ line }) => oldLines[line - 1]));
  const { line, message } = problems.find(({ line }) => !known.has(lines[line - 1])) ?? problems[0];
  throw new Refusal(
    `The edit breaks the syntax of ${path} at line ${line}: ${abridge(message)}. It would read:\n` +
      quoteLines(lines.slice(Math.max(0, line - 3), line + 2)),
  );
}

async function problemsIn(path: string, text: string): Promise<SyntaxProblem[]> {
  if (path.endsWith(".json")) return [parseJsonc(text, !ALLOWS_COMMENTS.test(path)).problem ?? []].flat();
  if (MAKEFILE.test(path)) return recipeProblems(splitLines(text));
  if (path.endsWith(".toml")) return [tomlProblem(text) ?? []].flat();
  try {
    return await syntaxErrors(languageOf(path), text);
  } catch (error) {
    if (error instanceof ParseTimeout) return [{ line: 1, message: "it takes too long to parse" }];
    throw error;
  }
}

const ALLOWS_COMMENTS = /(^|\/)([jt]sconfig[^/]*|deno|devcontainer|settings|launch|tasks|\.[^/]*rc)\.json$/;
const MAKEFILE = /(^|\/)(GNU)?makefile$|\.mk$/i;
const RULE = /^[^\s#=][^#=]*:[^=]*$/;
/** What make reads by itself, and so may be indented with spaces. */
const STATEMENT =
  /^ +(#|\$[({]|(ifn?eq|ifn?def|else|endif|-?include|(un)?export|override|define|endef|vpath)\b|[^\s=]+\s*[:+?!]*=|\S+\s*:)/;

function recipeProblems(lines: readonly string[]): SyntaxProblem[] {
  if (lines.some((line) => line.startsWith(".RECIPEPREFIX"))) return [];
  const problems: SyntaxProblem[] = [];
  let [inRule, inDefine] = [false, false];
  for (const [at, line] of lines.entries()) {
    if (/^ *(define|endef)\b/.test(line)) inDefine = line.trimStart().startsWith("define");
    if (inDefine || lines[at - 1]?.endsWith("\\")) continue;
    if (/^[^\s#]/.test(line) && !/^(ifn?eq|ifn?def|else|endif)\b/.test(line)) inRule = RULE.test(line);
    else if (inRule && /^ +\S/.test(line) && !STATEMENT.test(line)) {
      problems.push({ line: at + 1, message: "a recipe uses tabs, not spaces" });
    }
  }
  return problems;
}
