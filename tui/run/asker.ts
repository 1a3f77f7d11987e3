import { InterruptedError } from "../../src/core/errors.ts";
import type { Prompter } from "../../src/present/questions.ts";
import type { Display } from "../display.ts";
import type { Names } from "../names.ts";
import { choice } from "../panels/choice.ts";
import { textField } from "../panels/text-field.ts";
import { dim, hang } from "../styled.ts";

/** What every question of a run needs. */
export interface Asker {
  readonly display: Display;
  readonly signal: AbortSignal;
  readonly names: Names;
  /** Aborts the signal. */
  stop(): void;
}

/** The questions of every screen, such as for a missing value, asked in panels. */
export function prompterOf({ display, signal, stop }: Asker): Prompter {
  const settle = <T>(message: string, answer: T | undefined, words: string): T => {
    if (answer === undefined) {
      stop();
      throw new InterruptedError();
    }
    display.printAll(hang(dim("? "), [dim(`${message} `), words], display.room.columns));
    return answer;
  };
  return {
    note: (...lines) => display.printAll(lines),
    async text(question): Promise<string> {
      const answer = await display.ask(signal, textField({ ...question, escapeHint: "stop" }));
      return settle(question.message, answer, answer ?? "");
    },
    async yesOrNo(message): Promise<boolean> {
      const options = [{ key: "y", label: "Yes", value: true }, { key: "n", label: "No", value: false }];
      const onEscape = { value: undefined, hint: "stop" };
      const answer = await display.ask(
        signal,
        choice<boolean | undefined>({ title: message, options, initial: 1, onEscape }),
      );
      return settle(message, answer, answer ? "Yes" : "No");
    },
  };
}
