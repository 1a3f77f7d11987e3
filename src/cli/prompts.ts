// The only module that knows @clack/prompts. Questions go to standard error, so results can be piped meanwhile.
import { InterruptedError, NeedsInputError } from "../core/errors.ts";
import { printable } from "../present/text.ts";
import type { Invocation } from "./command.ts";

export interface TextQuestion {
  readonly message: string;
  /** Stands in the input, to be accepted or edited. */
  readonly offered?: string;
  /** What is wrong with an answer, if anything. */
  check?(answer: string): string | undefined;
}

export async function askText(invocation: Invocation, question: TextQuestion): Promise<string> {
  if (invocation.prompter) return await invocation.prompter.text(question);
  const { message, offered, check } = question;
  const { clack, options } = await prepare(invocation, message);
  const answer = await clack.text({
    ...options,
    initialValue: offered && printable(offered).replaceAll("\n", "\\n"),
    validate: (typed) => check?.(typed?.trim() ?? ""),
  });
  if (clack.isCancel(answer)) throw new InterruptedError();
  return answer.trim();
}

/** No is the default. */
export async function askYesOrNo(invocation: Invocation, message: string): Promise<boolean> {
  if (invocation.prompter) return await invocation.prompter.yesOrNo(message);
  const { clack, options } = await prepare(invocation, message);
  const answer = await clack.confirm({ ...options, initialValue: false });
  if (clack.isCancel(answer)) throw new InterruptedError();
  return answer;
}

/** `labels` has the words for each choice, of which the first is the default. */
export async function askChoice<Choice extends string>(
  invocation: Invocation,
  message: string,
  labels: Readonly<Record<Choice, string>>,
): Promise<Choice> {
  const { clack, options } = await prepare(invocation, message);
  const choices = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
  const answer = await clack.select({ ...options, options: choices });
  if (clack.isCancel(answer)) throw new InterruptedError();
  return answer as Choice;
}

/** Any number of the items, or none. */
export async function askSeveral(invocation: Invocation, message: string, items: readonly string[]): Promise<string[]> {
  const { clack, options } = await prepare(invocation, message);
  const choices = items.map((value) => ({ value, label: printable(value) }));
  const answer = await clack.multiselect({ ...options, options: choices, required: false });
  if (clack.isCancel(answer)) throw new InterruptedError();
  return answer;
}

/** A question that `--yes` answers. With nobody to ask, it fails at once. */
export async function confirm(invocation: Invocation, question: string): Promise<boolean> {
  if (invocation.flags.yes) return true;
  if (invocation.screen.canAsk) return await askYesOrNo(invocation, question);
  throw new NeedsInputError(`This needs your word, and there is no terminal to ask in: ${question}`, {
    hint: "Add --yes to agree.",
  });
}

interface Prepared {
  readonly clack: typeof import("@clack/prompts");
  readonly options: { message: string } & import("@clack/prompts").CommonOptions;
}

async function prepare({ reporter, signal }: Invocation, message: string): Promise<Prepared> {
  reporter.note();
  const [clack, { default: process }] = await Promise.all([import("@clack/prompts"), import("node:process")]);
  return { clack, options: { message: printable(message), output: process.stderr, signal, withGuide: false } };
}
