import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { openProject } from "../../mod.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { ThreadLog } from "../../src/threads/log.ts";
import { call, QUIET_SHOP, read } from "../solve/agent-support.ts";
import { block, BUG, CART, FIX, SHOP, TASK } from "../solve/support.ts";
import { crowd } from "../support/crowd.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";

const ROUNDED = "    return round(sum(price * quantity for price, quantity in items), 2)";
const OTHERS = Object.fromEntries(
  Array.from(
    { length: 12 },
    (_, at) => [`geo/place_${at}.py`, `def round_trip_${at}(places):\n    return places[:2]\n`],
  ),
);
const ask = (question, rest) => ({ kind: "ask", question, ...rest });
/** In place, so that no copy is left in the cache of whoever runs the tests. */
const solve = (task, rest) => ({ kind: "solve", task, in_place: true, ...rest });

async function setUp(replies, { files = SHOP, tools, protocol, ...settings } = {}) {
  await using stack = new AsyncDisposableStack();
  const repo = stack.use(tempRepo(files));
  const server = stack.use(modelServer(replies, { tools, protocol }));
  const project = stack.use(
    await openProject(repo.root, {
      model: server.model,
      base_url: server.url,
      context_window: 8_192,
      reserved_tokens: 1_024,
      max_attempts: 1,
      max_refinement_loops: 1,
      test_command: "python3 -S -B -m unittest",
      ...settings,
    }),
  );
  const owned = stack.move();
  const lastPrompt = () => server.requests.at(-1).prompt;
  return { repo, server, project, lastPrompt, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

Deno.test("a question is answered from numbered lines, streamed, with its citations checked, and nothing runs", async () => {
  const answer =
    "It adds prices (`shop/cart.py:3`, cart.py:1-3), unlike shop/cart.py:90 and shop/tax.py:2. See localhost:80.";
  await using it = await setUp([answer]);
  const events = [];
  const result = await it.project.thread().send(ask("What does subtotal add up?"), {
    onEvent: (one) => events.push(one),
  });
  assert.deepEqual([result.status, result.answer, result.sources[0].path], ["answered", answer, "shop/cart.py"]);
  assert.deepEqual(result.citations.map(({ path, span, verified }) => `${path} ${span} ${verified}`), [
    "shop/cart.py 3,3 true",
    "shop/cart.py 1,3 true",
    "shop/cart.py 90,90 false",
    "shop/tax.py 2,2 false",
  ]);
  assert.ok(it.lastPrompt().includes(`3|${BUG}`));
  const pieces = events.filter(({ type }) => type === "answer.delta").map(({ text }) => text);
  assert.ok(pieces.length > 5);
  assert.equal(pieces.join(""), answer);
  assert.ok(!events.some(({ type }) => type === "check.started" || type === "workspace.opened"));
  assert.equal(it.repo.git("status", "--short"), "");
});

Deno.test("where numbered lines outgrow an estimated count, the best of a long file is still shown", async () => {
  const more = Array.from(
    { length: 400 },
    (_, at) => `\n\ndef sum_${at}(items):\n    x = 1\n    return subtotal(items)\n`,
  );
  await using it = await setUp(["Prices."], {
    files: { ...SHOP, "shop/cart.py": CART + more.join("") },
    protocol: "openai",
  });
  await it.project.thread().send(ask("What does subtotal add up in the cart items?"));
  assert.ok(it.lastPrompt().includes(BUG));
});

Deno.test("an answer after reasoning with no opening tag is streamed once", async () => {
  await using it = await setUp(["Let me see.\n</think>\n\nIt adds prices."]);
  let streamed = "";
  const onEvent = ({ type, text }) => streamed += type === "answer.delta" ? text : "";
  await it.project.thread().send(ask("What does subtotal add up?"), { onEvent });
  assert.equal(streamed.split("It adds prices.").length, 2);
});

Deno.test("a request that is refused leaves nothing behind", async () => {
  await using it = await setUp([], { max_attempts: undefined });
  await assert.rejects(it.project.thread().send(solve(TASK)), { kind: "usage" });
  assert.ok(!existsSync(it.repo.path(".clean_room")));
});

Deno.test("a question about the whole project, or one that matches nothing, shows its introduction and a map", async () => {
  await using it = await setUp(() => "A till.", {
    files: { ...SHOP, ...crowd(), "README.md": "# Till\n\nSums up baskets.\n" },
  });
  for (const question of ["What does this project do?", "这个项目是做什么的？"]) {
    await it.project.thread().send(ask(question));
    assert.match(it.lastPrompt(), /repository holds:[^]*geo\/[^]*Sums up baskets/);
  }
});

Deno.test("a question recovers what is missing, streams no request, and ends in a question of its own if it must", async () => {
  const lacks = (name) => JSON.stringify({ status: "insufficient_context", missing_symbols: [name] });
  const files = { ...SHOP, "lib/money.py": "def to_cents(amount):\n    return int(amount * 100)\n" };
  await using it = await setUp([lacks("to_cents"), "See lib/money.py:2.", lacks("zzyzx")], { files });
  let streamed = "";
  const onEvent = ({ type, text }) => streamed += type === "answer.delta" ? text : "";
  const { citations } = await it.project.thread().send(ask("What does subtotal add up?"), { onEvent });
  assert.deepEqual([streamed, citations[0].verified], ["See lib/money.py:2.", true]);
  assert.ok(!it.server.requests[0].prompt.includes("int(amount"));
  assert.equal((await it.project.thread().send(ask("What does subtotal add up?"))).status, "needs_input");
});

Deno.test("a model with tools may read and search for an answer, and do nothing else", async () => {
  const script = [
    read("geo/place_3.py"),
    call("Search", { query: "round_trip_4" }),
    call("Bash", { command: "touch x" }),
  ];
  const answer = "See geo/place_3.py:2 and geo/place_4.py:1.";
  await using it = await setUp([...script, answer], { files: { ...SHOP, ...OTHERS }, tools: true });
  const statuses = [];
  const onEvent = ({ type, status }) => type === "tool.completed" && statuses.push(status);
  const { citations, steps } = await it.project.thread().send(ask("What does subtotal add up?"), { onEvent });
  assert.deepEqual([statuses, steps], [["done", "done", "invalid"], 4]);
  assert.deepEqual(citations.map(({ verified }) => verified), [true, true]);
});

Deno.test("a model that keeps reading is told to answer", async () => {
  const replies = ({ prompt }) => /Answer now/.test(prompt) ? "Prices." : read("shop/cart.py");
  await using it = await setUp(replies, { tools: true });
  const { answer, steps } = await it.project.thread().send(ask("What does subtotal add up?"));
  assert.deepEqual([answer, steps], ["Prices.", 3]);
});

Deno.test("a long attachment keeps both its ends, and leads retrieval", async () => {
  await using it = await setUp(["Because."], { files: { ...SHOP, ...OTHERS } });
  const text = `first line\n${
    "noise\n".repeat(50_000)
  }  File "geo/place_7.py", line 2, in round_trip_7\nTypeError: last line`;
  const { sources } = await it.project.thread().send(ask("Why?", { attachments: [{ name: "Standard input", text }] }));
  assert.match(it.lastPrompt(), /first line[^]*middle is cut[^]*TypeError: last line/);
  assert.ok(sources.some(({ path }) => path === "geo/place_7.py"));
});

Deno.test("a follow-up sees the earlier task and the code as it is now, and each turn is undone on its own", async () => {
  await using it = await setUp([block(BUG, FIX), block(FIX, ROUNDED), "No.", "No."], { files: { ...SHOP, ...OTHERS } });
  const first = await it.project.thread().send(solve(TASK));
  const second = await it.project.thread({ continue: true }).send(solve("now round that to two places"));
  assert.deepEqual([second.thread_id, second.applied], [first.thread_id, true]);
  assert.ok(
    it.lastPrompt().includes(TASK) && it.lastPrompt().includes(`"""\n${FIX}`) && !it.lastPrompt().includes(BUG),
  );

  await it.project.undo();
  assert.equal(it.repo.read("shop/cart.py"), CART.replace(BUG, FIX));
  await it.project.thread({ resume: first.task_id.slice(0, 8) }).send(ask("Is it rounded?"));
  assert.match(it.lastPrompt(), /1\. .*You changed shop\/cart.py\.\n2\. [^]*has undone that\.\n/);
  assert.doesNotMatch(it.lastPrompt(), /round\(sum|has edited/);

  it.repo.write({ "shop/cart.py": `import math\n\n\n${CART.replace(BUG, "    return math.fsum(items)")}` });
  await it.project.thread().send(ask("And now?", { continue: true }));
  assert.match(it.lastPrompt(), /has edited shop\/cart.py since[^]*6\| {4}return math.fsum/);
  assert.deepEqual((await it.project.runs()).map(({ thread_id }) => thread_id), Array(4).fill(first.thread_id));
});

Deno.test("turns that are taken back together, by undo or by git, are not told as the user's edits", async () => {
  await using it = await setUp([block(BUG, FIX), block(FIX, ROUNDED), "No.", "No.", "No."], {
    test_command: undefined,
  });
  const thread = it.project.thread();
  for (const task of [TASK, "now round that"]) await thread.send(solve(task, { no_test: true }));
  const told = async () => (await thread.send(ask("Why?")), it.lastPrompt().match(/has (undone|edited)/g));
  it.repo.git("checkout", ".");
  assert.deepEqual(await told(), ["has undone", "has undone"]);
  it.repo.write({ "shop/cart.py": CART.replace(BUG, ROUNDED) });
  assert.equal(await told(), null);
  await it.project.undo();
  await it.project.undo();
  assert.deepEqual(await told(), ["has undone", "has undone"]);
});

Deno.test('"do that" carries out what an answer proposed', async () => {
  const proposal = "Add a comment above the sum in shop/cart.py:3.";
  await using it = await setUp([proposal, block(BUG, `    # In cents.\n${BUG}`)], {
    files: { ...QUIET_SHOP, ...OTHERS },
  });
  const thread = it.project.thread();
  await thread.send(ask("How could subtotal be clearer?"));
  assert.equal((await thread.send(solve("Do that."))).applied, true);
  assert.ok(it.lastPrompt().includes(proposal) && it.lastPrompt().includes(BUG));
});

Deno.test("after many turns the prompt still fits, and holds the standing instructions", async () => {
  const reply = "It sums the prices of the items in the cart. ".repeat(40);
  await using it = await setUp(() => reply);
  const orders = { 0: "From now on, keep prices in cents.", 7: "Never add a dependency.", 20: "以后都用中文回答。" };
  const textAt = (turn) =>
    `What is subtotal, take ${turn}? ${"Some words about it. ".repeat(20)}` +
    (orders[turn] ?? `Use ${turn} as the most items that a cart of that kind may hold at one time.`);
  const thread = it.project.thread();
  const log = new ThreadLog(it.repo.root, (await thread.send(ask(textAt(0)))).thread_id);
  for (let turn = 1; turn < 54; turn++) {
    await log.append({ type: "asked", task_id: `${turn}`, kind: "ask", text: textAt(turn) });
    await log.append({ type: "ended", task_id: `${turn}`, status: "answered", reply });
  }
  await thread.send(ask(textAt(54)));
  assert.match(it.lastPrompt(), /- Use 1 as[^]*- Use 53 as/);
  assert.doesNotMatch(it.lastPrompt(), /- Use 27 as/);
  assert.ok(countTokens(it.lastPrompt()) < 3_000);
  for (const order of Object.values(orders)) assert.ok(it.lastPrompt().includes(`- ${order}`), order);
  assert.match(
    it.lastPrompt(),
    /1\. User: What is subtotal, take 0[^]*more turns[^]*54\. User: What is subtotal, take 53/,
  );
});

Deno.test("a thread that is open elsewhere, is missing, or comes from a later cra gets an error that says so", async () => {
  await using it = await setUp(() => "Prices.");
  const send = (choice) => it.project.thread(choice).send(ask("What does subtotal add up?"));
  await assert.rejects(send({ continue: true }), /nothing to continue/);
  const { thread_id } = await send({});
  await assert.rejects(send({ resume: "../x" }), /no thread/);
  await assert.rejects(send({ resume: thread_id, continue: true }), /contradict/);
  {
    using held = it.project.thread({ resume: thread_id });
    assert.equal((await held.open()).turns[0].ended.reply, "Prices.");
    await assert.rejects(send({ continue: true }), /in use by another cra/);
    assert.notEqual((await send({})).thread_id, thread_id);
    assert.doesNotMatch(it.lastPrompt(), /Earlier in this conversation/);
  }
  const file = `.clean_room/threads/${thread_id}.jsonl`;
  const cutInCharacter = new TextEncoder().encode('\n{"type":"asked","text":"价').slice(0, -1);
  Deno.writeFileSync(it.repo.path(file), cutInCharacter, { append: true });
  await it.project.thread({ resume: thread_id }).send(ask("价格呢？"));
  assert.deepEqual((await it.project.threads())[0].turns.slice(1).map(({ text }) => text), ["价格呢？"]);
  it.repo.write({ [file]: it.repo.read(file).replace('"format":1', '"format":2') });
  await assert.rejects(send({ resume: thread_id }), /from a later cra/);
  assert.equal((await it.project.threads()).length, 1);
});
