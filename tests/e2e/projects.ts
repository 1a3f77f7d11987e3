// Two small projects, each with one bug that one of its tests catches.
import { searchReplace } from "../support/cli.ts";

export const TASK = "total ignores the discount";

export const PYTHON = {
  name: "Python",
  path: "shop/cart.py",
  testCommand: "python3 -m pytest -q",
  tools: ["pytest"],
  files: {
    ".gitignore": "__pycache__/\n.pytest_cache/\n",
    "shop/__init__.py": "",
    "shop/tax.py": "def add_tax(amount):\n    return amount * 2\n",
    "shop/cart.py": "from shop.tax import add_tax\n\n\ndef total(prices, discount):\n    return add_tax(sum(prices))\n",
    "tests/test_cart.py": "from shop.cart import total\n\n\ndef test_plain():\n    assert total([1, 2], 0) == 6\n\n\n" +
      "def test_discount():\n    assert total([5, 5], 3) == 14\n",
  },
  bug: "    return add_tax(sum(prices))",
  fix: "    return add_tax(sum(prices) - discount)",
  body: "\n    return add_tax(sum(prices) - discount)\n",
};

export const JAVASCRIPT = {
  name: "JavaScript",
  path: "src/cart.mjs",
  testCommand: "node --test",
  tools: ["node"],
  files: {
    "src/tax.mjs": "export function addTax(amount) {\n  return amount * 2;\n}\n",
    "src/cart.mjs": 'import { addTax } from "./tax.mjs";\n\nexport function total(price, discount) {\n' +
      "  return addTax(price);\n}\n",
    "test/cart.test.mjs": 'import assert from "node:assert";\nimport test from "node:test";\n' +
      'import { total } from "../src/cart.mjs";\n\ntest("plain", () => assert.equal(total(3, 0), 6));\n' +
      'test("discount", () => assert.equal(total(10, 3), 14));\n',
  },
  bug: "  return addTax(price);",
  fix: "  return addTax(price - discount);",
  body: "\n  return addTax(price - discount);\n}\n",
};

export function edit(project, replacement = project.fix) {
  return searchReplace(project.path, project.bug, replacement);
}

/** Answers in the `function` format: picks `name`, and goes on from the signature that the reply was started with. */
export function rewriting(name, body) {
  return ({ choices }) => choices?.find((choice) => choice.includes(name)) ?? `${body}\`\`\``;
}

export function fixedText(project) {
  return project.files[project.path].replace(project.bug, project.fix);
}

/** Passes once the JavaScript project is fixed, in a fraction of the time that a test runner takes. */
export const QUICK_CHECK = "grep -q 'price - discount' src/cart.mjs";
