import assert from "node:assert/strict";
import { applyToCheckout } from "../../src/workspace/apply.ts";
import { undoLast } from "../../src/workspace/undo.ts";
import { change, project, spawnScript } from "./support.ts";

const IS_ROOT = Deno.uid() === 0;
const [USER, OTHER] = [54321, 54322];

function rootTest(name, body) {
  Deno.test(IS_ROOT ? name : `${name} (skipped: needs root)`, { ignore: !IS_ROOT }, body);
}

function run(app, ...command) {
  assert.ok(new Deno.Command(command[0], { args: command.slice(1), cwd: app.root }).outputSync().success);
}

function rightsOf(app, path) {
  const { uid, gid, mode } = Deno.statSync(app.path(path));
  return [uid, gid, mode & 0o7777];
}

/** Runs `body` as an ordinary user, and gives what it returns or throws. */
async function asUser(app, body) {
  const source = (path) => JSON.stringify(new URL(`../../src/${path}`, import.meta.url).href);
  if (IS_ROOT) run(app, "chown", String(USER), ".", ".git", app.home.root);
  await spawnScript(
    app,
    `const { Session } = await import(${source("store/session.ts")});
    const { RawLog } = await import(${source("store/raw-log.ts")});
    if (Deno.uid() === 0) {
      // SQLite is loaded on first use, from a cache that only root can read.
      await (await RawLog.open(Deno.makeTempDirSync({ dir: ${JSON.stringify(app.home.root)} }), "t", "solve")).close();
      const libc = Deno.dlopen("libc.so.6", { setuid: { parameters: ["u32"], result: "i32" } });
      if (libc.symbols.setuid(${USER}) !== 0) Deno.exit(1);
      Deno.env.set("HOME", ${JSON.stringify(app.home.root)});
    }
    const told = (work) => work.catch(({ kind, message }) => ({ kind, message }));
    Deno.writeTextFileSync(${JSON.stringify(app.home.path("out"))}, JSON.stringify(${body}));`,
  ).status;
  return JSON.parse(app.home.read("out"));
}

rootTest("root leaves owners, groups and modes as they are, and new files to the owner of their folder", async () => {
  await using app = project({ "pkg/a.sh": "1", "pkg/old.py": "o", "pkg/from.py": "f" });
  run(app, "chown", "-R", `${USER}:${USER}`, "pkg");
  run(app, "chown", `${OTHER}:${USER}`, "pkg/a.sh", "pkg/old.py", "pkg/from.py");
  run(app, "chmod", "2750", "pkg/a.sh", "pkg/old.py", "pkg/from.py");
  await applyToCheckout(app.run, [
    change("pkg/a.sh", "1", "2"),
    change("pkg/from.py", "f"),
    change("pkg/old.py", "o"),
    change("pkg/sub/new.py", undefined, ""),
    { ...change("pkg/to.py", undefined, "f"), renamedFrom: "pkg/from.py" },
  ]);
  for (const path of ["pkg/a.sh", "pkg/to.py"]) assert.deepEqual(rightsOf(app, path), [OTHER, USER, 0o2750]);
  for (const path of ["pkg/sub", "pkg/sub/new.py"]) assert.deepEqual(rightsOf(app, path).slice(0, 2), [USER, USER]);
  await undoLast(app.run);
  for (const path of ["pkg/a.sh", "pkg/old.py", "pkg/from.py"]) {
    assert.deepEqual(rightsOf(app, path), [OTHER, USER, 0o2750]);
  }
});

rootTest("an ordinary user's patch leaves a colleague's file the colleague's", async () => {
  await using app = project({ "a.py": "1" });
  run(app, "chown", String(OTHER), "a.py");
  run(app, "chmod", "666", "a.py");
  assert.deepEqual(await asUser(app, 'await told(applyToCheckout(run, [change("a.py", "1", "2")]))'), {
    kind: "applied",
  });
  assert.deepEqual([app.read("a.py"), rightsOf(app, "a.py")[0]], ["2", OTHER]);
  run(app, "chown", "-R", "0", ".");
});

Deno.test("a read-only folder is named in a plain error, and nothing is written", async () => {
  await using app = project({ "a.py": "1", "pkg/b.py": "1" });
  if (IS_ROOT) run(app, "chown", "-R", String(USER), ".");
  const failures = await asUser(
    app,
    `[
      (Deno.chmodSync(run.repo, 0o555), await told(RawLog.open(run.repo, "t", "solve"))),
      (Deno.chmodSync(run.repo, 0o755), Deno.chmodSync(run.repo + "/pkg", 0o555),
        await told(applyToCheckout(run, [change("a.py", "1", "2"), change("pkg/b.py", "1", "2")]))),
      await told(applyToCheckout(run, [change("pkg/b.py", "1")])),
      (Deno.chmodSync(run.repo + "/.clean_room", 0o555), await told(RawLog.open(run.repo, "t", "solve"))),
      await told(Session.create(run.repo, "t")),
    ]`,
  );
  run(app, "chmod", "-R", "u+w", ".");
  const named = failures.map((
    { kind, message },
  ) => [kind, /the folder (.*) is read-only/.exec(message)?.[1] ?? message]);
  assert.deepEqual(named, ["", "pkg", "pkg", ".clean_room", ".clean_room"].map((path) => ["state", app.path(path)]));
  assert.equal(app.read("a.py"), "1");
});
