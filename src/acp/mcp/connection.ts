// One MCP server of the editor's, in a process of its own.
import type { McpServerStdio } from "@agentclientprotocol/sdk";
// @ts-types="@modelcontextprotocol/sdk/client/index"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { type CallToolResult, type Tool, ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../../deno.json" with { type: "json" };
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/format.ts";

const CALL_TIMEOUT_MS = 600_000;
const MAX_PAGES = 50;
const KEPT_ERROR_CHARS = 300;

export class Connection {
  readonly name: string;
  /** Settles once it has listed its tools, or has failed. */
  readonly started: Promise<void>;
  state: "starting" | "ready" | { readonly failure: string } = "starting";
  tools: readonly Tool[] = [];
  readonly #client = new Client({ name: "cra", version: manifest.version });
  readonly #transport: StdioClientTransport;
  #errorOutput = "";

  /** Of our environment it gets only the likes of PATH and HOME, and so no model's key. */
  constructor({ name, command, args, env }: McpServerStdio, cwd: string) {
    this.name = name;
    const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
    const transport = this.#transport = new StdioClientTransport({
      command,
      args,
      env: variables,
      cwd,
      stderr: "pipe",
    });
    transport.stderr?.on(
      "data",
      (chunk) => this.#errorOutput = `${this.#errorOutput}${chunk}`.slice(-KEPT_ERROR_CHARS),
    );
    // The SDK closes it too, without waiting, and its second close would return while the process still runs.
    const close = transport.close.bind(transport);
    let closing: Promise<void> | undefined;
    transport.close = () => closing ??= close();
    this.started = this.#start().catch((error) => this.#fail(`could not start: ${messageOf(error)}`));
  }

  async call(name: string, given: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const options = { signal, timeout: CALL_TIMEOUT_MS };
    return await this.#client.callTool({ name, arguments: given }, undefined, options) as CallToolResult;
  }

  /** Ends its input, and kills it if that does not end it. */
  close(): Promise<void> {
    return this.#transport.close();
  }

  async #start(): Promise<void> {
    await this.#client.connect(this.#transport);
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.#listTools());
    await this.#listTools();
    this.#client.onclose = () => this.#fail("has ended");
    this.state = "ready";
  }

  async #listTools(): Promise<void> {
    if (!this.#client.getServerCapabilities()?.tools) return;
    const tools = new Map<string, Tool>();
    let cursor: string | undefined;
    for (let page = 0; page === 0 || (cursor && page < MAX_PAGES); page++) {
      const listed = await this.#client.listTools({ cursor });
      for (const tool of listed.tools) tools.set(tool.name, tool);
      cursor = listed.nextCursor;
    }
    this.tools = [...tools.values()];
  }

  #fail(what: string): void {
    const said = oneLine(this.#errorOutput, KEPT_ERROR_CHARS);
    [this.state, this.tools] = [{ failure: `${oneLine(what, 200)}${said && ` (it said: ${said})`}` }, []];
    this.close().catch(() => {});
  }
}
