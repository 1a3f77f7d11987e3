import type { Panel } from "../display.ts";
import { bind } from "../keys.ts";
import { accent, bold, clip, dim, dotted, pad, type Styled, widthOf, wrap } from "../styled.ts";
import { Selection } from "./selection.ts";

export interface Option<T> {
  readonly label: string;
  readonly value: T;
  readonly note?: string;
  /** Chooses it at once. */
  readonly key?: string;
}

export interface Choice<T> {
  readonly title: string;
  /** Stands beside the title. */
  readonly aside?: string;
  /** Lines between the title and the options. */
  readonly details?: readonly Styled[];
  readonly options: readonly Option<T>[];
  /** The option that is selected at first. */
  readonly initial?: number;
  readonly onEscape?: { readonly value: T; readonly hint: string };
}

export function choice<T>(question: Choice<T>): (answer: (value: T) => void) => Panel {
  const { title, aside, details = [], options, initial = 0, onEscape } = question;
  const selection = new Selection();
  selection.index = initial;
  const labelWidth = Math.max(...options.map(({ label }) => widthOf(label)));
  return (answer) => ({
    view({ columns, rows }): Styled[] {
      const heading = [dotted(bold(title), aside && dim(aside)), ...details, ...details.length > 0 ? [""] : []].flatMap(
        (line) => wrap(line, columns),
      );
      const line = ({ label, note, key }: Option<T>, selected: boolean): Styled => [
        key ? dim(`${key} `) : "",
        pad(clip(selected ? accent(bold(label)) : label, columns - 2), Math.min(labelWidth, columns >> 1)),
        dim(note ? `  ${note}` : ""),
      ];
      return [...heading, ...selection.view(options, rows - heading.length - 1, line), ""];
    },
    bindings: () => [
      ...selection.bindings(options.length),
      bind("enter", () => answer(options[selection.index].value), "choose"),
      ...onEscape ? [bind("esc", () => answer(onEscape.value), onEscape.hint)] : [],
      ...options.flatMap(({ key, value }) => key ? [bind(key, () => answer(value))] : []),
    ],
  });
}
