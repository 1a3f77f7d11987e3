import assert from "node:assert/strict";
import { SchemaError } from "../../src/core/errors.ts";
import { exitCodeOf, failureOf } from "../../src/core/failure.ts";

Deno.test("an expected error keeps its kind, hint, problems and exit code", () => {
  const error = new SchemaError("Bad", ["one"], { hint: "Mend it." });
  assert.deepEqual(failureOf(error), { kind: "schema", message: "Bad:\n  - one", hint: "Mend it.", problems: ["one"] });
  assert.equal(exitCodeOf(error), 2);
});

Deno.test("any other error is internal, and told on one line", () => {
  const error = new TypeError("first\nsecond");
  const { kind, message } = failureOf(error);
  assert.deepEqual([kind, message, exitCodeOf(error)], ["internal", "internal error: first second", 4]);
});
