// The servers' tools as the model gets them. They run outside the sandbox, so the user allows each call.
import type { ToolCallContent } from "@agentclientprotocol/sdk";
// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { messageOf, throwIfInterrupted } from "../../core/errors.ts";
import { oneLine } from "../../core/format.ts";
import { shorten } from "../../core/prompt-text.ts";
import { printableJson } from "../../present/text.ts";
import type { Answer, OutsideTool } from "../../tools/tool.ts";
import { prose, verbatim } from "../markdown.ts";
import type { Connection } from "./connection.ts";

export interface Gatekeeper {
  allowCall(title: string, content: ToolCallContent[]): Promise<boolean>;
}

/** Providers take 64 characters, and a namesake needs a number. */
const MAX_LENGTHS = { server: 16, name: 60, description: 1_000, answer: 200_000 } as const;
const REFUSED: Answer = {
  text: "The user did not allow this call. Go on without it.",
  summary: "refused",
  failed: true,
};

export function toolsOf(connections: readonly Connection[], gatekeeper: Gatekeeper): OutsideTool[] {
  const taken = new Set<string>();
  return connections.flatMap((connection) =>
    connection.tools.map(({ name, description = "", inputSchema: { $schema: _, ...schema } }): OutsideTool => ({
      name: freeName(connection.name, name, taken),
      description: shorten(description, MAX_LENGTHS.description),
      schema: { properties: {}, ...schema },
      async run(given, signal): Promise<Answer> {
        const content = [...verbatim(printableJson(given, 2), "json"), ...prose("It runs outside the sandbox.")];
        if (!await gatekeeper.allowCall(`Call ${name} of the MCP server ${connection.name}`, content)) return REFUSED;
        try {
          const result = await connection.call(name, given, signal);
          return answerOf(textOf(result), result.isError);
        } catch (error) {
          throwIfInterrupted(signal);
          return answerOf(`The server failed: ${messageOf(error)}`, true);
        }
      },
    }))
  );
}

/** The prefix keeps it from our own tools and their aliases. */
function freeName(server: string, tool: string, taken: Set<string>): string {
  const wanted = `mcp__${server.slice(0, MAX_LENGTHS.server)}__${tool}`.replace(/[^\w-]/g, "_").slice(
    0,
    MAX_LENGTHS.name,
  );
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`;
  taken.add(name);
  return name;
}

function textOf({ content = [], structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return part.uri;
    return part.type === "resource" && "text" in part.resource ? part.resource.text : `[${part.type} left out]`;
  });
  return parts.join("\n") || (structuredContent ? JSON.stringify(structuredContent) : "It gave no output.");
}

function answerOf(text: string, failed: boolean | undefined): Answer {
  return { text: shorten(text, MAX_LENGTHS.answer), summary: oneLine(text, 60), failed };
}
