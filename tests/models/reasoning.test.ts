import assert from "node:assert/strict";
import { modelServer } from "../support/model-server.ts";
import { open } from "./support.ts";

async function replyTo(text, request, options) {
  await using server = modelServer([text], options);
  const { text: answer, reasoning, isUnfinished } = await (await open(server)).ask("Hello", request);
  return { answer, reasoning, isUnfinished };
}

Deno.test("a reply arrives with its reasoning apart, however the model marked it", async () => {
  for (
    const text of [
      "<think>Maybe seven.</think>8",
      "Maybe seven.</think>8",
      "[THINK]Maybe seven.[/THINK]8",
      "<thought>Maybe seven.</thought>8",
    ]
  ) {
    const { answer, reasoning } = await replyTo(text);
    assert.deepEqual([answer, reasoning.includes("Maybe seven.")], ["8", true], text);
  }
});

Deno.test("reasoning that never ends leaves no answer", async () => {
  const { answer, isUnfinished } = await replyTo("Okay. <think>\nDELETE a.py");
  assert.deepEqual([answer, isUnfinished], ["", true]);
});

Deno.test("before an answer in JSON, a closing tag counts wherever it stands, on any server", async () => {
  const { answer } = await replyTo('{"n": 7}?</think>{"n": 8}', { schema: { type: "object" } }, { protocol: "openai" });
  assert.equal(answer, '{"n": 8}');
});

Deno.test("tags in the code that starts a reply are code", async () => {
  const prefill = '```python\nTEMPLATE = """\n<think>\n"""\ndef f():';
  assert.equal((await replyTo("\n    return 1\r\n", { prefill })).answer, `${prefill}\n    return 1\r\n`);
});
