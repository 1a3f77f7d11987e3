import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countTokens as referenceCount } from "gpt-tokenizer/encoding/o200k_base";
import { UsageError } from "../../src/core/errors.ts";
import { splitLines } from "../../src/core/text.ts";
import { readAdditions } from "../../src/git/history.ts";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import { checkStages } from "../../src/retrieval/retrieve.ts";
import { contextFor, STORE } from "../support/knowledge.ts";
import { tempRepo, testRun } from "../support/repo.ts";
import { awkwardText } from "../support/text.ts";

const padding = (name, count, indent = "") =>
  Array.from(
    { length: count },
    (_, i) =>
      `\n${indent}def ${name}_${i}(a, b):\n${indent}    c = a * ${i} + b\n${indent}    return [c, a - b, c * c, ${i}]\n`,
  ).join("");
const LARGE_STORE = {
  ...STORE,
  "shop/cart.py": STORE["shop/cart.py"].replace("\n    def total", `${padding("helper", 80, "    ")}\n    def total`),
  "shop/tax.py": `${
    STORE["shop/tax.py"].replace("RATE = 0.2\n\n\n", "").replace(
      "    return",
      `${"    amount = abs(amount) + 0 * len(str(amount))\n".repeat(25)}    return`,
    )
  }${padding("band", 40)}`,
};

async function prepared(files) {
  const repo = tempRepo(files);
  await prepareKnowledge(testRun(repo), { prepare: true, refresh: true });
  return repo;
}

Deno.test("retrieval", async (t) => {
  using repo = await prepared(LARGE_STORE);
  const tiers = ({ files }) => Object.fromEntries(files.map(({ path, tier }) => [path, tier]));

  await t.step("shows a method with its class line, imports, callees and nearest test, and marks gaps", async () => {
    const result = await contextFor(repo, "Cart.total() rounds up", { tokens: 500 });
    assert.match(result.ranking[0].reasons.join(), /defines (Cart\.)?total|defines Cart/);
    for (
      const line of [
        "class Cart:",
        "from .tax import tax_for",
        "math.ceil(net",
        "def tax_for(amount):",
        "assert cart.total() == 12",
        "\n⋮\n",
      ]
    ) {
      assert.ok(result.context.includes(line), `${line} in\n${result.context}`);
    }
    assert.deepEqual([tiers(result)["shop/cart.py"], tiers(result)["tests/test_cart.py"]], ["primary", "supporting"]);
    assert.equal(result.files[0].definitions.toSorted((a, b) => b.score - a.score)[0].qualifiedName, "Cart.total");
  });

  await t.step("gives a reason for every ranked file, shown or not", async () => {
    const run = testRun(repo);
    const result = await contextFor(repo, "Cart.total() rounds up", { tokens: 70, run });
    assert.deepEqual(result.decisions.map(({ path }) => path).sort(), result.ranking.map(({ path }) => path).sort());
    assert.ok(
      result.decisions.some(({ tier }) => tier === "excluded") &&
        result.decisions.every(({ reason }) => reason.length > 10),
    );
    assert.deepEqual(run.events.at(-1).decisions, result.decisions);
  });

  await t.step("demotes a file to signatures before it drops it", async () => {
    assert.equal(tiers(await contextFor(repo, "`tax_for` is wrong", { tokens: 2_000 }))["shop/tax.py"], "primary");
    const { context, files } = await contextFor(repo, "rounding", { tokens: 34, symbols: ["tax_for"] });
    assert.equal(files.find(({ path }) => path === "shop/tax.py").tier, "type_context", context);
    assert.match(context, /def tax_for\(amount\):\n⋮/);
  });

  await t.step("follows a quoted message, a stack frame and a failing test", async () => {
    const best = async (task, evidence) => (await contextFor(repo, task, { evidence })).files[0];
    const likeliest = ({ definitions }) =>
      definitions.toSorted((a, b) => b.score - a.score).find(({ kind }) => kind !== "class").name;
    assert.equal(likeliest(await best('I get "a quantity must be at least one"')), "add");
    assert.equal(
      (await best('It crashes\n  File "/srv/shop/shipping.py", line 2, in parcel_cost')).path,
      "shop/shipping.py",
    );
    assert.equal(
      (await best("make the tests pass", "FAILED tests/test_cart.py::test_total_includes_tax")).path,
      "shop/cart.py",
    );
  });

  await t.step("finds documents and other text", async () => {
    assert.match(
      (await contextFor(repo, "Explain upgrading in the install docs", { tokens: 300 })).context,
      /Replace the folder/,
    );
    assert.match(
      (await contextFor(repo, "Give Cart a currency, also in db/schema.sql", { tokens: 600 })).context,
      /CREATE TABLE/,
    );
  });

  await t.step("shows what is pinned first, and refuses a pin that does not exist", async () => {
    const result = await contextFor(repo, "Cart.total() rounds up", {
      tokens: 400,
      files: ["shipping.py"],
      symbols: ["band_7"],
    });
    assert.deepEqual(result.ranking.slice(0, 2).map(({ path }) => path).sort(), ["shop/shipping.py", "shop/tax.py"]);
    assert.match(result.context, /return 5 if[^]*def band_7|def band_7[^]*return 5 if/);
    await assert.rejects(contextFor(repo, "total", { symbols: ["nowhere"] }), UsageError);
  });

  await t.step("keeps a pinned symbol's own signature when none of its body fits", async () => {
    const { context } = await contextFor(repo, "parcel_cost", { tokens: 130, symbols: ["band_7", "tax_for"] });
    assert.match(context, /def tax_for\(amount\):\n⋮/);
  });

  await t.step("shows a pinned symbol without precision, though its file is too large", async () => {
    const { context } = await contextFor(repo, "rounding", { tokens: 200, stages: ["scope"], symbols: ["band_7"] });
    assert.match(context, /def band_7\(a, b\):\n {4}c = a \* 7/);
  });

  await t.step("warns when a pin, or everything, finds no room", async () => {
    const warnings = async (request) => {
      const run = testRun(repo);
      const { decisions } = await contextFor(repo, "parcel_cost", { run, ...request });
      assert.match(decisions.find(({ tier }) => tier === "excluded").reason, /does not fit/);
      return run.events.filter(({ type }) => type === "warning").map(({ message }) => message).join();
    };
    assert.match(await warnings({ tokens: 4 }), /^shop\/shipping.py ranks first, but nothing fits/);
    assert.match(await warnings({ tokens: 200, stages: ["scope"], files: ["cart.py"] }), /^shop\/cart.py is pinned/);
  });

  await t.step("claims no likeness for a file that is only pinned", async () => {
    const { ranking } = await contextFor(repo, "kubernetes", { files: ["schema.sql"] });
    assert.deepEqual(ranking[0].reasons, ["pinned with --file"]);
  });

  await t.step("gives a map when nothing matches", async () => {
    const result = await contextFor(repo, "Please fix the kubernetes ingress, it does not work");
    assert.deepEqual([result.isWeak, result.hasMap, result.ranking], [true, true, []]);
  });

  await t.step("without precision shows whole files, and refuses stages that cannot run", async () => {
    assert.deepEqual((await contextFor(repo, "parcel_cost", { stages: ["scope"] })).files[0].spans, [[1, 2]]);
    assert.deepEqual(checkStages(["scope", "judge", "precision"]), { needsModel: true });
    for (const names of [["precision"], ["scope", "scope"], ["scope", "precision", "judge"], ["scope", "magic"], []]) {
      assert.throws(() => checkStages(names), UsageError);
    }
  });

  await t.step("leaves out what is excluded, companions too", async () => {
    const exclude = ["shop/tax.py", "tests/test_cart.py"];
    const { files, ranking } = await contextFor(repo, "Cart.total() rounds up", { tokens: 500, exclude });
    assert.equal(files[0].path, "shop/cart.py");
    assert.deepEqual([...files, ...ranking].filter(({ path }) => exclude.includes(path)), []);
  });

  await t.step("shows the file on disk even when the index is behind", async () => {
    repo.write({ "shop/shipping.py": "import os\n\n\ndef parcel_cost(weight):\n    return 77\n" });
    assert.match(
      (await contextFor(repo, "parcel_cost", { tokens: 60 })).context,
      /def parcel_cost\(weight\):\n {4}return 77/,
    );
  });
});

Deno.test("history points to the file and the function that a similar or a named commit wrote", async () => {
  const step = (name, line) => `def ${name}(rows):\n    ${line}\n    return rows\n\n\n`;
  const module = (line) => step("first", "rows = list(rows)") + step("second", line) + step("third", "rows = rows[:]");
  using repo = tempRepo({ "a.py": module("rows = rows or []"), "b.py": module("rows = rows or []") });
  const commit = (path, line, subject) => {
    repo.write({ [path]: module(line) });
    repo.git("commit", "-qam", subject);
    return repo.git("rev-parse", "HEAD").trim();
  };
  commit("b.py", "rows = sorted(set(rows))", "Drop duplicate invoices");
  const hash = commit("a.py", "rows = [row for row in rows if row]", "Tidy up");
  await prepareKnowledge(testRun(repo), { prepare: true, refresh: true });
  const likeliest = async (task) => {
    const { ranking: [{ path }], files } = await contextFor(repo, task);
    const { definitions } = files.find((file) => file.path === path);
    return [path, definitions.toSorted((a, b) => b.score - a.score)[0].name];
  };
  assert.deepEqual(await likeliest("Duplicate rows of invoices"), ["b.py", "second"]);
  assert.deepEqual(await likeliest(`Broken since ${hash.slice(0, 20)}`), ["a.py", "second"]);
});

Deno.test("what a commit added is found whatever the file is called", async () => {
  const paths = ['a "b".py', "c\\d.py", "e\x1b\n.py", "f g.py", "é.py", ":(glob)*.py"];
  using repo = tempRepo(Object.fromEntries(paths.map((path) => [path, "x = 1\n"])));
  repo.write(Object.fromEntries(paths.map((path) => [path, "x = 1\n++ y\n"])));
  repo.git("commit", "-qam", "More");
  const hash = repo.git("rev-parse", "HEAD").trim();
  assert.deepEqual(
    await readAdditions(repo.root, [hash], paths),
    paths.toSorted().map((path) => ({ hash, path, lines: ["++ y"] })),
  );
});

Deno.test("for any text and window, the context fits, is verbatim and is repeatable", async () => {
  const texts = await Array.fromAsync(await fc.sample(awkwardText, { seed: 5, numRuns: 400 }));
  const files = Object.fromEntries(Array.from({ length: 8 }, (_, f) => [
    f % 2 ? `漢 ${f}.md` : `m${f}.py`,
    texts.slice(f * 50, f * 50 + 50).map((text, i) =>
      f % 2 ? `# word ${i}\n${text}\n` : `def word_${i}():\n    return """${text}"""\n`
    ).join(""),
  ]));
  using repo = await prepared(files);
  await fc.assert(
    fc.asyncProperty(
      awkwardText,
      fc.oneof(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 3_000 })),
      async (text, tokens) => {
        const result = await contextFor(repo, `word_3 ${text}`, { tokens });
        assert.equal(result.used, referenceCount(result.context, { disallowedSpecial: new Set() }));
        assert.ok(result.used <= tokens && (tokens < 200 || result.used > 0));
        for (const { path, spans } of result.files) {
          for (const [start, end] of spans) {
            assert.ok(
              result.context.includes(`\n${splitLines(files[path]).slice(start - 1, end).join("\n")}\n`),
            );
          }
        }
        assert.deepEqual(await contextFor(repo, `word_3 ${text}`, { tokens }), result);
      },
    ),
    { seed: 6, numRuns: 30 },
  );
});
