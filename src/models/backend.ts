import { UsageError } from "../core/errors.ts";
import type { BudgetConfig } from "../core/limits.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Sampling } from "./families.ts";
import type { Calling, Profile } from "./traits.ts";
import type {
  Environment,
  GenerateRequest,
  Message,
  Model,
  ModelCall,
  ModelSettings,
  Odds,
  ProviderName,
  ToolSpec,
  Usage,
} from "./types.ts";

/** What a provider supplies. `GuardedModel` adds the budget, retries and events that all providers share. */
export interface Backend {
  readonly provider: ProviderName;
  readonly capabilities: Model["capabilities"];
  /** Made from the model's name if absent. */
  readonly profile?: Profile;
  /** Whether it takes a request's `thought`. */
  readonly resumes?: boolean;
  /** Whether it takes a request's `tools`, and the calls and results in its messages. Otherwise they reach it as text. */
  readonly takesTools?: boolean;
  /** Whether it takes a request's `heldTo`, where tools travel like this. */
  holdsCalls?(calling: Calling): boolean;
  /** 1 if absent. */
  readonly concurrency?: number;
  /** The model's own count of a prompt, or undefined where it cannot be asked. */
  count?(
    messages: readonly Message[],
    prefill: string | undefined,
    call?: ModelCall,
    tools?: readonly ToolSpec[],
  ): Promise<number | undefined>;
  /** `signal` aborts with that of `call`, and also once the rest of the reply is not wanted. */
  stream(request: BackendRequest, signal: AbortSignal, call?: ModelCall): AsyncIterable<Chunk>;
  close?(): Promise<void>;
}

export interface BackendRequest extends GenerateRequest, Omit<Sampling, "temperature"> {
  readonly think?: boolean;
  /** Reasoning to put in the model's mouth and close, so that what it writes next is its answer. */
  readonly thought?: string;
  readonly calling?: Calling;
  /** The tools to whose schemas the calls in the reply's text are held. */
  readonly heldTo?: readonly ToolSpec[];
}

/** A character has at most four bytes, so no more tokens are needed to complete one. */
export const LONGEST_CHARACTER: number = 4;

/** The concurrency of a server that batches requests and states no limit. */
export const BATCHED_REQUESTS: number = 8;

/** A piece of a call that the server has parsed. Arguments that come as text continue those before. */
export interface CallFragment {
  readonly index?: number;
  readonly id?: string;
  readonly name?: string;
  readonly arguments?: unknown;
  /** Why the server could not read the call. */
  readonly fault?: string;
}

export interface Chunk {
  /** Continues the prefill, without repeating it. */
  readonly text?: string;
  /** Set where `text` is one recited token. */
  readonly odds?: Odds;
  readonly reasoning?: string;
  readonly calls?: readonly CallFragment[];
  /** All that the protocol wants back with the calls so far. */
  readonly replay?: unknown;
  readonly usage?: Partial<Usage>;
  /** How many of the prompt's tokens came from the server's cache. */
  readonly cached?: number;
  /** A stream that stops without this was cut off. */
  readonly end?: "complete" | "cut_off" | "refused";
}

export interface OpenOptions {
  /** The run that opens the model. Once it is open, this signal never aborts and these events go nowhere. */
  readonly run: RunContext;
  readonly settings: ModelSettings;
  readonly budget: BudgetConfig;
}

export function environmentOf(settings: ModelSettings): Environment {
  return (name) => (settings.env ? settings.env(name) : Deno.env.get(name))?.trim() || undefined;
}

/** The conversation with the reply's start as its last message, which is how servers take a prefill. */
export function withPrefill(messages: readonly Message[], prefill: string | undefined): readonly Message[] {
  return prefill ? [...messages, { role: "assistant", content: prefill }] : messages;
}

/** Refuses a budget above the model's window, where that is known. `remedy` says how to get a larger one. */
export function requireWindow({ settings, budget }: OpenOptions, window: number | undefined, remedy?: string): void {
  if (window) settings.onWindow?.(window);
  if (!window || budget.contextWindow <= window) return;
  throw new UsageError(
    `--context-window is ${budget.contextWindow}, but ${settings.name} holds only ${window} tokens.`,
    { hint: `Use --context-window ${window}${remedy ? `, or ${remedy}` : ""}.` },
  );
}

/** A GBNF grammar, as llama.cpp takes it, that allows exactly these strings. */
export function choiceGrammar(choices: readonly string[]): string {
  return `root ::= ${choices.map((choice) => JSON.stringify(choice)).join(" | ")}`;
}
