// The only module that knows @clack/prompts. Questions go to standard error, so results can be piped meanwhile.
import type * as Clack from "@clack/prompts";
import { InterruptedError } from "../core/errors.ts";
import type { Prompter, TextQuestion } from "../present/questions.ts";
import { printable } from "../present/text.ts";

type Prompt<T> = (clack: typeof Clack, options: { message: string } & Clack.CommonOptions) => Promise<T | symbol>;

export class LinePrompter implements Prompter {
  constructor(readonly note: Prompter["note"], private readonly signal: AbortSignal) {}

  async text({ message, offered, check }: TextQuestion): Promise<string> {
    const initialValue = offered && printable(offered).replaceAll("\n", "\\n");
    const validate = (typed: string | undefined): string | undefined => check?.(typed?.trim() ?? "");
    return (await this.#ask<string>(message, (clack, options) => clack.text({ ...options, initialValue, validate })))
      .trim();
  }

  yesOrNo(message: string): Promise<boolean> {
    return this.#ask<boolean>(message, (clack, options) => clack.confirm({ ...options, initialValue: false }));
  }

  /** `labels` has the words for each choice, of which the first is the default. */
  async choice<Choice extends string>(message: string, labels: Readonly<Record<Choice, string>>): Promise<Choice> {
    const choices = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
    return await this.#ask<string>(
      message,
      (clack, options) => clack.select({ ...options, options: choices }),
    ) as Choice;
  }

  /** Any number of the items, or none. */
  several(message: string, items: readonly string[]): Promise<string[]> {
    const choices = items.map((value) => ({ value, label: printable(value) }));
    return this.#ask<string[]>(
      message,
      (clack, options) => clack.multiselect({ ...options, options: choices, required: false }),
    );
  }

  async #ask<T>(message: string, prompt: Prompt<T>): Promise<T> {
    this.note();
    const [clack, { stderr }] = await Promise.all([import("@clack/prompts"), import("node:process")]);
    const answer = await prompt(clack, {
      message: printable(message),
      output: stderr,
      signal: this.signal,
      withGuide: false,
    });
    if (clack.isCancel(answer)) throw new InterruptedError();
    return answer as T;
  }
}
