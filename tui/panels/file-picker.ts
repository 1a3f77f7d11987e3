import type { Panel } from "../display.ts";
import { bind } from "../keys.ts";
import type { Match, Names } from "../names.ts";
import { accent, bold, clipStart, dim, green, type Styled, wrap } from "../styled.ts";
import { Selection } from "./selection.ts";
import { TextBuffer } from "./text-buffer.ts";

export interface FilePicker {
  readonly title: string;
  readonly names: Names;
  /** Offered until something is typed. */
  readonly likely: readonly string[];
}

const MAX_MATCHES = 50;
const MAX_ROWS = 12;

/** Answers with no file for Esc. */
export function filePicker({ title, names, likely }: FilePicker): (answer: (paths: string[]) => void) => Panel {
  const query = new TextBuffer();
  const selection = new Selection();
  const marked = new Set<string>();
  let searched = "";
  const matches = (): Match[] => {
    if (searched !== query.text) [searched, selection.index] = [query.text, 0];
    if (query.text || likely.length === 0) return names.search(query.text, "files", MAX_MATCHES);
    return likely.map((text) => ({ text, marked: text }));
  };
  const selected = (): string[] => matches().slice(selection.index, selection.index + 1).map(({ text }) => text);
  const toggle = (): void => selected().forEach((path) => marked.delete(path) || marked.add(path));

  return (answer) => ({
    view({ columns, rows }): Styled[] {
      const heading = wrap([bold(title), dim(marked.size > 0 ? `  ${marked.size} marked` : "")], columns);
      const line = (match: Match, isSelected: boolean): Styled => [
        marked.has(match.text) ? green("✓ ") : "",
        clipStart(isSelected ? accent(match.marked) : match.marked, columns - 4),
      ];
      const list = selection.view(matches(), Math.min(MAX_ROWS, rows - heading.length - 2), line);
      return [
        ...heading,
        ...query.view(dim("/ "), "type to search every file", columns, 1),
        ...list.length > 0 ? list : [dim("  No indexed file matches.")],
        "",
      ];
    },
    bindings: () => [
      ...selection.bindings(matches().length),
      bind("tab", toggle, "mark several"),
      bind("enter", () => {
        const paths = marked.size > 0 ? [...marked] : selected();
        if (paths.length > 0) answer(paths);
      }, "choose"),
      bind("esc", () => answer([]), "back"),
      ...query.bindings(),
    ],
    type: (text) => query.insert(text.replaceAll("\n", "")),
  });
}
