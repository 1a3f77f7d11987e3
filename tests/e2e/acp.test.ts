import assert from "node:assert/strict";
import { flagsFor, inEditor, mcpServer, pick, startEditor } from "../acp/support.ts";
import { call } from "../solve/agent-support.ts";
import { block, BUG, CART, FIX, SHOP, TASK } from "../solve/support.ts";
import { cra } from "../support/cli.ts";
import { tempRepo } from "../support/repo.ts";
import { isRunning } from "../workspace/support.ts";

const ANSWER = "It adds the prices, in shop/cart.py:3.";

Deno.test("an editor asks, has a bug fixed, undoes it, and finds it all again after a restart", async () => {
  const script = [{ reasoning: "Let me look.", text: ANSWER }, block(BUG, FIX), "It was undone."];
  await using it = await inEditor(script, { flags: ["--mode", "pipeline", "--edit-format", "search-replace"] });
  const { editor, repo, server } = it;
  assert.deepEqual([editor.agent.protocolVersion, editor.agent.agentCapabilities.loadSession], [1, true]);
  const [id, unused] = [await editor.start(repo), await editor.start(repo)];

  const asked = await editor.send(id, "What does subtotal add up?");
  assert.deepEqual([asked.stopReason, asked.thought, asked.permissions], ["end_turn", "Let me look.", []]);
  assert.ok(asked.said.startsWith(`${ANSWER}\n\n`) && asked.of("agent_message_chunk").length > 3, asked.said);
  assert.equal(asked.calls.find(({ kind }) => kind === "search").locations[0].path, repo.path("shop/cart.py"));
  assert.equal(asked.of("session_info_update")[0].title, "What does subtotal add up?");

  editor.permit = () => (assert.equal(repo.read("shop/cart.py"), CART), pick("apply")());
  const solved = await editor.send(id, TASK);
  const [{ toolCall, options }] = solved.permissions;
  const newText = CART.replace(BUG, FIX);
  assert.deepEqual(toolCall.content[0], { type: "diff", path: repo.path("shop/cart.py"), oldText: CART, newText });
  assert.deepEqual(options.map(({ optionId }) => optionId), ["apply", "reject", "keep"]);
  assert.equal(repo.read("shop/cart.py"), newText);
  assert.match(solved.said, /^\*\*Solved\.\*\*.*Applied to shop\/cart\.py/ms);
  const runs = solved.calls.filter(({ kind }) => kind === "execute").map(({ status }) => status);
  assert.deepEqual([runs[0], runs[1], solved.calls.at(-1).status], ["failed", "completed", "completed"]);
  assert.equal(solved.plans[0][0], "in_progress: Run the tests before any edit");
  assert.ok(solved.plans.at(-1).every((entry) => entry.startsWith("completed")));

  assert.match((await editor.send(id, "/undo")).said, /restored shop\/cart\.py/);
  assert.equal(repo.read("shop/cart.py"), CART);

  await using next = await startEditor(flagsFor(server));
  const load = (sessionId) => next.during("session/load", { sessionId, cwd: repo.root, mcpServers: [] });
  await assert.rejects(load(id), /in use by another cra/);
  await editor[Symbol.asyncDispose]();
  const { sessions } = await next.request("session/list", { cwd: repo.root });
  assert.deepEqual(sessions.map(({ sessionId, title }) => [sessionId, title]), [[id, "What does subtotal add up?"]]);
  const loaded = await load(id);
  assert.deepEqual(loaded.of("user_message_chunk").map(({ content }) => content.text), [sessions[0].title, TASK]);
  assert.match(loaded.said, /^It adds the prices.*Applied to shop\/cart\.py, and undone later\.$/s);
  assert.match(loaded.calls[0].content[0].content.text, /^\+.*price \* quantity/m);
  await next.send(id, "/ask what became of that");
  assert.match(server.requests.at(-1).prompt, /ignores the quantity.*the user has undone that/s);

  assert.equal((await load(unused)).said, "");
  assert.equal(
    [...Deno.readDirSync(repo.path(".clean_room/threads"))].filter(({ name }) => /jsonl$/.test(name)).length,
    1,
  );
  for (const unknown of [crypto.randomUUID(), id.slice(0, 8), "../config"]) {
    await assert.rejects(load(unknown), { code: -32002 });
  }
});

Deno.test("the editor's MCP tools run only when allowed, each time, and its servers end with it", async () => {
  const ticket = (id) => call("mcp__my_tickets__get_ticket", { id });
  const script = [ticket("1"), ticket("2"), call("mcp__my_tickets__quit", {}), "Done.", "Again."];
  const env = { OPENAI_API_KEY: "for-the-model-alone" };
  await using it = await inEditor(script, { tools: true, flags: ["--mode", "agent"], env });
  const { editor, repo, server } = it;
  const absent = { name: "absent", command: repo.path("no-such-server"), args: [], env: [] };
  const id = await editor.start(repo, [
    mcpServer("my tickets"),
    mcpServer("other"),
    mcpServer("bad", "crashes"),
    absent,
  ]);
  editor.permit = ({ toolCall }) => pick(toolCall.rawInput.id === "1" ? "reject" : "allow")();

  const turn = await editor.send(id, "/ask about the tickets");
  assert.deepEqual(server.requests[0].tools.slice(0, 6), [
    ...["Read", "Search", "Glob"],
    ...["mcp__my_tickets__Read", "mcp__my_tickets__get_ticket", "mcp__my_tickets__get_ticket_2"],
  ]);
  assert.equal(turn.permissions.length, 3);
  assert.equal(repo.read("calls.log"), "get.ticket 2\n");
  const [refused, answered, broken] = server.requests[3].results;
  assert.match(refused, /did not allow/);
  assert.equal(answered, "Ticket 2 says hello, with no key");
  assert.match(broken, /The server failed/);
  assert.match(turn.said, /MCP server bad could not start.*no token was given.*MCP server absent could not start/s);

  const again = await editor.send(id, "/ask again");
  assert.deepEqual(again.said.match(/MCP server [^.]*/g), ["MCP server my tickets has ended"]);
  assert.ok(isRunning(repo.read("other.pid")));
  await editor[Symbol.asyncDispose]();
  assert.ok(!isRunning(repo.read("other.pid")));
});

Deno.test("each malformed message gets its error, and all that came before the end of the input is answered", async () => {
  using repo = tempRepo(SHOP);
  const line = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const opening = { cwd: repo.root, mcpServers: [] };
  const lines = [
    line(1, "session/new", opening),
    `\ufeff${line(2, "initialize", { protocolVersion: 99 })}\r`,
    ...["{not json", "", `[${line(3, "initialize", {})}]`, "42", '{"method":"initialize"}'],
    line(4, "session/prompt", { sessionId: "x", prompt: [{ type: "text", text: "x".repeat(34_000_000) }] }),
    line(5, "session/dance", {}),
    line(undefined, "session/dance", {}),
    line(undefined, "session/cancel", { sessionId: "nobody" }),
    line(6, "session/prompt", { sessionId: 7 }),
    line(7, "session/prompt", { sessionId: "nobody", prompt: [] }),
    line(8, "session/new", { ...opening, cwd: "relative" }),
    line(9, "session/new", { ...opening, cwd: repo.path("gone") }),
    line(10, "session/new", opening),
  ];
  const ran = await cra(repo, ["acp"], { input: lines.join("\n") });
  const answers = Map.groupBy(ran.jsonLines().filter(({ method }) => !method), ({ id }) => id);
  const codeOf = (id) => answers.get(id).map(({ error }) => error?.code ?? "fine").sort().join();
  assert.deepEqual([ran.code, ran.stderr], [0, ""]);
  assert.equal(codeOf(null), "-32600,-32600,-32600,-32600,-32700");
  assert.deepEqual(
    [1, 2, 5, 6, 7, 8, 9, 10].map(codeOf),
    ["-32600", "fine", "-32601", "-32602", "-32002", "-32602", "-32603", "fine"],
  );
  assert.deepEqual([answers.size, answers.get(2)[0].result.protocolVersion], [9, 1]);
});
