import assert from "node:assert/strict";
import { describeMove, readPosition } from "../../src/git/position.ts";
import { applyToCheckout } from "../../src/workspace/apply.ts";
import { commitChanges } from "../../src/workspace/commit.ts";
import { undoLast } from "../../src/workspace/undo.ts";
import { change, isThere, project } from "./support.ts";

const FIX = [change("a.py", "1", "2"), change("new.py", undefined, "n")];
const RECORD = ".clean_room/undo/1.json";

/** `side` conflicts with `main` in b.py. */
function diverged() {
  const app = project({ "a.py": "1", "b.py": "1", "lib/far.py": "far" });
  const settings = { "user.name": "T", "user.email": "t@example.com", "commit.gpgsign": "false" };
  for (const setting of Object.entries(settings)) app.git("config", ...setting);
  app.git("checkout", "-qb", "side");
  app.commit("There", { "b.py": "side" });
  app.git("checkout", "-q", "main");
  app.commit("Here", { "b.py": "main" });
  return app;
}

const stoppedBy = (app, ...args) => assert.throws(() => app.git(...args));

Deno.test("nothing is applied once the checkout has moved", async () => {
  const moves = [
    [(app) => app.git("checkout", "-qb", "other"), /from the branch main to the branch other/],
    [(app) => app.git("checkout", "-q", "--detach"), /to the commit \w{8}/],
    [(app) => app.git("reset", "-q", "--hard", "HEAD~"), /main has been reset/],
    [(app) => stoppedBy(app, "merge", "side"), /a merge is under way/],
    [(app) => stoppedBy(app, "rebase", "side"), /a rebase is under way/],
    [(app) => stoppedBy(app, "cherry-pick", "side"), /a cherry-pick is under way/],
    [(app) => app.git("bisect", "start"), /a bisect is under way/],
  ];
  for (const [move, why] of moves) {
    await using app = diverged();
    const position = await readPosition(app.root);
    move(app);
    assert.match(describeMove((await applyToCheckout(app.run, FIX, position)).move), why);
    assert.deepEqual([app.read("a.py"), isThere(app.path("new.py")), isThere(app.path(RECORD))], ["1", false, false]);
  }
});

Deno.test("a reworded commit and an unrelated one on the same branch cost no result", async () => {
  await using app = diverged();
  const position = await readPosition(app.root);
  app.git("commit", "-q", "--amend", "-m", "Reworded");
  assert.equal((await applyToCheckout(app.run, FIX, position)).kind, "applied");
  await undoLast(app.run);
  const later = await readPosition(app.root);
  app.commit("Unrelated", { "c.py": "" });
  assert.equal((await applyToCheckout(app.run, FIX, later)).kind, "applied");
  assert.equal((await commitChanges(app.run, FIX, "Fix", later)).kind, "committed");
});

Deno.test("a merge under way from the start may be edited, and is never committed", async () => {
  await using app = diverged();
  stoppedBy(app, "merge", "side");
  const position = await readPosition(app.root);
  assert.equal((await applyToCheckout(app.run, FIX, position)).kind, "applied");
  const index = app.git("ls-files", "-s");
  assert.match((await commitChanges(app.run, FIX, "Fix", position)).reason, /a merge is under way/);
  assert.equal(app.git("ls-files", "-s"), index);
});

Deno.test("a locked index and a late change of branch refuse the commit", async () => {
  await using app = diverged();
  const position = await readPosition(app.root);
  await applyToCheckout(app.run, FIX, position);
  app.git("checkout", "-qb", "other");
  assert.match((await commitChanges(app.run, FIX, "Fix", position)).reason, /to the branch other/);
  app.write({ ".git/index.lock": "" });
  assert.match((await commitChanges(app.run, FIX, "Fix")).reason, /index\.lock/);
  assert.deepEqual([app.git("log", "-1", "--format=%s"), isThere(app.path(".git/index.lock"))], ["Here\n", true]);
});

Deno.test("undo keeps its record while the result is on another branch or in a stash", async () => {
  await using app = diverged();
  await applyToCheckout(app.run, FIX);
  app.git("stash", "-qu");
  assert.equal((await undoLast(app.run)).holder, "stash@{0}");
  app.git("stash", "pop");
  app.commit("Fix");
  app.git("checkout", "-q", "side");
  assert.equal((await undoLast(app.run)).kind, "moved");
  const { position: _, ...released } = JSON.parse(app.read(RECORD));
  app.write({ [RECORD]: JSON.stringify(released) });
  assert.equal((await undoLast(app.run)).holder, "main");
  app.git("checkout", "-q", "main");
  assert.deepEqual([(await undoLast(app.run)).kind, app.read("a.py")], ["undone", "1"]);
});

Deno.test("undo follows a renamed branch, and drops a result that the user has discarded", async () => {
  await using app = diverged();
  await applyToCheckout(app.run, FIX);
  app.git("branch", "-m", "trunk");
  assert.equal((await undoLast(app.run)).kind, "undone");
  await applyToCheckout(app.run, FIX.slice(0, 1));
  app.git("checkout", "-q", ".");
  assert.deepEqual([(await undoLast(app.run)).kind, isThere(app.path(RECORD))], ["undone", false]);
});

Deno.test("a tracked file that the work tree lacks is not created anew", async () => {
  const hidings = [
    (app) => app.git("sparse-checkout", "set", "docs"),
    (app) => (app.git("update-index", "--skip-worktree", "lib/far.py"), app.remove("lib")),
    (app) => app.remove("lib"),
  ];
  for (const hide of hidings) {
    await using app = diverged();
    hide(app);
    const workspace = await app.open();
    assert.deepEqual(workspace.absentPaths, ["lib/far.py"]);
    assert.equal(app.git("-C", workspace.root, "status", "-s"), app.git("status", "-s"));
    for (const path of ["lib/far.py", "lib"]) {
      const result = await applyToCheckout(app.run, [change(path, undefined, "mine")]);
      assert.deepEqual([result, isThere(app.path("lib"))], [{ kind: "tracked", paths: ["lib/far.py"] }, false]);
    }
  }
});

Deno.test("a new file that a sparse checkout has since hidden does not count as undone", async () => {
  await using app = diverged();
  await applyToCheckout(app.run, [change("lib/new.py", undefined, "n")]);
  app.commit("Add it");
  app.git("sparse-checkout", "set", "docs");
  assert.deepEqual([(await undoLast(app.run)).kind, isThere(app.path(RECORD))], ["skipped", true]);
});

Deno.test("in place, a file that the user deleted, made or turned into a link stops the run, as a new branch does", async () => {
  const cases = [
    [(app) => app.remove("a.py"), change("a.py", undefined, "x")],
    [(app) => app.write({ "c.py": "user" }), change("c.py", "user", "x")],
    [(app) => (app.remove("a.py"), Deno.symlinkSync("b.py", app.path("a.py"))), change("b.py", "1", "x")],
    [(app) => app.git("checkout", "-qb", "other"), change("a.py", "1", "x")],
  ];
  for (const [act, edit] of cases) {
    await using app = project({ "a.py": "1", "b.py": "1" });
    const workspace = await app.open({ inPlace: true });
    workspace.watch.start();
    act(app);
    await assert.rejects(workspace.write([edit]), /so nothing was written/);
  }
});
