// Edits in the form that tools give them: one string for another, or a file's whole text.
import { splitLines } from "../core/text.ts";
import { isNotebook } from "../languages/notebook.ts";
import { isCode, languageOf } from "../languages/registry.ts";
import type { Draft } from "./draft.ts";
import { applyEdit, create } from "./from-blocks.ts";
import { checkNoPlaceholder } from "./guard/placeholders.ts";
import { findMatches, occursIn } from "./match/matching.ts";
import { readMeantFile } from "./match/path-names.ts";
import { replaceLines, type Replacement } from "./match/replacement.ts";
import { listOf, Refusal } from "./refusal.ts";
import { isBlank, widthOf } from "./text/indentation.ts";
import { searchableLines } from "./text/notebook.ts";
import { type TextFile, textsOf, withFinalNewline } from "./text/text-file.ts";

export interface StringEdit {
  readonly old: string;
  readonly fresh: string;
  readonly everywhere?: boolean;
}

const LINE_NUMBER = /^ *\d+(\t|→|: ?|\| ?)/;
/** A line that is meant to stand further out than the one before it. */
const STANDS_OUT = /^([\s)\]}@]|(else|elif|except|finally|end|case|default|def|class|func|function|export)\b)/;

/** Returns the path of the file that was meant. */
export async function replaceString(draft: Draft, name: string, given: StringEdit): Promise<string> {
  const literal = { ...given, old: given.old.replaceAll("\r\n", "\n"), fresh: given.fresh.replaceAll("\r\n", "\n") };
  if (literal.old.trim() === "") {
    if (!await draft.has(name) || textsOf(await draft.read(name)).every(isBlank)) {
      return await writeText(draft, name, literal.fresh);
    }
    throw new Refusal("old_string is empty. To add code, give a line next to it, and repeat that line in new_string.");
  }
  const readings = [literal, withoutNumbers(literal), unescaped(literal)];
  let file = await readMeantFile(draft, name, readings.map(asLines));
  const [text, lines] = [textsOf(file).join("\n") + "\n", searchableLines(file)];
  const fits = (one: StringEdit): boolean =>
    offsetsOf(one.old, text).length > 0 || occursIn(lines, asLines(one).search);
  const edit = readings.find(fits) ?? literal;
  const real = new Set(lines);
  try {
    for (const replacement of replacementsIn(file, text, edit)) file = applyEdit(file, replacement, draft.notes);
  } catch (error) {
    throw error instanceof Refusal ? inToolsWords(error, real) : error;
  }
  draft.write(file);
  return file.path;
}

/** A file that exists keeps its encoding and line endings. New code ends in a newline, which models forget. */
export async function writeText(draft: Draft, name: string, text: string): Promise<string> {
  const lines = splitLines(text);
  const file = await draft.has(name) ? await draft.read(name) : undefined;
  if (!file?.lines.length) return await create(draft, name, lines, text.endsWith("\n") || isCode(languageOf(name)));
  checkNoPlaceholder(file.path, textsOf(file), lines);
  const replaced = replaceLines(file, 0, file.lines.length, lines);
  // Trailing spaces too are as given: they may be what is to change.
  const exact = { ...replaced, lines: replaced.lines.map(({ ending }, at) => ({ text: lines[at], ending })) };
  draft.write(text.endsWith("\n") ? withFinalNewline(exact, true) : exact);
  return file.path;
}

/** From the last to the first, so that line numbers hold. Without an exact occurrence, the usual looser matching. */
function replacementsIn(file: TextFile, text: string, edit: StringEdit): Replacement[] {
  const offsets = isNotebook(file.path) ? [] : offsetsOf(edit.old, text);
  if (offsets.length === 0) return [asLines(edit)];
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length - 1;
  if (offsets.length > 1 && !edit.everywhere) {
    if (findMatches(textsOf(file), asLines(edit).search).filter(({ kind }) => kind === "exact").length === 1) {
      return [asLines(edit)];
    }
    throw new Refusal(
      `old_string is in ${offsets.length} places of ${file.path}, at lines ${
        listOf(offsets.map((offset) => lineAt(offset) + 1))
      }. Add the lines above or below the one you mean, or set replace_all.`,
    );
  }
  const groups: { from: number; to: number; offsets: number[] }[] = [];
  for (const offset of offsets) {
    const end = offset + edit.old.length;
    const endsLine = edit.old.endsWith("\n");
    const [from, to] = [text.slice(0, offset).lastIndexOf("\n") + 1, endsLine ? end : text.indexOf("\n", end) + 1];
    const last = groups.at(-1);
    if (last && from < last.to) Object.assign(last, { to, offsets: [...last.offsets, offset] });
    else groups.push({ from, to, offsets: [offset] });
  }
  return groups.reverse().map(({ from, to, offsets }) => {
    const lead = text.slice(from, offsets[0]);
    if (!edit.everywhere && lostItsIndentation(lead, edit) && to === offsets[0] + edit.old.length + 1) {
      return asLines(edit);
    }
    const rest = offsets.map((offset, at) => edit.fresh + text.slice(offset + edit.old.length, offsets[at + 1] ?? to));
    const replace = lead + rest.join("");
    const isRemoved = edit.fresh === "" && isBlank(replace);
    return {
      search: splitLines(text.slice(from, to)),
      replace: isRemoved ? [] : splitLines(replace),
      start: lineAt(from),
    };
  });
}

/** Where `part` stands without cutting a word or a number. Failing that, where one such as `old_` starts a word. */
function offsetsOf(part: string, text: string): number[] {
  const cutsWord = (at: number): boolean =>
    at > 0 && /^(\w\w|\d\.\d)/.test(text.slice(at - 1, at + 2)) && !/^\\[nt]$/.test(text.slice(at - 2, at));
  const starts: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) {
    if (!cutsWord(at)) starts.push(at);
  }
  const whole = starts.filter((at) => !cutsWord(at + part.length));
  return whole.length === 0 && part.endsWith("_") ? starts : whole;
}

/** Whether one line was quoted without its indentation, and all the new lines were written as if it had none. */
function lostItsIndentation(lead: string, { old, fresh }: StringEdit): boolean {
  if (lead === "" || !isBlank(lead) || old.includes("\n")) return false;
  const [first, ...others] = fresh.split("\n");
  const blank = others.findIndex(isBlank);
  const adjoining = others.slice(0, blank < 0 ? undefined : blank);
  const depth = widthOf(`${lead}x`);
  const opensBlock = /[:{([]\s*$/.test(first) && adjoining.length > 0 && widthOf(adjoining[0]) <= depth;
  const closes = adjoining.findIndex((line) => widthOf(line) < depth);
  return opensBlock || (closes >= 0 && !STANDS_OUT.test(adjoining[closes]));
}

function asLines({ old, fresh }: StringEdit): Replacement {
  return { search: splitLines(old), replace: splitLines(fresh) };
}

/** As other agents' tools, and `cat -n`, show a file. */
function withoutNumbers(edit: StringEdit): StringEdit {
  if (!splitLines(edit.old).every((line) => LINE_NUMBER.test(line))) return edit;
  const bare = (text: string): string => text.split("\n").map((line) => line.replace(LINE_NUMBER, "")).join("\n");
  return { ...edit, old: bare(edit.old), fresh: bare(edit.fresh) };
}

/** Small models escape a string for JSON twice. */
function unescaped(edit: StringEdit): StringEdit {
  const plain = (text: string): string =>
    text.replace(/\\([nt"\\])/g, (_, letter: string) => ({ n: "\n", t: "\t" })[letter] ?? letter);
  return edit.old.includes("\n") ? edit : { ...edit, old: plain(edit.old), fresh: plain(edit.fresh) };
}

function inToolsWords({ message, kind }: Refusal, quoted: ReadonlySet<string>): Refusal {
  const reword = (line: string): string =>
    line.replace(/\bSEARCH\b/g, "old_string").replace(/\bREPLACE\b/g, "new_string");
  return new Refusal(message.split("\n").map((line) => quoted.has(line) ? line : reword(line)).join("\n"), kind);
}
