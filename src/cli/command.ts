// What a file in commands/ declares, is given, and returns.
import type { SettingName, Settings } from "../config/settings.ts";
import { oneOf, SWITCH, TEXT, type ValueType } from "../config/values.ts";
import type { AskUser } from "../core/ask-user.ts";
import type { ExitCode } from "../core/errors.ts";
import type { Steps } from "../core/steps.ts";
import type { Screen } from "../present/stdio.ts";
import type { Text } from "../present/text.ts";
import type { COMMANDS } from "./command-list.ts";
import type { OpenModels } from "./open-models.ts";
import type { TextQuestion } from "./prompts.ts";
import type { Reporter } from "./reporter.ts";

export interface Flag {
  readonly type: ValueType<unknown>;
  readonly help: string;
  /** What stands for its value in help; a switch has none. */
  readonly placeholder?: string;
  readonly short?: string;
  readonly repeats?: true;
}

/** By name: `dry_run` is `--dry-run`. */
export type Flags = Readonly<Record<string, Flag>>;

export type FlagValues<F extends Flags> = {
  readonly [Name in keyof F]?: F[Name]["type"] extends ValueType<infer T>
    ? F[Name] extends { repeats: true } ? readonly T[] : T
    : never;
};

export const FORMAT = oneOf("text", "json", "jsonl");
export type Format = NonNullable<ReturnType<typeof FORMAT.read>>;

export const COMMON_FLAGS = {
  repo: { type: TEXT, placeholder: "DIR", help: "the repository (default: the one around this folder)" },
  format: { type: FORMAT, placeholder: "FORMAT", help: "text, json or jsonl (default: text)" },
  yes: { type: SWITCH, short: "y", help: "ask nothing, and take yes for an answer" },
  verbose: { type: SWITCH, short: "v", help: "say more on standard error" },
  no_tui: { type: SWITCH, help: "print plain lines, even on a terminal" },
} as const satisfies Flags;

export interface Command<F extends Flags = Flags> {
  /** As in help: `<required>` or `[optional]`, each with its description. */
  readonly arguments?: Readonly<Record<string, string>>;
  readonly flags: F;
  /** The settings that it takes as flags. */
  readonly settings?: readonly SettingName[];
  readonly examples: readonly string[];
  run(invocation: Invocation<F>): Promise<Outcome>;
}

export interface Invocation<F extends Flags = Record<never, Flag>> {
  readonly command: string;
  readonly args: readonly string[];
  readonly flags: FlagValues<F & typeof COMMON_FLAGS>;
  /** Those given as flags. */
  readonly settings: Settings;
  readonly screen: Screen;
  readonly reporter: Pick<Reporter, "format" | "event" | "warn" | "note">;
  readonly signal: AbortSignal;
  /** Every command. One that imported their list would depend on itself. */
  readonly commands?: typeof COMMANDS;
  // The terminal UI sets the rest.
  readonly askUser?: AskUser;
  /** Asks in the place of prompts.ts, since only one of them can read the keys. */
  readonly prompter?: Prompter;
  readonly steps?: Steps;
  readonly models?: OpenModels;
}

export interface Prompter {
  text(question: TextQuestion): Promise<string>;
  /** No is the default. */
  yesOrNo(message: string): Promise<boolean>;
}

export interface Outcome {
  /** What `--format json` prints. Absent when the command has written its output itself. */
  readonly json?: object;
  /** What `--format text` prints: lines for people, or data that a pipe gets byte for byte. */
  readonly text: readonly Text[] | { readonly exactly: string };
  readonly exitCode?: ExitCode;
  /** What the raw log keeps of the result, beyond the events. */
  readonly logged?: Readonly<Record<string, unknown>>;
}
