import assert from "node:assert/strict";
import { countTerms } from "../../src/knowledge/terms.ts";
import { loadRepository } from "../../src/retrieval/evidence/repository.ts";
import { analyseTask } from "../../src/retrieval/task/analyse.ts";
import { correctSpelling, withCorrections } from "../../src/retrieval/task/spelling.ts";
import { contextFor, openKnowledge } from "../support/knowledge.ts";
import { tempRepo } from "../support/repo.ts";

/** A task, the comment that it is about, and a comment that shares only its glue. */
const CASES = {
  chinese: ["购物车的小计没有乘以数量", "计算购物车小计：单价×数量", "没有库存的时候不能发货"],
  "one character": ["税不对", "按税率计算", "没有库存的时候不对"],
  japanese: ["ユーザーの割引が適用されていません", "ユーザ割引を適用する", "在庫が更新されていません"],
  korean: ["장바구니의 값이 잘못 계산됩니다", "장바구니에서 값을 계산한다", "재고가 잘못 갱신됩니다"],
  thai: ["ส่วนลดของตะกร้าไม่ถูกต้อง", "คำนวณส่วนลดในตะกร้าสินค้า", "ที่อยู่ของลูกค้าไม่ถูกต้อง"],
  russian: ["Скидок в корзине не видно", "Считает скидку для корзины", "Если товара в наличии нет, то не отправляем"],
  greek: ["Οι ΕΚΠΤΩΣΕΙΣ του καλαθιού δεν είναι σωστά", "Η έκπτωση για το καλάθι", "Οι τιμές του πελάτη δεν είναι εδώ"],
  arabic: ["الخصم في السلة غير صحيح", "حساب خَصْم سلة", "العنوان في الطلب صحيح"],
  hebrew: ["ההנחות בעגלה לא נכון", "חישוב הנחה של עגלה", "הכתובת לא נכון"],
  hindi: ["टोकरियों की मात्राएँ सही नहीं हैं", "टोकरी में मात्रा", "ग्राहक की सूची सही नहीं हैं"],
  german: ["Bei den Rabatten wird der Warenkorbwert nicht", "Rabatt: Wert vom Warenkorb", "Bei den wird der nicht"],
  umlauts: ["Die Gebühren sind falsch", "Eine Gebühr", "Die sind falsch"],
  french: ["Les quantites ne sont pas multipliees", "Multiplier la quantité", "Les frais ne sont pas dus"],
  spanish: ["No se calculan los números", "Calcular el numero", "No se envían los paquetes"],
  turkish: ["Sepetteki indirimler için yanlış", "İndirim ve sepet", "Kargo için yanlış adres"],
  vietnamese: [
    "Tổng tiền của giỏ hàng không đúng",
    "Tính tổng tiền giỏ hàng".normalize("NFD"),
    "Địa chỉ của khách không đúng",
  ],
};

for (const [name, [task, meant, other]] of Object.entries(CASES)) {
  Deno.test(`a task finds the comment in its own language: ${name}`, async () => {
    const module = (comment) => `def run(x):\n    # ${comment}\n    return x\n`;
    using repo = tempRepo({ "a.py": module(other), "b.py": module(meant), "c.py": module("nothing") });
    using _ = await openKnowledge(repo);
    assert.equal((await contextFor(repo, task)).ranking[0]?.path, "b.py");
  });
}

Deno.test("a word has the same terms however it is encoded", () => {
  for (const [a, b] of [["ｇｅｔＳｉｚｅ", "getSize"], ["ｶｰﾄﾞ", "カード"], ["Größe", "GRÖSSE"], ["платёж,", "Платеж"]]) {
    assert.deepEqual(countTerms(a), countTerms(b));
    assert.deepEqual(countTerms(a.normalize("NFD")), countTerms(a));
  }
  assert.deepEqual(countTerms("장바구니".normalize("NFD")), countTerms("장바구니"));
  assert.deepEqual(countTerms("سلة،خصم 😀 a×b"), countTerms("سلة خصم"));
  assert.equal(countTerms("𠮷野").size, 3);
  const glued = countTerms("调用calculate_total函数");
  assert.ok(countTerms("calculate_total").keys().every((term) => glued.has(term)));
});

Deno.test("names and paths are found in any script, and when glued to it", () => {
  const codeIn = (task) => analyseTask(task).mentions.filter(({ asCode }) => asCode).map(({ name }) => name);
  assert.deepEqual(codeIn("修复calculate_total函数"), ["calculate_total"]);
  assert.deepEqual(codeIn("ｒｏｕｎｄ（）が遅い"), ["round"]);
  assert.deepEqual(codeIn("Bei berechne_größe fehlt etwas"), ["berechne_größe"]);
  assert.ok(codeIn("Падает Корзина.итог").includes("Корзина.итог"));
  assert.deepEqual(analyseTask("见shop/cart.py里。").paths, ["shop/cart.py"]);
  assert.deepEqual(analyseTask("Siehe größe.py").paths, ["größe.py"]);
  assert.ok(analyseTask("请修改购物车.py的问题").paths.includes("购物车.py"));
  assert.deepEqual(analyseTask("报错「库存不足，请稍后再试」").messages, ["库存不足，请稍后再试"]);
});

Deno.test("an identifier in another script leads to its definition", async () => {
  using repo = tempRepo({
    "a.py": "from b import *\n\n\ndef 打印():\n    # 计算小计，再计算小计\n    print(计算小计(1), berechne_größe(1))\n",
    "b.py": "def 计算小计(x):\n    return x\n\n\ndef berechne_größe(x):\n    return x\n",
  });
  using _ = await openKnowledge(repo);
  for (const task of ["修复计算小计函数", "berechne_größe ist falsch".normalize("NFD"), "berechneGrosse is off"]) {
    assert.equal((await contextFor(repo, task)).ranking[0].path, "b.py", task);
  }
});

Deno.test("English is not taken for another language", () => {
  for (
    const task of [
      "Add de and es translations",
      "die() hangs",
      "The del statement fails on a café",
      "Parse der keys",
      "EST SUR",
    ]
  ) {
    assert.equal(analyseTask(task).title, task);
  }
});

Deno.test("only code is corrected as a typo in another language, and its words gain their other forms", async () => {
  using repo = tempRepo({ "a.py": "def parcel_cost(x):\n    # Gebühr nach groesse; rabatt\n    return formulario\n" });
  using knowledge = await openKnowledge(repo);
  const repository = await loadRepository(knowledge);
  const corrected = async (task) => withCorrections(task, await correctSpelling(repository, analyseTask(task)));
  assert.equal(await corrected("修复parcell_cost函数"), "修复parcel_cost函数");
  assert.equal(await corrected("Die Gebühren der Größe"), "Die Gebühren gebuhr der Größe groess");
  assert.equal(await corrected("Das ist nicht formulerio, parcell_cost"), "Das ist nicht formulerio, parcel_cost");
  assert.equal(await corrected("Das ist in rabatte.py"), "Das ist in rabatte.py");
});
