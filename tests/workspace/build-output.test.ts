import assert from "node:assert/strict";
import { dirname } from "node:path";
import { applyToCheckout } from "../../src/workspace/apply.ts";
import { formatPatch } from "../../src/workspace/patch.ts";
import { change, isThere, project } from "./support.ts";

function build(workspace, ...paths) {
  for (const path of paths) {
    Deno.mkdirSync(dirname(workspace.path(path)), { recursive: true });
    Deno.writeTextFileSync(workspace.path(path), "");
  }
}
const present = (workspace, ...paths) => paths.map((path) => isThere(workspace.path(path)));

Deno.test("output outlives a run only where a known build tool accounts for it", async () => {
  await using app = project({ "a.c": "1", "jvm/build.gradle": "" });
  const workspace = await app.open();
  const outputs = ["build/c.py", "target/classes/c.txt", "jvm/build/A.class", "_build/CMakeCache.txt"];
  build(workspace, ...outputs);
  await workspace.write([change("a.c", "1", "2")]);
  await workspace.reset();
  assert.deepEqual(present(workspace, ...outputs), [false, false, true, true]);
});

Deno.test("a CMake build is dropped when a source comes or goes", async () => {
  await using app = project({ "a.c": "1" });
  const workspace = await app.open();
  build(workspace, "build/CMakeCache.txt");
  await workspace.write([change("a.c", "1", undefined)]);
  assert.deepEqual(present(workspace, "build"), [false]);
  await workspace.write([change("b.c", undefined, "1")]);
  build(workspace, "build/CMakeCache.txt");
  await workspace.reset();
  assert.deepEqual(present(workspace, "build"), [false]);
});

Deno.test("what an attempt adds to a folder of the setup command's is removed", async () => {
  await using app = project({ "a.py": "1" });
  const workspace = await app.open();
  build(workspace, "build/deep/a.py");
  workspace.keepAdditions();
  build(workspace, "build/deep/c.py");
  await workspace.reset();
  assert.deepEqual(present(workspace, "build/deep/a.py", "build/deep/c.py"), [true, false]);
});

Deno.test("the state follows the content of sources, and the dependencies", async () => {
  await using app = project({ ".gitignore": "node_modules\n", "a.py": "1", "node_modules/x.js": "1" });
  const stateWith = async (files) => {
    app.write(files);
    const workspace = await app.open();
    return await workspace.state().finally(workspace.close);
  };
  const first = await stateWith({});
  assert.notEqual(await stateWith({ "a.py": "2" }), first);
  assert.equal(await stateWith({ "a.py": "1" }), first);
  assert.notEqual(await stateWith({ "node_modules/x.js": "22" }), first);
});

Deno.test("a new script is executable, when applied and in its patch", async () => {
  await using app = project({ "a.py": "1" });
  const changes = [change("lib.rs", undefined, "#![deny(warnings)]\n"), change("run", undefined, "#!/bin/sh\n")];
  assert.deepEqual(formatPatch(app.root, changes).match(/new file mode \d+/g).map((line) => line.slice(-3)), [
    "644",
    "755",
  ]);
  await applyToCheckout(app.run, changes);
  assert.deepEqual(changes.map(({ path }) => Boolean(Deno.statSync(app.path(path)).mode & 0o100)), [false, true]);
});
