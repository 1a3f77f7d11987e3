// The demo's repository: a small shop whose receipts are wrong.

export const DEMO_TASK: string = "The subtotal on a receipt is too low: it ignores the quantity of each item.";

export const DEMO_TEST_COMMAND: string = "node --test";

export const DEMO_FILES: Readonly<Record<string, string>> = {
  "README.md": `# Corner shop

Carts, discounts and receipts. Run the tests with \`${DEMO_TEST_COMMAND}\`.
`,
  "package.json": `{
  "name": "corner-shop",
  "private": true,
  "type": "module",
  "scripts": { "test": "${DEMO_TEST_COMMAND}" }
}
`,
  "src/cart.js": `export function addItem(items, name, price, quantity = 1) {
  return [...items, { name, price, quantity }];
}

export function removeItem(items, name) {
  return items.filter((item) => item.name !== name);
}

export function subtotal(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}
`,
  "src/discount.js": `const PERCENT_OFF = { WELCOME: 10, STAFF: 25 };

export function discountFor(code, cents) {
  const percent = PERCENT_OFF[code] ?? 0;
  return Math.round((cents * percent) / 100);
}
`,
  "src/money.js": `export function formatCents(cents) {
  return "$" + (cents / 100).toFixed(2);
}
`,
  "src/receipt.js": `import { subtotal } from "./cart.js";
import { discountFor } from "./discount.js";
import { formatCents } from "./money.js";

export function receipt(items, code) {
  const due = subtotal(items);
  const discount = discountFor(code, due);
  return { discount: formatCents(discount), total: formatCents(due - discount) };
}
`,
  "test/shop.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { addItem, removeItem, subtotal } from "../src/cart.js";
import { receipt } from "../src/receipt.js";

test("a removed item leaves the cart", () => {
  const items = addItem(addItem([], "tea", 350), "jam", 420);
  assert.deepEqual(removeItem(items, "tea"), [{ name: "jam", price: 420, quantity: 1 }]);
});

test("a code takes its share off the total", () => {
  const items = addItem([], "honey", 1000);
  assert.deepEqual(receipt(items, "WELCOME"), { discount: "$1.00", total: "$9.00" });
});

test("three packs of tea cost three times as much", () => {
  const items = [{ name: "tea", price: 350, quantity: 3 }];
  assert.equal(subtotal(items), 1050);
});
`,
};
