import assert from "node:assert/strict";
import { spreadOf, summarise } from "../../src/context/recovery/stats.ts";

const call = (purpose, prompt, model = "big") => ({
  type: "model.completed",
  purpose,
  model,
  usage: { prompt, completion: 10 },
});
const recovery = (target, fields = {}) => ({
  type: "recovery.completed",
  trigger: "quorum",
  recovered: true,
  escalation: null,
  requests: [{ kind: target.endsWith(".py") ? "file" : "concept", target }],
  tokens_added: 100,
  duration_ms: 20,
  ...fields,
});
const finished = (status) => ({ type: "run.finished", status });

Deno.test("only what was spent before a rescue counts as saved", () => {
  const stats = summarise([
    [call("plan", 1_000), recovery("the schema"), call("vote", 5_000), finished("passed")],
    [call("solve", 1), recovery("Schemas"), finished("failed")],
    [call("pick", 1, "small"), recovery("a.py", { trigger: "test_failure" }), finished("solved")],
    [
      recovery("b.py"),
      recovery("b.py", { recovered: false, escalation: "repeated_need" }),
      { type: "escalation.raised" },
      finished("solved"),
    ],
  ], { big: { input: 2, output: 100 }, small: { input: 1 } });
  assert.deepEqual(stats.saved, { runs: 1, calls: 1, prompt_tokens: 1_000, completion_tokens: 10, cost: 0.003 });
  assert.deepEqual([stats.success_rate, stats.escalation_rate, stats.unpriced_models], [0.8, 0.2, ["small"]]);
  assert.deepEqual(stats.topics.map(({ topic, requests }) => `${requests} ${topic}`), [
    "2 b.py",
    "2 the schema",
    "1 a.py",
  ]);
  assert.deepEqual(stats.phases.map(({ phase, cost }) => [phase, cost]), [["plan", 0.003], ["quorum", 0.011], [
    "solve",
    null,
  ]]);
});

Deno.test("a spread is by nearest rank, and nothing has none", () => {
  assert.deepEqual(spreadOf(Array.from({ length: 40 }, (_, n) => 40 - n)), { mean: 21, p95: 38, max: 40 });
  const { success_rate, latency_ms } = summarise([]);
  assert.deepEqual([success_rate, latency_ms], [null, null]);
});
