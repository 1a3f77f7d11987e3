// What main.ts hands the command line, which starts each screen without knowing it.
import type { Form } from "../app/form.ts";
import type { ProjectSettings, TaskRequest } from "../app/requests.ts";
import type { ExitCode } from "../core/errors.ts";
import type { Prompter } from "./questions.ts";
import type { Stdio } from "./stdio.ts";

/** The flags of every command, and the process's streams. */
export interface Opening {
  /** As the user typed it; the current folder if absent. */
  readonly repo?: string;
  readonly yes?: boolean;
  readonly verbose?: boolean;
  readonly stdio: Stdio;
}

/** A way to use cra that takes over the process, as `cra NAME`. It calls `openProject`, and shows what comes of that. */
export interface Screen {
  /** For its help. */
  readonly examples: readonly string[];
  /** The options and settings that it takes as flags, whose values are `given`. */
  readonly form?: Form;
  /** `signal` aborts on Ctrl-C. A `CraError` that it throws is printed, and decides the exit code. */
  run(opening: Opening, signal: AbortSignal, given: ProjectSettings): Promise<void>;
}

/** The screen of `cra` alone, and of a task on a terminal. */
export interface TerminalUi {
  /** Takes one task after another, until the user leaves. */
  converse(opening: Opening): Promise<void>;
  /** Runs one task and shows its result. The request is made once there is a way to ask for the task. */
  watch(opening: Opening, requestFor: (prompter: Prompter, signal: AbortSignal) => TaskRequest): Promise<ExitCode>;
}

/** Each is loaded only when it is about to be shown. */
export interface Screens {
  readonly named: Readonly<Record<string, { readonly summary: string; load(): Promise<{ screen: Screen }> }>>;
  loadTerminalUi(): Promise<{ terminalUi: TerminalUi }>;
}
