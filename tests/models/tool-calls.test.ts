import assert from "node:assert/strict";
import { createBudget } from "../../src/core/limits.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { GuardedModel } from "../../src/models/guard.ts";
import { modelServer } from "../support/model-server.ts";
import { FORMATS, open, PROTOCOLS, words } from "./support.ts";
import { answered, BASH, hermes, READ, TOOLS, withoutIds } from "./toolbox.ts";

const START = [{ role: "system", content: "Be brief." }, { role: "user", content: "Fix it." }];
const NAMES = TOOLS.map(({ name }) => name);
const step = (model, messages = START, request = {}) =>
  model.generate({ purpose: "solve", messages, tools: TOOLS, maxTokens: 512, ...request });
const events = (...deltas) => () =>
  new Response(
    [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: "tool_calls" }]
      .map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join("") + "data: [DONE]\n\n",
  );

for (const protocol of PROTOCOLS) {
  for (const tools of [true, false]) {
    Deno.test(`${protocol}: calls and results go round, where the server ${tools ? "takes" : "claims no"} tools`, async () => {
      await using server = modelServer([{ text: "Looking.", calls: [READ, BASH] }, "Done."], { protocol, tools });
      const { model, eventsOf } = await open(server);
      const says = protocol === "anthropic" || (tools && protocol !== "openai");
      assert.equal(model.profile.tools?.value ?? false, says);
      const reply = await step(model);
      assert.deepEqual([reply.text, reply.finish, withoutIds(reply.toolCalls)], ["Looking.", "complete", [READ, BASH]]);
      assert.equal(eventsOf("model.delta").map(({ text }) => text).join("").trim(), "Looking.");

      const next = answered(START, reply, "Hurry.");
      const size = await model.countPrompt(next, undefined, undefined, TOOLS);
      const last = await step(model, next);
      assert.deepEqual([last.text, last.toolCalls], ["Done.", []]);
      assert.ok(size >= last.usage.prompt && size < last.usage.prompt * 3, `${size} for ${last.usage.prompt}`);
      const [first, second] = server.requests;
      const isNative = tools || !["ollama", "vllm"].includes(protocol);
      assert.deepEqual([second.tools, second.results], [isNative ? NAMES : undefined, ["Read ran.", "Bash ran."]]);
      assert.equal(second.prompt.includes("Shows a file."), !isNative);
      assert.ok(second.prompt.startsWith(first.prompt) && second.prompt.endsWith("Hurry."));
      assert.equal(eventsOf("warning").length, Number(protocol === "vllm" && !tools));

      const [made, ended] = eventsOf("model.completed");
      assert.deepEqual(made.tools.map((tool) => tool.function), TOOLS);
      assert.deepEqual(made.tool_calls.map((call) => JSON.parse(call.function.arguments)), [
        READ.arguments,
        BASH.arguments,
      ]);
      assert.deepEqual(ended.messages, [
        ...START,
        { role: "assistant", content: made.reply, tool_calls: made.tool_calls },
        ...made.tool_calls.map((call) => ({
          role: "tool",
          tool_call_id: call.id,
          content: `${call.function.name} ran.`,
        })),
        { role: "user", content: "Hurry." },
      ]);
    });
  }
}

for (const protocol of FORMATS) {
  Deno.test(`${protocol}: a broken call has a fault, a cut one is dropped, and one in the text is found`, async () => {
    const broken = { name: "Bash", arguments: '{"command": "ls' };
    await using server = modelServer([
      { calls: [broken] },
      { calls: [READ, broken], finish: "length" },
      { reasoning: hermes(BASH), text: hermes(READ) },
      { reasoning: "Hm.", calls: [BASH] },
    ], { protocol, tools: true });
    const { model } = await open(server);
    const faulted = await step(model);
    assert.match(faulted.toolCalls[0].fault, /could not be read.*again/);
    const cut = await step(model, answered(START, faulted));
    assert.deepEqual([cut.finish, withoutIds(cut.toolCalls)], ["cut_off", [READ]]);
    assert.doesNotMatch(JSON.stringify(server.requests[1].body), /"name":""/);
    assert.deepEqual(withoutIds((await step(model)).toolCalls), [READ]);
    assert.deepEqual(withoutIds((await step(model)).toolCalls), [BASH]);
    assert.equal(server.requests.length, 4);
  });
}

Deno.test("fragments are put together whatever a server does with ids and indexes", async () => {
  const [read, bash] = [READ, BASH].map((call) => JSON.stringify(call.arguments));
  const piece = (fields, name, given) => ({ tool_calls: [{ ...fields, function: { name, arguments: given } }] });
  const halves = (
    fields,
    name,
    given,
    again,
  ) => [piece(fields, name, given.slice(0, 9)), piece(fields, again, given.slice(9))];
  for (
    const deltas of [
      [...halves({}, "Read", read), ...halves({}, "Bash", bash)],
      [...halves({ index: 0, id: "x" }, "Read", read, "Read"), ...halves({ index: 0, id: "x" }, "Bash", bash, "Bash")],
      [0, 2, 1, 3].map((at) => [...halves({ index: 0 }, "Read", read), ...halves({ index: 1 }, "Bash", bash)][at]),
      [piece({ index: 0 }, "Read", READ.arguments), piece({ index: 0 }, "functions.Bash", BASH.arguments)],
      [
        piece({ id: "a" }, "Read", read),
        piece({ id: "a" }, "Read", ""),
        piece({ id: "b" }, "Bash", "{}"),
        piece({}, "", bash),
      ],
    ]
  ) {
    await using server = modelServer([], { protocol: "openai", routes: { "/v1/chat/completions": events(...deltas) } });
    const { toolCalls } = await step((await open(server)).model);
    assert.deepEqual(withoutIds(toolCalls), [READ, BASH], JSON.stringify(deltas));
    assert.equal(new Set(toolCalls.map(({ id }) => id)).size, 2);
  }
});

Deno.test("Anthropic gets its thinking back, and caches up to the last turn", async () => {
  await using server = modelServer([{ reasoning: "First look.", calls: [READ] }, "Done."], { protocol: "anthropic" });
  const { model, eventsOf } = await open(server, { think: true });
  await step(model, answered(START, await step(model, START, { mustCall: true })));
  const [, turn, result] = server.requests[1].body.messages;
  assert.deepEqual(turn.content, [
    { type: "thinking", thinking: "First look.", signature: "signed" },
    { type: "tool_use", id: "call_0_0", name: "Read", input: READ.arguments },
  ]);
  assert.deepEqual(result.content, [
    { type: "tool_result", tool_use_id: "call_0_0", content: "Read ran.", cache_control: { type: "ephemeral" } },
  ]);
  assert.equal(server.requests[0].mustCall, false);
  const { usage } = eventsOf("model.completed")[1];
  assert.equal(usage.cached, usage.prompt >> 1);
});

Deno.test("OpenRouter gets its reasoning details back whole", async () => {
  const detail = (fields) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
  const reply = events(detail({ text: "First " }), detail({ text: "look." }), detail({ signature: "s" }), {
    tool_calls: [{ function: READ }],
  });
  await using server = modelServer([], { protocol: "openrouter", routes: { "/v1/chat/completions": reply } });
  const { model } = await open(server);
  await step(model, answered(START, await step(model)));
  assert.deepEqual(
    server.calls.at(-1).body.messages[2].reasoning_details,
    detail({ text: "First look.", signature: "s" }).reasoning_details,
  );
});

Deno.test("a template that drops calls gets them as text, and llama-server holds them by a grammar", async () => {
  const caps = { supports_tools: true, supports_tool_calls: false };
  const routes = {
    "/props": () => Response.json({ default_generation_settings: { n_ctx: 8192 }, chat_template_caps: caps }),
    "/apply-template": ({ messages, tools }) =>
      Response.json({
        prompt: JSON.stringify({ tools, messages: messages.map(({ role, content }) => ({ role, content })) }),
      }),
  };
  await using server = modelServer([{ calls: [READ] }, "Done."], { routes });
  const { model } = await open(server);
  await step(model, answered(START, await step(model, START, { mustCall: true })));
  assert.deepEqual(server.requests.map(({ mustCall, tools }) => [mustCall, tools]), [[true, NAMES], [false, NAMES]]);
  const { body } = server.requests[1];
  assert.deepEqual(body.messages.slice(2), [
    {
      role: "assistant",
      content: '<tool_call>\n{"name": "Read", "arguments": {"file_path": "a.py", "limit": 3}}\n</tool_call>',
    },
    { role: "user", content: "<tool_response>\nRead ran.\n</tool_response>" },
  ]);
  assert.ok(body.tool_choice === "none" && body.grammar.includes("old_string"));
});

Deno.test("a server that refuses long ids, or a user after a result, gets neither again", async () => {
  const isRefused = ({ messages }) =>
    messages.some(({ role, tool_call_id: id }, at) =>
      role === "tool" && (!/^[a-zA-Z\d]{9}$/.test(id) || messages[at + 1]?.role === "user")
    );
  const script = ({ body }) => isRefused(body) ? { status: 400, error: "Unexpected role" } : { calls: [READ, BASH] };
  for (const [name, requests] of [["test-model", 4], ["devstral-small", 3]]) {
    await using server = modelServer(script, { protocol: "openai", models: [name] });
    const { model, eventsOf } = await open(server);
    const next = answered(START, await step(model), "Hurry.");
    await step(model, answered(next, await step(model, next)));
    const { tools, results } = server.requests.at(-1);
    assert.deepEqual([server.requests.length, tools, eventsOf("warning")], [requests, NAMES, []]);
    assert.deepEqual(results.slice(0, 2), ["Read ran.", "Bash ran.\n\nHurry."]);
  }
});

Deno.test("a call is forced where the server can, and not asked for again where that is refused", async () => {
  for (const [protocol, tools] of [["llama-server", true], ["anthropic", true], ["ollama", false], ["vllm", false]]) {
    await using server = modelServer([{ calls: [READ] }], { protocol, tools });
    await step((await open(server)).model, START, { mustCall: true });
    assert.ok(server.requests[0].mustCall, protocol);
  }
  const script = ({ mustCall }) =>
    mustCall ? { status: 404, error: "No endpoint takes tool_choice" } : { calls: [READ] };
  await using server = modelServer(script, { protocol: "openrouter", tools: true });
  const { model } = await open(server);
  for (const _ of [1, 2]) await step(model, START, { mustCall: true });
  assert.deepEqual(server.requests.map(({ mustCall, tools }) => [mustCall, tools]), [[true, NAMES], [false, NAMES], [
    false,
    NAMES,
  ]]);
});

Deno.test("a refusal that is not about tools is reported, and changes nothing", async () => {
  const refusal = { status: 400, error: "out of order" };
  await using server = modelServer([refusal, refusal, "Fine."], { protocol: "openai" });
  const { model } = await open(server);
  await assert.rejects(step(model), /out of order/);
  await step(model);
  assert.deepEqual(server.requests[2].tools, NAMES);
});

Deno.test("the config's word on tools counts, and they still reach a model whose template has none", async () => {
  for (const tools of [true, false]) {
    await using server = modelServer([{ calls: [READ] }], { protocol: "ollama", tools: !tools });
    const { model } = await open(server, { override: { tools } });
    assert.deepEqual(model.profile.tools, { source: "config", value: tools });
    assert.deepEqual([withoutIds((await step(model)).toolCalls), server.requests[0].tools], [[READ], undefined]);
  }
});

Deno.test("a backend that knows nothing of tools gets plain messages", async () => {
  const seen = [];
  const backend = {
    provider: "openai",
    capabilities: { prefill: false, constrain: false },
    async *stream({ messages, tools }) {
      seen.push({ messages, tools });
      yield { text: hermes(READ), end: "complete" };
    },
  };
  const model = new GuardedModel(backend, { name: "own" }, createBudget(8192, 512));
  await step(model, answered(START, await step(model)));
  const { messages, tools } = seen[1];
  assert.deepEqual([tools, messages.map(Object.keys)], [undefined, new Array(4).fill(["role", "content"])]);
  assert.match(messages.map(({ content }) => content).join(), /Shows a file.*"a\.py".*Read ran/s);
});

Deno.test("a reply is stopped where it invents a result, or its arguments pass the cap", async () => {
  await using server = modelServer([
    { text: `${hermes(READ)}\n<tool_response>\nmade up`, stall: true },
    { calls: [READ, { name: "Bash", arguments: { command: words(2_000) } }], stall: true },
    { calls: [{ name: "Bash", arguments: { command: words(2_000) } }], stall: true },
    "Done.",
  ], { tools: true });
  const { model } = await open(server);
  const replies = [
    await step(model),
    await step(model),
    await step(model, START, { maxTokens: 100 }),
    await step(model),
  ];
  assert.deepEqual(
    replies.map(({ text, finish, toolCalls, isCallCut }) => [text, finish, withoutIds(toolCalls), isCallCut]),
    [["", "complete", [READ], undefined], ["", "cut_off", [READ], true], ["", "cut_off", [], true], [
      "Done.",
      "complete",
      [],
      undefined,
    ]],
  );
  assert.equal(server.requests[3].temperature, undefined, "a cut call is no sign of hidden reasoning");
});

Deno.test("a prompt is counted once, its results count, and only a real cut is taken for truncation", async () => {
  await using server = modelServer([{ calls: [READ] }, "Done."], { tools: true });
  const { model } = await open(server);
  const reply = await step(model);
  const next = answered(START, reply);
  const counts = () => server.calls.filter(({ path }) => path === "/tokenize").length;
  await model.countPrompt(next, undefined, undefined, TOOLS);
  const before = counts();
  await step(model, structuredClone(next));
  assert.equal(counts(), before);
  await assert.rejects(step(model, answered(START, reply, "", () => words(9_000))), { kind: "prompt_too_large" });

  // Some templates drop calls, and some shorten tools.
  await using ollama = modelServer([{ promptTokens: 1_020 }, { promptTokens: 400 }], {
    protocol: "ollama",
    tools: true,
  });
  const estimated = (await open(ollama)).model;
  const toolCalls = [{ id: "a", name: "Bash", arguments: { command: words(1_000) } }];
  const long = answered(START, { text: "", toolCalls }, "", () => words(1_000));
  await step(estimated, long);
  await assert.rejects(step(estimated, long), { kind: "prompt_truncated" });
});

Deno.test("llama-server tokenizes only the new end of a conversation, and the count stays exact", async () => {
  const rendered = ({ messages }) => messages.map(({ role, content }) => `<${role}>\n${content}\n`).join("") + "<go>";
  const routes = {
    "/apply-template": (body) => Response.json({ prompt: rendered(body) }),
    "/tokenize": ({ content }) => Response.json({ tokens: new Array(countTokens(content) + 1).fill(1) }),
  };
  await using server = modelServer([], { tools: true, routes });
  const { model } = await open(server);
  let messages = START;
  for (let at = 0; at < 8; at++) {
    messages = answered(
      messages,
      { text: "", toolCalls: [{ id: `${at}`, ...READ }] },
      "",
      () => `line ${at}\n`.repeat(99),
    );
    assert.equal(
      await model.countPrompt(messages, undefined, undefined, TOOLS),
      countTokens(rendered(server.calls.findLast(({ body }) => body?.messages).body)) + 1,
    );
  }
  assert.doesNotMatch(server.calls.slice(-2).map(({ body }) => body.content).join(), /line [0-5]/);
});
