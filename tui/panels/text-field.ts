import type { TextQuestion } from "../../src/present/questions.ts";
import type { Panel } from "../display.ts";
import { bind } from "../keys.ts";
import { accent, bold, dim, dotted, hang, red, type Styled, wrap } from "../styled.ts";
import { TextBuffer } from "./text-buffer.ts";

export interface TextField extends TextQuestion {
  /** Stands beside the message. */
  readonly aside?: string;
  /** Stands under the message. */
  readonly help?: string;
  readonly placeholder?: string;
  /** What Esc does; it answers with undefined. */
  readonly escapeHint: string;
}

export function textField(field: TextField): (answer: (text: string | undefined) => void) => Panel {
  const buffer = new TextBuffer(field.offered);
  let refused: { text: string; problem: string } | undefined;
  return (answer) => {
    const submit = (): void => {
      const problem = field.check?.(buffer.text.trim());
      if (problem) refused = { text: buffer.text, problem };
      else answer(buffer.text.trim());
    };
    return {
      view({ columns, rows }): Styled[] {
        const heading = [
          ...wrap(dotted(bold(field.message), field.aside && dim(field.aside)), columns),
          ...field.help ? wrap(dim(field.help), columns) : [],
        ];
        const problem = refused?.text === buffer.text ? hang(red("✗ "), red(refused.problem), columns) : [];
        const left = Math.max(1, rows - heading.length - problem.length - 1);
        return [...heading, ...buffer.view(accent("❯ "), field.placeholder ?? "", columns, left), ...problem, ""];
      },
      bindings: () => [
        bind("enter", submit, "confirm"),
        bind("esc", () => answer(undefined), field.escapeHint),
        bind("up", () => buffer.moveLine(-1)),
        bind("down", () => buffer.moveLine(1)),
        ...buffer.bindings(),
      ],
      type: (text) => buffer.insert(text),
    };
  };
}
