// An edit that quotes or writes the headings under which a notebook's cells are shown. It may span cells, and add some.
import { cellHeading } from "../../languages/notebook.ts";
import { Refusal } from "../refusal.ts";
import { isBlank } from "../text/indentation.ts";
import { type Cell, cellsOf, withCellAt, withContent } from "../text/notebook.ts";
import { type Line, type TextFile, textsOf } from "../text/text-file.ts";
import { applyReplacement, type Replacement } from "./replacement.ts";

const HEADING = /^\s*# %%(?: (?:new )?cell(?: \d+\w?)?(?: \[(\w+)\])?| \[(markdown)\])\s*$/;

interface Section {
  readonly heading: string;
  readonly lines: Line[];
}

export function usesHeadings({ search, replace }: Replacement): boolean {
  return [...search, ...replace].some((line) => HEADING.test(line));
}

export function editUnderHeadings(file: TextFile, edit: Replacement, notes: Set<string>): TextFile {
  const cells = cellsOf(file);
  if (cells.some(({ content }) => textsOf(content).some((line) => HEADING.test(line)))) {
    throw new Refusal(
      `Leave the "# %% cell" lines out of this edit of ${file.path}, and write one edit for each cell.`,
    );
  }
  const lines = cells.flatMap((cell) => [
    { text: headingOf(cell), ending: "\n" },
    ...cell.content.lines.map(({ text, ending }) => ({ text, ending: ending || "\n" })),
  ]);
  const sections = sectionsOf(applyReplacement({ ...file, lines }, withOuterHeadings(edit), notes));
  const places = placesOf(file, cells, sections);
  let edited = file;
  // From the last to the first, so that the cells above keep their numbers and their place in the JSON.
  for (const [at, { heading, lines }] of [...sections.entries()].reverse()) {
    const cell = cells[places.indexOf(at)];
    const body = lines.slice(0, lines.findLastIndex(({ text }) => !isBlank(text)) + 1);
    if (!cell) {
      const type = HEADING.exec(heading)!.slice(1).find(Boolean) ?? "code";
      edited = withCellAt(edited, places.filter((place) => place < at).length, type, body.map(({ text }) => text));
    } else if (textOf(lines) !== textOf(cell.content.lines)) {
      edited = withContent(edited, cell, { ...cell.content, lines: body });
    }
  }
  return edited;
}

function headingOf({ number, type }: Cell): string {
  return cellHeading(number, type);
}

function textOf(lines: readonly Line[]): string {
  return lines.map(({ text }) => text).join("\n").trimEnd();
}

/** A heading at either end of SEARCH that REPLACE leaves out was only there to say where. */
function withOuterHeadings(edit: Replacement): Replacement {
  const { search, replace } = edit;
  const dropped = (line: string | undefined): string[] =>
    line && HEADING.test(line) && !replace.includes(line) && !replace.every(isBlank) ? [line] : [];
  return { ...edit, replace: [...dropped(search[0]), ...replace, ...dropped(search.slice(1).at(-1))] };
}

function sectionsOf({ path, lines }: TextFile): Section[] {
  const sections: Section[] = [];
  for (const line of lines) {
    if (HEADING.test(line.text)) sections.push({ heading: line.text.trim(), lines: [] });
    else if (sections.length > 0) sections.at(-1)!.lines.push(line);
    else if (!isBlank(line.text)) throw new Refusal(`Text in ${path} belongs under a "# %% cell" line.`);
  }
  return sections;
}

/** Which section each cell has become. A new one may have been given the number of the cell after it. */
function placesOf({ path }: TextFile, cells: readonly Cell[], sections: readonly Section[]): number[] {
  let next = 0;
  return cells.map((cell) => {
    const headed = [...sections.keys()].filter((at) => at >= next && sections[at].heading === headingOf(cell));
    const place = headed.find((at) => textOf(sections[at].lines) === textOf(cell.content.lines)) ?? headed.at(0);
    if (place === undefined) {
      throw new Refusal(
        `Keep the line "${headingOf(cell)}" of ${path} as it is: a cell can be changed or emptied, but not removed. ` +
          'To add one, start it with "# %% new cell".',
      );
    }
    next = place + 1;
    return place;
  });
}
