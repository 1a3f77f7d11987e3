import assert from "node:assert/strict";
import { countTokens } from "../../src/core/tokens.ts";
import { rename } from "../../src/tools/rename/rename.ts";
import { assertRenames } from "./rename-support.ts";
import { siteOf } from "./search-support.ts";

Deno.test("a function is renamed in imports, re-exports, tests and docs, and its namesakes stay", () =>
  assertRenames("subtotal", "net_sum", {
    "shop/__init__.py": `from .cart import *\nfrom . import cart\n__all__ = ["«subtotal»"]\n`,
    "shop/cart.py": `__all__ = ("«subtotal»",)


def «subtotal»(prices):
    """The ‹subtotal› of all.

    >>> «subtotal»([1])
    1
    >>> print("‹subtotal›")
    ‹subtotal›
    """
    return sum(prices)


def show(subtotal, add=«subtotal»):
    """Prints \`subtotal\`."""
    print([subtotal for subtotal in subtotal], subtotal=subtotal)


def due(prices):
    return f"{«subtotal»(prices)}"  # as \`«subtotal»()\` gives it
`,
    "shop/cart.pyi": "def «subtotal»(prices: list) -> int: ...\n",
    "shop/curried.py": "import shop.cart\n«subtotal» = curry(shop.cart.«subtotal»)\n",
    "shop/order.py": `from shop import cart as basket, «subtotal» as add


def subtotal():
    return add([]) + basket.«subtotal»([]) + getattr(basket, "‹subtotal›")([])


class Order:
    def subtotal(self, basket):
        return subtotal() + self.subtotal() + basket.subtotal()
`,
    "shop/tax.py": "from money import subtotal\nimport money\nsubtotal(money.subtotal)\n",
    "tests/test_cart.py": `from unittest import mock
from shop.curried import «subtotal»


@mock.patch("shop.cart.«subtotal»")
def test_subtotal(_):
    assert «subtotal»([1]) == 1, "the ‹subtotal›"
`,
    "docs/api.rst": ".. autofunction:: shop.cart.«subtotal»\n\nCall ``‹subtotal›``.\n",
    "CHANGELOG.md": "- Added `shop.‹subtotal›`.\n",
    "templates/cart.html": "{{ ‹subtotal› }}\n",
  }, { file_path: "shop/cart.py" }));

Deno.test("a method is renamed with its overrides, and a value of unknown type is left where there is a choice", () =>
  assertRenames("Cart.total", "due", {
    "shop/base.py": "class Priced:\n    def «total»(self):\n        raise NotImplementedError\n",
    "shop/middle.py": "from shop.base import Priced\n\n\nclass Taxed(Priced):\n    pass\n",
    "shop/cart.py": `import collections
from shop.middle import Taxed


class Cart(Taxed):
    def «total»(self):
        """Unlike \`Score.total\`, \`Cart.«total»\` is money."""
        return super().«total»()

    amount = property(«total»)


class Score:
    def total(self):
        return self.total


def show(cart: "Cart", anything):
    score, counter = Score(), 0
    best = Score()
    counts = collections.Counter()
    print(cart.«total»(), Cart().«total»(), best.total(), counts.total())
    print(anything.‹total›())
`,
  }));

Deno.test("a member with no namesake is renamed on any value, with the constructor's parameter that sets it", () =>
  assertRenames("getsize", "measure", {
    "cache.py": `class Cache:
    def __init__(self, «getsize»=None):
        if «getsize»:
            self.«getsize» = «getsize»

    def «getsize»(self, value):
        return 1


class Timed(Cache):
    def __init__(self, ttl, «getsize»=None):
        super().__init__(«getsize»=«getsize»)
`,
    "test_cache.py": `from cache import Timed


class Sized(Timed):
    def «getsize»(self, value):
        return 2


def test_getsize(make):
    assert make(«getsize»=len).«getsize»("ab") == Timed(1, «getsize»=len).«getsize»("ab")
`,
    "README.md":
      "Pass `«getsize»`, unlike `os.path.‹getsize›`.\n\n```python\ncache = Timed(«getsize»=len)\ncache.«getsize»(1)\n```\n",
  }));

Deno.test("a member named like one of the language's own is renamed only where its type is known", () =>
  assertRenames("append", "put_last", {
    "queue.py": `class Queue:
    def __init__(self):
        self.items = []

    def «append»(self, item):
        self.items.append(item)


def fill(items):
    Queue().«append»(1)
    items.‹append›(1)
`,
  }));

Deno.test("a function inside another is renamed there alone, and a fallback's import gets an alias", async () => {
  await assertRenames("step", "advance", {
    "walk.py": "def walk():\n    def «step»():\n        pass\n    «step»()\n\n\ndef run(step):\n    step()\n",
  });
  await assertRenames("loads", "decode", {
    "codec.py":
      "try:\n    from fast import «loads|loads as decode»\nexcept ImportError:\n    def «loads»(text):\n        pass\n",
  });
});

Deno.test("a name that is a common word is renamed where it is marked as code, and its sentences go unlisted", () =>
  assertRenames("heading", "bearing", {
    "nav.py": "def «heading»(): ...\n",
    "guide.md": `Call \`«heading»\`.\n${"The ship is heading north.\n".repeat(9)}`,
  }));

const SHOP = {
  "shop/cart.py":
    "def subtotal(prices):\n    return sum(prices)\n\n\ndef due(prices, tax):\n    return subtotal(prices) + tax\n",
  "shop/order.py": "class Order:\n    def __len__(self): ...\n    def send(self): ...\n    def ship(self): ...\n",
  "shop/mail.py": "def send(): ...\n",
};

Deno.test("what cannot be renamed is refused with the reason, and nothing changes", async () => {
  using site = await siteOf(SHOP);
  for (
    const [symbol, new_name, reason] of [
      ["subtotal", "net sum", /not a valid name/],
      ["subtotal", "$sum", /not a valid name in python/],
      ["subtotal", "lambda", /reserved word/],
      ["subtotal", "subtotal", /already/],
      ["subtotal", "due", /taken already.*\nshop\/cart.py:5: def due/],
      ["subtotal", "tax", /already means something else.*\nshop\/cart.py:5/],
      ["subtotal", "sum", /would hide.*\nshop\/cart.py:2/],
      ["Order.ship", "send", /taken already/],
      ["__len__", "size", /language itself/],
      ["send", "post", /Several things.*\nshop\/mail.py:1: send\nshop\/order.py:3: Order.send$/],
      ["Cart.subtotal", "net", /There is subtotal in shop\/cart.py/],
      ["subtotl", "net", /Similar names: subtotal/],
      ["prices", "costs", /only a parameter/],
      ["sum", "add", /no function, type or variable that the repository defines/],
      ["shop/cart.py", "basket", /is not a name/],
    ]
  ) await assert.rejects(rename.run({ symbol, new_name }, site), reason);
  assert.equal(site.changed.size, 0);
});

Deno.test("a name that a library or another package depends on is refused", async () => {
  using site = await siteOf({
    "Cargo.toml": `[package]\nname = "shop"\n`,
    "src/lib.rs": "struct Cart;\nimpl std::fmt::Display for Cart { fn fmt(&self) {} }\n",
    "go.mod": "module example.com/num\n",
    "num.go": "package num\n\nfunc Comma() {}\n",
    "cmd/main.go": `package main\n\nimport "example.com/num"\n\nfunc main() { num.Comma() }\n`,
  });
  await assert.rejects(rename.run({ symbol: "Cart::fmt", new_name: "show" }, site), /implements a member of Display/);
  await assert.rejects(rename.run({ symbol: "Comma", new_name: "comma" }, site), /would not be exported/);
});

Deno.test("the model's own edits count, and a second rename builds on the first", async () => {
  const test = (name) => `from shop.cart import ${name}\n\n\ndef test_it():\n    assert ${name}([]) == 0\n`;
  using site = await siteOf({
    ...SHOP,
    "tests/test_cart.py": test("subtotal"),
    "old.py": "from shop.cart import subtotal\n",
  });
  site.change({
    "shop/api.py": "from .cart import *\n",
    "app.py": "from shop.api import subtotal\n",
    "old.py": undefined,
  });
  const { text, summary } = await rename.run({ symbol: "subtotal", new_name: "net" }, site);
  assert.equal(text, "Renamed subtotal to net on 5 lines in 3 files: app.py, shop/cart.py, tests/test_cart.py.");
  assert.equal(summary, "5 lines in 3 files");
  await rename.run({ symbol: "net", new_name: "net_sum", file_path: `${site.root}/shop/cart.py:1` }, site);
  assert.equal(site.copy.read("app.py"), "from shop.api import net_sum\n");
  assert.equal(site.copy.read("tests/test_cart.py"), test("net_sum"));
});

Deno.test("line endings and encodings survive, and a withheld file is neither changed nor shown", async () => {
  const saved = (name) => ({
    "a.py": Buffer.from(`\uFEFF# €😀\r\ndef ${name}():\n    pass\r\n`),
    "b.py": Buffer.from(`\uFEFFfrom a import ${name}\r\n`, "utf16le"),
    "c.py": Buffer.from(`# caf\xe9\nfrom a import ${name}`, "latin1"),
    "private.py": Buffer.from("from a import subtotal\n"),
  });
  using site = await siteOf(saved("subtotal"), { withheld: ["private.py"] });
  const { text } = await rename.run({ symbol: "subtotal", new_name: "net" }, site);
  assert.doesNotMatch(text, /private/);
  for (const [path, bytes] of Object.entries(saved("net"))) {
    assert.deepEqual(Buffer.from(Deno.readFileSync(site.copy.path(path))), bytes);
  }
});

Deno.test("many doubts stay within the room, and a rename that the guard refuses changes nothing", async () => {
  using site = await siteOf({
    ...SHOP,
    "notes.txt": "the subtotal, once more\n".repeat(200),
    "tests/test_cart.py": "def helper():\n    return 1\n\n\ndef test_it():\n    assert helper()\n",
  }, { room: 150 });
  await assert.rejects(rename.run({ symbol: "helper", new_name: "aid" }, site), /Nothing was renamed\. The tests/);
  assert.equal(site.changed.size, 0);
  const { text } = await rename.run({ symbol: "subtotal", new_name: "net" }, site);
  assert.ok(countTokens(text) <= 150);
  assert.match(text, /\n1\d\d more lines/);
});

Deno.test("a name in a language whose scopes are not known is left to Edit", async () => {
  using site = await siteOf({ "Cart.kt": "fun subtotal() = 0\n" });
  await assert.rejects(rename.run({ symbol: "subtotal", new_name: "net" }, site), /names of Cart\.kt.*with Edit/);
});
