import { createBudget } from "../../src/core/limits.ts";
import { KnowledgeBase } from "../../src/knowledge/knowledge-base.ts";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import { retrieve } from "../../src/retrieval/retrieve.ts";
import { testRun } from "./repo.ts";

export const STORE = {
  "shop/__init__.py": "from .cart import Cart\n",
  "shop/cart.py": `"""The shopping cart."""
import math

from .tax import tax_for


class Cart:
    """Holds what a customer is buying."""

    def __init__(self):
        self.lines = []

    def add(self, name, price, quantity):
        if quantity < 1:
            raise ValueError("a quantity must be at least one")
        self.lines.append((name, price, quantity))

    def total(self):
        net = sum(price * quantity for _, price, quantity in self.lines)
        return math.ceil(net + tax_for(net))
`,
  "shop/tax.py": "RATE = 0.2\n\n\ndef tax_for(amount):\n    return amount * RATE\n",
  "shop/shipping.py": "def parcel_cost(weight):\n    return 5 if weight < 2 else 9\n",
  "tests/test_cart.py": `from shop import Cart


def test_total_includes_tax():
    cart = Cart()
    cart.add("tea", 10, 1)
    assert cart.total() == 12
`,
  "docs/install.md": "# Installing\n\nUnpack the archive.\n\n## Upgrading\n\nReplace the folder.\n",
  "db/schema.sql": "CREATE TABLE vouchers (code TEXT, expiry DATE);\n",
};

/** Indexes and enriches the repository, and opens what that made. */
export async function openKnowledge(repo) {
  await prepareKnowledge(testRun(repo), { prepare: true, refresh: true });
  return await KnowledgeBase.open(repo.root);
}

export function budgetOf(promptTokens) {
  return createBudget(promptTokens + 256, 256);
}

/** The context for a task, from the index as it is. */
export async function contextFor(repo, task, { tokens = 4_000, run = testRun(repo), ...request } = {}) {
  const { result, session } = await retrieve(run, { task, budget: budgetOf(tokens), ...request });
  await session.close();
  return result;
}
