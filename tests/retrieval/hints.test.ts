import assert from "node:assert/strict";
import { openProject } from "../../mod.ts";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import { readRecentWork } from "../../src/retrieval/hints/recent-work.ts";
import { block, solveWith } from "../solve/support.ts";
import { contextFor } from "../support/knowledge.ts";
import { tempRepo, testRun } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";

const step = (name) =>
  `def ${name}(amount):\n    """Rounds the amount of an order."""\n${
    "    amount = amount * 3 // 3\n".repeat(12)
  }    return round(amount)\n`;
/** Modules that no word of a task about rounding tells apart. */
const module = (name) => ["first", "second", "third"].map((part) => step(`${name}_${part}`)).join("\n\n");
const NAMES = ["amber", "birch", "cedar", "maple", "olive", "rowan"];
const ALIKE = Object.fromEntries(NAMES.map((name) => [`shop/${name}.py`, module(name)]));
const VAGUE = "The amount of an order is rounded wrongly";
const many = (folder, text) =>
  Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`${folder}/part${i}.py`, text]));

const edit = (repo, path) =>
  repo.write({ [path]: repo.read(path).replace(/round\(amount\)\n$/, "round(amount, 0)\n") });

async function found(repo, task, request = {}) {
  const run = testRun(repo);
  await prepareKnowledge(run, { prepare: true, refresh: true });
  return await contextFor(repo, task, { recentWork: await readRecentWork(run), ...request });
}

const first = async (...args) => (await found(...args)).ranking[0];
const hinted = ({ ranking }) =>
  ranking.filter(({ reasons }) => /commit(ted|s$)/.test(reasons[0])).map(({ path }) => path).sort();

Deno.test("a vague task is about what the user is changing", async (t) => {
  using repo = tempRepo({ ...ALIKE, 'shop/naïve "q".py': module("naive") });
  assert.deepEqual(hinted(await found(repo, VAGUE)), []);

  await t.step("unstaged or staged, and there about the lines that changed", async () => {
    edit(repo, "shop/olive.py");
    const { ranking, files } = await found(repo, VAGUE);
    assert.deepEqual([ranking[0].path, ranking[0].reasons[0]], ["shop/olive.py", "has uncommitted changes"]);
    assert.equal(files[0].definitions.toSorted((a, b) => b.score - a.score)[0].name, "olive_third");
    repo.git("add", "shop/olive.py");
    assert.equal((await first(repo, VAGUE)).path, "shop/olive.py");
  });

  await t.step("through the library too", async () => {
    await using project = await openProject(repo.root);
    assert.equal((await project.retrieve({ task: VAGUE, max_tokens: 2_000 })).ranking[0].path, "shop/olive.py");
  });

  await t.step("but not where the task names something else", async () => {
    for (const task of [`${VAGUE} in birch.py`, `${VAGUE} by \`birch_second\``]) {
      const { path, score } = await first(repo, task);
      const plain = await first(repo, task, { recentWork: undefined });
      assert.deepEqual([path, score], ["shop/birch.py", plain.score], task);
    }
    assert.equal((await first(repo, `${VAGUE} by birch second`)).path, "shop/birch.py");
  });

  await t.step("a file that is touched, deleted or only saved with CRLF is no work in progress", async () => {
    repo.git("reset", "--hard");
    Deno.utimeSync(repo.path("shop/amber.py"), 1, 1);
    repo.remove("shop/birch.py");
    repo.write({ "shop/cedar.py": ALIKE["shop/cedar.py"].replaceAll("\n", "\r\n") });
    assert.deepEqual(hinted(await found(repo, VAGUE)), []);
  });

  await t.step("a new file is, and so is one whose name git quotes", async () => {
    repo.write({ "shop/spruce.py": module("spruce") });
    edit(repo, 'shop/naïve "q".py');
    assert.deepEqual(hinted(await found(repo, VAGUE)), ['shop/naïve "q".py', "shop/spruce.py"]);
  });
});

Deno.test("a sweeping change counts for nothing, and files that were copied in drown no edit", async () => {
  using repo = tempRepo({ ...ALIKE, ...many("core", "amount = 'order'\n") });
  repo.write(many("library", "amount = 'order'\n"));
  edit(repo, "shop/maple.py");
  assert.deepEqual(hinted(await found(repo, VAGUE)), ["shop/maple.py"]);
  repo.write(many("core", 'amount = "order"\n'));
  assert.deepEqual(hinted(await found(repo, VAGUE)), []);
});

Deno.test("before the first commit nothing is hinted at", async () => {
  using repo = tempRepo(ALIKE, { commit: false });
  const result = await found(repo, VAGUE);
  assert.deepEqual([result.ranking.length, hinted(result)], [NAMES.length, []]);
});

Deno.test("the user's own latest commits count, and neither another's nor old ones", async () => {
  using repo = tempRepo(ALIKE);
  const commit = (name, author, date = "now") => {
    edit(repo, `shop/${name}.py`);
    repo.git("commit", "-qam", "Tidy", "--no-gpg-sign", `--author=${author}`, `--date=${date}`);
  };
  commit("birch", "Ada <ada@example.com>", "2001-01-01T00:00:00");
  commit("maple", "Ada Byron <ADA@example.com>");
  commit("cedar", "Bob <bob@example.com>");
  repo.git("config", "user.email", "ada@example.com");
  const result = await found(repo, VAGUE);
  assert.deepEqual([result.ranking[0].path, hinted(result)], ["shop/maple.py", ["shop/maple.py"]]);

  const unrelated = "Zebras gallop sideways";
  assert.deepEqual(await found(repo, unrelated), await found(repo, unrelated, { recentWork: undefined }));
  edit(repo, "shop/olive.py");
  assert.equal((await first(repo, unrelated)).path, "shop/olive.py");
});

Deno.test("executed code ranks first, and what only failing tests run before the rest", async () => {
  using repo = tempRepo(ALIKE);
  const executed = [
    { path: "shop/amber.py", places: [], distinct: [] },
    { path: "shop/birch.py", places: [3], distinct: [] },
    { path: "shop/rowan.py", places: ["rowan_second"], distinct: ["rowan_second"] },
    { path: "not/indexed.py", places: [1], distinct: [1] },
  ];
  const { ranking, files } = await found(repo, VAGUE, { executed });
  assert.deepEqual(ranking.slice(0, 2).map(({ path }) => path), ["shop/rowan.py", "shop/birch.py"]);
  assert.equal(files[0].definitions.toSorted((a, b) => b.score - a.score)[0].name, "rowan_second");
  assert.equal(
    (await first(repo, `${VAGUE} in shop/cedar.py`, { executed: executed.slice(0, 2) })).path,
    "shop/cedar.py",
  );

  const scores = async (request) => (await found(repo, VAGUE, request)).ranking;
  assert.deepEqual(await scores({ executed: executed.slice(0, 1) }), await scores({}), "imports alone say nothing");
});

testWith("python3")("solve shows code that only a trace leads to, and traces no small repository", async () => {
  const filler = (name) => Array.from({ length: 20 }, (_, i) => step(`${name}_${i}`)).join("\n\n");
  const small = {
    "shop/__init__.py": "",
    "shop/entry.py":
      `import importlib\n\n\ndef quote(amount):\n    return importlib.import_module("shop." + "zq"[::-1]).go(amount)\n`,
    "shop/qz.py": "def go(n):\n    return n + 1\n",
    "test_quote.py": `import unittest\nfrom shop.entry import quote\n\n\nclass QuoteTest(unittest.TestCase):
    def test_quote(self):\n        self.assertEqual(quote(2), 2)\n`,
  };
  const large = { ...small, ...Object.fromEntries(NAMES.map((name) => [`shop/${name}.py`, filler(name)])) };
  const settings = { task: "Make test_quote pass.", testCommand: "python3 -m unittest" };
  const fix = block("    return n + 1", "    return n", "shop/qz.py");
  const traces = ({ eventsOf }) => eventsOf("check.started").filter(({ purpose }) => purpose === "traced").length;

  using inLarge = await solveWith([fix], { ...settings, files: large });
  assert.deepEqual([inLarge.result.status, traces(inLarge)], ["solved", 1]);
  assert.match(JSON.stringify(inLarge.requests[0]), /return n \+ 1/);
  using inSmall = await solveWith([fix], { ...settings, files: small });
  assert.deepEqual([inSmall.result.status, traces(inSmall)], ["solved", 0]);
});
