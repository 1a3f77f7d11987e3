// Puts a conversation with tools into the form that its server and template can take.
import { createHash } from "node:crypto";
import { paragraphs } from "../../core/prompt-text.ts";
import type { Calling, Spelling } from "../traits.ts";
import type { Message, ToolCall, ToolSpec } from "../types.ts";
import { isObject } from "./drafts.ts";

export interface Conversation {
  readonly messages: readonly Message[];
  readonly tools?: readonly ToolSpec[];
}

export const CALL_TAG = { open: "<tool_call>", close: "</tool_call>" } as const;
/** Templates and servers refuse an empty turn. */
const SILENCE = "(no reply)";
const UNREADABLE = "unreadable";
const SHORT_ID = /^[a-zA-Z\d]{9}$/;

/** Each message's form depends on it alone, so that a longer conversation starts with the same bytes. */
export function carried(conversation: Conversation, { way, spelling }: Calling): Conversation {
  const { tools } = conversation;
  if (!tools && !conversation.messages.some((one) => one.toolCalls || one.toolResults)) return conversation;
  const messages = conversation.messages.map(acceptable);
  if (!tools || way === "text") return { messages: withList(messages.map((one) => inText(one, "json")), tools) };
  if (way === "listed") return { messages: messages.map((one) => inText(one, spelling)), tools };
  return { messages: way === "strict" ? messages.flatMap(oneByOne) : messages, tools };
}

/** A call that could not be read still has to be one that a server accepts. */
function acceptable(message: Message): Message {
  const { role, content, toolCalls, toolResults } = message;
  const named = <Named extends { name: string }>(one: Named): Named => (
    { ...one, name: one.name.replace(/[^\w-]/g, "_").slice(0, 64) || UNREADABLE }
  );
  if (role === "assistant" && !content.trim() && !toolCalls?.length) return { role, content: SILENCE };
  return { ...message, toolCalls: toolCalls?.map(named), toolResults: toolResults?.map(named) };
}

/** One call in a turn with no words beside it, short ids, and no user's turn straight after a result. */
function oneByOne(message: Message, at: number, all: readonly Message[]): Message[] {
  const { content, toolCalls = [], toolResults = [] } = message;
  if (toolResults.length === 0) return toolCalls.length > 0 ? [] : [message];
  const { toolCalls: calls = [], replay } = all[at - 1] ?? {};
  return toolResults.flatMap((result, place): Message[] => {
    const call = calls.find(({ id }) => id === result.id) ?? { name: result.name, arguments: {} };
    const id = SHORT_ID.test(result.id) ? result.id : createHash("sha256").update(result.id).digest("hex").slice(0, 9);
    const added = place === toolResults.length - 1 && content ? `\n\n${content}` : "";
    return [
      { role: "assistant", content: "", toolCalls: [{ ...call, id }], replay: place === 0 ? replay : undefined },
      { role: "user", content: "", toolResults: [{ ...result, id, content: result.content + added }] },
    ];
  });
}

function inText({ role, content, toolCalls = [], toolResults = [] }: Message, spelling: Spelling | undefined): Message {
  const results = toolResults.map((result) => `<tool_response>\n${result.content}\n</tool_response>`);
  const calls = toolCalls.length > 0 ? spelt(toolCalls, spelling) : "";
  return { role, content: [results.join("\n"), content, calls].filter(Boolean).join("\n\n") };
}

function spelt(calls: readonly ToolCall[], spelling: Spelling | undefined): string {
  if (spelling === "python") {
    const written = calls.map(({ name, arguments: given }) =>
      `${name}(${Object.entries(given).map(([key, value]) => `${key}=${spaced(value)}`).join(", ")})`
    );
    return `<|tool_call_start|>[${written.join(", ")}]<|tool_call_end|>`;
  }
  const objects = calls.map(({ name, arguments: given }) => ({ name, arguments: given }));
  if (spelling === "list") return `<|tool_call|>${spaced(objects)}`;
  return objects.map((object) => `${CALL_TAG.open}\n${spaced(object)}\n${CALL_TAG.close}`).join("\n");
}

/** JSON with a space after each comma and colon, as models are trained to write it. */
function spaced(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spaced).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}: ${spaced(item)}`).join(", ")}}`;
}

function withList(messages: readonly Message[], tools: readonly ToolSpec[] | undefined): readonly Message[] {
  if (!tools) return messages;
  const list = [
    "You have these tools:",
    ...tools.map(({ name, description, parameters }) => JSON.stringify({ name, description, parameters })),
    "",
    "To use one, write this, once for each call. Then stop: its result comes in the next message.",
    spelt([{ id: "", name: "TOOL", arguments: { PARAMETER: "VALUE" } }], "json"),
  ].join("\n");
  const [first, ...rest] = messages;
  return first?.role === "system"
    ? [{ role: "system", content: paragraphs(first.content, list) }, ...rest]
    : [{ role: "system", content: list }, ...messages];
}
