import assert from "node:assert/strict";
import { throwIfInterrupted } from "../../src/core/errors.ts";
import { Steps } from "../../src/core/steps.ts";
import { testRun } from "../support/repo.ts";

Deno.test("a cancelled step gives nothing and leaves the run going, and another's failure is thrown", async () => {
  const steps = new Steps();
  const run = steps.attach(testRun({ root: "/" }));
  const cancelled = await steps.run(async () => throwIfInterrupted(await (steps.cancel(), run.signal)));
  assert.deepEqual([cancelled, run.signal.aborted, steps.cancel()], [undefined, false, false]);
  await assert.rejects(steps.run(() => Promise.reject(new RangeError())), RangeError);
});

Deno.test("only the innermost step is cancelled, and corrections wait until they are taken", async () => {
  const steps = new Steps();
  const run = steps.attach({ signal: new AbortController().signal });
  const outer = await steps.run(async () => {
    const inner = await steps.run(() => {
      steps.steer("Shorter.");
      steps.cancel();
      return Promise.resolve(run.signal.throwIfAborted());
    });
    return [inner, run.signal.aborted, steps.hasCorrections];
  });
  assert.deepEqual(outer, [undefined, false, true]);
  assert.deepEqual([steps.takeCorrections(), steps.takeCorrections()], [["Shorter."], []]);
});
