import assert from "node:assert/strict";
import { ChangedLinkError } from "../../src/workspace/change-tracker.ts";
import { change, isThere, project } from "./support.ts";

function shell({ root }, command) {
  const { success, stderr } = new Deno.Command("sh", { args: ["-ec", command], cwd: root }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
}

Deno.test("git starts nothing that lies in the copy, though the user's settings name such a path", async () => {
  await using app = project({ "a.py": "1" });
  const workspace = await app.open();
  app.git("config", "core.fsmonitor", ".git/watcher");
  shell(
    workspace,
    `printf '#!/bin/sh\\ntouch ${app.home.path("ran")}' > .git/watcher; chmod +x .git/watcher; touch b.py`,
  );
  assert.deepEqual([await workspace.changes(), isThere(app.home.path("ran"))], [
    [change("b.py", undefined, "")],
    false,
  ]);
});

Deno.test("a reset, a fork and a later run write through no link in the copy's .git", async () => {
  for (const place of [".git", ".git/cra-python", ".git/cra-python/sitecustomize.py"]) {
    await using app = project({ "a.py": "1" });
    app.home.write({ "outside/sitecustomize.py": "theirs" });
    const target = app.home.path(place.endsWith(".py") ? "outside/sitecustomize.py" : "outside");
    const plant = (workspace) => shell(workspace, `rm -r ${place}; ln -s ${target} ${place}`);
    const workspace = await app.open();
    plant(workspace);
    await (await workspace.fork()).close();
    await workspace.reset();
    assert.match(workspace.read(".git/cra-python/sitecustomize.py"), /_point_at_copy/);
    plant(workspace);
    await workspace.close();
    await app.open();
    assert.deepEqual([
      app.home.read("outside/sitecustomize.py"),
      [...Deno.readDirSync(app.home.path("outside"))].length,
    ], ["theirs", 1]);
  }
});

Deno.test("a reset takes back what a test did in .git, and keeps what the setup did", async () => {
  await using app = project({ "a.py": "1" });
  const workspace = await app.open();
  shell(workspace, "git tag setup");
  workspace.keepAdditions();
  shell(workspace, "git tag test; git rm -q --cached a.py; touch .git/cra-python/pytest.py");
  await workspace.reset();
  const git = (...args) => app.git("-C", workspace.root, ...args);
  assert.deepEqual([git("tag"), git("ls-files"), isThere(`${workspace.pythonHook}/pytest.py`)], [
    "setup\n",
    "a.py\n",
    false,
  ]);
});

Deno.test("an edit that keeps a file's size and time is seen and reset, even within the second of the copying", async () => {
  await using app = project({ "a.py": "1" });
  const workspace = await app.open();
  shell(workspace, "cp -p a.py ../time; printf 2 > a.py; touch -r ../time a.py");
  assert.deepEqual(await workspace.changes(), [change("a.py", "1", "2")]);
  await workspace.reset();
  assert.equal(workspace.read("a.py"), "1");
});

Deno.test("a second fork in the same place holds nothing of the first, and a later run none of its caches", async () => {
  await using app = project({ "a.py": "1", "b.py": "1", "pkg/c.py": "1" });
  const parent = await app.open();
  const first = await parent.fork();
  shell(first, `printf 2 > a.py; rm -r b.py pkg; mkdir b.py; ln -s ${app.home.root} pkg; touch left.py`);
  await assert.rejects(first.changes(), (error) => error instanceof ChangedLinkError && error.path === "pkg");
  await first.close();
  const second = await parent.fork();
  assert.deepEqual([second.root, await second.changes(), isThere(app.home.path("c.py"))], [first.root, [], false]);
  await second.amend([change("build/tool.py", undefined, "t")]);
  assert.deepEqual(await second.changes(), [change("build/tool.py", undefined, "t")]);
  shell(second, "mkdir __pycache__; touch __pycache__/a.pyc");
  await second.close();
  const later = await app.open();
  assert.deepEqual([later.root, isThere(later.path("__pycache__"))], [second.root, false]);
});
