// Puts new lines in the place of matched ones, and touches nothing else.
import { diffArrays } from "diff";
import { isCode, languageOf } from "../../languages/registry.ts";
import { checkNoPlaceholder } from "../guard/placeholders.ts";
import { listOf, quoteLines, Refusal } from "../refusal.ts";
import { indentOf, isBlank, type LinePair, shiftLike, styleOf } from "../text/indentation.ts";
import { continuesData, maskLines } from "../text/masking.ts";
import { inRealSpelling } from "../text/respelling.ts";
import { type Line, spliceLines, type TextFile, textsOf } from "../text/text-file.ts";
import { closestFit, findFragments, findMatches, type Match, matchAt } from "./matching.ts";
import { describeMiss } from "./nearest-lines.ts";
import { hasRedaction } from "./redactions.ts";

export interface Replacement {
  readonly search: readonly string[];
  readonly replace: readonly string[];
  /** Where a diff says that `search` starts (0-based). It settles a tie between exact matches. */
  readonly start?: number;
}

export function applyReplacement(file: TextFile, edit: Replacement, notes: Set<string>): TextFile {
  const lines = textsOf(file);
  checkNoPlaceholder(file.path, edit.search, edit.replace);
  const matches = findMatches(lines, edit.search);
  const prefersFragment = matches[0]?.kind === "typography" && edit.replace.length === 1 &&
    closestFit(lines, edit.search) === "fragment";
  if (matches.length === 0 || prefersFragment) return replaceFragment(file, edit, notes);
  const match = matches.length === 1
    ? matches[0]
    : matches.find(({ start, kind }) => kind === "exact" && start === edit.start);
  if (!match && edit.search.length === 0) {
    throw new Refusal(`A hunk for ${file.path} has no place. Add the lines above and below it as context.`);
  }
  if (!match) throw ambiguous(file.path, matches.map(({ start }) => start));
  const real = match.positions.map((at) => at === undefined ? "" : lines[at]);
  const spelt = match.kind === "exact" ? edit : inRealSpelling(real, edit.search, edit.replace);
  const replace = reindentAroundStrings(file, match, spelt);
  const place = `${file.path}:${match.start + 1}`;
  if (match.kind === "typography") notes.add(`${place}: inexact match, differing in typography. The file's is kept.`);
  else if (match.kind === "spacing") notes.add(`${place}: inexact match, differing in whitespace only.`);
  else if (replace !== spelt.replace) notes.add(`${place}: indented with tabs, like the file.`);
  return spliceLines(file, match.start, match.end, mergedLines(file, match, spelt, replace));
}

/** Replaces lines `start` to `end` (0-based, exclusive). Those that stay keep their endings and trailing spaces. */
export function replaceLines(file: TextFile, start: number, end: number, lines: readonly string[]): TextFile {
  const search = file.lines.slice(start, end).map((line) => line.text.trimEnd());
  const match = matchAt(start, search.length, "exact");
  const replace = lines.map((line) => line.trimEnd());
  return spliceLines(file, start, end, mergedLines(file, match, { search, replace }, lines));
}

function ambiguous(path: string, starts: readonly number[]): Refusal {
  return new Refusal(
    `SEARCH matches ${starts.length} places in ${path}, at lines ${listOf(starts.map((start) => start + 1))}. ` +
      "Add more context: the lines above or below the one you mean.",
  );
}

function replaceFragment(file: TextFile, edit: Replacement, notes: Set<string>): TextFile {
  const lines = textsOf(file);
  const fragments = edit.replace.length === 1 ? findFragments(lines, edit.search) : [];
  if (fragments.length === 0) throw new Refusal(describeMiss(file.path, lines, edit.search));
  if (fragments.length > 1) throw ambiguous(file.path, fragments.map(({ line }) => line));
  const [{ line, column, text: old }] = fragments;
  const [search, replace] = [edit.search[0].trim(), edit.replace[0].trim()];
  const [fresh] = hasRedaction(search) ? [replace] : inRealSpelling([old], [search], [replace]).replace;
  const lead = fresh.indexOf(old);
  if (fresh !== old && lead >= 0 && lead <= column && lines[line].startsWith(fresh, column - lead)) {
    throw new Refusal(`Line ${line + 1} of ${file.path} already has this change:\n${quoteLines([lines[line]])}`);
  }
  notes.add(`${file.path}:${line + 1}: matched part of the line.`);
  const text = lines[line].slice(0, column) + fresh + lines[line].slice(column + old.length);
  return spliceLines(file, line, line + 1, [{ ...file.lines[line], text }]);
}

/** The inside of a string is data, unless SEARCH shows that the model moved it along with the code. */
function reindentAroundStrings(file: TextFile, match: Match, edit: Replacement): readonly string[] {
  const { search, replace } = edit;
  const shifted = reindent(file, match, edit);
  const language = languageOf(file.path);
  if (shifted === replace || !isCode(language)) return shifted;
  const lines = textsOf(file);
  const before = maskLines(language, lines);
  const movesStrings = match.positions.some((real, at) =>
    !isBlank(search[at]) && indentOf(search[at]) !== indentOf(lines[real!]) && continuesData(language, before, real!)
  );
  if (movesStrings) return shifted;
  const after = maskLines(language, lines.toSpliced(match.start, match.end - match.start, ...replace));
  return shifted.map((line, at) => continuesData(language, after, match.start + at) ? replace[at] : line);
}

function reindent(file: TextFile, match: Match, { search, replace }: Replacement): readonly string[] {
  const lines = textsOf(file);
  const pairs = search.flatMap((line, at): LinePair[] => isBlank(line) ? [] : [[line, lines[match.positions[at]!]]]);
  const style = styleOf(lines) ?? styleOf(replace) ?? "spaces";
  if (pairs.every(([written, real]) => indentOf(written) === indentOf(real))) {
    const onlyTabs = style === "tabs" && !lines.some((line) => styleOf([line]) === "spaces");
    const onlySpaces = styleOf(replace) === "spaces" && ![...search, ...replace].some((line) => line[0] === "\t");
    return onlyTabs && onlySpaces ? shiftLike(pairs, replace, style) ?? replace : replace;
  }
  const shifted = shiftLike(pairs, replace, style);
  if (shifted) return shifted;
  throw new Refusal(
    `The indentation does not fit ${file.path}, which uses ${style}. Indent SEARCH and REPLACE like the real lines:\n` +
      quoteLines(lines.slice(match.start, match.end)),
  );
}

/**
 * The file's own line wherever SEARCH and REPLACE agree or SEARCH skips a blank; else a line of `newLines`, with the
 * ending of the one that it replaces.
 */
function mergedLines(file: TextFile, match: Match, edit: Replacement, newLines: readonly string[]): Line[] {
  const merged: Line[] = [];
  let [searchAt, replaceAt, fileAt] = [0, 0, match.start];
  const nextOld = (): Line | undefined => {
    const position = match.positions[searchAt++];
    if (position === undefined) return undefined;
    while (fileAt < position) merged.push(file.lines[fileAt++]);
    return file.lines[fileAt++];
  };
  const parts = diffArrays([...edit.search], [...edit.replace]);
  for (let at = 0; at < parts.length; at++) {
    const { added, removed, count } = parts[at];
    const oldCount = added ? 0 : count;
    const newCount = !removed ? count : parts[at + 1]?.added ? parts[++at].count : 0;
    for (let step = 0; step < Math.max(oldCount, newCount); step++) {
      const old = step < oldCount ? nextOld() : undefined;
      if (step >= newCount) continue;
      const text = newLines[replaceAt++];
      if (added || removed) merged.push({ text, ending: old?.ending ?? "" });
      else if (old) merged.push(old);
    }
  }
  return merged;
}
