import assert from "node:assert/strict";
import { definitionIsComplete } from "../../src/edits/place/completion.ts";
import { assertRefused, block, edit, rewrite, written } from "./support.ts";

const lines = (...parts) => `${parts.join("\n")}\n`;

/** In each, `reply` fixes `name` with a new helper and a new import, after which the file reads `after`. */
const CASES = {
  "Cart.kt": {
    name: "Cart.total",
    before: lines(
      '@file:JvmName("Carts")',
      "package shop",
      "",
      "class Cart {",
      "    /** The sum. */",
      "    fun total(): Int {",
      '        return size("${"}"}")',
      "    }",
      "}",
    ),
    reply: "import kotlin.math.max\nimport kotlin.math.min\n\nfun total(): Int {\n    return max(0, net())\n}\n\n" +
      "private fun net() =\n    1",
    after: lines(
      '@file:JvmName("Carts")',
      "package shop",
      "",
      "import kotlin.math.max",
      "",
      "class Cart {",
      "    /** The sum. */",
      "    fun total(): Int {",
      "        return max(0, net())",
      "    }",
      "",
      "    private fun net() =",
      "        1",
      "}",
    ),
  },
  "Cart.scala": {
    name: "Cart.total",
    before: lines("import a.B", "", "object Cart:", "  def total: Int =", "    0", "", "  // Kept.", "  def size = 1"),
    reply:
      "import c.{D, E}\n\nobject Cart:\n  def total: Int =\n    val n = net\n\n    D(n) + E\n\n  def net: Int =\n    1",
    after: lines(
      "import a.B",
      "import c.{D, E}",
      "",
      "object Cart:",
      "  def total: Int =",
      "    val n = net",
      "",
      "    D(n) + E",
      "",
      "  def net: Int =",
      "    1",
      "",
      "  // Kept.",
      "  def size = 1",
    ),
  },
  "Cart.swift": {
    name: "Cart.total",
    before: lines("import Money", "", "extension Cart {", "  public func total() -> Int {", "    0", "  }", "}"),
    reply: "import Foundation\nimport Money\n\nextension Cart {\n  func total() -> Int {\n    net()\n  }\n\n" +
      "  func net() -> Int { 1 }\n}",
    after: lines(
      "import Money",
      "import Foundation",
      "",
      "extension Cart {",
      "  public func total() -> Int {",
      "    net()",
      "  }",
      "",
      "  func net() -> Int { 1 }",
      "}",
    ),
  },
  "cart.dart": {
    name: "Cart.total",
    before: lines(
      "import 'a.dart';",
      "",
      "part 'b.dart';",
      "",
      "class Cart {",
      "  @override",
      "  int get total => 0;",
      "}",
    ),
    reply: "import 'dart:math';\n\nint get total {\n  return max(0, _net('}'));\n}\n\nint _net(String s) => 1;",
    after: lines(
      "import 'a.dart';",
      "import 'dart:math';",
      "",
      "part 'b.dart';",
      "",
      "class Cart {",
      "  @override",
      "  int get total {",
      "    return max(0, _net('}'));",
      "  }",
      "",
      "  int _net(String s) => 1;",
      "}",
    ),
  },
  "cart.ex": {
    name: "Shop.Cart.total",
    line: 6,
    before: lines(
      "defmodule Shop.Cart do",
      '  @moduledoc """',
      "  What to do.",
      '  """',
      "",
      '  @doc "The sum."',
      "  def total([_ | _]) do",
      "    0",
      "  end",
      "",
      "  def total(nil), do: 0",
      "end",
    ),
    reply: "alias Shop.Tax\n\ndef total([_ | _] = all) do\n  Enum.map(all, fn one -> net(one) end)\nend\n\n" +
      "def total([]), do: Tax.none()\n\ndefp net(one),\n  do: one",
    after: lines(
      "defmodule Shop.Cart do",
      '  @moduledoc """',
      "  What to do.",
      '  """',
      "  alias Shop.Tax",
      "",
      '  @doc "The sum."',
      "  def total([_ | _] = all) do",
      "    Enum.map(all, fn one -> net(one) end)",
      "  end",
      "",
      "  def total([]), do: Tax.none()",
      "",
      "  def total(nil), do: 0",
      "",
      "  defp net(one),",
      "    do: one",
      "end",
    ),
  },
  "cart.lua": {
    name: "M.total",
    before: lines(
      'local a = require("a")',
      "local M = {}",
      "",
      "-- The sum.",
      "function M.total()",
      "  return 0",
      "end",
    ),
    reply: 'local tax = require("tax")\n\nfunction M.total()\n  if a then -- end\n    return net()\n  end\nend\n\n' +
      "local function net() return tax.rate end",
    after: lines(
      'local a = require("a")',
      'local tax = require("tax")',
      "local M = {}",
      "",
      "local function net() return tax.rate end",
      "",
      "-- The sum.",
      "function M.total()",
      "  if a then -- end",
      "    return net()",
      "  end",
      "end",
    ),
  },
  "bin/cart": {
    name: "total",
    before: lines("#!/bin/sh", "", "total() {", "  echo 0", "}", "", "total"),
    reply: '. "${HERE}/tax.sh"\n\ntotal() {\n  case $# in\n    0) net ;;\n  esac\n}\n\nnet() { echo "${#1}"; }',
    after: lines(
      "#!/bin/sh",
      "",
      '. "${HERE}/tax.sh"',
      "",
      "total() {",
      "  case $# in",
      "    0) net ;;",
      "  esac",
      "}",
      "",
      'net() { echo "${#1}"; }',
      "",
      "total",
    ),
  },
  "cart.zig": {
    name: "Cart.total",
    before: lines('const a = @import("a");', "", "const Cart = struct {", "    pub fn total(_: Cart) u8 {}", "};"),
    reply: 'const std = @import("std");\n\nfn total(self: Cart) u8 {\n    return std.abs(self.net());\n}\n\n' +
      "fn net(self: Cart) u8 {\n    return self.n;\n}",
    after: lines(
      'const a = @import("a");',
      'const std = @import("std");',
      "",
      "const Cart = struct {",
      "    pub fn total(self: Cart) u8 {",
      "        return std.abs(self.net());",
      "    }",
      "",
      "    fn net(self: Cart) u8 {",
      "        return self.n;",
      "    }",
      "};",
    ),
  },
  "Tag.svelte": {
    name: "total",
    before: lines(
      "<p>Don't {total()}</p>",
      '<script lang="ts">',
      "  function total() {",
      "    return 0;",
      "  }",
      "</script>",
    ),
    reply:
      '<script lang="ts">\n  import { tax } from "./tax";\n\n  function total(): number {\n    return tax(net());\n' +
      "  }\n\n  const net = () => 1;\n</script>",
    after: lines(
      "<p>Don't {total()}</p>",
      '<script lang="ts">',
      '  import { tax } from "./tax";',
      "",
      "  function total(): number {",
      "    return tax(net());",
      "  }",
      "",
      "  const net = () => 1;",
      "</script>",
    ),
  },
};

for (const [path, { name, line, before, reply, after }] of Object.entries(CASES)) {
  Deno.test(`${path}: a definition is rewritten in place, with its new helper and import`, async () => {
    for (const text of [reply, `Here's the fix:\n\`\`\`\n${reply}\n\`\`\`\nThat function should do it.`]) {
      assert.equal(written(await rewrite(path, before, [name, text, line]))[path], after);
    }
  });

  Deno.test(`${path}: a reply is not cut off before its helper`, () => {
    assert.equal(definitionIsComplete(path, `${reply}\n`), false);
    assert.equal(definitionIsComplete(path, `${reply}\n\`\`\``), true);
  });
}

Deno.test("an edit that leaves a block open is refused in each language", async () => {
  const damages = {
    "Cart.kt": ["    fun total(): Int {", "    fun total(): Int {{"],
    "Cart.scala": ["    0", "    f(0"],
    "Cart.swift": ["    0", "    if x {"],
    "cart.dart": ["  int get total => 0;", "  int get total => f(0;"],
    "cart.ex": ["    0", "    if x do"],
    "cart.lua": ["  return 0", "  if a then"],
    "bin/cart": ["  echo 0", "  if true; then echo 0"],
    "cart.zig": ["};", ";"],
    "Tag.svelte": ["    return 0;", "    return = 0;"],
  };
  for (const [path, damage] of Object.entries(damages)) {
    assertRefused(await edit({ [path]: CASES[path].before }, block(path, ...damage)), /breaks the syntax/);
  }
});

Deno.test("valid code that a grammar cannot read is let through", async () => {
  const additions = {
    "a.kt": "fun f(n: Node) {\n  val a = 1\n  known(n.prev).next = when (n) { is Leaf if n.ok -> 1 else -> 2 }\n}",
    "a.swift": "func f() -> Bool {\n  distance(a)\n    < floor\n}",
    "a.dart": "final m = {'a': ?etag};\nColor c = .red;",
    "a.sh": "for arg do\n  echo \"${arg//&/\\&amp;}\" '('\ndone",
    "a.vue": "<template><p>if ( it's {{ open }}</p></template>",
  };
  for (const [path, code] of Object.entries(additions)) {
    assert.equal(written(await edit({ [path]: "x\n" }, block(path, "x", code)))[path], `${code}\n`);
  }
});
