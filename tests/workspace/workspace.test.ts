import assert from "node:assert/strict";
import { recoverInterrupted } from "../../src/workspace/recover.ts";
import { tempRepo } from "../support/repo.ts";
import { change, isRunning, isThere, project, spawnScript, until } from "./support.ts";

const copied = (app) => app.run.events.findLast(({ type }) => type === "workspace.opened").files_copied;
const settle = () => new Promise((resolve) => setTimeout(resolve, 1_100));

Deno.test("the copy holds staged, unstaged and untracked work, and git's state stays as it was", async () => {
  await using app = project({ "a.py": "1\n", "gone.py": "" });
  app.write({ "a.py": "stashed\n" });
  app.git("-c", "commit.gpgsign=false", "stash", "-q");
  app.write({ "a.py": "staged\n" });
  app.git("add", "a.py");
  app.write({ "a.py": "unstaged\n", "b.py": "new\n", "scratch/note.txt": "nested\n" });
  app.git("init", "-q", "scratch");
  app.remove("gone.py");
  const state = () => [app.git("ls-files", "-s"), app.git("stash", "list"), app.git("status", "-s"), app.read("a.py")];
  const before = state();
  const workspace = await app.open();
  assert.deepEqual(["a.py", "b.py", "scratch/note.txt"].map(workspace.read), ["unstaged\n", "new\n", "nested\n"]);
  assert.deepEqual([workspace.paths, workspace.submodules], [["a.py", "b.py"], ["scratch"]]);
  await workspace.write([change("a.py", "unstaged\n", "edited\n")]);
  await workspace.close();
  assert.deepEqual(state(), before);
  assert.ok(!workspace.root.startsWith(app.root));
});

Deno.test("a repository without commits, with a detached HEAD or with SHA-256 objects is copied", async () => {
  for (const options of [{ commit: false }, { detach: true }, { initArgs: ["--object-format=sha256"] }]) {
    await using app = project({ "a.py": "1\n" }, options);
    if (options.detach) app.git("checkout", "-q", "--detach");
    const workspace = await app.open();
    assert.equal(workspace.read("a.py"), "1\n");
    assert.equal(app.git("-C", workspace.root, "status", "-sb"), app.git("status", "-sb"));
  }
});

Deno.test("git in the copy knows the tags, and what it does there stays there", async () => {
  await using app = project({ "a.py": "1\n" });
  app.git("tag", "v1.2");
  const workspace = await app.open();
  assert.equal(app.git("-C", workspace.root, "describe", "--tags"), "v1.2\n");
  app.git("-C", workspace.root, "commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "From a test");
  assert.equal(app.git("log", "--all", "--format=%s"), "Start\n");
});

Deno.test("submodules are named, initialised or not, and no hook runs", async () => {
  using library = tempRepo({ "lib.py": "x\n" });
  await using app = project({ "a.py": "" });
  for (const path of ["one", "two"]) {
    app.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.root, path);
  }
  app.commit("Add submodules");
  app.git("submodule", "-q", "deinit", "two");
  for (const hook of ["post-checkout", "post-index-change", "reference-transaction"]) {
    app.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${app.path("marker")}\nexit 3\n` });
    Deno.chmodSync(app.path(`.git/hooks/${hook}`), 0o755);
  }
  const workspace = await app.open();
  assert.deepEqual([workspace.submodules, workspace.paths], [["one", "two"], [".gitmodules", "a.py"]]);
  assert.equal(workspace.read("one/lib.py"), "x\n");
  assert.ok(!isThere(app.path("marker")));
});

Deno.test("dependencies and loose ignored files are copied; secrets and other folders only when named", async () => {
  const wanted = ["node_modules/a/i.js", "packages/a/node_modules/b/i.js", "py311/pyvenv.cfg", "pkg/_version.py"];
  await using app = project({
    ".gitignore": "node_modules\npy311\n_version.py\n.env\ndata\n",
    "pkg/a.py": "",
    ...Object.fromEntries([...wanted, ".env", "data/x.csv"].map((path) => [path, "x"])),
  });
  const plain = await app.open();
  assert.deepEqual(wanted.filter((path) => !isThere(plain.path(path))), []);
  assert.deepEqual(plain.leftOut, [".env", "data"]);
  assert.ok(!isThere(plain.path(".env")) && !isThere(plain.path("data")));
  assert.equal((await app.open({ copyIgnored: ["data/", ".env"] })).read("data/x.csv"), "x");
  for (const path of ["../x", "nowhere", ".git", "."]) {
    await assert.rejects(app.open({ copyIgnored: [path] }), /--copy-ignored/);
  }
});

Deno.test("a reset undoes what a test did, without following links back to the user's files", async () => {
  await using app = project({
    ".gitignore": "node_modules\n",
    "node_modules/keep/canary.txt": "alive",
    "src/a.py": "1",
  });
  Deno.symlinkSync(app.path("src"), app.path("node_modules/absolute"));
  const workspace = await app.open();
  await workspace.write([change("src/a.py", "1", "2"), change("new/b.py", undefined, "")]);
  Deno.writeTextFileSync(workspace.path("node_modules/keep/canary.txt"), "!", { append: true });
  Deno.writeTextFileSync(workspace.path("node_modules/absolute/a.py"), "through the link");
  Deno.removeSync(workspace.path("src"), { recursive: true });
  Deno.symlinkSync(app.path("src"), workspace.path("src"));
  for (const folder of ["junk", "target"]) Deno.mkdirSync(workspace.path(folder));
  Deno.writeTextFileSync(workspace.path("target/.rustc_info.json"), "{}");
  await workspace.reset();
  for (const side of [app, workspace]) {
    assert.deepEqual(["src/a.py", "node_modules/keep/canary.txt"].map(side.read), ["1", "alive"]);
  }
  assert.deepEqual(["junk", "new", "target"].map((path) => isThere(workspace.path(path))), [false, false, true]);
  assert.ok(Deno.lstatSync(workspace.path("src")).isDirectory);
});

Deno.test("the copy keeps the starting state while the user edits", async () => {
  await using app = project({ "a.py": "1", "b.py": "1" });
  const workspace = await app.open();
  await workspace.write([change("a.py", "1", "2")]);
  app.write({ "a.py": "user", "b.py": "user" });
  await workspace.reset();
  assert.deepEqual(["a.py", "b.py"].map(workspace.read), ["1", "1"]);
});

Deno.test("a later run copies only what changed, even under the same size and time", async () => {
  await using app = project({ "a.py": "aaa", "b.py": "b", "c.py": "c", "d.py": "d" });
  await settle();
  const first = await app.open();
  await first.write([change("d.py", "d", "left over")]);
  await first.close();
  const { mtime } = Deno.statSync(app.path("a.py"));
  app.write({ "a.py": "bbb" });
  Deno.utimeSync(app.path("a.py"), mtime, mtime);
  app.remove("b.py");
  const second = await app.open();
  assert.deepEqual([second.root, copied(app)], [first.root, 2]);
  assert.deepEqual([second.read("a.py"), second.read("d.py"), isThere(second.path("b.py"))], ["bbb", "d", false]);
});

for (const inPlace of [false, true]) {
  Deno.test(`each write ${inPlace ? "in place" : "to the copy"} keeps the mode and gets a new second`, async () => {
    await using app = project({ "go.sh": "1" });
    Deno.chmodSync(app.path("go.sh"), 0o755);
    const workspace = await app.open({ inPlace });
    const seconds = new Set();
    for (const text of ["2", "3", undefined]) {
      await (text ? workspace.write([change("go.sh", "1", text)]) : workspace.reset());
      const { mtime, mode } = Deno.statSync(workspace.path("go.sh"));
      seconds.add(Math.floor(mtime.getTime() / 1000));
      assert.deepEqual([workspace.read("go.sh"), mode & 0o777], [text ?? "1", 0o755]);
    }
    assert.equal(seconds.size, 3);
  });
}

Deno.test("a killed run's tests end with it, and its copy is cleared while a live one's stays", async () => {
  await using app = project({ "a.py": "1" });
  const live = await app.open();
  const note = app.home.path("note");
  const child = spawnScript(
    app,
    `const workspace = await openWorkspace(run, { home: ${JSON.stringify(app.home.root)} });
    await createValidator(run, workspace, {
      task: "", testCommand: "trap '' TERM; sleep 500 & echo $! $PWD > ${note}.new; mv ${note}.new ${note}; wait",
    }).baseline();`,
  );
  await until(() => isThere(note));
  const [pid, deadRoot] = app.home.read("note").trim().split(" ");
  assert.ok(deadRoot !== live.root && isRunning(pid));
  child.kill("SIGKILL");
  await child.status;
  await until(() => !isRunning(pid));
  await using other = project({ "b.py": "" });
  await (await other.open({ home: app.home.root })).close();
  assert.deepEqual([isThere(deadRoot), live.read("a.py")], [false, "1"]);
});

Deno.test("the copy of a deleted repository is evicted", async () => {
  await using app = project({ "a.py": "" });
  let root;
  {
    await using shortLived = project({ "b.py": "" });
    ({ root } = await shortLived.open({ home: app.home.root }));
  }
  assert.ok(isThere(root));
  await app.open();
  assert.ok(!isThere(root));
});

Deno.test("a cache inside the repository is refused", async () => {
  await using app = project({ "a.py": "" });
  await assert.rejects(app.open({ home: app.path("cache") }), { kind: "usage" });
  assert.ok(!isThere(app.path("cache")));
});

Deno.test("an in-place run is rolled back after a crash, and left alone while it lives", async () => {
  await using app = project({ "a.py": "1", "old.py": "o" });
  const edits = `[change("a.py", "1", "2"), change("old.py", "o"), change("pkg/new.py", undefined, "n")]`;
  await spawnScript(app, `await (await openWorkspace(run, { inPlace: true })).write(${edits}); die();`).status;
  assert.equal(app.read("a.py"), "2");
  assert.match((await recoverInterrupted(app.root))[0], /Restored: a\.py, old\.py, pkg\/new\.py/);
  assert.deepEqual([app.git("status", "-s"), isThere(app.path("pkg"))], ["", false]);

  const workspace = await app.open({ inPlace: true });
  await workspace.write([change("a.py", "1", "3")]);
  assert.deepEqual([await recoverInterrupted(app.root), app.read("a.py")], [[], "3"]);
  await workspace.close();
  assert.equal(app.read("a.py"), "1");
});

Deno.test("an in-place rollback keeps what the user wrote meanwhile, and saves the original", async () => {
  await using app = project({ "a.py": "original" });
  const workspace = await app.open({ inPlace: true });
  await workspace.write([change("a.py", "original", "model")]);
  app.write({ "a.py": "user" });
  const error = await workspace.reset().catch((error) => error);
  assert.equal(app.read("a.py"), "user");
  assert.equal(Deno.readTextFileSync(/is in (\S+)\.$/.exec(error.message)[1]), "original");
});
