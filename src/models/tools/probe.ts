// Learns what a chat template does with tools, from the prompts that it renders.
import type { Calling, Spelling } from "../traits.ts";
import type { Message, ToolSpec } from "../types.ts";
import { carried, type Conversation } from "./conversation.ts";

const TOOL: ToolSpec = {
  name: "paint",
  description: "Paints the fence.",
  parameters: {
    type: "object",
    properties: { colour: { type: "string", description: "Any." } },
    required: ["colour"],
  },
};
const STEPS = [["ochre", "Two coats."], ["mauve", "Three coats."]];
/** Words beside two calls, long ids, and a user who speaks straight after the results: each is refused by some template. */
const MESSAGES: readonly Message[] = [
  { role: "system", content: "Be brief." },
  { role: "user", content: "See to it." },
  {
    role: "assistant",
    content: "At once.",
    toolCalls: STEPS.map(([colour], at) => ({ id: `call_${at}`, name: TOOL.name, arguments: { colour } })),
  },
  {
    role: "user",
    content: "Thanks.",
    toolResults: STEPS.map(([, content], at) => ({ id: `call_${at}`, name: TOOL.name, content })),
  },
];

const SPELLINGS: readonly [Spelling, RegExp][] = [
  ["tags", /<tool_call>\s*<function=/],
  ["json", /<tool_call>\s*\{\s*"(?:name|arguments)"/],
  ["python", /<\|tool_(?:call|list)_start\|>|List of tools: \[/],
  ["list", /<\|tool_call\|>|<\|start_of_role\|>(?:available_)?tools/],
];

/** Undefined if no prompt shows the tools. */
export async function probeCalling(
  render: (conversation: Conversation) => Promise<string | undefined>,
): Promise<Calling | undefined> {
  let lists = false;
  for (const way of ["native", "strict", "listed"] as const) {
    const prompt =
      await render(carried({ messages: way === "listed" ? MESSAGES.slice(0, 2) : MESSAGES, tools: [TOOL] }, { way })) ??
        "";
    // Some templates list the tools only where a user's turn is the last.
    lists ||= prompt.includes(TOOL.description);
    const spelling = SPELLINGS.find(([, pattern]) => pattern.test(prompt))?.[0];
    if (lists && way === "listed") return { way, spelling: spelling === "tags" ? "json" : spelling ?? "json" };
    if (way === "listed" || !STEPS.flat().every((text) => prompt.includes(text))) continue;
    lists ||= (await render({ messages: MESSAGES.slice(0, 2), tools: [TOOL] }))?.includes(TOOL.description) ?? false;
    return lists ? { way, spelling } : undefined;
  }
}
