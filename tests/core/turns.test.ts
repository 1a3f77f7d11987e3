import assert from "node:assert/strict";
import { Turns } from "../../src/core/turns.ts";

Deno.test("work waits for the work before it, even if that fails", async () => {
  const [turns, gate, order] = [new Turns(), Promise.withResolvers(), []];
  const first = turns.take(() => gate.promise.finally(() => order.push("first")));
  const second = turns.take(() => Promise.resolve(order.push("second")));
  gate.reject(new Error("failed"));
  await assert.rejects(first, /failed/);
  await second;
  assert.deepEqual(order, ["first", "second"]);
});
