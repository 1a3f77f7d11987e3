/** A tool, a call and a message in OpenAI's chat form, as fine-tuning takes them. */
export interface ChatTool {
  readonly type: "function";
  readonly function: { readonly name: string; readonly description: string; readonly parameters: object };
}

export interface ChatCall {
  readonly id: string;
  readonly type: "function";
  /** `arguments` is JSON. */
  readonly function: { readonly name: string; readonly arguments: string };
}

export interface ChatMessage {
  readonly role: string;
  readonly content: string;
  readonly tool_calls?: readonly ChatCall[];
  /** In a message of the role `tool`: the call that it answers. */
  readonly tool_call_id?: string;
}

/** Calls may overlap, and `call_id` tells their events apart. */
export type ModelEvent =
  | {
    readonly type: "model.started";
    readonly call_id: string;
    readonly purpose: string;
    readonly model: string;
    readonly prompt_tokens: number;
  }
  /** The next piece of the reply, starting with its prefill. A retry sends `model.started` again and starts over. */
  | { readonly type: "model.delta"; readonly call_id: string; readonly text: string }
  /** The next piece of the model's reasoning, which is no part of the reply. */
  | { readonly type: "model.reasoning"; readonly call_id: string; readonly text: string }
  | {
    readonly type: "model.completed";
    readonly call_id: string;
    readonly purpose: string;
    readonly model: string;
    readonly messages: readonly ChatMessage[];
    readonly tools?: readonly ChatTool[];
    readonly reply: string;
    /** The reply's calls, which are no part of `reply`. One with a `fault` could not be read. */
    readonly tool_calls?: readonly (ChatCall & { readonly fault?: string })[];
    readonly finish: "complete" | "cut_off";
    /** `cached`: how many of the prompt's tokens came from the server's cache, where it says. */
    readonly usage: { readonly prompt: number; readonly completion: number; readonly cached?: number };
    readonly duration_ms: number;
  };
