// An edit of a notebook, written as a cell's plain code or as the file's JSON.
import { lineAt } from "../../core/jsonc.ts";
import { closestFit, findMatches, FITS } from "./matching.ts";
import { describeMiss } from "./nearest-lines.ts";
import { applyReplacement, type Replacement } from "./replacement.ts";
import { listOf, Refusal } from "../refusal.ts";
import { maskLines } from "../text/masking.ts";
import { type TextFile, textsOf, wholeText } from "../text/text-file.ts";
import { type Cell, cellsOf, withContent } from "../text/notebook.ts";
import { fromEscaped, fromListItems } from "./cell-escapes.ts";
import { editUnderHeadings, usesHeadings } from "./cell-headings.ts";

interface CellEdit {
  readonly cell: Cell;
  readonly edit: Replacement;
}

export function editNotebook(file: TextFile, edit: Replacement, notes: Set<string>): TextFile {
  const cells = cellsOf(file);
  const lines = textsOf(file);
  if (cells.length === 0 || edit.search.length === 0) return applyReplacement(file, edit, notes);
  if (usesHeadings(edit)) return editUnderHeadings(file, edit, notes);
  const found = isJson(file, cells, edit) ? inSourceList(file, cells, edit) : inCell(file, cells, edit);
  if (found) return withContent(file, found.cell, applyReplacement(found.cell.content, found.edit, notes));
  if (closestFit(lines, edit.search) || edit.search.some((line) => /^\s*"/.test(line))) {
    return applyReplacement(file, edit, notes);
  }
  const code = cells.flatMap(({ content }) => textsOf(content));
  if (closestFit(code, edit.search)) throw new Refusal(`SEARCH spans cells of ${file.path}. Write one edit for each.`);
  throw new Refusal(describeMiss(`the cells of ${file.path}`, code, edit.search));
}

/** Whether SEARCH quotes whole lines of the file. A cell's code may look like JSON too, so the closer fit decides. */
function isJson(file: TextFile, cells: readonly Cell[], { search }: Replacement): boolean {
  if (findMatches(textsOf(file), search).length === 0) return false;
  const [asJson, asCode] = [rankOf(file, search), Math.min(...cells.map(({ content }) => rankOf(content, search)))];
  if (asJson !== asCode) return asJson < asCode;
  throw new Refusal(`SEARCH fits both a cell of ${file.path} and its JSON. Add the lines above or below it.`);
}

/** Lower for a closer fit, and infinite for none. */
function rankOf(text: TextFile, search: readonly string[]): number {
  const fit = closestFit(textsOf(text), search);
  return fit ? FITS.indexOf(fit) : Infinity;
}

/** An edit of the JSON that changes only lines of one cell's list. Made in the cell, it cannot miss a comma. */
function inSourceList(file: TextFile, cells: readonly Cell[], edit: Replacement): CellEdit | undefined {
  const matches = findMatches(textsOf(file), edit.search);
  const match = matches.length === 1 ? matches[0] : matches.find(({ start }) => start === edit.start);
  if (!match) return undefined;
  const json = wholeText(file);
  for (const cell of cells) {
    const items = cell.source.children ?? [];
    if (items.length === 0) continue;
    const first = lineAt(json, items[0].offset) - 1;
    const inside = match.positions.map((line) => line !== undefined && line >= first && line < first + items.length);
    if (!inside.includes(true) || lineAt(json, items.at(-1)!.offset) !== first + items.length) continue;
    const [above, below] = [inside.indexOf(true), inside.length - 1 - inside.lastIndexOf(true)];
    const sides = [edit.search, edit.replace];
    const [oldFrame, newFrame] = sides.map((side) => [...side.slice(0, above), ...side.slice(side.length - below)]);
    const [search, replace] = sides.map((side) => fromListItems(side.slice(above, side.length - below)));
    const isWithin = search && replace && oldFrame.join("\n") === newFrame.join("\n") &&
      edit.replace.length >= above + below;
    if (!isWithin || findMatches(textsOf(cell.content), search).length === 0) return undefined;
    return { cell, edit: { search, replace, start: match.positions[above]! - first } };
  }
}

/** The one cell that SEARCH fits best: as it stands, or else read as JSON's list items or escapes. */
function inCell(file: TextFile, cells: readonly Cell[], edit: Replacement): CellEdit | undefined {
  const listed = fromListItems(edit.search);
  const readings: Replacement[] = [
    edit,
    ...listed ? [{ search: listed, replace: fromListItems(edit.replace) ?? edit.replace }] : [],
    { search: fromEscaped(edit.search), replace: fromEscaped(edit.replace) },
  ];
  for (const reading of readings.filter(({ search }) => search.some((line) => line.trim() !== ""))) {
    const ranks = cells.map(({ content }) => rankOf(content, reading.search));
    const best = Math.min(...ranks);
    if (best === Infinity) continue;
    const [cell, ...others] = cells.filter((_, at) => ranks[at] === best);
    if (others.length === 0) return { cell, edit: reading === edit ? withoutStrayEscapes(cell, edit) : reading };
    throw new Refusal(
      `SEARCH matches cells ${listOf([cell, ...others].map(({ number }) => number))} of ${file.path}. ` +
        "Add more context: the lines above or below the one you mean.",
    );
  }
}

const SHELL_OR_MAGIC = /^\s*[!%]/;

/** A SEARCH with nothing to escape reads the same both ways, so only the result tells whether REPLACE is escaped. */
function withoutStrayEscapes({ content, type }: Cell, edit: Replacement): Replacement {
  const isCode = type === "code";
  if (edit.search.some((line) => /["\\]/.test(line)) || !edit.replace.some((line) => line.includes("\\"))) return edit;
  const strays = (text: TextFile): number =>
    (isCode ? maskLines("python", textsOf(text).filter((line) => !SHELL_OR_MAGIC.test(line))) : textsOf(text)).join(
      "\n",
    ).match(isCode ? /\\["n]/g : /\\"|\\n$/gm)
      ?.length ?? 0;
  const isEscaped = !edit.replace.some((line) => /(?<!\\)"/.test(line)) &&
    strays(applyReplacement(content, edit, new Set())) > strays(content);
  return isEscaped ? { ...edit, replace: fromEscaped(edit.replace) } : edit;
}
