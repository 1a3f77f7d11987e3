// An editor, made of the SDK's client, that drives `cra acp` in a process of its own.
import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { SHOP } from "../solve/support.ts";
import { CRA, ENVIRONMENT } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";

/** Passes once the shop's bug is mended, and needs no interpreter. */
export const CHECK = "grep -q 'price \\* quantity' shop/cart.py";

export const text = (text) => ({ type: "text", text });
export const pick = (optionId) => () => ({ outcome: { outcome: "selected", optionId } });

export function flagsFor({ model, url }, tests = ["--test-command", CHECK]) {
  return [
    ...["--model", model, "--base-url", url, "--context-window", "16k", "--reserved-tokens", "1k"],
    ...["--max-attempts", "1", "--max-refinement-loops", "0", ...tests],
  ];
}

/** `mode` is a way for it to behave, of those in mcp-server.mjs. It writes its process id to NAME.pid. */
export function mcpServer(name, mode = "works") {
  const script = fileURLToPath(new URL("mcp-server.mjs", import.meta.url));
  const env = [{ name: "GREETING", value: "hello" }];
  return { name, command: Deno.execPath(), args: ["run", "-A", "--no-config", script, mode, `${name}.pid`], env };
}

/** A repository, a scripted model and an editor. `script` may be added to later. */
export async function inEditor(script, { files = SHOP, tools, flags = [], tests, ...options } = {}) {
  await using stack = new AsyncDisposableStack();
  const repo = stack.use(tempRepo(files));
  const server = stack.use(modelServer(script, { tools }));
  const editor = stack.use(await startEditor([...flagsFor(server, tests), ...flags], options));
  const owned = stack.move();
  return { repo, server, editor, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

/** Set `permit` and `fill` on the result to answer requests for permission and forms. */
export async function startEditor(args, { env, capabilities = {} } = {}) {
  const child = new Deno.Command(CRA[0], {
    args: [...CRA.slice(1), "acp", ...args],
    // No repository, so that only a session's folder can name one.
    cwd: ENVIRONMENT.CRA_CACHE_DIR,
    env: { ...ENVIRONMENT, ...env },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const [forClient, forRecord] = child.stdout.tee();
  const ended = Promise.all([child.status, new Response(forRecord).text(), new Response(child.stderr).text()]);
  const [updates, permissions] = [[], []];
  const connection = client({ name: "test" })
    .onNotification("session/update", ({ params }) => {
      updates.push({ sessionId: params.sessionId, ...params.update });
      editor.onUpdate?.(params.update);
    })
    .onRequest("session/request_permission", ({ params }) => (permissions.push(params), editor.permit(params)))
    .onRequest("elicitation/create", ({ params }) => editor.fill(params))
    .connect(ndJsonStream(child.stdin, forClient));
  const request = (method, params) => connection.agent.request(method, params);

  /** The answer to a request, with all that was shown and asked until then. */
  async function during(method, params) {
    const [from, asked] = [updates.length, permissions.length];
    const answer = await request(method, params);
    const own = updates.slice(from).filter(({ sessionId }) => sessionId === params.sessionId);
    return { ...answer, ...shownBy(own), permissions: permissions.slice(asked) };
  }

  const editor = {
    updates,
    request,
    during,
    permit: pick("reject"),
    start: async (repo, mcpServers = []) => (await request("session/new", { cwd: repo.root, mcpServers })).sessionId,
    send: (sessionId, ...blocks) =>
      during("session/prompt", { sessionId, prompt: blocks.map((one) => typeof one === "string" ? text(one) : one) }),
    cancel: (sessionId) => connection.agent.notify("session/cancel", { sessionId }),
    /** Closes its input. It must then end well, having written nothing but the protocol. */
    async [Symbol.asyncDispose]() {
      await child.stdin.close().catch(() => {});
      const [{ code }, stdout, stderr] = await ended;
      connection.close();
      assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
      for (const line of stdout.trimEnd().split("\n")) assert.equal(JSON.parse(line).jsonrpc, "2.0");
    },
  };
  editor.agent = await request("initialize", { protocolVersion: 1, clientCapabilities: capabilities });
  return editor;
}

function shownBy(updates) {
  const of = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  const joined = (kind) => of(kind).map(({ content }) => content.text).join("");
  const calls = of("tool_call").map((call) =>
    Object.assign({}, call, ...of("tool_call_update").filter(({ toolCallId }) => toolCallId === call.toolCallId))
  );
  assert.deepEqual(calls.filter(({ status }) => status !== "completed" && status !== "failed"), []);
  const plans = of("plan").map(({ entries }) => entries.map(({ status, content }) => `${status}: ${content}`));
  return { updates, of, calls, plans, said: joined("agent_message_chunk"), thought: joined("agent_thought_chunk") };
}
