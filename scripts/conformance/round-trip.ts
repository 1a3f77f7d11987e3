// A call, its result, and the next call, with a toy model that only ever makes one.
import type { GenerateRequest, Message, Model, Reply, ToolSpec } from "../../src/models/types.ts";

const TOOLS: readonly ToolSpec[] = [{
  name: "paint",
  description: "Paints the fence.",
  parameters: {
    type: "object",
    properties: {
      colour: { type: "string", description: "Its name." },
      coats: { type: "integer", description: "How many." },
    },
    required: ["colour", "coats"],
  },
}];
/** Far longer than any markup. The toy's tokens are bytes, so a prompt's size shows whether each of these is in it. */
const LONG = "x".repeat(600);

/** What went wrong, if anything. */
export async function roundTrip(model: Model): Promise<string | undefined> {
  const problems: string[] = [];
  async function step(messages: readonly Message[], more?: Partial<GenerateRequest>): Promise<Reply> {
    const size = await model.countPrompt(messages, undefined, undefined, TOOLS);
    const reply = await model.generate(
      { purpose: "conformance", messages, tools: TOOLS, maxTokens: 200, temperature: 0, ...more },
      { emit: (event) => event.type === "warning" && problems.push(event.message) },
    );
    const { text, finish, toolCalls = [], usage } = reply;
    const given = toolCalls[0]?.arguments ?? {};
    // A forced call may be held to another spelling than the toy's, and then has other values.
    const hasValues = more?.mustCall ? Number.isInteger(given.coats) : given.colour === "teal" && given.coats === 2;
    const isRight = toolCalls.length === 1 && toolCalls[0].name === "paint" && hasValues;
    if (!isRight || text.trim() || finish !== "complete") problems.push(JSON.stringify({ toolCalls, text, finish }));
    if (model.provider !== "ollama" && size !== usage.prompt) problems.push(`counted ${size}, read ${usage.prompt}`);
    return reply;
  }
  const start: Message[] = [{ role: "system", content: "Be brief." }, { role: "user", content: "See to the fence." }];
  const first = await step(start);
  const [made] = first.toolCalls ?? [];
  if (!made) return problems[0];
  const calls = [made.id, "call_2"].map((id) => ({ id, name: made.name, arguments: { colour: LONG, coats: 1 } }));
  const second = await step([
    ...start,
    { role: "assistant", content: "At once.", toolCalls: calls },
    { role: "user", content: LONG, toolResults: calls.map(({ id, name }) => ({ id, name, content: LONG })) },
  ], { mustCall: true });
  const growth = second.usage.prompt - first.usage.prompt;
  if (growth < LONG.length * (2 * calls.length + 1)) problems.push(`the prompt grew by only ${growth} tokens`);
  return problems.join("; ") || undefined;
}
