import { createBudget } from "../../src/core/limits.ts";
import { prepareKnowledge } from "../../src/knowledge/prepare.ts";
import { lentTo, openModel } from "../../src/models/open.ts";
import { solve } from "../../src/solve/solve.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir, tempRepo, testRun } from "../support/repo.ts";

export const CART = `def subtotal(items):
    """The price of all items."""
    return sum(price for price, quantity in items)


def count_items(items):
    return sum(quantity for price, quantity in items)
`;

export const SHOP = {
  "shop/__init__.py": "",
  "shop/cart.py": CART,
  "tests/__init__.py": "",
  "tests/test_cart.py": `import unittest
from shop.cart import count_items, subtotal


class CartTest(unittest.TestCase):
    def test_subtotal(self):
        items = [(5, 3)]
        self.assertEqual(subtotal(items), 15)

    def test_count(self):
        self.assertEqual(count_items([(5, 3), (1, 1)]), 4)
`,
};

export const TASK = "The cart's subtotal ignores the quantity of its items.";
export const BUG = "    return sum(price for price, quantity in items)";
export const FIX = "    return sum(price * quantity for price, quantity in items)";
export const WRONG = "    return sum(price + quantity for price, quantity in items)";

export function block(search, replace, path = "shop/cart.py") {
  return `${path}\n<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE\n`;
}

/** Runs the real pipeline on a new repository, with a scripted model. The repository lasts until the result's disposal. */
export async function solveWith(replies, settings = {}) {
  const { files = SHOP, name = "test-model", protocol, window = 8_192, onEvent, routes, prepare, tools, ...options } =
    settings;
  const repo = tempRepo(files);
  try {
    prepare?.(repo);
    using home = tempDir();
    const script = typeof replies === "function" ? (request, index) => replies(request, index, repo) : replies;
    await using server = modelServer(script, { models: [name], protocol, routes, tools });
    const whole = testRun(repo, onEvent && { emit: onEvent });
    const run = options.steps?.attach(whole) ?? whole;
    const budget = createBudget(window, 512);
    await prepareKnowledge(run, { prepare: true, refresh: true });
    const model = await openModel(run, { name, baseUrl: server.url }, budget);
    const result = await solve(run, {
      task: TASK,
      model: lentTo(run, model),
      budget,
      maxAttempts: 3,
      maxRefinementLoops: 1,
      testCommand: "python3 -S -m unittest",
      home: home.root,
      ...options,
    }).finally(() => model.close());
    return {
      result,
      repo,
      run,
      requests: server.requests,
      outcomes: result.tried.map(({ outcome }) => outcome),
      eventsOf: (type) => run.events.filter((event) => event.type === type),
      [Symbol.dispose]: repo[Symbol.dispose],
    };
  } catch (error) {
    repo[Symbol.dispose]();
    throw error;
  }
}
