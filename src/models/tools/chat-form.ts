// Tools, calls and results in OpenAI's chat form, which most servers, chat templates and trainers take.
import type { ChatCall, ChatMessage, ChatTool } from "../../core/model-events.ts";
import type { Message, ToolCall, ToolSpec } from "../types.ts";

interface Extras {
  /** More fields for an assistant's message. */
  readonly assistant?: (message: Message) => object | undefined;
  /** Arguments stay objects, and a result names its tool under this key, as templates and Ollama want. */
  readonly nameKey?: string;
}

export function chatTools(tools: readonly ToolSpec[] | undefined): ChatTool[] | undefined {
  return tools?.map(({ name, description, parameters }) => (
    { type: "function", function: { name, description, parameters } }
  ));
}

export function chatCall({ id, name, arguments: given }: ToolCall): ChatCall {
  return { id, type: "function", function: { name, arguments: JSON.stringify(given) } };
}

export function chatMessages(messages: readonly Message[], { assistant, nameKey }: Extras = {}): ChatMessage[] {
  const callOf = (call: ToolCall): ChatCall =>
    nameKey ? { ...chatCall(call), function: { name: call.name, arguments: call.arguments as never } } : chatCall(call);
  return messages.flatMap((message): ChatMessage[] => {
    const { role, content, toolCalls = [], toolResults = [] } = message;
    if (toolCalls.length > 0) return [{ role, content, tool_calls: toolCalls.map(callOf), ...assistant?.(message) }];
    const results = toolResults.map(({ id, name, content }) => (
      { role: "tool", tool_call_id: id, ...nameKey && { [nameKey]: name }, content }
    ));
    return results.length > 0 && !content ? results : [...results, { role, content }];
  });
}
