import { decodeText } from "../../core/decode.ts";
import { splitLines } from "../../core/text.ts";
import { ParseTimeout, syntaxErrors } from "../../languages/extract.ts";
import { codeOfCells, isNotebook, LEFT_OUT, readNotebook } from "../../languages/notebook.ts";
import { languageOf } from "../../languages/registry.ts";
import type { SyntaxProblem } from "../../languages/types.ts";
import type { FileChange } from "../../workspace/file-change.ts";
import { abridge, quoteLines, Refusal } from "../refusal.ts";
import { type DataFormat, dataFormatOf } from "./data-formats.ts";

/** Refuses a file that has more syntax errors than it had. `origin` is the same change, or that of its former name. */
export async function checkSyntax({ path, after }: FileChange, origin: FileChange): Promise<void> {
  const [oldText = "", newText] = [origin.before, after].map((bytes) => bytes && decodeText(bytes)?.text);
  if (newText === undefined) return;
  const format = dataFormatOf(path, oldText);
  if (format) {
    const hadFormat = dataFormatOf(origin.path, oldText)?.name === format.name;
    await checkData(path, format, hadFormat ? oldText : "", newText);
    return isNotebook(path) ? await checkCells(path, oldText, newText) : undefined;
  }
  if (!newText || newText === oldText) return;
  const problems = await problemsIn(path, newText);
  if (problems.length > 0) {
    checkNoMore(path, [oldText, newText], oldText ? await problemsIn(path, oldText) : [], problems);
  }
}

/** A file must pass each level of its format's rules that it passed before. */
async function checkData(path: string, format: DataFormat, oldText: string, newText: string): Promise<void> {
  const levels = await format.problems(path, newText, oldText);
  if (levels.every((problems) => problems.length === 0)) return;
  const oldLevels = oldText ? await format.problems(path, oldText, oldText) : [];
  for (const [at, problems] of levels.entries()) {
    checkNoMore(path, [oldText, newText], oldLevels[at] ?? [], problems, format.advice);
    // Nothing finer is known of a file that did not parse.
    if (oldLevels[0]?.length) return;
  }
}

async function checkCells(path: string, oldText: string, newText: string): Promise<void> {
  if (newText.split(LEFT_OUT).length > oldText.split(LEFT_OUT).length) {
    throw new Refusal(
      `The edit would write ${LEFT_OUT} into ${path}. That stands for data that you were not shown. ` +
        "Leave the lines that hold it as they are, in their cell.",
    );
  }
  const [old, fresh] = [oldText, newText].map(readNotebook);
  const problems = await problemsIn(path, codeOfCells(fresh), fresh.language);
  if (problems.length === 0) return;
  checkNoMore(path, [old.text, fresh.text], await problemsIn(path, codeOfCells(old), fresh.language), problems);
}

function checkNoMore(
  path: string,
  texts: readonly [old: string, fresh: string],
  oldProblems: readonly SyntaxProblem[],
  problems: readonly SyntaxProblem[],
  advice?: string,
): void {
  if (problems.length <= oldProblems.length) return;
  const [oldLines, lines] = texts.map(splitLines);
  const known = new Set(oldProblems.map(({ line }) => oldLines[line - 1]));
  const { line, message } = problems.find(({ line }) => !known.has(lines[line - 1])) ?? problems[0];
  const result = lines.length === 0
    ? "be empty."
    : `read:\n${quoteLines(lines.slice(Math.max(0, line - 3), line + 2))}`;
  const cause = `The edit breaks the syntax of ${path} at line ${line}: ${abridge(message)}. It would ${result}`;
  throw new Refusal(advice ? `${cause}\n${advice}` : cause);
}

export async function countSyntaxErrors(path: string, code: string): Promise<number> {
  return (await problemsIn(path, code)).length;
}

async function problemsIn(path: string, text: string, language: string = languageOf(path)): Promise<SyntaxProblem[]> {
  if (MAKEFILE.test(path)) return recipeProblems(splitLines(text));
  try {
    return await syntaxErrors(language, text);
  } catch (error) {
    if (error instanceof ParseTimeout) return [{ line: 1, message: "it takes too long to parse" }];
    throw error;
  }
}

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
