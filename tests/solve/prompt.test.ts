import assert from "node:assert/strict";
import * as fc from "fast-check";
import { modelSize } from "../../src/context/model-size.ts";
import { ProjectNotes } from "../../src/context/project-notes.ts";
import { UsageError } from "../../src/core/errors.ts";
import { createBudget } from "../../src/core/limits.ts";
import { clip } from "../../src/core/prompt-text.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { fitPrompt } from "../../src/models/fit-prompt.ts";
import { framesIn } from "../../src/validation/frames.ts";
import { tempDir, tempRepo, testRun } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";
import { block, BUG, SHOP, solveWith, WRONG } from "./support.ts";

const lines = (word, count) => Array.from({ length: count }, (_, n) => `${word} line ${n}\n`).join("");
const textOf = (messages) => messages.map(({ content }) => content).join("\n");

const pythonTest = testWith("python3");

Deno.test("a prompt fits by the model's own count, however much higher, and keeps its task and failure", async () => {
  const sizes = fc.record({ sources: fc.nat(900), notes: fc.nat(200), percent: fc.integer({ min: 70, max: 250 }) });
  await fc.assert(
    fc.asyncProperty(sizes, async ({ sources, notes, percent }) => {
      const model = { countPrompt: (messages) => Math.ceil(countTokens(textOf(messages)) * percent / 100) + 20 };
      const parts = {
        instructions: "Edit.",
        task: "The task.",
        sources: lines("source", sources),
        project_notes: lines("note", notes),
        previous_attempt: "The failure.",
      };
      const { messages } = await fitPrompt(model, createBudget(1_500, 300), { parts, request: "Go." });
      assert.ok(model.countPrompt(messages) <= 1_200 && countTokens(textOf(messages)) <= 1_200);
      assert.match(textOf(messages), /The task\.[^]*The failure\.\n\nGo\.$/);
    }),
    { seed: 1, numRuns: 40 },
  );
});

pythonTest(
  "every call of a run fits a tight budget, with long notes, much code and a flood of test output",
  async () => {
    const helpers = Array.from({ length: 60 }, (_, n) => `def subtotal_${n}(items):\n    return items[${n}]\n`);
    const files = {
      ...SHOP,
      "AGENTS.md": lines("Keep it simple", 500),
      "shop/more.py": helpers.join("\n"),
      "tests/test_cart.py": SHOP["tests/test_cart.py"].replace(", 15)", ", 15, 'so long\\n' * 2000)"),
    };
    const script = ({ choices }, index) =>
      [block(BUG, WRONG), "Hmm."][index] ?? (choices ? "subtotal" : `\n${WRONG}\n`);
    using solved = await solveWith(script, { files, window: 1_700 });
    assert.deepEqual(solved.outcomes, ["failed", "malformed", "failed"]);
    for (const { usage } of solved.eventsOf("model.completed")) assert.ok(usage.prompt <= 1_700 - 512);
    assert.match(solved.requests[1].prompt, /Keep it simple[^]*8 != 15/);
  },
);

pythonTest("a task that cannot fit is refused before any test or model runs", async () => {
  await assert.rejects(solveWith([], { task: lines("task", 400), window: 1_024 }), UsageError);
});

Deno.test("clipping one endless line keeps the lines after it", () => {
  const clipped = clip(`${"x, ".repeat(5_000)}\nAssertionError`, 300);
  assert.ok(countTokens(clipped) <= 300 && clipped.endsWith("…\nAssertionError"));
});

Deno.test("project notes are never read through a link to the outside or to a secret", async () => {
  using outside = tempDir({ "private.md": "canary" });
  using repo = tempRepo({ ".env": "canary", "docs/notes.md": "Use tabs.\n" });
  Deno.symlinkSync(outside.path("private.md"), repo.path("AGENTS.md"));
  Deno.symlinkSync(".env", repo.path("CLAUDE.md"));
  Deno.symlinkSync("docs/notes.md", repo.path("CONVENTIONS.md"));
  const run = testRun(repo);
  assert.equal((await ProjectNotes.load(run)).near([], 100), "Project notes:\nUse tabs.");
  assert.deepEqual(run.warnings().map((warning) => warning.split(" ")[0]), ["AGENTS.md", "CLAUDE.md"]);
});

Deno.test("a model's size is read from its name", () => {
  const sizes = {
    "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct": "tiny",
    "smollm2:135m": "tiny",
    "qwen2_5-coder-1_5b-q8_0.gguf": "tiny",
    "hf:unsloth/Qwen3.5-4B-GGUF:Q4_K_M": "small",
    "qwen3.5:9b": "small",
    "gemma-4-26B-A4B": "large",
    "mixtral-8x7b": "large",
    "Qwen2.5-14B-Instruct-1M": "large",
    "gpt-5": "large",
  };
  for (const [name, size] of Object.entries(sizes)) assert.equal(modelSize({ name, provider: "openai" }), size, name);
});

Deno.test("frames are found in the project's files, and not in namesakes elsewhere", () => {
  const output = `File "/w/shop/cart.py", line 3, in f\n at f (file:///w/index.js:7:1)\n cart_test.go:12: no\n` +
    " at g (/w/node_modules/x/index.js:9:1)\n at h (/usr/lib/index.js:2:1)";
  assert.deepEqual(framesIn(output, "/w", ["index.js", "pkg/cart_test.go", "shop/cart.py"]), [
    { path: "shop/cart.py", line: 3 },
    { path: "index.js", line: 7 },
    { path: "pkg/cart_test.go", line: 12 },
  ]);
});
