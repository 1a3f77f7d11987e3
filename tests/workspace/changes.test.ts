import assert from "node:assert/strict";
import { applyToCheckout } from "../../src/workspace/apply.ts";
import { change, isThere, project } from "./support.ts";

/** Files older than this are known by their stamps alone. */
const settle = () => new Promise((resolve) => setTimeout(resolve, 1_100));
const read = ({ root }, path) => Deno.readTextFileSync(`${root}/${path}`);

function shell({ root }, command) {
  const { success, stderr } = new Deno.Command("sh", { args: ["-ec", command], cwd: root }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
}

Deno.test("the changes are what differs, by a write or by a command, and can be applied", async () => {
  await using app = project({ "a.py": "1", "b.py": "1", "gone.py": "g", "old/run.sh": "r", "same.py": "s" });
  Deno.chmodSync(app.path("old/run.sh"), 0o755);
  app.write({ "b.py": "uncommitted", "raw.bin": Uint8Array.of(255, 0, 13, 10) });
  await settle();
  const workspace = await app.open();
  assert.deepEqual(await workspace.changes(), []);
  await workspace.write([change("a.py", "1", "2")]);
  shell(workspace, "printf 3 >> a.py; printf UNCOMMITTED > b.py; rm gone.py; mv old new; touch same.py 'é y.py'");
  shell(workspace, "printf '\\376' >> raw.bin");
  const changes = await workspace.changes();
  assert.deepEqual(changes, [
    change("a.py", "1", "23"),
    change("b.py", "uncommitted", "UNCOMMITTED"),
    change("gone.py", "g"),
    { ...change("new/run.sh", undefined, "r"), renamedFrom: "old/run.sh" },
    change("old/run.sh", "r"),
    change("raw.bin", Uint8Array.of(255, 0, 13, 10), Uint8Array.of(255, 0, 13, 10, 254)),
    change("é y.py", undefined, ""),
  ]);
  await workspace.reset();
  assert.deepEqual(await workspace.changes(), []);
  assert.deepEqual(await applyToCheckout(app.run, changes), { kind: "applied" });
  assert.equal(Deno.statSync(app.path("new/run.sh")).mode & 0o777, 0o755);
});

Deno.test("ignored files, caches, dependencies and what setup made are no change", async () => {
  await using app = project({
    ".gitignore": "*.log\nnode_modules\ngen.py\n",
    "gen.py": "",
    "node_modules/a/i.js": "",
    "build/own.py": "",
  });
  app.write({ ".git/info/exclude": "private.txt\n" });
  const workspace = await app.open();
  shell(workspace, "echo > made.txt");
  workspace.keepAdditions();
  const authored = change("lib/target/aim.py", undefined, "a");
  await workspace.write([authored]);
  shell(workspace, "mkdir target __pycache__ env; touch target/x __pycache__/x env/pyvenv.cfg b.pyc x.log private.txt");
  shell(workspace, "echo 1 | tee gen.py made.txt node_modules/a/i.js; touch build/new.py; git add -f .");
  assert.deepEqual(await workspace.changes(), [change("build/new.py", undefined, ""), authored]);
  shell(workspace, "rm -rf .git .gitignore x.log");
  assert.deepEqual((await workspace.changes()).map(({ path }) => path), [".gitignore", "build/new.py", authored.path]);
});

Deno.test("the user's later edits are never taken for the start", async () => {
  await using app = project({ "written.py": "1", "alone.py": "1", "both.py": "1" });
  await settle();
  app.write({ "fresh.py": "1" });
  const workspace = await app.open();
  await workspace.write([change("written.py", "1", "2")]);
  shell(workspace, "printf 2 > fresh.py");
  app.write({ "written.py": "u", "alone.py": "u", "both.py": "u", "fresh.py": "u", "added.py": "u" });
  assert.deepEqual(await workspace.changes(), [change("fresh.py", "1", "2"), change("written.py", "1", "2")]);
  shell(workspace, "printf 2 > both.py");
  await assert.rejects(workspace.changes(), /both\.py changed in your checkout/);
});

Deno.test("a write over a command's edit is still a change from the user's file, and is reset to it", async () => {
  await using app = project({ "a.py": "1" });
  await settle();
  const workspace = await app.open();
  shell(workspace, "printf 22 > a.py");
  await workspace.write([change("a.py", "22", "3")]);
  assert.deepEqual(await workspace.changes(), [change("a.py", "1", "3")]);
  await workspace.reset();
  assert.equal(workspace.read("a.py"), "1");
});

Deno.test("a changed link is refused, and no file is read through one", async () => {
  await using app = project({ ".gitignore": "/src\n", "a.py": "1", "src/b.py": "b" });
  app.git("add", "-f", "src/b.py");
  Deno.symlinkSync(app.path("a.py"), app.path("link"));
  app.home.write({ "outside/b.py": "private" });
  const workspace = await app.open();
  shell(workspace, "ln -sf elsewhere link");
  await assert.rejects(workspace.changes(), /The link link was/);
  await workspace.reset();
  shell(workspace, `rm -r src; ln -s ${app.home.path("outside")} src`);
  assert.deepEqual(await workspace.changes(), [change("src/b.py", "b")]);
});

Deno.test("a fork starts from the present state, and then goes its own way", async () => {
  await using app = project({ "a.py": "1", "b.py": "1", "c.py": "1", "gone.py": "g" });
  await settle();
  const parent = await app.open();
  await parent.write([change("a.py", "1", "2"), change("obj/model.py", undefined, "m")]);
  shell(parent, "printf 22 > b.py; rm gone.py; printf n > new.py; touch obj/cached.o");
  app.write({ "c.py": "user" });
  const inherited = await parent.changes();
  const fork = await parent.fork();
  try {
    assert.deepEqual([inherited.length, await fork.changes()], [5, inherited]);
    assert.deepEqual([read(fork, "c.py"), isThere(`${fork.root}/obj/cached.o`)], ["1", false]);
    shell(fork, "printf 3 >> b.py; git add new.py");
    assert.deepEqual(await parent.changes(), inherited);
    assert.equal(app.git("-C", parent.root, "ls-files", "new.py"), "");
    await parent.reset();
    await parent.close();
    assert.deepEqual(await fork.changes(), inherited.with(1, change("b.py", "1", "223")));
    await fork.reset();
    assert.deepEqual([await fork.changes(), read(fork, "c.py")], [[], "1"]);
  } finally {
    await fork.close();
  }
});

Deno.test("a fork has its own dependencies and setup, and leaves nothing to a later run", async () => {
  await using app = project({ ".gitignore": "node_modules\n", "a.py": "1" });
  app.write({ "node_modules/.bin/tool": `cat ${app.path("a.py")}` });
  Deno.symlinkSync(app.path("a.py"), app.path("node_modules/link"));
  await settle();
  const parent = await app.open();
  shell(parent, "mkdir build; printf made > build/lib");
  parent.keepAdditions();
  const fork = await parent.fork();
  try {
    await fork.reset();
    await fork.write([change("a.py", "1", "2")]);
    assert.deepEqual(["build/lib", "node_modules/link"].map((path) => read(fork, path)), ["made", "2"]);
    assert.equal(read(fork, "node_modules/.bin/tool"), `cat ${fork.root}/a.py`);
    assert.ok(Deno.readTextFileSync(`${fork.pythonHook}/sitecustomize.py`).includes(fork.root));
  } finally {
    await fork.close();
  }
  const later = await app.open();
  assert.deepEqual([later.root, later.read("a.py"), await later.changes()], [fork.root, "1", []]);
});

Deno.test("in place, neither what differs nor a fork can be had", async () => {
  await using app = project({ "a.py": "1" });
  const workspace = await app.open({ inPlace: true });
  await assert.rejects(workspace.changes(), { kind: "usage", hint: /without --in-place/ });
  await assert.rejects(workspace.fork(), { kind: "usage", hint: /without --in-place/ });
});
