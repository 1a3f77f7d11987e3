import assert from "node:assert/strict";
import { StateError, UsageError } from "../../src/core/errors.ts";
import { exists } from "../../src/core/files.ts";
import { backUp } from "../../src/store/backup.ts";
import { databasePath, getConnection } from "../../src/store/connection.ts";
import { DamagedDatabaseError, Database } from "../../src/store/database.ts";
import { RawLog } from "../../src/store/raw-log.ts";
import { archiveRuns, listRuns, readRun } from "../../src/store/runs.ts";
import { Session } from "../../src/store/session.ts";
import { tempDir } from "../support/repo.ts";

const keysOf = (db) => db.rows("SELECT json_quote(key) FROM meta ORDER BY key");

Deno.test("each database is in WAL mode and has a format version, even under an odd path", async () => {
  using dir = tempDir();
  for (const role of ["curated", "raw", "session"]) {
    const options = { repo: dir.path("a #1?b %20 ü"), taskId: "task" };
    using db = await getConnection(role, options);
    assert.deepEqual(
      await db.json("SELECT json_array(journal_mode, user_version) FROM pragma_journal_mode, pragma_user_version"),
      ["wal", 1],
    );
    assert.ok(await exists(databasePath(role, options)));
  }
});

Deno.test("a read-only connection cannot write, even with query_only switched off", async () => {
  using dir = tempDir();
  await assert.rejects(getConnection("curated", { repo: dir.root, readOnly: true }), StateError);
  (await getConnection("curated", { repo: dir.root })).close();
  using db = await getConnection("curated", { repo: dir.root, readOnly: true });
  await db.script("PRAGMA query_only = OFF");
  await assert.rejects(db.run("INSERT INTO meta VALUES ('a', '1')"), /readonly/);
});

Deno.test("a write that met a busy database is not lost, nor is the next", async () => {
  using dir = tempDir();
  using holder = await getConnection("curated", { repo: dir.root });
  using waiter = await getConnection("curated", { repo: dir.root });
  let waiting;
  await holder.write(async () => {
    await holder.run("INSERT INTO meta VALUES ('a', '1')");
    waiting = waiter.run("INSERT INTO meta VALUES ('b', '1')");
    await new Promise((resolve) => setTimeout(resolve, 250));
  });
  await waiting;
  await waiter.run("INSERT INTO meta VALUES ('c', '1')");
  assert.deepEqual(await keysOf(holder), ["a", "b", "c"]);
});

Deno.test("a failed transaction keeps nothing, and a snapshot sees no later write", async () => {
  using dir = tempDir();
  using db = await getConnection("curated", { repo: dir.root });
  using reader = await getConnection("curated", { repo: dir.root, readOnly: true });
  await assert.rejects(
    db.write(() => db.insert("INSERT INTO meta", [["a", "1"]]).then(() => db.run("nonsense"))),
    StateError,
  );
  await reader.holdSnapshot();
  assert.deepEqual(await keysOf(reader), []);
  await db.run("INSERT INTO meta VALUES ('b', '1')");
  assert.deepEqual([await keysOf(reader), await keysOf(db)], [[], ["b"]]);
});

Deno.test("raw refuses updates, deletions and replacements", async () => {
  using dir = tempDir();
  await (await RawLog.open(dir.root, "task", "index")).close({ exit_code: 0 });
  using db = await getConnection("raw", { repo: dir.root });
  await db.script("PRAGMA recursive_triggers = OFF");
  for (
    const sql of [
      "INSERT OR REPLACE INTO events VALUES (1, '', '', '', '')",
      "UPDATE events SET type = ''",
      "DELETE FROM events",
    ]
  ) {
    await assert.rejects(db.run(sql), /append-only/);
  }
});

Deno.test("any text survives the raw log", async () => {
  using dir = tempDir();
  const message = "'); DROP TABLE events; -- \0 \ud800 漢";
  const log = await RawLog.open(dir.root, "task-1", "solve", "mend it");
  log.record({ type: "warning", message });
  log.record({ type: "model.delta", text: "not kept" });
  await log.close({ exit_code: 1, status: "failed" });
  const run = await readRun(dir.root, "task-");
  assert.deepEqual(run.events.map(({ type }) => type), ["run.started", "warning", "run.finished"]);
  assert.deepEqual([run.events[1].message, run.task, run.outcome], [message, "mend it", {
    exit_code: 1,
    status: "failed",
  }]);
  await assert.rejects(readRun(dir.root, "%"), UsageError);
});

Deno.test("a database from a later cra is refused and left alone", async () => {
  using dir = tempDir();
  using db = await getConnection("raw", { repo: dir.root });
  await db.script("PRAGMA user_version = 99");
  await assert.rejects(getConnection("raw", { repo: dir.root }), /format 99/);
});

Deno.test("a damaged raw is named, never discarded, and can be archived", async () => {
  const garbage = "not a database ".repeat(500);
  using dir = tempDir({ ".clean_room/raw.sqlite": garbage });
  await assert.rejects(
    RawLog.open(dir.root, "task", "index"),
    (error) => error instanceof DamagedDatabaseError && /--archive/.test(error.hint),
  );
  assert.equal(Deno.readTextFileSync(await archiveRuns(dir.root)), garbage);
  assert.deepEqual(await listRuns(dir.root), []);
});

Deno.test("a backup taken during a write holds what was committed, and overwrites nothing", async () => {
  using dir = tempDir();
  using db = await getConnection("curated", { repo: dir.root });
  await db.run("INSERT INTO meta VALUES ('committed', '1')");
  const [copy] = await db.write(async () => {
    await db.run("INSERT INTO meta VALUES ('pending', '1')");
    return await backUp(dir.root, dir.path("it's a backup"));
  });
  using restored = new Database(copy, { readOnly: true, damageHint: "" });
  assert.deepEqual(await keysOf(restored), ["committed"]);
  await assert.rejects(backUp(dir.root, dir.path("it's a backup")), /already exists/);
  await assert.rejects(backUp(dir.root, copy), /is not a folder/);
});

Deno.test("a session is deleted when it closes, or by the next once its process is gone", async () => {
  using dir = tempDir();
  const sessions = () =>
    [...Deno.readDirSync(dir.path(".clean_room"))].map(({ name }) => name).filter((name) => name.startsWith("session"));
  const ended = new Deno.Command("git", { args: ["--version"], stdout: "null" }).spawn();
  await ended.status;
  const remains = ["dead.sqlite", `dead.sqlite-owner-${ended.pid}`, "stray.sqlite-wal"];
  dir.write(Object.fromEntries(remains.map((name) => [`.clean_room/session_${name}`, ""])));
  const [first, second] = [await Session.create(dir.root, "first"), await Session.create(dir.root, "second")];
  await first.put("attempt_summary", { failure: "x" });
  assert.deepEqual([await first.get("attempt_summary"), await second.get("attempt_summary")], [
    { failure: "x" },
    undefined,
  ]);
  assert.deepEqual(sessions().filter((name) => name.endsWith(".sqlite")).sort(), [
    "session_first.sqlite",
    "session_second.sqlite",
  ]);
  await first.close();
  await second.close();
  assert.deepEqual(sessions(), []);
});
