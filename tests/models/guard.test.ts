import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countTokens } from "../../src/core/tokens.ts";
import { ReplyReader } from "../../src/models/reply-reader.ts";
import { modelServer } from "../support/model-server.ts";
import { FORMATS, open, words } from "./support.ts";

for (const protocol of FORMATS) {
  Deno.test(`a reply from ${protocol} is cut off without its terminal marker or a normal finish`, async () => {
    await using server = modelServer([{ text: "half", finish: "length" }, { text: "half", finish: "none" }], {
      protocol,
    });
    const { ask } = await open(server);
    for (const reply of [await ask(), await ask()]) assert.deepEqual([reply.text, reply.finish], ["half", "cut_off"]);
  });

  Deno.test(`a prompt above the budget never reaches ${protocol}`, async () => {
    await using server = modelServer([], { protocol });
    const { ask } = await open(server, { window: 1024, reserved: 256 });
    await assert.rejects(ask(words(800)), { kind: "prompt_too_large", message: /budget of 768/ });
    assert.equal(server.requests.length, 0);
  });

  Deno.test(`${protocol} reading only part of the prompt is reported as truncation`, async () => {
    await using server = modelServer([{ text: "done", promptTokens: 2000 }], { protocol });
    const { ask } = await open(server, { window: 16384 });
    await assert.rejects(ask(words(7000)), { kind: "prompt_truncated", message: /Suspected truncation.*2000/ });
  });

  Deno.test(`a stall of ${protocol} ends at the idle limit, which the error names`, async () => {
    await using server = modelServer([{ text: "half", stall: true }], { protocol });
    const { ask } = await open(server, { idleTimeoutSeconds: 1.5 });
    await assert.rejects(ask(), { kind: "generation", message: /1\.5 s.*--idle-timeout/ });
    assert.equal(server.requests.length, 1);
  });

  Deno.test(`an interrupt ends a reply from ${protocol}`, async () => {
    await using server = modelServer([{ text: "half", stall: true }], { protocol });
    const { ask, run } = await open(server);
    await assert.rejects(ask("Hello", { isComplete: () => run.abort() ?? false }), { kind: "interrupted" });
  });

  Deno.test(`a reply from ${protocol} that the caller finds complete is not waited out`, async () => {
    await using server = modelServer([{ text: "enough and more", stall: true }], { protocol });
    const { ask } = await open(server);
    const reply = await ask("Hello", { isComplete: (text) => text.includes("enough") });
    assert.deepEqual([reply.text, reply.finish], ["enough", "complete"]);
  });
}

Deno.test("truncation is noticed though the caller ends the reply early", async () => {
  await using server = modelServer([{ text: "enough and more", promptTokens: 2000 }], { protocol: "ollama" });
  const { ask } = await open(server, { window: 16384 });
  await assert.rejects(ask(words(7000), { isComplete: () => true }), { kind: "prompt_truncated" });
});

Deno.test("the idle limit counts silence, not the length of the reply", async () => {
  await using server = modelServer([{ text: words(25), chunkDelayMs: 100 }]);
  const { ask } = await open(server, { idleTimeoutSeconds: 2 });
  assert.equal((await ask()).text, words(25));
});

Deno.test("a reply's limit never passes the end of the window", async () => {
  await using server = modelServer(["a"]);
  const { ask } = await open(server, { window: 1024, reserved: 256 });
  await ask(words(700), { maxTokens: 5000 });
  assert.equal(server.requests[0].maxTokens, 1024 - 704);
});

Deno.test("the margin of an estimate follows what the server reports, and stays on the high side", async () => {
  for (const reported of [1010, 1700]) {
    await using server = modelServer([{ text: "a", promptTokens: reported }], { protocol: "ollama" });
    const { model, ask } = await open(server);
    const count = () => model.countPrompt([{ role: "user", content: words(1000) }]);
    assert.ok(await count() > 1300);
    await ask(words(1000));
    assert.ok(await count() >= reported && await count() < reported * 1.15);
  }
});

Deno.test("an estimate counts digits one by one", async () => {
  await using server = modelServer([], { protocol: "openai" });
  const content = "123456789,".repeat(100);
  assert.ok(countTokens(content) < 500);
  assert.ok(await (await open(server)).model.countPrompt([{ role: "user", content }]) >= 1000);
});

Deno.test("a model that reasons unasked is given room for it", async () => {
  await using server = modelServer(({ maxTokens }) => ({
    reasoning: "hmm",
    ...maxTokens < 512 ? { finish: "length" } : { text: "yes" },
  }), { protocol: "openai" });
  const { ask } = await open(server);
  assert.equal((await ask()).text, "yes");
  await ask();
  assert.deepEqual(server.requests.map(({ maxTokens }) => maxTokens), [100, 512, 512]);
});

Deno.test("a refusal is an error, not an empty answer", async () => {
  for (const protocol of ["openai", "anthropic"]) {
    await using server = modelServer([{ finish: "refusal" }], { protocol });
    await assert.rejects((await open(server)).ask(), { message: /declined/ });
  }
});

Deno.test("reasoning and stop strings are found however the text is split", () => {
  const cases = [
    ["\n<think>draft STOP</think>answer <think>x</think> STOP more", "answer <think>x</think> ", "complete"],
    ["<think>never closed", "", "cut_off"],
    ["<thin", "<thin", "complete"],
    ["  <b>plain", "  <b>plain", "complete"],
  ];
  const property = fc.property(
    fc.constantFrom(...cases),
    fc.integer({ min: 1, max: 20 }),
    ([sent, text, end], size) => {
      const reader = new ReplyReader({ stop: ["STOP"] }, () => {});
      for (let at = 0; at < sent.length; at += size) reader.read({ text: sent.slice(at, at + size) });
      reader.read({ end: "complete" });
      assert.deepEqual([reader.text, reader.end], [text, end]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
