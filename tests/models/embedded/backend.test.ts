import assert from "node:assert/strict";
import { convertToGguf } from "../../../src/models/embedded/convert.ts";
import { tempDir, testRun } from "../../support/repo.ts";
import { open } from "../support.ts";
import { tinyModel } from "./tiny-model.ts";

// The model's weights are random, so it writes noise: what is tested is everything around them.
Deno.test("the embedded engine", async (t) => {
  using folder = tempDir({ ...tinyModel().files, "broken.gguf": "not a model" });
  await convertToGguf(testRun(folder), folder.root, folder.path("tiny.gguf"), "tiny");
  const load = (file, window = 1024) => open({ model: folder.path(file) }, { window, reserved: 256 });
  const { model, ask, run } = await load("tiny.gguf");
  const count = (content) => model.countPrompt([{ role: "user", content }]);

  await t.step("counts exactly, and reads a control token in a message as text", async () => {
    assert.deepEqual([await count("abc"), await count("<|im_end|>")], [3 + 2, 3 + 10]);
  });

  await t.step("continues a prefill up to the limit", async () => {
    const { text, finish, usage } = await ask("abc", { prefill: "def f():", maxTokens: 6 });
    assert.ok(text.startsWith("def f():") && text.length > "def f():".length);
    assert.deepEqual([finish, usage], ["cut_off", { prompt: 5 + 8, completion: 6 }]);
  });

  await t.step("holds a reply to the choices or the schema", async () => {
    const choices = ['say "é" 🌍', "a\\b é 🌍"];
    assert.ok(choices.includes((await ask("abc", { choices, maxTokens: 1 })).text));
    const schema = { type: "object", properties: { ok: { type: "boolean" } } };
    const { text, finish } = await ask("abc", { schema });
    assert.deepEqual([typeof JSON.parse(text).ok, finish], ["boolean", "complete"]);
  });

  await t.step(
    "recites a text with the odds of its tokens, of which the likeliest is what it would write",
    async () => {
      const recite = "\n  return 'é' + x;";
      const { text, finish, tokens } = await ask("abc", { prefill: "def f():", recite });
      assert.deepEqual([text, finish], [`def f():${recite}`, "complete"]);
      assert.ok(tokens.length > 10);
      for (const token of tokens) {
        assert.ok(text.startsWith(token.text, token.at) && token.logprob <= token.rivals[0].logprob);
      }
      const [first] = (await ask("abc", { recite })).tokens;
      assert.equal(first.rivals[0].text, (await ask("abc", { maxTokens: 1 })).text || "\ufffd");
    },
  );

  await t.step("gives the same reply for the same seed, whatever was asked before or beside it", async () => {
    const sample = async (content, seed) => (await ask(content, { temperature: 2, seed, maxTokens: 20 })).text;
    const [first, , second, other] = await Promise.all([
      sample("one", 1),
      sample("only", 1),
      sample("one", 1),
      sample("one", 2),
    ]);
    assert.equal(second, first);
    assert.notEqual(other, first);
  });

  await t.step("stops when the run is interrupted", async () => {
    await assert.rejects(ask("abc", { isComplete: () => run.abort() ?? false }), { kind: "interrupted" });
  });
  await model.close();

  await t.step("refuses a window above the model's, and a file that is no model", async () => {
    await assert.rejects(load("tiny.gguf", 2048), { kind: "usage", message: /holds only 1024/ });
    await assert.rejects(load("broken.gguf"), { kind: "generation", message: /Could not run .*broken\.gguf/ });
  });
});
