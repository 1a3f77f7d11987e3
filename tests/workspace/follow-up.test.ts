// A follow-up takes over the copy that the turn before it left, without searching it again.
import assert from "node:assert/strict";
import { executorIn } from "../../src/workspace/executor.ts";
import { change, isThere, project } from "./support.ts";

const FILES = { "a.py": "a\n", "lib/b.py": "b\n", "old/c.py": "c\n" };
const FOLLOW_UP = { isFollowUp: true };

Deno.test("a follow-up's copy has the files that the user has changed, added and removed since", async () => {
  await using it = project(FILES);
  await (await it.open()).close();
  it.write({ "a.py": "A\n", "new/deep/d.py": "d\n" });
  const second = await it.open(FOLLOW_UP);
  assert.deepEqual(["a.py", "lib/b.py", "new/deep/d.py"].map(second.read), ["A\n", "b\n", "d\n"]);
  assert.deepEqual(await second.changes(), []);
  await second.close();
  Deno.removeSync(it.path("old"), { recursive: true });
  assert.equal(isThere((await it.open(FOLLOW_UP)).path("old")), false);
});

Deno.test("a copy in which something was written, run or kept is cleared out for a follow-up too", async () => {
  await using it = project(FILES);
  const options = { policy: { confined: false }, timeout: 60_000, signal: it.run.signal, onOutput() {} };
  const litter = (workspace) => executorIn(workspace, it.root, Deno.env.toObject()).run("echo x > litter", options);
  const uses = [
    (workspace) => workspace.write([change("litter", undefined, "x")]),
    (workspace) => workspace.amend([change("litter", undefined, "x")]),
    litter,
    (workspace) => litter(workspace).then(workspace.keepAdditions).then(workspace.reset),
  ];
  for (const use of uses) {
    const workspace = await it.open(FOLLOW_UP);
    await use(workspace);
    assert.ok(isThere(workspace.path("litter")));
    await workspace.close();
    const next = await it.open(FOLLOW_UP);
    assert.deepEqual([next.root, isThere(next.path("litter"))], [workspace.root, false]);
    await next.close();
  }
});
