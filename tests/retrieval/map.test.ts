import assert from "node:assert/strict";
import { countTokens } from "../../src/core/tokens.ts";
import { isForeign } from "../../src/retrieval/evidence/foreign.ts";
import { loadRepository } from "../../src/retrieval/evidence/repository.ts";
import { drawMap } from "../../src/retrieval/map/map.ts";
import { widen } from "../../src/retrieval/widen.ts";
import { crowd } from "../support/crowd.ts";
import { contextFor, openKnowledge, STORE } from "../support/knowledge.ts";
import { tempRepo, testRun } from "../support/repo.ts";

const UNTIED = "Please fix the kubernetes ingress, it does not work";
const JAVA = "jvm/src/main/java/org/acme/Basket.java";

Deno.test("a repository that is larger than the budget", async (t) => {
  using repo = tempRepo({
    ...STORE,
    ...crowd(),
    [JAVA]: "public class Basket {\n  public int weigh() {\n    return 1;\n  }\n}\n",
    "mail/greet.py": "def greet():\n    # 给顾客发送问候邮件\n    return 1\n",
    "locale/es.po": 'msgstr "el carrito no multiplica por la cantidad"\n',
    ".env": "TOKEN=hunter2hunter2\n",
  });
  using knowledge = await openKnowledge(repo);
  const repository = await loadRepository(knowledge);

  await t.step("has a map that lists whole paths with their top names, and no secret", async () => {
    const map = await drawMap(repository, { tokens: 2_000 });
    assert.match(map, /^shop\/cart\.py: add, total, Cart$/m);
    assert.ok(map.includes(`${JAVA}: weigh, Basket\n`));
    assert.doesNotMatch(map, /\.env|not listed|files\)/);
  });

  await t.step("has a shorter one that keeps the folders, the central files and the likely ones", async () => {
    const map = await drawMap(repository, { tokens: 200, likely: ["garden/part_46.py"], exclude: ["shop/tax.py"] });
    assert.match(map, /^chess\/ \(8 files\)$[^]*^garden\/part_46\.py[^]*^shop\/cart\.py[^]*more not listed/m);
    assert.doesNotMatch(map, /tax\.py|^jvm\/src\/ /m);
  });

  await t.step("gives the map and says why, within any budget and counted exactly", async () => {
    for (const tokens of [1, 12, 30, 45, 70, 100, 333, 1_000]) {
      const run = testRun(repo);
      const { context, used, isWeak, hasMap, confidence } = await contextFor(repo, UNTIED, { tokens, run });
      assert.ok(used === countTokens(context) && used <= tokens, `${used} of ${tokens}`);
      assert.deepEqual([isWeak, confidence, hasMap], [true, 0, tokens >= 30], `at ${tokens}`);
      assert.equal(context.startsWith("The evidence is weak"), tokens >= 70);
      assert.match(run.events.find(({ type }) => type === "notice").message, /evidence is weak/);
    }
  });

  await t.step("gives no map with good evidence, or with a pin", async () => {
    for (const [task, files] of [["Cart.total() rounds up"], [UNTIED, ["shop/tax.py"]]]) {
      const { context, isWeak } = await contextFor(repo, task, { files });
      assert.ok(context.startsWith("==> shop/") && !isWeak, task);
    }
  });

  await t.step("keeps the map beside what is asked for, and shrinks it to make room", async () => {
    const current = await contextFor(repo, UNTIED, { tokens: 400 });
    const pins = [{ path: "shop/cart.py", span: [1, 20], reason: "asked for" }];
    const { context, used, files } = await widen(knowledge, { current, pins, tokens: 400 });
    assert.match(context, /repository holds:[^]*==> shop\/cart\.py <==/);
    assert.ok(files[0].isWhole && used === countTokens(context) && used <= 400);
  });

  await t.step("takes a match with a catalogue of translations for weak evidence, until there are words", async () => {
    const task = "El carrito no multiplica por la cantidad";
    const alone = await contextFor(repo, task, { tokens: 1_000 });
    assert.deepEqual([alone.ranking[0].path, alone.isWeak, alone.hasMap], ["locale/es.po", true, true]);
    const translated = await contextFor(repo, task, { tokens: 1_000, searchWords: "cart total quantity" });
    assert.deepEqual([translated.ranking[0].path, translated.isWeak], ["shop/cart.py", false]);
  });

  await t.step("tells a task in another language from one in the code's", async () => {
    const tasks = {
      "购物车的小计没有乘以数量": true,
      "El carrito no multiplica por la cantidad": true,
      "Корзина не учитывает количество": true,
      "给顾客发送问候邮件": false,
      "Rename getsizeof to sizeof everywhere": false,
      "Show the label 购物车 in the header": false,
    };
    for (const [task, wanted] of Object.entries(tasks)) assert.equal(await isForeign(task, repository), wanted, task);
  });
});

Deno.test("weak evidence shows all the code that fits, and maps the rest", async () => {
  using repo = tempRepo({ ...STORE, "data/rates.txt": "12 13 14 15\n".repeat(300) });
  using _knowledge = await openKnowledge(repo);
  const all = await contextFor(repo, UNTIED, { tokens: 8_000, exclude: ["shop/shipping.py"] });
  assert.deepEqual([all.isWeak, all.hasMap, all.files.length], [true, false, 7]);
  assert.ok(all.files.every(({ isWhole, path }) => isWhole && path !== "shop/shipping.py"));

  const code = await contextFor(repo, UNTIED, { tokens: 600 });
  assert.deepEqual(
    code.files.map(({ path }) => path).sort(),
    Object.keys(STORE).filter((one) => /py$/.test(one)).sort(),
  );
  assert.match(code.preface, /^data\/rates\.txt$/m);
});
