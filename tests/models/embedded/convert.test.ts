import assert from "node:assert/strict";
import { gguf } from "@huggingface/gguf";
import { convertToGguf } from "../../../src/models/embedded/convert.ts";
import { quantizeQ8 } from "../../../src/models/embedded/quantize.ts";
import { tempDir, testRun } from "../../support/repo.ts";
import { tinyModel } from "./tiny-model.ts";

const convert = (folder) => convertToGguf(testRun(folder), folder.root, folder.path("out/tiny.gguf"), "tiny");

Deno.test("a converted model holds the weights, with the rows of each query head interleaved", async () => {
  const { files, weights } = tinyModel();
  using folder = tempDir(files);
  await convert(folder);
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(folder.path("out/tiny.gguf"), {
    allowLocalFile: true,
  });
  const view = new DataView(Deno.readFileSync(folder.path("out/tiny.gguf")).buffer);
  const start = (name) => Number(tensorDataOffset + tensorInfos.find((tensor) => tensor.name === name).offset);
  const assertRow = (name, row, source, sourceRow) => {
    const block = start(name) + row * 34;
    for (let i = 0; i < 32; i++) {
      const value = view.getFloat16(block, true) * view.getInt8(block + 2 + i);
      assert.ok(Math.abs(value - weights[source][sourceRow * 32 + i]) < 0.005, `${name} row ${row}`);
    }
  };
  assertRow("token_embd.weight", 258, "model.embed_tokens.weight", 258);
  assertRow("output.weight", 1, "lm_head.weight", 1);
  assertRow("blk.0.attn_v.weight", 1, "model.layers.0.self_attn.v_proj.weight", 1);
  for (const [row, sourceRow] of [[0, 0], [1, 8], [2, 1], [17, 24]]) {
    assertRow("blk.0.attn_q.weight", row, "model.layers.0.self_attn.q_proj.weight", sourceRow);
  }
  assert.equal(view.getFloat32(start("output_norm.weight"), true), weights["model.norm.weight"][0]);
  assert.deepEqual([metadata["tokenizer.ggml.merges"], metadata["tokenizer.ggml.eos_token_id"]], [["a b"], 258]);
});

Deno.test("quantizing rounds halves away from zero, and takes a block of zeros", () => {
  const values = new Float32Array(64);
  values.set([127, 0.5, -0.5, 1.49, -2.5, -127]);
  const bytes = new Int8Array(quantizeQ8(values).buffer);
  assert.deepEqual([...bytes.subarray(2, 8)], [127, 1, -1, 1, -3, -127]);
  assert.ok(bytes.subarray(34).every((byte) => byte === 0));
});

Deno.test("a model that would convert wrongly is refused", async () => {
  for (const [changes, message] of [[{ model_type: "qwen3" }, /qwen3/], [{ rope_scaling: { factor: 8 } }, /rotary/]]) {
    using folder = tempDir(tinyModel(changes).files);
    await assert.rejects(convert(folder), { kind: "usage", message });
  }
});

Deno.test("weights that end early leave no file behind", async () => {
  const { files } = tinyModel();
  using folder = tempDir({ ...files, "model.safetensors": files["model.safetensors"].subarray(0, -10) });
  await assert.rejects(convert(folder), { message: /ends too early/ });
  assert.deepEqual([...Deno.readDirSync(folder.path("out"))], []);
});
