// What /diff, /commit, /apply and /run do, without a terminal.
import assert from "node:assert/strict";
import { openProject } from "../../mod.ts";
import { searchReplace } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";

const CART =
  "def total(items):\r\n    return 1\r\n\r\n\r\ndef a():\r\n    pass\r\n\r\n\r\ndef count(items):\r\n    return 0\r\n";
const FIX = searchReplace("cart.py", "    return 1", "    return sum(items)");
const NEW_FILE = "codes.py\n<<<<<<< SEARCH\n=======\nCODES = 1\n>>>>>>> REPLACE\n";

async function setUp(replies) {
  await using stack = new AsyncDisposableStack();
  const repo = stack.use(tempRepo({ "cart.py": CART, "notes.md": "one\n" }));
  repo.git("config", "user.name", "Test");
  repo.git("config", "user.email", "test@example.com");
  const server = stack.use(modelServer(replies));
  const settings = { context_window: 8_192, reserved_tokens: 1_024, max_attempts: 1, max_refinement_loops: 0 };
  const project = stack.use(await openProject(repo.root, { model: server.model, base_url: server.url, ...settings }));
  const thread = project.thread();
  const solve = (task, rest) => thread.send({ kind: "solve", task, in_place: true, no_test: true, ...rest });
  const owned = stack.move();
  const { checkout } = project;
  const pending = () => checkout.pendingCommit(thread.id);
  return { repo, server, project, checkout, thread, solve, pending, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

Deno.test("a commit holds the thread's files alone, under a message that the model drafts or a plain one", async () => {
  const drafted = 'Here is the commit message:\n```\n"Add up the items"\n\nIt gave 1.\n```';
  await using it = await setUp([FIX, NEW_FILE, drafted, { status: 401 }, "<tool_call>"]);
  await it.solve("make total add up the items");
  await it.solve("create codes.py");
  it.repo.write({ "notes.md": "mine\n", "mine.txt": "mine\n" });
  it.repo.git("add", "notes.md");
  const pending = await it.pending();
  assert.deepEqual([pending.files, pending.mixed], [["cart.py", "codes.py"], []]);
  assert.deepEqual((await it.checkout.uncommitted()).files, ["cart.py", "codes.py", "mine.txt", "notes.md"]);
  assert.equal(pending.plainMessage, "Make total add up the items\n\n- create codes.py");
  assert.deepEqual(await it.checkout.draftCommit(pending, {}), { message: "Add up the items\n\nIt gave 1." });
  assert.match(it.server.requests[2].prompt, /make total add up[^]*\+ +return sum\(items\)[^]*\+CODES/);
  assert.match((await it.checkout.draftCommit(pending, {})).failure, /401|key/i);
  assert.match((await it.checkout.draftCommit(pending, {})).failure, /no commit message/);
  await it.checkout.commit(pending, "Add up $(it)");
  assert.equal(it.repo.git("show", "--format=%s", "--name-only").trim(), "Add up $(it)\n\ncart.py\ncodes.py");
  assert.equal(it.repo.git("status", "--short").trim(), "M  notes.md\n?? mine.txt");
  assert.deepEqual((await it.pending()).files, []);
});

Deno.test("a commit is refused by a hook, after a move and after an edit, and the user's own edits are named", async () => {
  await using it = await setUp([FIX]);
  await it.solve("make total add up the items");
  const pending = await it.pending();
  it.repo.write({ "hooks/pre-commit": "#!/bin/sh\nprintf 'lint \\033[31mfailed'; exit 1\n" });
  Deno.chmodSync(it.repo.path("hooks/pre-commit"), 0o755);
  it.repo.git("config", "core.hooksPath", "hooks");
  await assert.rejects(it.checkout.commit(pending, "x"), /hook refused\.\nlint failed/);
  it.repo.write({ "cart.py": `${it.repo.read("cart.py")}# mine\n` });
  await assert.rejects(it.checkout.commit(pending, "x"), /changed since they were shown/);
  assert.deepEqual((await it.pending()).mixed, ["cart.py"]);
  it.repo.git("switch", "-c", "other");
  await assert.rejects(it.checkout.commit(pending, "x"), /has moved/);
  it.repo.git("bisect", "start");
  assert.match((await it.pending()).obstacle, /bisect is under way/);
  assert.equal(it.repo.git("rev-list", "--count", "HEAD").trim(), "1");
});

Deno.test("a kept patch is applied beside the user's edits, known to the thread, and undone", async () => {
  await using it = await setUp([FIX + NEW_FILE]);
  await assert.rejects(it.checkout.keptPatch(undefined), /no kept patch/);
  const { task_id } = await it.solve("make total add up the items, and create codes.py", { dry_run: true });
  const edited = CART.replace("return 0", "return len(items)");
  it.repo.write({ "cart.py": edited });
  const kept = await it.checkout.keptPatch(it.thread.id);
  assert.equal(kept.isOutdated, true);
  await it.checkout.apply(kept, it.thread.id);
  assert.equal(it.repo.read("cart.py"), edited.replace("return 1", "return sum(items)"));
  assert.deepEqual((await it.pending()).files, ["cart.py", "codes.py"]);
  await assert.rejects(it.checkout.keptPatch(it.thread.id), /no kept patch/);
  assert.equal((await it.project.undo()).undone, task_id);
  assert.deepEqual([it.repo.read("cart.py"), (await it.project.threads())[0].turns[0].undone], [edited, true]);
  it.repo.write({ "cart.py": CART.replace("return 1", "return 2") });
  await assert.rejects(it.checkout.keptPatch(it.thread.id), /cannot be applied: cart\.py: patch does not apply/);
});

Deno.test("another thread's patch becomes a turn of this one, unless the file has changed since it was shown", async () => {
  await using it = await setUp([FIX]);
  const { task_id } = await it.solve("make total add up the items", { dry_run: true });
  using other = it.project.thread();
  const { thread_id } = await other.open();
  const kept = await it.checkout.keptPatch(thread_id, task_id.slice(0, 8));
  it.repo.write({ "cart.py": "mine\n" });
  await assert.rejects(it.checkout.apply(kept, thread_id), /Nothing was written: cart\.py changed/);
  it.repo.write({ "cart.py": CART });
  await it.checkout.apply(kept, thread_id);
  const { files, plainMessage } = await it.checkout.pendingCommit(thread_id);
  assert.deepEqual([files, plainMessage], [["cart.py"], "Make total add up the items"]);
});

Deno.test("the user's command runs in the checkout, and its output is bounded, plain and kept when it is stopped", async () => {
  await using it = await setUp([]);
  it.repo.write({ ".env": "API_TOKEN=q8Zr3LmX7vKp2Wd9\n" });
  const flood = await it.checkout.run("printf '\\033[2Ja\\n'; cat .env; seq 50000; touch made; exit 3", () => {});
  assert.equal(flood.exitCode, 3);
  assert.match(flood.output, /^a\nAPI_TOKEN=\[redacted\]\n1\n[^]{0,25000}\n50000$/);
  assert.equal(it.repo.read("made"), "");
  const stopping = new AbortController();
  const stopped = await it.checkout.run("echo on; sleep 300", () => stopping.abort(), { signal: stopping.signal });
  assert.deepEqual(stopped, { exitCode: null, output: "on" });
});
