import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyToCheckout, undoLast } from "../../src/workspace/apply.ts";
import { commitChanges } from "../../src/workspace/commit.ts";
import { formatPatch, keepPatch } from "../../src/workspace/patch.ts";
import { recoverInterrupted } from "../../src/workspace/recover.ts";
import { change, isThere, project, spawnScript } from "./support.ts";

const modeOf = (app, path) => Deno.statSync(app.path(path)).mode & 0o777;

function scripts() {
  const app = project({ "bin/go.sh": "one\n", "old.sh": "old\n", "from.sh": "moved\n", "todo.txt": "milk\n" });
  for (const path of ["bin/go.sh", "old.sh", "from.sh"]) Deno.chmodSync(app.path(path), 0o755);
  app.commit("Make them executable");
  return app;
}

const EVERY_KIND = [
  change("bin/go.sh", "one\n", "two\n"),
  change("from.sh", "moved\n", undefined),
  change("old.sh", "old\n", undefined),
  change("pkg/sub/__init__.py", undefined, ""),
  { ...change("to.sh", undefined, "moved\n"), renamedFrom: "from.sh" },
  change("todo.txt", "milk\n", ""),
];

function assertEveryKindApplied(app) {
  assert.deepEqual(["bin/go.sh", "pkg/sub/__init__.py", "to.sh", "todo.txt"].map(app.read), [
    "two\n",
    "",
    "moved\n",
    "",
  ]);
  assert.deepEqual([modeOf(app, "bin/go.sh") & 0o100, modeOf(app, "to.sh") & 0o100], [0o100, 0o100]);
  assert.ok(!isThere(app.path("old.sh")) && !isThere(app.path("from.sh")));
}

Deno.test("edits, creations, deletions and renames are applied with their modes, and undone", async () => {
  await using app = scripts();
  assert.deepEqual(await applyToCheckout(app.run, EVERY_KIND), { kind: "applied" });
  assertEveryKindApplied(app);
  assert.equal((await undoLast(app.run)).files.length, 6);
  assert.deepEqual([app.git("status", "-s"), isThere(app.path("pkg"))], ["", false]);
  assert.deepEqual(await undoLast(app.run), { kind: "nothing" });
});

Deno.test("git takes the patch, which shows empty files and no change of mode", async () => {
  await using app = scripts();
  const patch = formatPatch(app.root, EVERY_KIND);
  assert.doesNotMatch(patch, /^(old|new) mode/m);
  app.git("apply", await keepPatch(app.run, patch));
  assertEveryKindApplied(app);
});

Deno.test("git reproduces any content under any name from the patch", async () => {
  await using app = project({});
  const piece = fc.constantFrom(
    "a\n",
    "b\n",
    "b\r\n",
    "\n",
    "end",
    "\xe8\n",
    "\xc3\xa9\n",
    "\0",
    "-- x\n",
    "\\ x\n",
    "\r",
  );
  const content = fc.array(piece, { maxLength: 60 }).map((pieces) =>
    Uint8Array.from(pieces.join(""), (c) => c.charCodeAt(0))
  );
  const name = fc.constantFrom("a.txt", "a b.txt", 'q"uote', "한글.md", "tab\there", "back\\slash");
  const samples = await fc.sample(fc.tuple(name, fc.option(content, { nil: undefined }), content), {
    seed: 7,
    numRuns: 120,
  });
  const changes = Array.from(samples, ([name, before, after], at) => change(`${at}/${name}`, before, after))
    .filter(({ before, after }) => String(before) !== String(after));
  app.write(Object.fromEntries(changes.filter(({ before }) => before).map(({ path, before }) => [path, before])));
  app.git("apply", "--whitespace=nowarn", await keepPatch(app.run, formatPatch(app.root, changes)));
  for (const { path, after } of changes) assert.deepEqual(Deno.readFileSync(app.path(path)), after, path);
});

Deno.test("a file that the user changed meanwhile stops applying and undoing, and nothing is written", async () => {
  await using app = project({ "a.py": "1\n", "b.py": "1\n" });
  const changes = [change("a.py", "1\n", "2\n"), change("b.py", "1\n", "2\n"), change("c.py", undefined, "2\n")];
  app.write({ "b.py": "user\n", "c.py": "user\n" });
  assert.deepEqual(await applyToCheckout(app.run, changes), { kind: "conflict", paths: ["b.py", "c.py"] });
  assert.equal(app.read("a.py"), "1\n");

  app.write({ "b.py": "1\n", "other.py": "user\n" });
  app.remove("c.py");
  await applyToCheckout(app.run, changes);
  app.write({ "b.py": "user\n" });
  const refusal = await undoLast(app.run);
  assert.deepEqual([refusal.paths, app.read("a.py"), app.read("b.py")], [["b.py"], "2\n", "user\n"]);
  assert.match(Deno.readTextFileSync(refusal.patchPath), /-2\n\+1/);
  app.write({ "b.py": "1\n" });
  assert.equal((await undoLast(app.run)).kind, "undone");
  assert.equal(app.git("status", "-s"), "?? other.py\n");
});

Deno.test("undo goes back one result at a time", async () => {
  await using app = project({ "a.py": "0" });
  for (let n = 0; n < 11; n++) await applyToCheckout(app.run, [change("a.py", `${n}`, `${n + 1}`)]);
  await undoLast(app.run);
  await undoLast(app.run);
  assert.equal(app.read("a.py"), "9");
});

Deno.test("nothing is written through a link, above the repository or into .git", async () => {
  await using app = project({ "a.py": "" });
  Deno.symlinkSync(app.home.root, app.path("link"));
  for (const path of ["link/x", "../x", app.home.path("x"), ".git/x", ".GIT/x", "a.py/x"]) {
    assert.equal((await applyToCheckout(app.run, [change(path, undefined, "x")])).kind, "conflict", path);
  }
  app.write({
    ".clean_room/journal.json": JSON.stringify({
      version: 1,
      steps: [{ path: "link/x", before: "eA==" }],
      folders: [],
    }),
  });
  await recoverInterrupted(app.root);
  assert.deepEqual([...Deno.readDirSync(app.home.root)], []);
});

Deno.test("a write that fails midway takes the earlier ones back", async () => {
  await using app = project({ "a.py": "1" });
  const changes = [change("a.py", "1", "2"), change("x", undefined, ""), change("x/y", undefined, "")];
  await assert.rejects(applyToCheckout(app.run, changes));
  assert.deepEqual([app.git("status", "-s"), await undoLast(app.run)], ["", { kind: "nothing" }]);
});

Deno.test("killed before any of its renames, an apply is wholly rolled back and leaves no litter", async () => {
  const killedAt = async (rename) => {
    await using app = project({ "a.py": "1", "z.py": "1", ".clean_room/.gitignore": "*\n" });
    const { signal } = await spawnScript(
      app,
      `const rename = Deno.rename;
      let count = 0;
      Deno.rename = (from, to) => ++count === ${rename} ? die() : rename(from, to);
      await applyToCheckout(run, [change("a.py", "1", "2"), change("pkg/n.py", undefined, ""), change("z.py", "1")]);`,
    ).status;
    await recoverInterrupted(app.root);
    assert.deepEqual([signal, app.git("status", "-s"), isThere(app.path("pkg"))], ["SIGKILL", "", false]);
    assert.deepEqual([...Deno.readDirSync(app.path(".clean_room"))].map(({ name }) => name).sort(), [
      ".gitignore",
      "checkout.lock",
    ]);
  };
  await Promise.all([1, 2, 3, 4].map(killedAt));
});

Deno.test("a damaged or newer undo record is named and changes nothing", async () => {
  await using app = project({ "a.py": "1" });
  for (const [text, message] of [["{", /1\.json is damaged/], ['{"version":2}', /newer cra/]]) {
    app.write({ ".clean_room/undo/1.json": text });
    await assert.rejects(undoLast(app.run), message);
  }
});

function committable() {
  const app = scripts();
  const settings = { "user.name": "T", "user.email": "t@example.com", "commit.gpgsign": "false" };
  for (const setting of Object.entries(settings)) app.git("config", ...setting);
  app.write({ "unrelated.txt": "staged\n" });
  app.git("add", "unrelated.txt");
  return app;
}

Deno.test("a commit holds the changes alone, and staged work stays staged", async () => {
  await using app = committable();
  await applyToCheckout(app.run, EVERY_KIND);
  const result = await commitChanges(app.run, EVERY_KIND, "Fix $(it)");
  assert.equal(app.git("log", "-1", "--format=%H %s"), `${result.commit} Fix $(it)\n`);
  assert.equal(app.git("status", "-s"), "A  unrelated.txt\n");
});

Deno.test("a hook's refusal is shown, with the files patched and the index as it was", async () => {
  await using app = committable();
  app.write({ ".git/hooks/pre-commit": "#!/bin/sh\nprintf '\\033[31mnot today\\033[0m\\n'\nexit 1\n" });
  Deno.chmodSync(app.path(".git/hooks/pre-commit"), 0o755);
  const index = app.git("ls-files", "-s");
  await applyToCheckout(app.run, EVERY_KIND);
  assert.deepEqual(await commitChanges(app.run, EVERY_KIND, "Fix"), { kind: "refused", reason: "not today" });
  assert.equal(app.git("ls-files", "-s"), index);
  assertEveryKindApplied(app);
});

Deno.test("uncommitted work in an edited file is never committed", async () => {
  await using app = committable();
  app.write({ "todo.txt": "milk\nprivate\n" });
  const changes = [app.edit("todo.txt", "milk", "tea")];
  await applyToCheckout(app.run, changes);
  assert.match((await commitChanges(app.run, changes, "Fix")).reason, /todo\.txt also holds uncommitted work/);
});
