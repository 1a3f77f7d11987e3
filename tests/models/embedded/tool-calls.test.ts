import assert from "node:assert/strict";
import { convertToGguf } from "../../../src/models/embedded/convert.ts";
import { tempDir, testRun } from "../../support/repo.ts";
import { open } from "../support.ts";
import { answered } from "../toolbox.ts";
import { tinyModel } from "./tiny-model.ts";

const TOOLS = ["paint", "oil"].map((name) => ({
  name,
  description: "Treats the fence.",
  parameters: {
    type: "object",
    properties: { side: { enum: ["in", "out"] }, twice: { type: "boolean" } },
    required: ["side"],
  },
}));
const DROPS_CALLS = "{% for tool in tools or [] %}{{ tool | string }}{% endfor %}" +
  "{% for m in messages %}<|im_start|>{{ m.content }}<|im_end|>{% endfor %}<|im_start|>";

// The weights are random, so only the grammar can make a call of what the model writes.
Deno.test("the embedded engine holds calls to their schemas, and reads a growing conversation once", async () => {
  const { files } = tinyModel({ max_position_embeddings: 4096 });
  const config = { ...JSON.parse(files["tokenizer_config.json"]), chat_template: DROPS_CALLS };
  using folder = tempDir({ ...files, "tokenizer_config.json": JSON.stringify(config) });
  await convertToGguf(testRun(folder), folder.root, folder.path("tiny.gguf"), "tiny");
  const { model, eventsOf } = await open({ model: folder.path("tiny.gguf") }, { window: 4096, reserved: 1024 });
  try {
    assert.deepEqual([model.profile.tools.value, model.profile.calling.way], [true, "listed"]);
    const step = (messages) =>
      model.generate({ purpose: "solve", messages, tools: TOOLS, mustCall: true, maxTokens: 1024 });
    const start = [{ role: "user", content: "See to it." }];
    const first = await step(start);
    assert.ok(first.finish === "complete" && first.text === "" && first.toolCalls.length > 0);
    for (const { name, arguments: { side } } of first.toolCalls) {
      assert.match(`${name} ${side}`, /^(paint|oil) (in|out)$/);
    }

    const count = (result) => model.countPrompt(answered(start, first, "", () => result), undefined, undefined, TOOLS);
    assert.equal(await count("<|im_end|>"), await count("0123456789"), "a result cannot end its turn");
    const { usage } = await step(answered(start, first));
    assert.ok(usage.prompt > first.usage.prompt + 50 * first.toolCalls.length);
    assert.ok(eventsOf("model.completed")[1].usage.cached >= first.usage.prompt);
  } finally {
    await model.close();
  }
});
