import { InterruptedError } from "../../src/core/errors.ts";
import type { Prompter } from "../../src/present/questions.ts";
import { dim } from "../../src/present/text.ts";
import { Hanging } from "../components/layout.tsx";
import type { Names } from "../names.ts";
import { type Asking, choose, write } from "../panels/ask.tsx";

/** What every question of a run needs. */
export interface Asker extends Asking {
  readonly names: Names;
  /** Aborts the signal. */
  stop(): void;
}

/** For the questions that every screen puts, such as for a missing value. */
export function prompterOf(asker: Asker): Prompter {
  const settle = (message: string, answer: string | undefined): string => {
    if (answer === undefined) {
      asker.stop();
      throw new InterruptedError();
    }
    asker.display.print(<Hanging lead={dim("? ")}>{dim(message)} {answer}</Hanging>);
    return answer;
  };
  const options = [{ key: "y", label: "Yes", value: "Yes" }, { key: "n", label: "No", value: "No" }];
  return {
    text: async (field) => settle(field.message, await write(asker, { ...field, escapeHint: "stop" })),
    yesOrNo: async (title) =>
      settle(title, await choose(asker, { title, options, initial: 1, escapeHint: "stop" })) === "Yes",
    note: (...lines) => asker.display.print(...lines),
  };
}
