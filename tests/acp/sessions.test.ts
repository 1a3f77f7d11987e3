import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { bash, MEND, read } from "../solve/agent-support.ts";
import { block, BUG, CART, FIX, SHOP, TASK } from "../solve/support.ts";
import { startCra } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { isRunning } from "../workspace/support.ts";
import { flagsFor, inEditor, mcpServer, pick, startEditor, text } from "./support.ts";

const PIPELINE = ["--mode", "pipeline", "--edit-format", "search-replace"];
const NEED = JSON.stringify({
  status: "insufficient_context",
  missing_files: [],
  missing_symbols: ["vat_rate"],
  missing_tests: [],
  reason: "No rate.",
});

Deno.test("a patch that is kept, rejected or not answered changes nothing, and a remark gets another", async () => {
  const better = `${FIX}  # each times its quantity`;
  const script = [...Array(5).fill(block(BUG, FIX)), block(BUG, better)];
  await using it = await inEditor(script, { flags: PIPELINE, capabilities: { elicitation: { form: {} } } });
  const { editor, repo, server } = it;
  const id = await editor.start(repo);
  const endWith = async (permit) => {
    editor.permit = permit;
    const { said, stopReason } = await editor.send(id, `/solve ${TASK}`);
    assert.deepEqual([stopReason, repo.read("shop/cart.py")], ["end_turn", CART]);
    return said;
  };
  editor.fill = () => ({ action: "decline" });
  repo.git("apply", "--check", /`git apply` on (.*\.patch)/.exec(await endWith(pick("keep")))[1]);
  assert.match(await endWith(pick("reject")), /You rejected the patch/);
  assert.match(await endWith(pick("no such option")), /Your files are unchanged/);
  assert.match(await endWith(() => Promise.reject(new Error("no dialog"))), /counts as no/);

  const choices = ["reject", "apply"];
  editor.permit = () => pick(choices.shift())();
  editor.fill = () => ({ action: "accept", content: { text: "Add a comment." } });
  assert.equal((await editor.send(id, `/solve ${TASK}`)).permissions.length, 2);
  assert.match(server.requests.at(-1).prompt, /Add a comment\./);
  assert.equal(repo.read("shop/cart.py"), CART.replace(BUG, better));
});

Deno.test("cancelling ends a prompt while the model writes or a permission waits, and the session goes on", async () => {
  const stalls = { text: "It adds ", stall: true };
  await using it = await inEditor([stalls, block(BUG, FIX), block(BUG, FIX), "Prices.", stalls], { flags: PIPELINE });
  const { editor, repo } = it;
  const id = await editor.start(repo);
  const onceWriting = (act) => {
    editor.onUpdate = ({ sessionUpdate }) => sessionUpdate === "agent_message_chunk" && (editor.onUpdate = null, act());
  };
  onceWriting(() => editor.cancel(id));
  const both = await Promise.all([editor.send(id, "/ask about subtotal"), editor.send(id, "/ask this waits")]);
  assert.deepEqual(both.map(({ stopReason }) => stopReason), ["cancelled", "cancelled"]);

  const neverAnswers = () => (editor.cancel(id), new Promise(() => {}));
  for (const permit of [neverAnswers, () => ({ outcome: { outcome: "cancelled" } })]) {
    editor.permit = permit;
    const { stopReason, said, plans } = await editor.send(id, `/solve ${TASK}`);
    assert.deepEqual([stopReason, repo.read("shop/cart.py")], ["cancelled", CART]);
    assert.match(said, /patch so far is kept/);
    assert.equal(plans.at(-1).at(-1), "pending: Hand over the patch");
  }
  await editor.cancel(id);
  assert.equal((await editor.send(id, "/ask about subtotal")).stopReason, "end_turn");

  onceWriting(() => editor[Symbol.asyncDispose]());
  assert.equal((await editor.send(id, "/ask until the editor quits")).stopReason, "cancelled");
});

Deno.test("an agent's words and calls are shown, and a command without a sandbox needs permission", async () => {
  using outside = tempDir();
  const touch = (name) => bash(`touch ${outside.path(name)}`);
  const script = [
    { text: "First a look.", ...read("shop/cart.py", { offset: 2 }) },
    touch("no"),
    touch("yes"),
    MEND,
    "Mended.",
  ];
  const env = { CRA_SANDBOX_WITHOUT: "namespaces,bubblewrap,landlock,seatbelt" };
  await using it = await inEditor(script, { tools: true, flags: ["--mode", "agent", "--yes"], env });
  const { editor, repo } = it;
  editor.permit = ({ toolCall }) => pick(toolCall.rawInput.command.endsWith("yes") ? "allow" : "reject")();
  const { calls, said, permissions } = await editor.send(await editor.start(repo), `/solve ${TASK}`);

  const own = calls.filter(({ rawInput }) => rawInput && !/^grep/.test(rawInput.command));
  assert.deepEqual(own.map(({ kind, status }) => `${kind} ${status}`), [
    "read completed",
    "execute failed",
    "execute completed",
    "edit completed",
  ]);
  assert.deepEqual(own[0].locations, [{ path: repo.path("shop/cart.py"), line: 2 }]);
  assert.deepEqual(permissions.map(({ toolCall }) => toolCall.toolCallId), [own[1].toolCallId, own[2].toolCallId]);
  assert.deepEqual([...Deno.readDirSync(outside.root)].map(({ name }) => name), ["yes"]);
  assert.match(said, /First a look\.\n\n.*Mended\.\n\n/s);
  assert.equal(repo.read("shop/cart.py"), CART.replace(BUG, FIX));
});

Deno.test("an escalation is a request, whose answer may come in the next message", async () => {
  await using it = await inEditor([NEED, NEED, block(BUG, FIX)], { flags: [...PIPELINE, "--in-place"] });
  const { editor, repo, server } = it;
  const id = await editor.start(repo);
  editor.permit = pick("stop");
  const stopped = await editor.send(id, `/solve ${TASK}`);
  assert.match(stopped.permissions[0].toolCall.content[0].content.text, /vat_rate/);
  assert.match(stopped.said, /Send the message again/);

  editor.permit = pick("answer");
  assert.match((await editor.send(id, `/solve ${TASK}`)).said, /vat_rate.*Reply, or attach/s);
  editor.permit = pick("apply");
  const { permissions } = await editor.send(id, "Is there a rate? No, there is none.");
  assert.equal(permissions[0].toolCall.content[0].oldText, CART);
  assert.match(server.requests.at(-1).prompt, /Task:\nThe cart's subtotal.*there is none/s);
  assert.equal(repo.read("shop/cart.py"), CART.replace(BUG, FIX));
});

Deno.test("attached files are pinned or quoted, and one that cannot be shown is a warning", async () => {
  const files = {
    ...SHOP,
    "odd dir/50% #1.py": "ODD_NAME = 1\n",
    "geo/far.py": "FIRST = 1\nSELECTED = 2\nLAST = 3\n",
    "geo/draft.py": "SAVED = 1\n",
    ".gitignore": "*.log\n",
    ".craignore": "private/\n",
    "private/plan.txt": "PRIVATE_WORDS\n",
    ".env": "NAME=DOTENV_WORDS\n",
  };
  await using it = await inEditor(() => "Yes.", { files, flags: ["--mode", "pipeline"] });
  const { editor, repo, server } = it;
  using outside = tempDir({
    "notes.txt": "\ufeffOUTSIDE_WORDS\r\n",
    "id_rsa": "KEY_WORDS",
    "a.png": new Uint8Array(9),
  });
  const id = await editor.start(repo);
  await editor.send(id, "/ask about subtotal");
  repo.write({ "run.log": "IGNORED_WORDS\n", "geo/new.py": "NEW_FILE = 1\n" });
  Deno.symlinkSync(repo.path(".env"), repo.path("harmless.txt"));
  const uriOf = (folder, path) => pathToFileURL(folder.path(path)).href;
  const link = (uri) => ({ type: "resource_link", name: "a link", uri });
  const embedded = (uri, text) => ({ type: "resource", resource: { uri, text } });
  const { said, stopReason } = await editor.send(
    id,
    "/ask does subtotal use",
    ...["odd dir/50% #1.py", "geo/new.py", "run.log", "shop", "gone.py", "harmless.txt"].map((path) =>
      link(uriOf(repo, path))
    ),
    ...["notes.txt", "id_rsa", "a.png"].map((path) => link(uriOf(outside, path))),
    link(`${uriOf(repo, "geo/far.py")}?symbol=SELECTED#L2:2`),
    link("https://example.invalid/page"),
    embedded(uriOf(repo, "geo/draft.py"), "UNSAVED = 2\n"),
    embedded(uriOf(repo, "private/plan.txt"), "PRIVATE_DRAFT\n"),
    embedded("zed:///agent/diagnostics", "DIAGNOSTIC_WORDS"),
    { type: "image", data: "", mimeType: "image/png" },
  );
  const { prompt } = server.requests.at(-1);
  assert.equal(stopReason, "end_turn");
  const shown = ["ODD_NAME", "NEW_FILE", "IGNORED_WORDS", "OUTSIDE_WORDS", "UNSAVED", "DIAGNOSTIC_WORDS", "LAST = 3"];
  assert.deepEqual(shown.filter((words) => !prompt.includes(words)), []);
  assert.match(prompt, /geo\/far\.py, lines 2-2:\n```\nSELECTED = 2\n```/);
  assert.match(prompt, /The files in shop:\n```\nshop\/__init__\.py\nshop\/cart\.py/);
  assert.doesNotMatch(prompt, /PRIVATE_|DOTENV_|KEY_WORDS/);
  assert.deepEqual(
    said.match(/[^\s/]+(?= is not shown to the model)/g).sort(),
    ["a.png", "gone.py", "harmless.txt", "id_rsa", "image", "page", "plan.txt"],
  );
});

Deno.test("each session has its own folder and mode, and a command overrules the mode", async () => {
  const reply = ({ prompt }) => prompt.startsWith("You answer a question") ? "An answer." : block(BUG, FIX);
  await using it = await inEditor(reply, { flags: PIPELINE });
  const { editor, repo, server } = it;
  using other = tempRepo({ "lib/sea.py": "def tide():\n    return 'high'\n" });
  const [shop, sea] = [
    await editor.start(repo),
    await editor.start({ root: other.path("lib") }, [mcpServer("tickets")]),
  ];
  await editor.request("session/set_mode", { sessionId: shop, modeId: "ask" });
  await assert.rejects(editor.request("session/set_mode", { sessionId: shop, modeId: "dance" }), { code: -32602 });
  const turns = await Promise.all([editor.send(shop, "Fix subtotal"), editor.send(sea, "What does tide return?")]);
  assert.deepEqual(turns.map(({ said }) => said.split("\n")[0]), ["An answer.", "An answer."]);
  const seen = server.requests.map(({ prompt }) => prompt.match(/def (tide|subtotal)/g).join());
  assert.deepEqual(seen.sort(), ["def subtotal", "def tide"]);
  assert.equal((await editor.send(shop, `/solve ${TASK}`)).permissions.length, 1);

  const choice = { sessionId: shop, configId: "mode", value: "solve" };
  assert.equal((await editor.request("session/set_config_option", choice)).configOptions[0].currentValue, "solve");
  assert.equal((await editor.send(shop, "/cart is wrong, why does subtotal ignore quantity?")).permissions.length, 1);
  const calls = server.requests.length;
  assert.match((await editor.send(shop, "/help")).said, /\/ask, \/solve, \/undo/);
  assert.match((await editor.send(shop, "/solve")).said, /Say what to do/);
  assert.match((await editor.send(shop, "/undo")).said, /nothing to undo/);
  await assert.rejects(editor.send(shop, " "), { code: -32602 });
  assert.equal(server.requests.length, calls);
  const { availableCommands } = editor.updates.find(({ sessionUpdate }) =>
    sessionUpdate === "available_commands_update"
  );
  assert.deepEqual(availableCommands.map(({ name }) => name), ["ask", "solve", "undo"]);

  await editor.request("session/close", { sessionId: sea });
  assert.ok(!isRunning(other.read("lib/tickets.pid")));
  await assert.rejects(editor.send(sea, "Still there?"), { code: -32002 });
  await assert.rejects(editor.request("session/resume", { sessionId: sea, cwd: repo.root }), { code: -32002 });
  assert.equal((await editor.during("session/resume", { sessionId: sea, cwd: other.root })).said, "");
  await editor.send(sea, "/ask and then");
  assert.match(server.requests.at(-1).prompt, /What does tide return/);
});

Deno.test("missing settings are an error with the next step, and a tracked config needs permission", async () => {
  using repo = tempRepo(SHOP);
  await using server = modelServer(["Prices."]);
  await using editor = await startEditor(["-c"]);
  const id = await editor.start(repo);
  await assert.rejects(editor.send(id, "/ask about subtotal"), /missing.*--model.*`cra init`.*editor's settings/s);

  const models = `[model]\nname = "${server.model}"\nbase_url = "${server.url}"\n`;
  repo.write({ ".clean_room/config.toml": `${models}[budget]\ncontext_window = 8192\nreserved_tokens = 1024\n` });
  repo.git("add", "-f", ".clean_room/config.toml");
  await assert.rejects(editor.send(id, "/ask about subtotal"), /not confirmed/);
  assert.deepEqual(server.calls, []);
  editor.permit = pick("allow");
  const { permissions, said } = await editor.send(id, "/ask about subtotal");
  assert.ok(permissions[0].toolCall.content[0].content.text.includes(server.url));
  assert.match(said, /^Prices\./);
});

Deno.test("a server that is terminated answers its prompt, and ends its MCP servers", async () => {
  using repo = tempRepo(SHOP);
  await using server = modelServer([{ text: "It adds ", stall: true }]);
  const process = startCra(repo, ["acp", ...flagsFor(server)]);
  const send = (id, method, params) => process.type(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  await send(1, "initialize", { protocolVersion: 1 });
  await send(2, "session/new", { cwd: repo.root, mcpServers: [mcpServer("tickets")] });
  await process.waitFor(/available_commands_update/);
  const [, sessionId] = /"sessionId":"([^"]+)"/.exec(process.output());
  await send(3, "session/prompt", { sessionId, prompt: [text("What does subtotal add up?")] });
  await process.waitFor(/agent_message_chunk/);
  process.kill("SIGTERM");
  const { code, jsonLines } = await process.finished;
  assert.deepEqual([code, jsonLines().at(-1).result], [130, { stopReason: "cancelled" }]);
  assert.ok(!isRunning(repo.read("tickets.pid")));
});
