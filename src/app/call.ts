// What travels with one call of a use case, beside its request.
import type { SettingName, Settings } from "../config/settings.ts";
import type { Attachment, Brought } from "../context/conversation.ts";
import type { AskUser as AskInTask } from "../core/ask-user.ts";
import type { CraEvent } from "../core/events.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Steps } from "../core/steps.ts";
import type { OutsideTool } from "../tools/tool.ts";
import type { FileChange } from "../workspace/file-change.ts";
import type { ModelPool } from "./model-pool.ts";
import type { ProjectSettings } from "./requests.ts";

/** Implement the questions that you want; the others are never put. */
export interface AskUser extends AskInTask {
  /** The value of a required setting that nothing gave. Unasked, the call fails and lists them all. */
  setting?(question: { readonly name: SettingName; readonly offered: unknown }): Promise<unknown>;
  /** Whether to download an embedded model. Unasked, the call fails. */
  download?(question: { readonly description: string; readonly bytes: number }): Promise<boolean>;
  /** Whether to use, from now on, the server and commands of a config that git tracks. Unasked, the call fails. */
  trustConfig?(question: { readonly message: string; readonly values: Settings }): Promise<boolean>;
  /** Whether a check of the set-up is to try the config's server and commands, though not told to use it. */
  tryConfig?(question: { readonly values: Settings }): Promise<boolean>;
}

export interface CallOptions {
  /** Aborting it ends the call with an error of the kind `interrupted`. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: CraEvent) => void;
  readonly askUser?: AskUser;
}

export interface ScreenCall extends CallOptions {
  /** Cancels the running step of a task, which then goes on. */
  readonly steps?: Steps;
  /** For a model that takes tools, beside our own. They run outside the sandbox, so each must ask the user itself. */
  readonly tools?: readonly OutsideTool[];
  /** What the raw log calls this run, if not by its use case. */
  readonly loggedAs?: { readonly command: string; readonly task?: string };
}

export type Call = ScreenCall & Required<CallOptions>;

/** All that a use case works with: the call, and what belongs to the project. */
export interface ProjectCall extends Call {
  readonly repo: string;
  /** The folder that the project was opened by, from `repo`; "" for that itself. */
  readonly startedIn: string;
  readonly defaults: ProjectSettings;
  readonly models: ModelPool;
  /** Set in a thread. */
  readonly turn?: TurnUnderWay;
}

export interface TurnUnderWay {
  readonly attachments: readonly Attachment[];
  begin(run: RunContext, text: string, answers: readonly string[]): Promise<Brought>;
  /** Hears of the patch that the turn ends with. */
  keep(changes: readonly FileChange[]): void;
}

export function completeCall(call: ScreenCall = {}): Call {
  const { signal = new AbortController().signal, onEvent = () => {}, askUser = {} } = call;
  return { ...call, signal, onEvent, askUser };
}
