// What a file in commands/ declares, is given, and returns.
import type { CallOptions } from "../app/call.ts";
import type { FilledIn, Form, Options, OptionValues } from "../app/form.ts";
import type { Project } from "../app/project.ts";
import type { TaskRequest } from "../app/requests.ts";
import type { SettingName, Settings } from "../config/settings.ts";
import { oneOf, SWITCH, TEXT } from "../config/values.ts";
import type { ExitCode } from "../core/errors.ts";
import type { PlainLog } from "../present/plain-log.ts";
import type { Prompter } from "../present/questions.ts";
import type { Stdio } from "../present/stdio.ts";
import type { Text } from "../present/text.ts";

export const FORMAT = oneOf("text", "json", "jsonl");
export type Format = NonNullable<ReturnType<typeof FORMAT.read>>;

export const COMMON_FLAGS = {
  repo: { type: TEXT, placeholder: "DIR", help: "the repository (default: the one around this folder)" },
  format: { type: FORMAT, placeholder: "FORMAT", help: "text, json or jsonl (default: text)" },
  yes: { type: SWITCH, short: "y", help: "ask nothing, and take yes for an answer" },
  verbose: { type: SWITCH, short: "v", help: "say more on standard error" },
  no_tui: { type: SWITCH, help: "print plain lines, even on a terminal" },
} as const satisfies Options;

export interface Command<F extends Options = Options> {
  /** As in help: `<required>` or `[optional]`, each with its description. */
  readonly arguments?: Readonly<Record<string, string>>;
  readonly flags: F;
  /** The settings that it takes as flags. */
  readonly settings?: readonly SettingName[];
  readonly examples: readonly string[];
  run(invocation: Invocation<F>): Promise<Outcome>;
  /** Set where the terminal UI may run and show the command instead. */
  request?(line: CommandLine<F>): TaskRequest;
}

/** Only the command that runs is loaded. */
export type CommandList = Readonly<Record<string, { readonly summary: string; load(): Promise<{ command: Command }> }>>;

export interface CommandLine<F extends Options = Record<never, never>> {
  readonly args: readonly string[];
  readonly flags: OptionValues<F & typeof COMMON_FLAGS>;
  /** Those given as flags. */
  readonly settings: Settings;
  readonly stdio: Stdio;
  /** Undefined when nobody is there to answer. */
  readonly prompter: Prompter | undefined;
  readonly signal: AbortSignal;
}

export interface Invocation<F extends Options = Record<never, never>> extends CommandLine<F> {
  readonly reporter: PlainLog;
  /** For every call of the project. */
  readonly call: CallOptions;
  /** Opens it. It is closed when the command ends. */
  project(): Promise<Project>;
  /** Every command. One that imported their list would depend on itself. */
  readonly commands: CommandList;
}

export interface Outcome {
  /** What `--format json` prints. Absent when the command has written its output itself. */
  readonly json?: object;
  /** What `--format text` prints: lines for people, or data that a pipe gets byte for byte. */
  readonly text: readonly Text[] | { readonly exactly: string };
  readonly exitCode?: ExitCode;
}

/** The flags and settings that belong to a use case's form, without those that only the command line knows. */
export function requestOf<F extends Form>({ flags, settings }: CommandLine, { options }: F): FilledIn<F> {
  const taken = Object.entries(flags).filter(([name]) => name in options);
  return { ...Object.fromEntries(taken), ...settings } as FilledIn<F>;
}
