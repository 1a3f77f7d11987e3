import assert from "node:assert/strict";
import { cra } from "../support/cli.ts";
import { tempRepo } from "../support/repo.ts";

Deno.test("a method is printed with its signature and its owner", async () => {
  using repo = tempRepo({ "cart.py": "class Cart:\n    def total(self):\n        return 0\n" });
  await cra(repo, ["index"]);
  assert.match(
    (await cra(repo, ["query", "symbol", "total"])).stdout,
    /^cart\.py:2: def total\(self\):? {2}\(Cart\.total\)\n$/,
  );
});
