// The only module that knows the MCP SDK.
// @ts-types="@modelcontextprotocol/sdk/server/mcp"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/shared/protocol"
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult, ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import { once } from "node:events";
import { type Readable, Writable } from "node:stream";
import { CraError, throwIfInterrupted } from "../core/errors.ts";
import type { CraEvent, Emit } from "../core/events.ts";
import {
  INSTRUCTIONS,
  QUERY_TOOLS,
  queryInput,
  RETRIEVE_DESCRIPTION,
  RETRIEVE_INPUT,
  type RetrieveInput,
} from "./tools.ts";

export interface Call {
  /** Aborts when the client cancels the call, or the server is stopped. */
  readonly signal: AbortSignal;
  readonly emit: Emit;
}

export interface Answer {
  readonly text: string;
  readonly json: Record<string, unknown>;
}

/** Does the work behind the tools, one call at a time. */
export interface Answerer {
  retrieve(input: RetrieveInput, call: Call): Promise<Answer>;
  query(input: { question: string; subject: string; limit: number }, call: Call): Promise<Answer>;
}

export interface ServerOptions {
  readonly version: string;
  readonly input: Readable;
  write(text: string): void;
  warn(message: string): void;
  readonly signal: AbortSignal;
}

type Request = RequestHandlerExtra<ServerRequest, ServerNotification>;

const READ_ONLY = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

/** Serves until the input ends and every call made by then is answered. */
export async function serve(answerer: Answerer, options: ServerOptions): Promise<void> {
  const { version, input, signal } = options;
  const server = new McpServer({ name: "cra", version }, { instructions: INSTRUCTIONS });
  let queue: Promise<unknown> = Promise.resolve();
  // Each call first updates the index, so calls take turns.
  const inTurn = (request: Request, work: (call: Call) => Promise<Answer>): Promise<CallToolResult> => {
    const call = { signal: AbortSignal.any([signal, request.signal]), emit: progressTo(request) };
    const result = queue.then(() => resultOf(work, call));
    queue = result.catch(() => {});
    return result;
  };

  server.registerTool(
    "retrieve",
    { description: RETRIEVE_DESCRIPTION, inputSchema: RETRIEVE_INPUT, annotations: READ_ONLY },
    (given, request) => inTurn(request, (call) => answerer.retrieve(given, call)),
  );
  for (const [question, tool] of Object.entries(QUERY_TOOLS)) {
    server.registerTool(
      question,
      { description: tool.description, inputSchema: queryInput(tool), annotations: READ_ONLY },
      (given, request) => {
        const asked = {
          question,
          subject: tool.subject ? String(given[tool.subject]) : "",
          limit: Number(given.limit),
        };
        return inTurn(request, (call) => answerer.query(asked, call));
      },
    );
  }

  server.server.onerror = (error) => options.warn(`Could not read a message: ${error.message.split("\n")[0]}`);
  const output = new Writable({
    decodeStrings: false,
    write(text: string, _encoding, done): void {
      options.write(text);
      done();
    },
  });
  const ended = once(input, "end", { signal });
  await server.connect(new StdioServerTransport(input, output));
  try {
    await ended;
  } finally {
    // The SDK takes a few promise turns to hand over a call, and again to send its answer.
    await nextTurn();
    await queue;
    await nextTurn();
    await server.close();
  }
}

/** A failure is a result too, so that the calling model reads its cause and the next step. */
async function resultOf(work: (call: Call) => Promise<Answer>, call: Call): Promise<CallToolResult> {
  try {
    throwIfInterrupted(call.signal);
    const { text, json } = await work(call);
    return { content: [{ type: "text", text }], structuredContent: json };
  } catch (error) {
    if (!(error instanceof CraError)) throw error;
    return { content: [{ type: "text", text: `${error.message}\n${error.hint}` }], isError: true };
  }
}

/** Keeps a client that asked for progress waiting through the first index of a large repository. */
function progressTo({ _meta, sendNotification }: Request): Emit {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  return (event: CraEvent): void => {
    if (event.type !== "progress" || progressToken === undefined) return;
    // The protocol wants a number that only rises, and each phase counts from zero.
    const params = { progressToken, progress: ++progress, message: `${event.label}: ${event.done} of ${event.total}` };
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  };
}

function nextTurn(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
