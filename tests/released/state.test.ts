// What the release left in .clean_room/ opens whole. record.ts says how it was made.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { cra } from "../support/cli.ts";
import { tempDir } from "../support/repo.ts";
import { fixture, MODEL, readFixture, releasedShop, STORED_QUESTIONS, withModel } from "./shop.ts";

const ANSWERS = readFixture("answers.json");
const JSON_FORMAT = ["--format", "json"];

/** Without the keys that the release did not have. */
function cutTo(released, today) {
  if (!released || !today || typeof released !== "object" || typeof today !== "object") return today;
  if (today instanceof Uint8Array) return today;
  if (Array.isArray(today)) return today.map((item, index) => cutTo(released[index], item));
  return Object.fromEntries(Object.keys(released).map((key) => [key, cutTo(released[key], today[key])]));
}

function assertHolds(today, released) {
  assert.deepEqual(cutTo(released, today), released);
}

async function assertAnswersAsReleased(repo, args) {
  const { code, json, stdout } = await cra(repo, [...args, ...JSON_FORMAT]);
  assert.equal(code, 0, stdout);
  assertHolds(json(), ANSWERS[args.join(" ")]);
}

function tablesOf(path) {
  using database = new DatabaseSync(path);
  const rows = (sql) => database.prepare(sql).all().map((row) => ({ ...row }));
  const names = rows("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name);
  return Object.fromEntries(names.map((name) => [name, rows(`SELECT * FROM ${name} ORDER BY 1, 2`)]));
}

/** Reads a copy, since SQLite writes beside what it opens. */
function releasedTables(name) {
  using folder = tempDir({ [name]: Deno.readFileSync(fixture(`state/${name}`)) });
  return tablesOf(folder.path(name));
}

Deno.test("every setting of the released config is read as it was", async () => {
  using repo = releasedShop();
  await assertAnswersAsReleased(repo, ["init"]);
});

Deno.test("the released knowledge base answers every question as it did, and keeps every row", async () => {
  using repo = releasedShop();
  await Promise.all(STORED_QUESTIONS.map((args) => assertAnswersAsReleased(repo, args)));
  assertHolds(tablesOf(repo.path(".clean_room/curated.sqlite")), releasedTables("curated.sqlite"));
});

Deno.test("promoted summaries outlive a new index, and no stored summary is asked for again", async () => {
  using repo = releasedShop();
  await assertAnswersAsReleased(repo, ["query", "outline", "shop/tax.py", "--no-refresh"]);
  repo.commit("Add a file", { "docs/returns.md": "# Returns\n" });
  const refreshed = await cra(repo, ["query", "outline", "shop/tax.py", ...JSON_FORMAT]);
  assertHolds(refreshed.json(), ANSWERS["query outline shop/tax.py --no-refresh"]);

  const { server } = await withModel(repo, ["enrich", "--model", MODEL]);
  // The release did not parse shell scripts, and so made no summary of one.
  const [neverSummarised, changedSinceItsSummary] = ["check.sh", "shop/cart.py"];
  assert.deepEqual(server.requests.map(({ messages }) => messages.at(-1).content.split("\n")[0]).sort(), [
    neverSummarised,
    changedSinceItsSummary,
  ]);
});

Deno.test("every run and event of the released log is listed, exported, shown and summed up", async () => {
  using repo = releasedShop();
  const stored = Map.groupBy(releasedTables("raw.sqlite").events, ({ task_id }) => task_id);
  const runs = [...stored].map(([task_id, rows]) => ({
    task_id,
    events: rows.map(({ event, at }) => ({ ...JSON.parse(event), at })),
  }));
  await Promise.all([["runs", "--all"], ["stats"]].map((args) => assertAnswersAsReleased(repo, args)));
  assertHolds((await cra(repo, ["runs", "--all", "--export"])).jsonLines(), runs);

  await Promise.all(runs.map(async ({ task_id, events }) => {
    const { code, stdout, stderr } = await cra(repo, ["show", task_id.slice(0, 8)]);
    assert.equal(code, 0, stderr);
    const texts = events.flatMap(({ reply, output, error }) => [reply, output, error?.message]).filter(Boolean);
    const lines = [task_id, ...texts.flatMap((text) => text.split("\n"))];
    assert.deepEqual(lines.filter((line) => !stdout.includes(line.trim())), []);
  }));
});

Deno.test("a change that the release applied is undone byte for byte", async () => {
  using repo = releasedShop();
  const { task_id } = readFixture("state/undo/1.json");
  const undone = await cra(repo, ["undo", ...JSON_FORMAT]);
  assertHolds(undone.json(), { undone: task_id, files: ["notes/news.md", "shop/cart.py"] });
  assert.equal(repo.git("hash-object", "--no-filters", "shop/cart.py"), repo.git("rev-parse", "HEAD~1:shop/cart.py"));
  assert.equal(repo.git("diff", "HEAD~1"), "");
  assert.deepEqual(["notes", ".clean_room/undo/1.json"].filter((path) => existsSync(repo.path(path))), []);
});
