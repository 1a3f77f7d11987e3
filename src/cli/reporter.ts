import { CraError, ExitCode, messageOf, SchemaError } from "../core/errors.ts";
import type { CraEvent } from "../core/events.ts";
import { oneLine } from "../core/format.ts";
import { describeEvent, type LogOptions } from "../present/plain-log.ts";
import type { Screen } from "../present/stdio.ts";
import { dim, printableJson, red, type Text } from "../present/text.ts";
import type { Format, Outcome } from "./command.ts";
import { StatusLine } from "./status-line.ts";

interface Failure {
  readonly kind: string;
  readonly message: string;
  readonly hint: string;
  readonly problems?: readonly string[];
}

/** Shows a command's events, and then its result or its error, in the format that was asked for. */
export class Reporter {
  readonly format: Format;
  log: LogOptions = { command: "", verbose: false };
  readonly #screen: Screen;
  readonly #status: StatusLine;

  constructor(screen: Screen, format: Format) {
    this.format = format;
    this.#screen = screen;
    this.#status = new StatusLine(screen.err);
  }

  event(event: CraEvent): void {
    if (this.format === "jsonl") this.#printJson(event);
    this.#screen.err.print(describeEvent(event, this.log));
    this.#status.follow(event);
  }

  warn(message: string): void {
    this.event({ type: "warning", message });
  }

  /** Says something that is no part of the result. */
  note(...lines: readonly Text[]): void {
    this.#status.stop();
    this.#screen.err.print(lines);
  }

  finish({ json, text, exitCode = ExitCode.done }: Outcome): ExitCode {
    const { out } = this.#screen;
    this.#status.stop();
    if (this.format === "text") "exactly" in text ? out.printExactly(text.exactly) : out.print(text);
    else if (json) this.#printJson(this.format === "jsonl" ? { type: "result", ...json } : json);
    if (out.failure) throw out.failure;
    return exitCode;
  }

  fail(thrown: unknown): ExitCode {
    const error = describeFailure(thrown);
    if (this.format !== "text") this.#printJson(this.format === "jsonl" ? { type: "error", error } : { error });
    this.note(...error.kind === "interrupted" ? [error.message] : [[red("error: "), error.message], dim(error.hint)]);
    if (Deno.env.get("CRA_DEBUG")) this.note(Deno.inspect(thrown, { colors: false }));
    return thrown instanceof CraError ? thrown.exitCode : ExitCode.environment;
  }

  #printJson(value: object): void {
    this.#screen.out.printExactly(`${printableJson(value, this.format === "json" ? 2 : undefined)}\n`);
  }
}

export function describeFailure(error: unknown): Failure {
  if (error instanceof CraError) {
    const { kind, message, hint } = error;
    return { kind, message, hint, ...error instanceof SchemaError && { problems: error.problems } };
  }
  return {
    kind: "internal",
    message: `internal error: ${oneLine(messageOf(error), 300)}`,
    hint: "This is a bug in cra. Run the command again with CRA_DEBUG=1 to see where, and report it.",
  };
}
