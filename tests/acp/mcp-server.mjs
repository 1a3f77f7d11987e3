// A small MCP server that "works", "hangs" or "crashes". It notes each call in calls.log.
import { appendFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";

const [mode, pidFile] = process.argv.slice(2);
writeFileSync(pidFile, String(process.pid));
if (mode === "crashes") {
  console.error("no token was given");
  process.exit(1);
}
// It does not even end with its input.
if (mode === "hangs") setInterval(() => {}, 1000);

const tool = (name, description = "Looks up a ticket.") => ({
  name,
  description,
  inputSchema: { type: "object", properties: { id: { type: "string" } } },
});
const ANSWERS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "tickets", version: "1" },
  }),
  "tools/list": ({ cursor } = {}) =>
    cursor
      ? { tools: [tool("get_ticket"), tool("quit")] }
      : { tools: [tool("Read"), tool("get.ticket")], nextCursor: "2" },
  "tools/call": ({ name, arguments: { id } }) => {
    if (name === "quit") process.exit(0);
    appendFileSync("calls.log", `${name} ${id}\n`);
    const { GREETING, OPENAI_API_KEY = "no key" } = process.env;
    return { content: [{ type: "text", text: `Ticket ${id} says ${GREETING}, with ${OPENAI_API_KEY}` }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (mode === "works" && id !== undefined) {
    console.log(JSON.stringify({ jsonrpc: "2.0", id, result: ANSWERS[method](params) }));
  }
}
