import type { Step } from "../context/window.ts";
import type { Reply } from "../models/types.ts";
import type { Handled } from "./toolbox.ts";

/** A reply and the answers to its calls, as the window holds them. Its reasoning stays out. */
export function stepOf({ text, replay }: Reply, handled: readonly Handled[]): Step {
  if (handled.length === 0) {
    return { reply: { role: "assistant", content: text.trim() || "…" }, results: [], stubs: [] };
  }
  return {
    reply: { role: "assistant", content: text, toolCalls: handled.map(({ call }) => call), replay },
    results: handled.map(({ call: { id, name }, text: content }) => ({ id, name, content })),
    stubs: handled.map(({ title, summary }) => `${title}: ${summary}`),
  };
}
