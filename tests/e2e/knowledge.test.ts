import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { BUDGET, cra, craInTerminal, shell, startCra } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { terminalTest, testWith } from "../support/tools.ts";
import { PYTHON, TASK } from "./projects.ts";

const JSON_FORMAT = ["--format", "json"];

Deno.test("index, enrich, retrieve and query work on one repository", async (t) => {
  using repo = tempRepo({ ...PYTHON.files, ".env": "KEY=canary\n", "logo.png": new Uint8Array([137, 0, 1, 2]) });

  await t.step("retrieve says what must run first", async () => {
    const { code, stderr } = await cra(repo, ["retrieve", TASK, ...BUDGET]);
    assert.equal(code, 2);
    assert.match(stderr, /cra index[^]*--prepare/);
  });

  await t.step("index keeps stdout to its JSON, and names what it withheld and skipped", async () => {
    const result = await cra(repo, ["index", "--verbose", ...JSON_FORMAT]);
    assert.equal(result.json().files, 5);
    assert.match(result.stderr, /Withheld 1 secret: \.env\nSkipped 1 file \(binary\): logo\.png/);
  });

  await t.step("query needs only the index, and sees a change at once", async () => {
    repo.write({ "shop/vat.py": "from shop.tax import add_tax\n\n\ndef vat(x):\n    return add_tax(x)\n" });
    assert.equal((await cra(repo, ["query", "symbol", "vat", "--no-refresh"])).stdout, "");
    assert.match((await cra(repo, ["query", "symbol", "vat"])).stdout, /^shop\/vat\.py:4: def vat\(x\)/);
    const fromSubfolder = await cra({ root: repo.path("shop") }, ["query", "dependents", "tax.py", ...JSON_FORMAT]);
    assert.deepEqual(fromSubfolder.json(), { query: "dependents", results: ["shop/cart.py", "shop/vat.py"] });
  });

  await t.step("every other question has its answer", async () => {
    repo.commit("Change the cart and its tax", { "shop/tax.py": `${repo.read("shop/tax.py")}# Flat.\n` });
    const answers = [
      [["refs", "total"], /tests\/test_cart\.py:5: assert total/],
      [["deps", "shop/cart.py"], /^shop\/tax\.py\n$/],
      [["cochange", "shop/vat.py"], /^shop\/tax\.py {2}1 of 1 commit\n$/],
      [["outline", "shop/cart.py"], /4-5 +def total/],
      [["search", "flat", "tax"], /^shop\/tax\.py:/],
      [["tests", "shop/cart.py"], /^tests\/test_cart\.py\n$/],
    ];
    const results = await Promise.all(answers.map(([question]) => cra(repo, ["query", ...question])));
    results.forEach(({ stdout }, index) => assert.match(stdout, answers[index][1]));
  });

  await t.step("retrieve prints the keys of the contract, and reads a piped task", async () => {
    assert.equal((await cra(repo, ["enrich"])).code, 0);
    const result = (await cra(repo, ["retrieve", ...BUDGET, ...JSON_FORMAT], { input: TASK })).json();
    assert.deepEqual(Object.keys(result), ["task_id", "budget", "confidence", "weak", "ranking", "files", "context"]);
    assert.deepEqual(Object.keys(result.files[0]), ["path", "tier", "tokens", "spans"]);
    assert.equal(result.ranking[0].path, PYTHON.path);
    assert.ok(result.context.includes(PYTHON.bug) && result.budget.used > 0);
  });

  await t.step("a task file may be UTF-16, and JSON Lines end with the result", async () => {
    using folder = tempDir({ "task.txt": Buffer.from(`\ufeff${TASK}\r\n\x1b[31mfür alle\x1b[0m\r\n`, "utf16le") });
    const flags = ["--task-file", folder.path("task.txt"), "--explain", "--format", "jsonl"];
    const lines = (await cra(repo, ["retrieve", ...BUDGET, ...flags])).jsonLines();
    assert.equal(lines.find(({ type }) => type === "retrieval.completed").task, `${TASK}\nfür alle`);
    assert.equal(lines.at(-1).type, "result");
    assert.ok(lines.at(-1).decisions.some(({ path, reason }) => path === PYTHON.path && reason));
  });

  await t.step("an open and silent stdin is left alone, and a task that matches nothing is told so", async () => {
    const { code, stdout, stderr } = await startCra(repo, ["retrieve", "zebra xylophone", ...BUDGET]).finished;
    assert.equal(code, 0);
    assert.match(stdout, /^The evidence is weak[^]*def total/);
    assert.match(stderr, /Nothing in the repository matches/);
  });

  await t.step("backup copies both databases, and an archived log starts empty", async () => {
    using folder = tempDir();
    const { files } = (await cra(folder, ["backup", "copy", "--repo", repo.root, ...JSON_FORMAT])).json();
    assert.deepEqual(files, [folder.path("copy/curated.sqlite"), folder.path("copy/raw.sqlite")]);
    const { archive } = (await cra(repo, ["runs", "--archive", ...JSON_FORMAT])).json();
    assert.ok(Deno.statSync(archive).size > 0);
    assert.deepEqual((await cra(repo, ["runs", "--all", ...JSON_FORMAT])).json(), { runs: [] });
  });
});

terminalTest("a pipe gets the context byte for byte, and a terminal gets no control code from it", async () => {
  using repo = tempRepo({ "a.py": "def total():\n    return '\x1b[2J\u009b31m'\n" });
  const args = ["retrieve", "total", "--prepare", ...BUDGET];
  const json = await cra(repo, [...args, ...JSON_FORMAT]);
  assert.ok(json.json().context.includes("\x1b[2J\u009b") && !json.stdout.includes("\u009b"));
  assert.equal((await cra(repo, args)).stdout, json.json().context);
  const { stdout } = await craInTerminal(repo, args).finished;
  assert.ok(stdout.includes("\\x1b[2J\\x9b31m") && !stdout.includes("\x1b[2J"));
});

testWith("bash", "python3")(
  "a slow reader gets all of a large result, and one that leaves early causes no error",
  async () => {
    using repo = tempRepo();
    repo.write({ ".clean_room/config.toml": `[solve]\ntest_command = "${"x".repeat(1 << 20)}"\n` });
    const nonBlocking = "python3 -c 'import os; os.set_blocking(1, False)'";
    const { stdout, stderr, code } = await shell(
      repo,
      `cra init --format json > out; wc -c < out
     cra init --format json | (sleep 1; wc -c) &
     (${nonBlocking}; cra init --format json) | (sleep 1; wc -c)
     wait; cra init | true`,
    );
    const [inFile, ...inPipes] = stdout.trim().split("\n").map(Number);
    assert.ok(inFile > 1 << 20);
    assert.deepEqual([inPipes, stderr, code], [[inFile, inFile], "", 0]);
  },
);

Deno.test("a model's summaries reach the knowledge base only when promoted", async () => {
  using repo = tempRepo({ "tax.py": "def add_tax(amount):\n    return amount * 2\n" });
  const summary = { purpose: "Doubles an amount as tax.", module: "tax", domain: "billing", concepts: ["tax"] };
  await using server = modelServer(() => JSON.stringify({ ...summary, public_surface: ["add_tax"] }));
  await cra(repo, ["index"]);
  const written = (await cra(repo, ["enrich", "--model", server.model, "--base-url", server.url, ...JSON_FORMAT]))
    .json();
  assert.deepEqual([written.generated, written.promoted], [1, 0]);
  assert.match((await cra(repo, ["enrich", "--promote"])).stdout, /1 promoted/);
  assert.match((await cra(repo, ["query", "outline", "tax.py"])).stdout, /^tax\.py: Doubles an amount as tax\./);
});

terminalTest("slow work shows a progress bar in a terminal, and the result takes its place", async () => {
  using repo = tempRepo({ "a.py": "def a():\n    pass\n", "b.py": "def b():\n    pass\n" });
  await using server = modelServer(() => ({ text: "{}", delayMs: 150 }));
  await cra(repo, ["index"]);
  const { stdout } = await craInTerminal(repo, ["enrich", "--model", server.model, "--base-url", server.url]).finished;
  assert.match(stdout, /█{10}░{10} 1 of 2 files/);
  assert.ok(stdout.lastIndexOf("\r\x1b[K") > stdout.lastIndexOf("█"));
});
