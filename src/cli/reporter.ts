import { ExitCode } from "../core/errors.ts";
import type { CraEvent } from "../core/events.ts";
import { exitCodeOf, failureOf } from "../core/failure.ts";
import { PlainLog } from "../present/plain-log.ts";
import type { Channel, Stdio } from "../present/stdio.ts";
import { dim, printableJson, red } from "../present/text.ts";
import type { Format, Outcome } from "./command.ts";

/** Shows a command's events, and then its result or its error, in the format that was asked for. */
export class Reporter extends PlainLog {
  readonly #out: Channel;

  constructor({ out, err }: Stdio, private readonly format: Format) {
    super(err, { command: "", verbose: false });
    this.#out = out;
  }

  override event(event: CraEvent): void {
    if (this.format === "jsonl") this.#printJson(event);
    super.event(event);
  }

  finish({ json, text, exitCode = ExitCode.done }: Outcome): ExitCode {
    const out = this.#out;
    this.note();
    if (this.format === "text") "exactly" in text ? out.printExactly(text.exactly) : out.print(text);
    else if (json) this.#printJson(this.format === "jsonl" ? { type: "result", ...json } : json);
    if (out.failure) throw out.failure;
    return exitCode;
  }

  fail(thrown: unknown): ExitCode {
    const error = failureOf(thrown);
    if (this.format !== "text") this.#printJson(this.format === "jsonl" ? { type: "error", error } : { error });
    this.note(...error.kind === "interrupted" ? [error.message] : [[red("error: "), error.message], dim(error.hint)]);
    if (Deno.env.get("CRA_DEBUG")) this.note(Deno.inspect(thrown, { colors: false }));
    return exitCodeOf(thrown);
  }

  #printJson(value: object): void {
    this.#out.printExactly(`${printableJson(value, this.format === "json" ? 2 : undefined)}\n`);
  }
}
