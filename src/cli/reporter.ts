import { oneOf } from "../config/values.ts";
import { ExitCode } from "../core/errors.ts";
import type { CraEvent } from "../core/events.ts";
import { exitCodeOf, failureOf } from "../core/failure.ts";
import { PlainLog } from "../present/plain-log.ts";
import type { Channel, Stdio } from "../present/stdio.ts";
import { dim, printableJson, red, type Text } from "../present/text.ts";

export const FORMAT = oneOf("text", "json", "jsonl");
export type Format = NonNullable<ReturnType<typeof FORMAT.read>>;

export interface Outcome {
  /** What `--format json` prints. Absent when the command has written its output itself. */
  readonly json?: object;
  /** What `--format text` prints: lines for people, or data that a pipe gets byte for byte. */
  readonly text: readonly Text[] | { readonly exactly: string };
  readonly exitCode?: ExitCode;
}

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
