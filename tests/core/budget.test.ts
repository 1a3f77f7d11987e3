import assert from "node:assert/strict";
import * as fc from "fast-check";
import { allocateBudget } from "../../src/core/budget.ts";
import { SchemaError, UsageError } from "../../src/core/errors.ts";
import { createBudget, createRunLimits, DEFAULT_LIMITS } from "../../src/core/limits.ts";
import { countTokens } from "../../src/core/tokens.ts";

/** Text of exactly this many tokens, ten to a line. */
const text = (tokens) => `${"word ".repeat(8)}word\n`.repeat(tokens / 10);
const CUTTABLE = ["staleness_notes", "previous_attempt", "open_gaps", "project_notes", "sources"];
const everything = {
  instructions: text(100),
  task: text(100),
  ...Object.fromEntries(CUTTABLE.toReversed().map((name) => [name, text(300)])),
};

Deno.test("what fits is left alone", () => {
  const { allocations, pruned, total } = allocateBudget(everything, 2_000, 300);
  assert.deepEqual([pruned, total, allocations.sources.text], [[], 1_700, text(300)]);
});

Deno.test("components are cut from staleness notes to sources", () => {
  const { pruned, total } = allocateBudget(everything, 650, 300);
  assert.deepEqual(
    pruned.map(({ name, after }) => [name, after]),
    CUTTABLE.map((name) => [name, name === "sources" ? 150 : 0]),
  );
  assert.equal(total, 350);
});

Deno.test("a component keeps 100 tokens or goes entirely", () => {
  assert.equal(allocateBudget(everything, 1_800, 300).allocations.staleness_notes.tokens, 100);
  assert.deepEqual(allocateBudget(everything, 1_799, 300).allocations.staleness_notes, { text: "", tokens: 0 });
});

Deno.test("priorities change the order, but never cut the task", () => {
  const { pruned } = allocateBudget(everything, 1_900, 300, { sources: 0, task: -1 });
  assert.deepEqual(pruned, [{ name: "sources", before: 300, after: 200 }]);
});

Deno.test("instructions and a task that do not fit are an error", () => {
  assert.throws(
    () => allocateBudget(everything, 450, 300),
    (error) => error instanceof UsageError && /200 tokens/.test(error.message),
  );
});

Deno.test("the total never exceeds the budget", () => {
  const sizes = fc.array(fc.nat(60), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(sizes, fc.integer({ min: 200, max: 2_500 }), (tens, room) => {
      const components = {
        ...everything,
        ...Object.fromEntries(CUTTABLE.map((name, i) => [name, text(tens[i] * 10)])),
      };
      const { allocations, total } = allocateBudget(components, room + 256, 256);
      assert.equal(Object.values(allocations).reduce((sum, { text }) => sum + countTokens(text), 0), total);
      assert.ok(total <= room);
      assert.equal(allocations.task.text, components.task);
    }),
    { seed: 3 },
  );
});

Deno.test("run limits have their defaults and cannot be changed", () => {
  const limits = createRunLimits();
  assert.deepEqual(limits, {
    max_gaps_per_run: 5,
    max_tokens_per_prompt: 100_000,
    reserved_output_tokens: 4_096,
    default_ttl_days: 30,
  });
  assert.throws(() => limits.max_gaps_per_run = 9, TypeError);
});

Deno.test("every invalid run limit is reported at once", () => {
  const given = {
    max_gaps_per_run: 0,
    max_tokens_per_prompt: 999,
    reserved_output_tokens: 2_000,
    default_ttl_days: "soon",
  };
  assert.throws(() => createRunLimits(given), (error) => error instanceof SchemaError && error.problems.length === 4);
  assert.throws(() => createRunLimits({ reserved_output_tokens: 255 }), /at least 256/);
});

Deno.test("a prompt gets the smaller of window and limit, less the reserve", () => {
  assert.equal(createBudget(12_288, 4_096).promptTokens, 8_192);
  assert.equal(createBudget(1_000_000, 4_000, DEFAULT_LIMITS).promptTokens, 96_000);
  assert.throws(() => createBudget(4_096, 4_096), /must be below context_window/);
});
