// An index that the release made is brought up to date by its next use.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { CONTENT_VERSION } from "../../src/knowledge/content.ts";
import { cra } from "../support/cli.ts";
import { cloneShop, releasedShop } from "./shop.ts";

const CURATED = ".clean_room/curated.sqlite";
const PROMOTED = "SELECT * FROM file_metadata WHERE origin = 'model' ORDER BY path";
const DERIVED = [
  "SELECT path, content, skipped FROM files ORDER BY path",
  ...["contents", "content_terms", "content_facts", "links", "commits"].map((name) =>
    `SELECT * FROM ${name} ORDER BY 1`
  ),
  "SELECT * FROM file_metadata WHERE origin = 'code' ORDER BY path",
];

function rowsOf(repo, sql) {
  using database = new DatabaseSync(repo.path(CURATED));
  return database.prepare(sql).all().map((row) => ({ ...row }));
}

async function retrieve(repo, task, ...flags) {
  const { code, json, stderr } = await cra(repo, [
    "retrieve",
    "-c",
    "--stages",
    "scope",
    "--format",
    "json",
    ...flags,
    task,
  ]);
  assert.equal(code, 0, stderr);
  return json();
}

Deno.test("the released index upgrades on its next use, and its promoted summaries are still found and shown", async () => {
  using repo = releasedShop();
  const promoted = rowsOf(repo, PROMOTED);
  assert.deepEqual(promoted.map(({ path }) => path), ["shop/cart.py", "shop/tax.py"]);

  // Only the summaries hold these words.
  const { ranking, context } = await retrieve(repo, "The till gets the levy wrong");
  assert.deepEqual(ranking.slice(0, 2).map(({ path }) => path).sort(), ["shop/cart.py", "shop/tax.py"]);
  assert.match(context, /A model's words on shop\/tax\.py\./);
  assert.deepEqual(rowsOf(repo, PROMOTED), promoted);
  assert.deepEqual(rowsOf(repo, "SELECT value ->> 'version' AS version FROM meta WHERE key = 'index'"), [
    { version: CONTENT_VERSION },
  ]);
  assert.equal((await cra(repo, ["index", "--format", "json"])).json().parsed, 0);
});

Deno.test("an upgraded index equals a new one, and keeps no term that the release made", async () => {
  using repo = releasedShop();
  using fresh = cloneShop("solved");
  const promoted = rowsOf(repo, PROMOTED);
  {
    // The shop is in ASCII, whose terms have not changed. Empty vectors stand for those of other scripts, which have.
    using database = new DatabaseSync(repo.path(CURATED));
    for (const table of ["commits", "file_metadata"]) database.exec(`UPDATE ${table} SET vector = zeroblob(8)`);
  }
  await Promise.all([retrieve(repo, "discount"), retrieve(fresh, "discount", "--prepare")]);
  for (const sql of DERIVED) assert.deepEqual(rowsOf(repo, sql), rowsOf(fresh, sql), sql);
  assert.deepEqual(rowsOf(repo, PROMOTED), promoted);
});
