import assert from "node:assert/strict";
import { OpenModels } from "../../src/cli/open-models.ts";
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

Deno.test("a model that is kept open reports to its latest run, and closes when its settings change", async () => {
  const [models, log] = [new OpenModels(), []];
  const runs = [1, 2, 3].map(() => testRun({ root: "/" }));
  const open = (run) => {
    log.push("open");
    return Promise.resolve({ speak: () => run.emit({}), close: () => log.push("close") });
  };
  for (const [i, seed] of [1, 1, 2].entries()) {
    (await models.use(runs[i], { name: "m", settings: { seed } }, open)).speak();
  }
  await models.close();
  assert.deepEqual(runs.map(({ events }) => events.length), [1, 1, 1]);
  assert.deepEqual(log, ["open", "close", "open", "close"]);
});
