export type ModelEvent =
  | {
    readonly type: "model.started";
    readonly purpose: string;
    readonly model: string;
    readonly prompt_tokens: number;
  }
  /** The next piece of the reply, starting with its prefill. A retry sends `model.started` again and starts over. */
  | { readonly type: "model.delta"; readonly text: string }
  /** The next piece of the model's reasoning, which is no part of the reply. */
  | { readonly type: "model.reasoning"; readonly text: string }
  | {
    readonly type: "model.completed";
    readonly purpose: string;
    readonly model: string;
    readonly messages: readonly { readonly role: string; readonly content: string }[];
    readonly reply: string;
    readonly finish: "complete" | "cut_off";
    readonly usage: { readonly prompt: number; readonly completion: number };
    readonly duration_ms: number;
  };
