import assert from "node:assert/strict";
import { isTestPath } from "../../src/core/path-kinds.ts";
import { subjectName } from "../../src/knowledge/test-subjects.ts";
import { affectsLinks } from "../../src/languages/link.ts";
import { kindOf } from "../../src/retrieval/evidence/file-kinds.ts";
import { link } from "./link.ts";

Deno.test("Kotlin: types and functions by import, wildcard and package, and to and from Java", async () => {
  const links = await link({
    "a/Cart.kt": "package shop\nimport tax.rateOf\nimport money.*\nimport tax.Gone\nimport shop.R\nimport okio.Sink\n" +
      "class Cart(val line: Line) { fun total() = round(rateOf(Euro)) + hidden() }",
    "b/Line.java": "package shop;\nimport tax.RatesKt;\npublic class Line { Cart cart; }",
    "b/Math.kt": "package shop\nfun round(n: Int) = n",
    "b/Private.kt": "package shop\nprivate fun hidden() = 1",
    "c/Rates.kt": "package tax\nfun rateOf(c: Any) = 1",
    "d/Euro.kt": "package money\nobject Euro",
    "d/Yen.kt": "package money\nobject Yen",
  });
  assert.deepEqual(links["a/Cart.kt"], {
    targets: ["b/Line.java", "b/Math.kt", "c/Rates.kt", "d/Euro.kt"],
    resolved: 2,
    external: 2,
    unresolved: ["tax.Gone"],
  });
  assert.deepEqual(links["b/Line.java"].targets, ["a/Cart.kt", "c/Rates.kt"]);
});

Deno.test("Scala: chained packages, relative imports, selectors and package objects", async () => {
  const links = await link({
    "Cart.scala": "package shop\npackage cart\nimport tax.{Rate => R}\nimport Euro._\nimport java.io.File\n" +
      "class Cart { def total = round(1) }",
    "Rate.scala": "package shop.tax\ncase class Rate(n: Int)",
    "Euro.scala": "package shop\nobject Euro",
    "package.scala": "package object shop { def round(n: Int) = n }",
  });
  assert.deepEqual(links["Cart.scala"], {
    targets: ["Euro.scala", "Rate.scala", "package.scala"],
    resolved: 2,
    external: 1,
    unresolved: [],
  });
});

Deno.test("Swift: a file sees its own module and those it imports, with or without a manifest", async () => {
  const links = await link({
    "Package.swift": `let package = Package(targets: [
      .target(name: "Shop", dependencies: [.target(name: "Money")]),
      .target(name: "Money", path: "Lib"), .target(name: "Other"), .testTarget(name: "ShopTests")])`,
    "Sources/Shop/Cart.swift":
      "import Foundation\nimport Money\nstruct Cart { let line: Line; let a: Euro; let b: Far }",
    "Sources/Shop/Parts/Line.swift": "struct Line {}",
    "Sources/Shop/Cart+Sum.swift": "extension Cart {}",
    "Sources/Other/Far.swift": "struct Far {}",
    "Lib/Euro.swift": "public struct Euro {}",
    "Tests/ShopTests/CartTests.swift": "@testable import Shop\nlet cart = Cart()",
    "App/View.swift": "struct View { let model: Model }",
    "App/Data/Model.swift": "class Model {}",
    "AppTests/ViewTests.swift": "@testable import App\nlet view = View()",
  });
  assert.deepEqual(links["Sources/Shop/Cart.swift"].targets, ["Lib/Euro.swift", "Sources/Shop/Parts/Line.swift"]);
  assert.deepEqual(links["Sources/Shop/Cart+Sum.swift"].targets, ["Sources/Shop/Cart.swift"]);
  assert.deepEqual(links["Tests/ShopTests/CartTests.swift"].targets, ["Sources/Shop/Cart.swift"]);
  assert.deepEqual(links["App/View.swift"].targets, ["App/Data/Model.swift"]);
  assert.deepEqual(links["AppTests/ViewTests.swift"].targets, ["App/View.swift"]);
});

Deno.test("Dart: packages, exports and parts lead to the defining file", async () => {
  const links = await link({
    "p/pubspec.yaml": "name: shop\n",
    "p/lib/shop.dart": "export 'src/cart.dart';\nexport 'src/other.dart';",
    "p/lib/src/cart.dart": "part 'line.dart';\npart 'cart.g.dart';\nclass Cart {}",
    "p/lib/src/line.dart": "part of 'cart.dart';\nclass Line {}",
    "p/lib/src/other.dart": "class Other {}",
    "p/test/a_test.dart": "import 'dart:io';\nimport 'package:shop/shop.dart';\nimport 'gone.dart';\nfinal a = Line();",
  });
  assert.deepEqual(links["p/test/a_test.dart"], {
    targets: ["p/lib/shop.dart", "p/lib/src/line.dart"],
    resolved: 1,
    external: 1,
    unresolved: ["gone.dart"],
  });
  assert.deepEqual(links["p/lib/src/cart.dart"].unresolved, []);
  assert.deepEqual(links["p/lib/src/line.dart"].targets, ["p/lib/src/cart.dart"]);
});

Deno.test("Elixir: modules by directive, by alias and by full name", async () => {
  const module = (name, body = "") => `defmodule ${name} do\n${body}\nend`;
  const links = await link({
    "cart.ex": module(
      "Shop.Cart",
      "use GenServer\nalias Shop.{Tax, Money}\nalias __MODULE__.Line\nalias Shop.Money.Gone\n" +
        "def f, do: Money.Euro.new(Shop.Till.open())",
    ),
    "shop.ex": module("Shop"),
    "tax.ex": module("Shop.Tax"),
    "line.ex": module("Shop.Cart.Line"),
    "euro.ex": module("Shop.Money.Euro"),
    "till.ex": module("Shop.Till"),
  });
  assert.deepEqual(links["cart.ex"], {
    targets: ["euro.ex", "line.ex", "tax.ex", "till.ex"],
    resolved: 3,
    external: 1,
    unresolved: ["Shop.Money.Gone"],
  });
});

Deno.test("Lua: modules in the usual folders, and not a namesake of a library", async () => {
  const links = await link({
    "lua/shop/init.lua": "",
    "lua/shop/tax.lua": "",
    "lua/shop/json.lua": "",
    "lua/shop/cart.lua": 'require "shop"\nlocal ok = pcall(require, "shop.tax")\nrequire("json")\nrequire("shop.gone")',
  });
  assert.deepEqual(links["lua/shop/cart.lua"], {
    targets: ["lua/shop/init.lua", "lua/shop/tax.lua"],
    resolved: 2,
    external: 1,
    unresolved: ["shop.gone"],
  });
});

Deno.test("Bash: what a script sources, whatever variable leads to it, and what Bats loads", async () => {
  const links = await link({
    "bin/shop":
      '#!/usr/bin/env bash\nsource "$(dirname "$0")/../lib/cart.sh"\n. "${LIB}/tax.sh"\n. /etc/profile\n. gone.sh',
    "lib/cart.sh": "",
    "lib/tax.sh": "",
    "test/helper.bash": "",
    "test/cart.bats": 'load helper\n@test "adds up" {\n  true\n}',
  });
  assert.deepEqual(links["bin/shop"], {
    targets: ["lib/cart.sh", "lib/tax.sh"],
    resolved: 2,
    external: 1,
    unresolved: ["gone.sh"],
  });
  assert.deepEqual(links["test/cart.bats"].targets, ["test/helper.bash"]);
});

Deno.test("Zig: files, the build's modules, and what a root passes on", async () => {
  const links = await link({
    "build.zig": 'fn build(b: *B) void { _ = b.addModule("shop", .{ .root_source_file = b.path("src/root.zig") }); }',
    "src/root.zig": 'pub const Cart = @import("cart.zig").Cart;\npub const tax = @import("tax.zig");',
    "src/cart.zig": "pub const Cart = struct {};",
    "src/tax.zig": "",
    "demo/main.zig": 'const std = @import("std");\nconst shop = @import("shop");\nvar cart: shop.Cart = undefined;',
  });
  assert.deepEqual(links["demo/main.zig"].targets, ["src/cart.zig", "src/root.zig"]);
});

Deno.test("a component depends on what any of its scripts imports, components too", async () => {
  const money = 'import { formatPrice } from "./money";';
  const links = await link({
    "money.ts": "export function formatPrice() {}",
    "menu.ts": "",
    "Tag.vue": `<script>import "./menu"</script>\n<script setup lang="ts">\n${money}\n</script>`,
    "Tag.svelte": `<script module>import "./menu"</script><script lang="ts">${money}</script>`,
    "Tag.astro": `---\r\n${money}\r\n---\r\n<script>import "./menu"</script>`,
    "Page.astro": '---\nimport A from "./Tag.vue";\nimport B from "./Tag.svelte";\nimport C from "./Tag.astro";\n---',
    "Old.vue": '<!-- <script>import "./money"</script> -->\n<script src="./menu.ts"></script>',
  });
  for (const path of ["Tag.vue", "Tag.svelte", "Tag.astro"]) {
    assert.deepEqual(links[path].targets, ["menu.ts", "money.ts"]);
  }
  assert.deepEqual(links["Page.astro"].targets, ["Tag.astro", "Tag.svelte", "Tag.vue"]);
  assert.deepEqual(links["Old.vue"].targets, ["menu.ts"]);
});

Deno.test("a component project's aliases hold without a tsconfig, and Vue's tags without an import", async () => {
  const links = await link({
    "kit/package.json": "{}",
    "kit/tsconfig.json": '{ "extends": "./.svelte-kit/tsconfig.json" }',
    "kit/svelte.config.js": 'export default { kit: { alias: { $parts: "src/ui", "$data/*": "data/*" } } };',
    "kit/src/lib/index.ts": 'export { tax } from "./tax";',
    "kit/src/lib/tax.ts": "export const tax = 1;",
    "kit/src/ui/Tag.svelte": "",
    "kit/data/rates.js": "",
    "kit/src/routes/+page.svelte": `<script>import { tax } from "$lib"; import Tag from "$parts/Tag.svelte";
      import "$data/rates"; import "$app/state"; import "./$types"; import "$lib/gone";</script>`,
    "web/vite.config.ts": 'export default { resolve: { alias: { "@": fileURLToPath(new URL("./client", url)) } } };',
    "web/client/money.ts": "",
    "web/client/components/PriceTag.vue": "",
    "web/client/App.vue": '<template><price-tag /></template>\n<script setup>import "@/money"</script>',
  });
  assert.deepEqual(links["kit/src/routes/+page.svelte"], {
    targets: ["kit/data/rates.js", "kit/src/lib/index.ts", "kit/src/lib/tax.ts", "kit/src/ui/Tag.svelte"],
    resolved: 3,
    external: 2,
    unresolved: ["$lib/gone"],
  });
  assert.deepEqual(links["web/client/App.vue"].targets, ["web/client/components/PriceTag.vue", "web/client/money.ts"]);
  assert.ok(["web/vite.config.ts", "Package.swift", "p/pubspec.yaml", "build.zig"].every(affectsLinks));
});

Deno.test("each language's tests are known, and named after their subject", () => {
  const tests = [
    "src/commonTest/kotlin/CartSpec.kt",
    "src/it/scala/CartSuite.scala",
    "ShopUITests/CartTests.swift",
    "integration_test/cart_test.dart",
    "apps/shop/test/cart_test.exs",
    "lua/cart_spec.lua",
    "cart.bats",
    "src/cart_test.zig",
  ];
  for (const path of tests) assert.deepEqual([isTestPath(path), subjectName(path)], [true, "cart"], path);
  assert.deepEqual(["lua/cart/init.lua", "src/main/TypeSpec.kt"].map(subjectName), ["cart", "typespec"]);
  assert.deepEqual(
    ["src/main/TypeSpec.kt", "lib/cart.sh", "ci/release.sh", "bin/shop", "app/build.gradle.kts"].map(kindOf),
    ["source", "source", "peripheral", "peripheral", "document"],
  );
});
