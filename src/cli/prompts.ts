// The only module that knows @clack/prompts. Questions go to standard error, so results can be piped meanwhile.
import type * as Clack from "@clack/prompts";
import { InterruptedError } from "../core/errors.ts";
import type { Prompter, TextQuestion } from "../present/questions.ts";
import { printable } from "../present/text.ts";

export class LinePrompter implements Prompter {
  constructor(readonly note: Prompter["note"], private readonly signal: AbortSignal) {}

  async text({ message, offered, check }: TextQuestion): Promise<string> {
    const initialValue = offered && printable(offered).replaceAll("\n", "\\n");
    const validate = (typed: string | undefined): string | undefined => check?.(typed?.trim() ?? "");
    const [clack, common] = await this.#open(message);
    return answerOf(await clack.text({ ...common, initialValue, validate })).trim();
  }

  async yesOrNo(message: string): Promise<boolean> {
    const [clack, common] = await this.#open(message);
    return answerOf(await clack.confirm({ ...common, initialValue: false }));
  }

  /** `labels` has the words for each choice, of which the first is the default. */
  async choice<Choice extends string>(message: string, labels: Readonly<Record<Choice, string>>): Promise<Choice> {
    const options = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
    const [clack, common] = await this.#open(message);
    return answerOf(await clack.select({ ...common, options })) as Choice;
  }

  /** Any number of the items, or none. */
  async several(message: string, items: readonly string[]): Promise<string[]> {
    const options = items.map((value) => ({ value, label: printable(value) }));
    const [clack, common] = await this.#open(message);
    return answerOf(await clack.multiselect({ ...common, options, required: false }));
  }

  async #open(message: string): Promise<[typeof Clack, { message: string } & Clack.CommonOptions]> {
    this.note();
    const [clack, { stderr }] = await Promise.all([import("@clack/prompts"), import("node:process")]);
    return [clack, { message: printable(message), output: stderr, signal: this.signal, withGuide: false }];
  }
}

/** A prompt that is cancelled answers with a symbol. */
function answerOf<T>(answer: T): Exclude<T, symbol> {
  if (typeof answer === "symbol") throw new InterruptedError();
  return answer as Exclude<T, symbol>;
}
