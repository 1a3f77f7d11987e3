// The MCP servers that the editor names for one session. None of them can hold up or end a turn.
import type { McpServer } from "@agentclientprotocol/sdk";
import { once } from "node:events";
import { abandonOnAbort } from "../../present/interruption.ts";
import type { OutsideTool } from "../../tools/tool.ts";
import { Connection } from "./connection.ts";
import { type Gatekeeper, toolsOf } from "./tools.ts";

/** From the session's start. A slower server joins a later turn. */
const PATIENCE_MS = 10_000;

export class McpServers {
  readonly #connections: Connection[] = [];
  readonly #refusals: string[] = [];
  readonly #told = new Set<string>();
  readonly #settled: Promise<unknown>;

  constructor(servers: readonly McpServer[], cwd: string, patienceMs: number = PATIENCE_MS) {
    for (const server of servers) {
      if ("command" in server) this.#connections.push(new Connection(server, cwd));
      else {this.#refusals.push(
          `The MCP server ${server.name} is not used: cra takes only those that a command starts.`,
        );}
    }
    const started = Promise.all(this.#connections.map(({ started }) => started));
    this.#settled = Promise.race([started, once(AbortSignal.timeout(patienceMs), "abort")]);
  }

  /** The tools for one turn. `warn` hears once of each server that gives none. */
  async tools(gatekeeper: Gatekeeper, warn: (message: string) => void, signal: AbortSignal): Promise<OutsideTool[]> {
    await abandonOnAbort(this.#settled, signal);
    for (const message of [...this.#refusals, ...this.#connections.flatMap(complaintsOf)]) {
      if (!this.#told.has(message)) warn(message);
      this.#told.add(message);
    }
    return toolsOf(this.#connections, gatekeeper);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#connections.map((connection) => connection.close()));
  }
}

function complaintsOf({ name, state }: Connection): string[] {
  if (state === "ready") return [];
  if (state === "starting") return [`The MCP server ${name} has not answered yet, so this goes on without its tools.`];
  return [`The MCP server ${name} ${state.failure}. Check it in your editor's settings, and start a new session.`];
}
