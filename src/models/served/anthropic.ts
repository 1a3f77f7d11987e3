import {
  type Backend,
  type BackendRequest,
  BATCHED_REQUESTS,
  type CallFragment,
  type Chunk,
  type OpenOptions,
  requireWindow,
} from "../backend.ts";
import { numberAt, textAt, valueAt } from "../json.ts";
import { profileOf } from "../profile.ts";
import type { Conversation } from "../tools/conversation.ts";
import type { Message } from "../types.ts";
import type { Server } from "./server.ts";

const LEAST_THINKING_BUDGET = 1024;
const CACHED = { cache_control: { type: "ephemeral" } } as const;
const NORMAL_ENDS = ["end_turn", "stop_sequence", "tool_use"];
const PROMPT_PARTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

/** `entry` is the model's item in the server's list, if it is there. */
export function openAnthropic(server: Server, options: OpenOptions, entry: unknown): Backend {
  const { name: model, thinkBudget, temperature, seed } = options.settings;
  requireWindow(options, numberAt(entry, "max_input_tokens"));
  if (temperature !== undefined || seed !== undefined) {
    options.run.emit({ type: "warning", message: "Anthropic's models take neither --temperature nor --seed." });
  }

  function stream(request: BackendRequest, signal: AbortSignal): AsyncGenerator<Chunk> {
    const max_tokens = Math.min(request.maxTokens, numberAt(entry, "max_tokens") ?? Infinity);
    const body = {
      model,
      ...conversation(request),
      // It refuses to force a call while the model thinks.
      tool_choice: request.tools && request.mustCall && !request.think ? { type: "any" } : undefined,
      max_tokens,
      stream: true,
      stop_sequences: request.stop?.filter((mark) => mark.trim()),
      thinking: request.think ? thinking(entry, thinkBudget ?? max_tokens >> 1) : undefined,
    };
    return server.stream(`${server.api}/messages`, body, signal, eventReader());
  }

  return {
    provider: "anthropic",
    // Recent models refuse a prefill, and their schemas cannot express a bare choice.
    capabilities: { prefill: false, constrain: false },
    profile: { ...profileOf(options.settings, { tools: true }), opens: { off: false, on: false } },
    concurrency: BATCHED_REQUESTS,
    takesTools: true,
    async count(messages, _prefill, call, tools): Promise<number | undefined> {
      const body = { model, ...conversation({ messages, tools }) };
      return numberAt((await server.ask(`${server.api}/messages/count_tokens`, body, call)).json, "input_tokens");
    },
    stream,
  };
}

function conversation({ messages, tools }: Conversation): object {
  const text = messages.filter(({ role }) => role === "system").map(({ content }) => content).join("\n\n");
  const turns = messages.filter(({ role }) => role !== "system");
  return {
    system: text ? [{ type: "text", text, ...CACHED }] : undefined,
    tools: tools?.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
    messages: turns.map((turn, at) => {
      if (!tools) return { role: turn.role, content: turn.content };
      // The last turn is cached for the next step. The one before that marks where this step's cache ends.
      const blocks = blocksOf(turn);
      const isMarked = blocks.length > 0 && turn.role === "user" && at >= turns.length - 3;
      return { role: turn.role, content: isMarked ? blocks.with(-1, { ...blocks.at(-1), ...CACHED }) : blocks };
    }),
  };
}

function blocksOf({ content, toolCalls = [], toolResults = [], replay }: Message): object[] {
  const safe = (id: string): string => id.replace(/[^\w-]/g, "_");
  return [
    ...Array.isArray(replay) ? replay : [],
    ...toolResults.map(({ id, content }) => ({ type: "tool_result", tool_use_id: safe(id), content })),
    ...content.trim() ? [{ type: "text", text: content }] : [],
    ...toolCalls.map(({ id, name, arguments: input }) => ({ type: "tool_use", id: safe(id), name, input })),
  ];
}

function thinking(entry: unknown, budget: number): object {
  const adaptive = valueAt(entry, "capabilities", "thinking", "types", "adaptive", "supported") ?? true;
  if (adaptive) return { type: "adaptive" };
  return { type: "enabled", budget_tokens: Math.max(LEAST_THINKING_BUDGET, budget) };
}

function eventReader(): (event: unknown) => Chunk {
  let reason: string | undefined;
  const thoughts = new Map<number | undefined, Record<string, string>>();
  return (event) => {
    addThought(thoughts, event);
    reason = textAt(event, "delta", "stop_reason") ?? reason;
    const start = valueAt(event, "message", "usage");
    const normal = NORMAL_ENDS.includes(reason ?? "");
    const end = normal ? "complete" : reason === "refusal" ? "refused" : "cut_off";
    return {
      text: textAt(event, "delta", "text"),
      reasoning: textAt(event, "delta", "thinking"),
      calls: callsIn(event),
      replay: thoughts.size > 0 ? [...thoughts.values()] : undefined,
      cached: numberAt(start, "cache_read_input_tokens"),
      usage: {
        prompt: start ? PROMPT_PARTS.reduce((sum, part) => sum + (numberAt(start, part) ?? 0), 0) : undefined,
        completion: numberAt(event, "usage", "output_tokens"),
      },
      end: textAt(event, "type") === "message_stop" ? end : undefined,
    };
  };
}

function callsIn(event: unknown): CallFragment[] {
  const [index, block] = [numberAt(event, "index"), valueAt(event, "content_block")];
  if (textAt(block, "type") === "tool_use") {
    const input = valueAt(block, "input") ?? {};
    const given = Object.keys(input).length > 0 ? input : "";
    return [{ index, id: textAt(block, "id"), name: textAt(block, "name"), arguments: given }];
  }
  const more = textAt(event, "delta", "partial_json");
  return more ? [{ index, arguments: more }] : [];
}

/** Thinking must come back with its calls exactly as it was signed. */
function addThought(thoughts: Map<number | undefined, Record<string, string>>, event: unknown): void {
  const [index, block] = [numberAt(event, "index"), valueAt(event, "content_block")];
  if (textAt(block, "type")?.endsWith("thinking")) thoughts.set(index, { ...block as Record<string, string> });
  const thought = thoughts.get(index);
  for (const key of ["thinking", "signature"]) {
    const more = textAt(event, "delta", key);
    if (thought && more) thought[key] = (thought[key] ?? "") + more;
  }
}
