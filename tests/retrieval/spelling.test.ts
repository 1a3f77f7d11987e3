import assert from "node:assert/strict";
import { loadRepository } from "../../src/retrieval/evidence/repository.ts";
import { analyseTask } from "../../src/retrieval/task/analyse.ts";
import { correctSpelling } from "../../src/retrieval/task/spelling.ts";
import { openKnowledge, STORE } from "../support/knowledge.ts";
import { tempRepo } from "../support/repo.ts";

Deno.test("spelling", async (t) => {
  using repo = tempRepo({
    ...STORE,
    "shop/cache.py": "def getSizeOf(value):\n    subtotal = 1\n    return subtotal\n\n\nclass Paginator:\n    pass\n",
    "shop/serializers.py": "def lower(text):\n    return text\n\n\ndef batch():\n    pass\n",
  });
  using knowledge = await openKnowledge(repo);
  const repository = await loadRepository(knowledge);
  const corrected = async (task) => Object.fromEntries(await correctSpelling(repository, analyseTask(task)));

  await t.step("finds the name after a missing, swapped, extra or wrong letter, in any case", async () => {
    assert.deepEqual(await corrected("Rename getsizof"), { getsizof: "getSizeOf" });
    assert.deepEqual(await corrected("Paginaotr skips a page"), { Paginaotr: "Paginator" });
    assert.deepEqual(await corrected("It is\nin `parcell_cost`"), { parcell_cost: "parcel_cost" });
    assert.deepEqual(await corrected("PAGINAROR"), { PAGINAROR: "Paginator" });
    assert.deepEqual(await corrected("two paginaotrs"), { paginaotrs: "Paginator" });
  });

  await t.step("finds a word of the code, a file's name, and a part of a new name", async () => {
    assert.deepEqual(await corrected("The subtotl is off"), { subtotl: "subtotal" });
    assert.match((await corrected("Tidy the serialziers")).serialziers, /^serializers?$/);
    assert.deepEqual(await corrected("Add reset_paginaotr"), { paginaotr: "Paginator" });
  });

  await t.step("leaves ordinary words, words of the code and code blocks alone", async () => {
    assert.deepEqual(await corrected("The tower is slower, so watch the subtotal"), {});
    assert.deepEqual(await corrected("It fails\n```\ngetsizof(1)\n```"), {});
  });
});
