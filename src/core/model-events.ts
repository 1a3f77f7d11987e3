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
    readonly messages: readonly { readonly role: string; readonly content: string }[];
    readonly reply: string;
    readonly finish: "complete" | "cut_off";
    readonly usage: { readonly prompt: number; readonly completion: number };
    readonly duration_ms: number;
  };
