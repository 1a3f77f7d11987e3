import assert from "node:assert/strict";
import { bothEnds } from "../../src/context/conversation.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { conversationFor, leaningOf } from "../../src/threads/follow-up.ts";
import { ordersIn } from "../../src/threads/standing-orders.ts";

Deno.test("a message leans on the earlier turns only as far as it names no subject of its own", () => {
  const messages = {
    wholly: [
      "now round that to two places",
      "Do that.",
      "yes",
      "Add a test for that",
      "Add a currency parameter to it",
      "Rename it to `net_total`",
      "When does it expire?",
      "Do the same for refunds",
      "Apply your suggestion",
      "Can you make that faster?",
    ],
    partly: [
      "and for refunds?",
      "What about the logger?",
      "Why?",
      "Add a docstring",
      "Now round the result",
      "为什么？",
    ],
    not: [
      "How are blueprints registered?",
      "Is there a way to load config from the environment?",
      "Add a helper that streams templates",
      "Fix the invoice parser so that it handles empty lines",
      "The mailer crashes when it gets no address",
      "Now explain send_file",
      "Explain the logger",
      "What does this project do?",
    ],
  };
  for (const [leaning, texts] of Object.entries(messages)) {
    for (const text of texts) assert.equal(leaningOf(text), leaning, text);
  }
});

Deno.test("a yes asks for the last thing that was proposed or asked for", () => {
  const answered = { kind: "ask", text: "How could it be clearer?", ended: { reply: "Add a comment." } };
  const task = (text) => ({ kind: "solve", text });
  assert.equal(conversationFor(".", [answered, task("do that")], "try again").proposal, "Add a comment.");
  assert.equal(conversationFor(".", [task("Fix the sum."), task("Document it")], "try again").proposal, "Document it");
});

Deno.test("standing instructions are found as people put them, and a task or a question is none", () => {
  for (
    const order of [
      "Make sure to always add a docstring.",
      "All functions must have docstrings.",
      "Standing instruction: prices are in cents.",
      "For this whole session, prices are in cents.",
      "Can you always answer in French?",
      "In every answer, name the file.",
      "Important: money is in cents.",
      "Only edit files under src/.",
      "We use tabs.",
      "Don't touch legacy/.",
    ]
  ) assert.deepEqual(ordersIn(`Fix the sum. ${order}`), [order]);
  assert.deepEqual(ordersIn("Rules:\n- cents\n- tabs\n\nFix it:\n- never raise\n- add a test"), [
    "Rules: cents",
    "Rules: tabs",
    "never raise",
  ]);
  const pasted = "It fails. ".repeat(100);
  assert.deepEqual(ordersIn(`${pasted}From now on use cents. It waits and never ends. ${pasted}`), [
    "From now on use cents.",
  ]);
  assert.deepEqual(ordersIn("The rule engine fails with:\nKeyError\nI always get 0. Should we use floats?"), []);
});

Deno.test("a text of long lines keeps its true start and end, each once", () => {
  const text = ["A", "B"].map((name) => `Start${name} ${"some words here ".repeat(90)}End${name}`).join("\n");
  const cut = bothEnds(text, 400);
  assert.deepEqual(cut.match(/(Start|End)\w/g), ["StartA", "EndB"]);
  assert.ok(countTokens(cut) > 350 && countTokens(cut) <= 400);
});
