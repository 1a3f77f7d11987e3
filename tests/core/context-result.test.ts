import assert from "node:assert/strict";
import { loadContext } from "../../src/core/context-result.ts";
import * as errors from "../../src/core/errors.ts";

Deno.test("no notes, blank notes and notes are three results", async () => {
  const statusOf = async (content) => (await loadContext("AGENTS.md", () => Promise.resolve(content))).status;
  assert.deepEqual([await statusOf(undefined), await statusOf(" \n"), await statusOf("Be brief.")], [
    "not_configured",
    "empty",
    "loaded",
  ]);
});

Deno.test("a transient failure is retried, and then reported", async () => {
  let calls = 0;
  const recovering = await loadContext(
    "notes",
    () => ++calls < 3 ? Promise.reject(new Error("busy")) : Promise.resolve("text"),
  );
  assert.deepEqual(recovering, { status: "loaded", source: "notes", content: "text" });
  const failing = await loadContext("notes", () => Promise.reject(new Error("busy")));
  assert.ok(failing.error instanceof errors.ContextLoadError);
});

Deno.test("a refusal is not retried", async () => {
  let calls = 0;
  const result = await loadContext(
    "notes",
    () => (calls++, Promise.reject(new Deno.errors.PermissionDenied("denied"))),
  );
  assert.deepEqual([calls, result.status, result.error instanceof errors.ContextAuthError], [1, "failed", true]);
});

Deno.test("every error has its exit code and a hint", () => {
  const codes = {
    UsageError: 2,
    RetrievalError: 2,
    NeedsInputError: 3,
    GenerationError: 4,
    ValidationError: 4,
    ContextLoadError: 4,
    ContextAuthError: 4,
    StateError: 4,
    InterruptedError: 130,
  };
  for (const [name, code] of Object.entries(codes)) {
    const error = new errors[name]("cause");
    assert.deepEqual(
      [error instanceof errors.CraError, error.exitCode, error.hint.length > 0],
      [true, code, true],
      name,
    );
  }
  assert.equal(new errors.StateError("cause", { hint: "Do this." }).hint, "Do this.");
});
