import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseProse, requestsOf, saysTaskIsUnclear, textsToFind } from "../../src/context/recovery/feedback/parse.ts";
import { Lookup } from "../../src/context/recovery/lookup.ts";
import { KnowledgeBase } from "../../src/knowledge/knowledge-base.ts";
import { sharedRepo } from "./support.ts";

const repo = sharedRepo();

async function parse(given, limit = 5) {
  const feedback = typeof given === "string" ? { reason: given } : given;
  using knowledge = await KnowledgeBase.open(repo.root);
  const lookup = await Lookup.of(knowledge, textsToFind(feedback));
  const inWords = parseProse(feedback, lookup, (path) => path === "shop/cart.py");
  return requestsOf(feedback, inWords, lookup, limit);
}

const asked = async (feedback) => (await parse(feedback)).map(({ kind, target }) => `${kind}: ${target}`).sort();

Deno.test("prose becomes requests for files, concepts and examples", async () => {
  const expectations = {
    "It needs the database schema and the agent patterns.": [
      "concept: the agent patterns",
      "concept: the database schema",
    ],
    "I need to know how a password is encrypted and stored.": ["concept: how a password is encrypted and stored"],
    "Please show **mail/outbox.py** and migrations/*.sql.": ["file: mail/outbox.py", "file: migrations/*.sql"],
    "I need an example of enqueue() in use.": ["example: an example of enqueue() in use"],
    "Missing:\n- node types\n2. the events table": ["concept: node types", "concept: the events table"],
    "The cart is fine, but I can't see the nightly delivery.": ["concept: the nightly delivery"],
    "The total is clear. It calls `enqueue`. I need that function.": ["concept: It calls `enqueue`"],
    "I need the nightly delivery that shop/cart.py starts.": ["concept: the nightly delivery that starts"],
    "The order history in the shop/cart.py file is not shown above.": ["concept: The order history"],
    "The task does not mention any node types": ["concept: node types"],
    "Rejected: missing node types, and the agent patterns.": ["concept: node types", "concept: the agent patterns"],
    "I need more information to complete this task.": [],
    "I need to see more code.": [],
    "The weather in Lisbon changed overnight.": [],
  };
  for (const [feedback, requests] of Object.entries(expectations)) assert.deepEqual(await asked(feedback), requests);
});

Deno.test("listed needs stand for themselves, and their reason asks for nothing more", async () => {
  const reason = "I need the agent patterns.";
  const listed = {
    missing_files: ["a.py", "the mail code"],
    missing_symbols: ["Vault"],
    missing_tests: ["t.py::test_x"],
  };
  assert.deepEqual(await asked({ reason, ...listed }), [
    "concept: Vault",
    "concept: test_x",
    "concept: the mail code",
    "file: a.py",
  ]);
  assert.deepEqual(await asked({ reason, missing_context: ["node types", "Node type"] }), ["concept: node types"]);
});

Deno.test("urgency orders the requests, the index raises their confidence, and the limit cuts the rest", async () => {
  const feedback =
    "Maybe I need the agent patterns. I need the zorblax quota. I need node types. I must see the buyer.";
  const requests = await parse(feedback, 3);
  assert.deepEqual(requests.map(({ priority, confidence }) => [priority, confidence]), [
    ["high", 0.9],
    ["medium", 0.9],
    ["medium", 0.6],
  ]);
});

Deno.test("an unclear task is told from unclear code", () => {
  const reasons = ["The task is too vague.", "Ambiguous requirements", "It is unclear how tax is rounded."];
  assert.deepEqual(reasons.map((reason) => saysTaskIsUnclear({ reason })), [true, true, false]);
});

Deno.test("any text parses into a few confident requests", async () => {
  const word = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("I need", "and", "a/*.py", "`x`", ".", "\n", "but"),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(word), async (words) => {
      const requests = await parse(words.join(" "), 2);
      assert.ok(requests.length <= 2);
      for (const { target, confidence } of requests) assert.ok(target && confidence >= 0.6 && confidence <= 1);
    }),
    { seed: 7, numRuns: 40 },
  );
});
