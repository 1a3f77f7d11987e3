import assert from "node:assert/strict";
import { UsageError } from "../../src/core/errors.ts";
import * as queries from "../../src/knowledge/queries.ts";
import { openKnowledge, STORE } from "../support/knowledge.ts";
import { tempRepo } from "../support/repo.ts";

Deno.test("the query API", async (t) => {
  using repo = tempRepo({ ...STORE, "shop/old.py": "from .missing import thing\n# tax_for is gone\n" });
  using knowledge = await openKnowledge(repo);

  await t.step("finds a symbol by its own or its qualified name", async () => {
    const total = {
      path: "shop/cart.py",
      name: "total",
      qualified_name: "Cart.total",
      kind: "method",
      start_line: 18,
      end_line: 20,
    };
    for (const name of ["total", "Cart.total", "Cart::total"]) {
      assert.deepEqual((await queries.findSymbol(knowledge, name)).map(({ signature: _s, doc: _d, ...hit }) => hit), [
        total,
      ]);
    }
    assert.deepEqual(await queries.findSymbol(knowledge, "Other.total"), []);
  });

  await t.step("finds uses in code, not in comments", async () => {
    const uses = (await queries.findReferences(knowledge, "tax_for")).map((
      { path, line, within },
    ) => [path, line, within]);
    assert.deepEqual(uses, [["shop/cart.py", 4, null], ["shop/cart.py", 20, "Cart.total"]]);
  });

  await t.step("follows imports both ways, through re-exports, and shows those it cannot", async () => {
    assert.deepEqual((await queries.findDependencies(knowledge, "./shop/cart.py")).dependencies, ["shop/tax.py"]);
    assert.deepEqual(await queries.findDependents(knowledge, "cart.py"), ["shop/__init__.py", "tests/test_cart.py"]);
    assert.deepEqual(await queries.findUnresolved(knowledge), [{ path: "shop/old.py", specifier: ".missing" }]);
    assert.deepEqual(await queries.findTests(knowledge, "shop/cart.py"), ["tests/test_cart.py"]);
  });

  await t.step("outlines code with its description, and documents by heading", async () => {
    const { metadata } = await queries.findOutline(knowledge, "shop/cart.py", 30);
    assert.deepEqual(metadata, {
      purpose: "The shopping cart.",
      module: "shop/cart",
      domain: "shop",
      concepts: ["add", "cart", "total"],
      public_surface: ["Cart"],
      origin: "code",
      stale: null,
    });
    assert.deepEqual(
      (await queries.findOutline(knowledge, "docs/install.md", 30)).definitions.map(({ name }) => name),
      ["Installing", "Upgrading"],
    );
  });

  await t.step("searches any text file by stems and parts of names, for any query", async () => {
    assert.equal((await queries.search(knowledge, "voucher"))[0].path, "db/schema.sql");
    assert.equal((await queries.search(knowledge, "ParcelCost"))[0].text, "def parcel_cost(weight):");
    assert.deepEqual(await queries.search(knowledge, '" OR * NEAR( \0 %'), []);
  });

  await t.step("suggests the file that a wrong path may mean", async () => {
    await assert.rejects(
      queries.findDependents(knowledge, "lib/cart.py"),
      (error) => error instanceof UsageError && /shop\/cart\.py/.test(error.hint),
    );
  });
});
