import type { RunContext } from "../core/run-context.ts";
import type { Override, Profile } from "./traits.ts";
import type { Parted } from "./reasoning.ts";

export type ProviderName = "ollama" | "openai" | "anthropic" | "embedded";

export interface Message {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
  /** The calls that the assistant made, after its `content`. */
  readonly toolCalls?: readonly ToolCall[];
  /** In a user's message: the answer to each call of the message before. Its `content`, which may be "", follows them. */
  readonly toolResults?: readonly ToolResult[];
  /** `Reply.replay`, handed back untouched. */
  readonly replay?: unknown;
}

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema of an object. */
  readonly parameters: Readonly<Record<string, unknown>>;
}

export interface ToolCall {
  readonly id: string;
  /** As the model wrote it, so it may be no tool's. */
  readonly name: string;
  readonly arguments: Readonly<Record<string, unknown>>;
  /** Why the call could not be read, for the model. Its arguments are then empty, and its name may be. */
  readonly fault?: string;
}

export interface ToolResult {
  readonly id: string;
  readonly name: string;
  readonly content: string;
}

export interface GenerateRequest {
  /** What the call is for, in the event stream and the raw log: `solve`, `enrich`, `judge`. */
  readonly purpose: string;
  readonly messages: readonly Message[];
  readonly maxTokens: number;
  /** Starts the reply for the model, where `capabilities.prefill` holds. The reply's text includes it, unless the model reasons and starts over, or the aid fails. */
  readonly prefill?: string;
  /** Holds the reply to one of these strings, where `capabilities.constrain` holds. */
  readonly choices?: readonly string[];
  /** Holds the reply to this JSON Schema, where `capabilities.constrain` holds. */
  readonly schema?: Readonly<Record<string, unknown>>;
  /** Makes this text the reply, to learn the odds of its tokens, where `capabilities.recite` holds. */
  readonly recite?: string;
  /** What the model may call. Every model takes them: where its server does not, they travel as text. */
  readonly tools?: readonly ToolSpec[];
  /** Holds the reply to at least one call, where the server can. */
  readonly mustCall?: boolean;
  /** Holds the reply to at most one call, where the server can. */
  readonly oneCall?: boolean;
  readonly stop?: readonly string[];
  /** Called with the answer so far; true ends it early as a complete reply. */
  readonly isComplete?: (text: string) => boolean;
  readonly temperature?: number;
  readonly seed?: number;
}

export interface Usage {
  readonly prompt: number;
  readonly completion: number;
}

/** How many of the likeliest tokens `Odds` lists. */
export const RIVALS: number = 10;

/** What the model expected in one token's place, in natural logarithms of probabilities. */
export interface Odds {
  readonly logprob: number;
  readonly rivals: readonly { readonly text: string; readonly logprob: number }[];
}

export interface WeighedToken extends Odds {
  /** Its offset in the reply's text. */
  readonly at: number;
  readonly text: string;
}

export interface Reply extends Parted {
  /** `cut_off`: the reply hit its limit, or the stream ended without its terminal marker. */
  readonly finish: "complete" | "cut_off";
  readonly usage: Usage;
  /** Where the request had tools: the whole calls, in order. They are no part of `text`. */
  readonly toolCalls?: readonly ToolCall[];
  /** The limit fell inside a further call, which is neither in `toolCalls` nor in `text`. */
  readonly isCallCut?: true;
  /** Reasoning that the protocol wants back with these calls. */
  readonly replay?: unknown;
  /** Of a recited reply, those whose odds the model gave; absent if it gave none. */
  readonly tokens?: readonly WeighedToken[];
}

/** What belongs to a run travels with each call. The call's events all carry its id, which is made up if absent. */
export type ModelCall = Partial<Pick<RunContext, "signal" | "emit" | "taskId">> & { readonly callId?: string };

/** One model behind any provider. It belongs to a project, and outlives the run that opened it. */
export interface Model {
  readonly provider: ProviderName;
  readonly name: string;
  /** An aid that turns out not to work is taken from these, so read them anew for each call. */
  readonly capabilities: { readonly prefill: boolean; readonly constrain: boolean; readonly recite?: boolean };
  readonly profile?: Profile;
  /** How many requests the server works on at once. */
  readonly concurrency: number;
  /** The size of this prompt to this model: exact where it can be asked, otherwise on the high side. */
  countPrompt(
    messages: readonly Message[],
    prefill?: string,
    call?: ModelCall,
    tools?: readonly ToolSpec[],
  ): Promise<number>;
  /** Refuses a prompt above the budget before anything is sent. */
  generate(request: GenerateRequest, call?: ModelCall): Promise<Reply>;
  close(): Promise<void>;
}

/** Reads one environment variable. */
export type Environment = (name: string) => string | undefined;

export interface ModelSettings {
  readonly name: string;
  /** Detected when absent. */
  readonly provider?: ProviderName;
  /** Needed by every model that is not embedded. */
  readonly baseUrl?: string;
  readonly think?: boolean;
  /** The most tokens of reasoning in one reply; half of the reserved tokens by default. */
  readonly thinkBudget?: number;
  readonly override?: Override;
  /** How long a server may send nothing. */
  readonly idleTimeoutSeconds?: number;
  /** For each request that sets none of its own. */
  readonly temperature?: number;
  readonly seed?: number;
  /** Asked before an embedded model is downloaded. */
  confirmDownload(description: string, bytes: number): Promise<boolean>;
  /** Told each limit on the window that the server or the model file states. */
  onWindow?(tokens: number): void;
  /** Where keys and the model hub's address are read; the process's environment by default. */
  readonly env?: Environment;
}
