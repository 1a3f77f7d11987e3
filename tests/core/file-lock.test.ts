import assert from "node:assert/strict";
import { lockFile } from "../../src/core/file-lock.ts";
import { tempDir } from "../support/repo.ts";

Deno.test("a held lock is waited for with a warning, and an interrupted wait leaves it free", async () => {
  using folder = tempDir();
  const lock = (emit, signal = new AbortController().signal) =>
    lockFile({ emit, signal }, folder.path("lock"), "Waiting.", 10);
  const held = await lock(() => {});
  const [interruption, events] = [new AbortController(), []];
  const giveUp = (event) => {
    events.push(event);
    interruption.abort();
  };
  await assert.rejects(lock(giveUp, interruption.signal), { kind: "interrupted" });
  assert.deepEqual(events, [{ type: "warning", message: "Waiting." }]);
  held[Symbol.dispose]();
  using _next = await lock(() => {});
});
