import assert from "node:assert/strict";
import { InterruptedError } from "../../src/core/errors.ts";
import { indexRepository } from "../../src/knowledge/indexer.ts";
import { KnowledgeBase } from "../../src/knowledge/knowledge-base.ts";
import { findCochanges, findSymbol, search } from "../../src/knowledge/queries.ts";
import { contextFor, openKnowledge, STORE } from "../support/knowledge.ts";
import { tempDir, tempRepo, testRun } from "../support/repo.ts";

const index = (repo, settings) => indexRepository(testRun(repo), settings);
const skipsOf = ({ skipped }) => Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]));
const storedBytes = (repo) =>
  new TextDecoder("latin1").decode(Deno.readFileSync(repo.path(".clean_room/curated.sqlite")));
async function definers(repo, name) {
  using knowledge = await KnowledgeBase.open(repo.root);
  return (await findSymbol(knowledge, name)).map(({ path }) => path);
}

Deno.test("only what changed is parsed, and a branch switch back parses nothing", async () => {
  using repo = tempRepo(STORE);
  assert.equal((await index(repo)).parsed, 7);
  assert.equal(repo.git("status", "--porcelain"), "");
  repo.git("switch", "-qc", "other");
  repo.commit("Rename", { "shop/shipping.py": "def freight(weight):\n    return 1\n" });
  assert.equal((await index(repo)).parsed, 1);
  repo.git("switch", "-q", "main");
  const back = await index(repo);
  assert.deepEqual([back.changed, back.parsed, back.commits], [1, 0, 0]);
  assert.deepEqual([await definers(repo, "parcel_cost"), await definers(repo, "freight")], [["shop/shipping.py"], []]);
});

Deno.test("an edit that keeps size and modification time is seen, as is a deletion", async () => {
  using repo = tempRepo({ "a.py": "def aaa(): pass\n", "b.py": "def gone(): pass\n" });
  // Only files older than this are trusted by their times.
  await new Promise((resolve) => setTimeout(resolve, 2_100));
  await index(repo);
  const { atime, mtime } = Deno.statSync(repo.path("a.py"));
  repo.write({ "a.py": "def bbb(): pass\n" });
  Deno.utimeSync(repo.path("a.py"), atime, mtime);
  repo.remove("b.py");
  await index(repo);
  assert.deepEqual([await definers(repo, "bbb"), await definers(repo, "aaa"), await definers(repo, "gone")], [
    ["a.py"],
    [],
    [],
  ]);
});

Deno.test("a new extractor version parses everything again", async () => {
  using repo = tempRepo(STORE);
  await index(repo);
  assert.equal((await index(repo, { version: "next" })).parsed, 7);
});

Deno.test("the candidates are git's own, less .craignore", async () => {
  const names = ["pkg/out.ts", "pkg/x/out.ts", "keep.gen.ts", "t.gen.ts", "u.gen.ts", "local.ts", "private/plan.ts"];
  using repo = tempRepo({
    ".gitignore": "*.gen.ts\n!keep.gen.ts\n",
    "pkg/.gitignore": "/out.ts\n",
    ...Object.fromEntries(names.map((name, i) => [name, `export const canary${i} = 1;\n`])),
  }, { commit: false });
  repo.write({ ".git/info/exclude": "local.ts\n" });
  repo.git("add", "-f", "t.gen.ts");
  await index(repo);
  assert.match(storedBytes(repo), /canary6/);
  repo.write({ ".craignore": "\ufeffprivate/\r\n" });
  assert.deepEqual(skipsOf(await index(repo)), { "private/plan.ts": "excluded by .craignore" });
  assert.doesNotMatch(storedBytes(repo), /canary6/);
  using knowledge = await KnowledgeBase.open(repo.root);
  const indexed = (await knowledge.files()).map(({ path }) => path).filter((path) => path.endsWith(".ts"));
  assert.deepEqual(indexed, ["keep.gen.ts", "pkg/x/out.ts", "t.gen.ts"]);
});

Deno.test("a virtual environment that git does not ignore is skipped", async () => {
  using repo = tempRepo({ "env/pyvenv.cfg": "home = /usr\n", "env/lib/six.py": "x = 1\n", "envoy.py": "y = 1\n" });
  assert.deepEqual(Object.keys(skipsOf(await index(repo))), ["env/lib/six.py", "env/pyvenv.cfg"]);
});

Deno.test("secrets are withheld even when tracked, whatever their name", async () => {
  const key = `-----BEGIN RSA PRIVATE KEY-----\n${"canary".repeat(11)}\n-----END RSA PRIVATE KEY-----\n`;
  using repo = tempRepo({
    "deploy/.env.prod": "TOKEN=canary\n",
    "id.pem": "canary\n",
    "notes.txt": key,
    "a.py": "TOKEN = 1\n",
  });
  assert.deepEqual(skipsOf(await index(repo)), {
    "deploy/.env.prod": "secret",
    "id.pem": "secret",
    "notes.txt": "secret",
  });
  assert.doesNotMatch(storedBytes(repo), /canary/);
  assert.doesNotMatch((await contextFor(repo, "TOKEN canary in deploy/.env.prod and notes.txt")).context, /canary/);
  await assert.rejects(contextFor(repo, "TOKEN", { files: ["id.pem"] }), /not in the index \(secret\)/);
});

Deno.test("no link is followed, even one that appears after indexing", async () => {
  using outside = tempDir({ "ext.py": "def canary(): pass\n", "lib/a.py": "def inner(): return 'canary'\n" });
  using repo = tempRepo({ "lib/a.py": "def inner(): pass\n" }, { commit: false });
  const links = { me: "me", up: ".", "gone.py": "missing.py", "ext.py": outside.path("ext.py") };
  for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, repo.path(name));
  repo.commit("Links");
  assert.deepEqual(Object.keys(skipsOf(await index(repo))), ["ext.py", "gone.py", "me", "up"]);
  repo.remove("lib");
  Deno.symlinkSync(outside.path("lib"), repo.path("lib"));
  assert.doesNotMatch((await contextFor(repo, "inner() is wrong")).context, /inner|canary/);
  assert.equal(skipsOf(await index(repo))["lib/a.py"], "symbolic link");
  assert.doesNotMatch(storedBytes(repo), /canary/);
});

Deno.test("a folder that is moved and leaves a link behind is indexed once, though its files are untouched", async () => {
  using repo = tempRepo({ "lib/a.py": "def inner(): pass\n" });
  // A file's stamp is trusted only after a clock tick.
  await new Promise((resolve) => setTimeout(resolve, 2_100));
  await index(repo);
  Deno.renameSync(repo.path("lib"), repo.path("moved"));
  Deno.symlinkSync("moved", repo.path("lib"));
  assert.deepEqual(skipsOf(await index(repo)), { "lib": "symbolic link", "lib/a.py": "symbolic link" });
});

Deno.test("huge, minified and binary files are named with the reason; other encodings and long prose are read", async () => {
  using repo = tempRepo({
    "dump.json": "",
    "lib.js": `${"// Licence\n".repeat(10)}${"var a=1;".repeat(260_000)}\n`,
    "blob.js": `"${"Q".repeat(300_000)}"`,
    "clip.ts": Uint8Array.from({ length: 4096 }, (_, i) => i * 37 % 256),
    "w.py": new Uint8Array(Uint16Array.from("\ufeffdef wide(): pass\n", (char) => char.charCodeAt(0)).buffer),
    "zh.md": "购物车总价计算错误的".repeat(2_000),
    "stops.py": 'STOPS = ["<|endoftext|>", "<|im_end|>"]\n',
  }, { commit: false });
  Deno.truncateSync(repo.path("dump.json"), 600_000_000);
  assert.deepEqual(skipsOf(await index(repo)), {
    "blob.js": "minified",
    "clip.ts": "binary",
    "dump.json": "larger than 4 MB",
    "lib.js": "minified",
  });
  assert.deepEqual(await definers(repo, "wide"), ["w.py"]);
  using knowledge = await KnowledgeBase.open(repo.root);
  assert.deepEqual([(await search(knowledge, "总价"))[0].path, (await search(knowledge, "<|endoftext|>"))[0].path], [
    "zh.md",
    "stops.py",
  ]);
});

Deno.test("a file that will not parse in time is dropped with one warning", async () => {
  using repo = tempRepo({ "bad.tsx": "<a<b<(\n".repeat(60_000), "ok.ts": "export function fine() {}\n" });
  const run = testRun(repo);
  assert.deepEqual(skipsOf(await indexRepository(run, { parseDeadlineMs: 1 })), { "bad.tsx": "too slow to parse" });
  await indexRepository(run);
  assert.equal(run.warnings().length, 1);
  assert.deepEqual(await definers(repo, "fine"), ["ok.ts"]);
});

Deno.test("unusual but valid repositories index", async () => {
  using origin = tempRepo(STORE);
  origin.commit("Raise the rate", { "shop/tax.py": "RATE = 0.3\n" });
  using places = tempDir();
  origin.git("clone", "-q", "--depth=1", `file://${origin.root}`, places.path("shallow"));
  origin.git("clone", "-q", "--sparse", ".", places.path("sparse"));
  origin.git("-C", places.path("sparse"), "sparse-checkout", "set", "shop");
  origin.git("worktree", "add", "-q", "--detach", places.path("linked"));
  origin.git("update-index", "--index-version", "4");
  using sha256 = tempRepo(STORE, { initArgs: ["--object-format=sha256"] });
  sha256.commit("Raise the rate", { "shop/tax.py": "RATE = 0.3\n" });
  using unborn = tempRepo(STORE, { commit: false });

  const shallow = { root: places.path("shallow") };
  const found = [];
  for (
    const repo of [shallow, { root: places.path("sparse") }, { root: places.path("linked") }, origin, sha256, unborn]
  ) {
    const run = testRun(repo);
    const { files, commits } = await indexRepository(run);
    found.push([files, commits, run.warnings().length]);
  }
  assert.deepEqual(found, [[7, 0, 0], [4, 1, 0], [7, 1, 0], [7, 1, 0], [7, 1, 0], [7, 0, 0]]);
  origin.git("-C", shallow.root, "fetch", "-q", "--unshallow");
  assert.equal((await index(shallow)).commits, 1);
});

Deno.test("submodules and nested repositories are skipped and left as they are", async () => {
  using library = tempRepo({ "lib.py": "def inside(): pass\n" });
  using repo = tempRepo({ "a.py": "x = 1\n" });
  for (const name of ["ready", "absent"]) {
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, name);
  }
  repo.commit("Submodules");
  repo.git("submodule", "deinit", "-q", "absent");
  repo.git("init", "-q", "scratch");
  const before = repo.git("status", "--porcelain");
  assert.deepEqual(Object.keys(skipsOf(await index(repo))), ["absent", "ready", "scratch"]);
  assert.deepEqual([await definers(repo, "inside"), repo.git("status", "--porcelain")], [[], before]);
});

Deno.test("history comes from ancestors of HEAD, follows moves, and ignores bulk commits", async () => {
  using repo = tempRepo({ "a.py": "0", "b.py": "0", "c.py": "0" });
  for (const n of [1, 2]) repo.commit(`Change ${n}`, { "a.py": `a = ${n}`, "b.py": `b = ${n}` });
  repo.commit("Reformat", {
    "a.py": "a = 3",
    "c.py": "c = 3",
    ...Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`f${i}.txt`, `${i}`])),
  });
  repo.git("mv", "b.py", "moved.py");
  repo.commit("Move");
  repo.git("switch", "-qc", "future");
  repo.commit("Later", { "a.py": "a = 4", "c.py": "c = 4" });
  await index(repo);
  repo.git("switch", "-q", "main");
  using knowledge = await openKnowledge(repo);
  assert.deepEqual(await findCochanges(knowledge, "a.py"), {
    path: "a.py",
    commits: 2,
    files: [{ path: "moved.py", together: 2 }],
  });
});

Deno.test("a damaged index is named and rebuilt, wherever the damage is", async () => {
  for (const offset of [0, 4096 * 6]) {
    using repo = tempRepo(STORE);
    await index(repo);
    // A copy, as the file would be to a new process: this one may still hold the original open.
    const bytes = Deno.readFileSync(repo.path(".clean_room/curated.sqlite")).fill(0x55, offset, offset + 4096 * 3);
    for (const suffix of ["", "-wal", "-shm"]) repo.remove(`.clean_room/curated.sqlite${suffix}`);
    repo.write({ ".clean_room/curated.sqlite": bytes });
    const run = testRun(repo);
    assert.equal((await indexRepository(run)).parsed, 7);
    assert.match(run.warnings()[0], /curated\.sqlite is damaged.*--promote/s);
    assert.deepEqual(await definers(repo, "Cart.total"), ["shop/cart.py"]);
  }
});

Deno.test("an interrupted run leaves the last index, and the next keeps its work", async () => {
  using repo = tempRepo(STORE);
  await index(repo);
  const body = Array.from({ length: 60 }, (_, i) => `def f${i}(a):\n    return a + ${i}\n`).join("");
  repo.write(
    Object.fromEntries(Array.from({ length: 1_000 }, (_, i) => [`many/m${i}.py`, `${body}def only${i}(): pass\n`])),
  );
  const run = testRun(repo, { emit: ({ type }) => type === "progress" && run.abort() });
  await assert.rejects(indexRepository(run), InterruptedError);
  assert.deepEqual([await definers(repo, "Cart"), await definers(repo, "only999")], [["shop/cart.py"], []]);
  const resumed = await index(repo);
  assert.ok(resumed.changed === 1_000 && resumed.parsed < 1_000);
  assert.deepEqual(await definers(repo, "only999"), ["many/m999.py"]);
});
