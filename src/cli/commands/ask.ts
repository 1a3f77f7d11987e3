import { stripVTControlCharacters } from "node:util";
import { askExitCode } from "../../app/exit-codes.ts";
import { ASK, THREAD_OPTIONS } from "../../app/thread-requests.ts";
import { linesOf, readUserText } from "../../config/text-file.ts";
import { UsageError } from "../../core/errors.ts";
import type { CraEvent } from "../../core/events.ts";
import { answerNotes } from "../../present/answer-text.ts";
import { abandonOnAbort } from "../../present/interruption.ts";
import type { Channel } from "../../present/stdio.ts";
import { printable } from "../../present/text.ts";
import { type Command, type Invocation, type Outcome, requestOf } from "../command.ts";

const FORM = { ...ASK, options: { ...ASK.options, ...THREAD_OPTIONS } };
const WAYS = 'Give it in quotes, as in `cra ask "How does login work?"`. A - adds standard input to it.';
const ABOUT_INPUT = "Explain this, from the repository's code.";
/** Longer input is no question but a traceback, a diff or a log. */
const MAX_TYPED_LINES = 3;

export const command: Command = {
  arguments: { "[question]": "what you want to know", "[-]": "adds standard input, such as a traceback or a diff" },
  flags: FORM.options,
  settings: FORM.settings,
  examples: [
    'cra ask -c "Where is the session cookie set?"',
    'pytest 2>&1 | cra ask -c "Why does this fail?" -',
    'cra ask -c --continue "And when does it expire?"',
  ],
  async run(invocation): Promise<Outcome> {
    const { call, flags, stdio, reporter } = invocation;
    const project = await invocation.project();
    const printer = (flags.format ?? "text") === "text" ? new AnswerPrinter(stdio.out) : undefined;
    const onEvent = (event: CraEvent): void => {
      printer?.hear(event);
      call.onEvent?.(event);
    };
    const request = { kind: "ask" as const, ...requestOf(invocation, FORM), ...await readQuestion(invocation) };
    const result = await project.thread().send(request, { ...call, onEvent }).finally(() => printer?.endLine());
    reporter.note(...answerNotes(result, flags.repo));
    return { json: result, text: [], exitCode: askExitCode(result) };
  },
};

/** Standard input is read only when no question was given, or when `-` asks for it. */
async function readQuestion(
  { args, stdio, prompter, flags, signal }: Invocation,
): Promise<{ question: string; attachments?: { name: string; text: string }[] }> {
  const words = args.filter((word) => word !== undefined && word !== "-");
  if (words.length > 1) throw new UsageError("There is more than one question.", { hint: WAYS });
  const isPiped = args.includes("-") || (words.length === 0 && !stdio.stdinIsTerminal);
  const read = isPiped ? await abandonOnAbort(readUserText(Deno.stdin.readable, "standard input"), signal) : "";
  const lines = linesOf(stripVTControlCharacters(read).trim());
  const [typed, text] = [words[0]?.trim(), lines.join("\n")];
  if (typed) return { question: typed, attachments: text ? [{ name: "Standard input", text }] : [] };
  if (text && lines.length <= MAX_TYPED_LINES && text.length < 2_000) return { question: text };
  if (text) return { question: ABOUT_INPUT, attachments: [{ name: "Standard input", text }] };
  if (isPiped || !prompter || flags.yes) throw new UsageError("There is no question.", { hint: WAYS });
  const check = (answer: string): string | undefined => answer ? undefined : "Ask something.";
  return { question: await prompter.text({ message: "What is the question?", check }) };
}

/** Writes the answer as it comes. */
class AnswerPrinter {
  #part: number | undefined;
  #isInLine = false;

  constructor(private readonly out: Channel) {}

  hear(event: CraEvent): void {
    if (event.type === "model.completed" || event.type === "warning") {
      return this.out.isTerminal ? this.endLine() : undefined;
    }
    if (event.type !== "answer.delta") return;
    if (this.#part !== undefined && this.#part !== event.part) {
      this.endLine();
      this.out.draw("\n");
    }
    this.out.draw(printable(event.text));
    [this.#part, this.#isInLine] = [event.part, !event.text.endsWith("\n")];
  }

  endLine(): void {
    if (this.#isInLine) this.out.draw("\n");
    this.#isInLine = false;
  }
}
