import assert from "node:assert/strict";
import { affectsLinks } from "../../src/languages/link.ts";
import { link } from "./link.ts";

Deno.test("Python: src layout, relative imports, and counts of what leads elsewhere", async () => {
  const links = await link({
    "src/shop/__init__.py": "",
    "src/shop/json.py": "",
    "src/shop/tax.py": "RATE = 1",
    "src/shop/web/__init__.py": "",
    "src/shop/cart.py": "import json\nfrom . import tax\nfrom .gone import x\nimport shop.lost",
    "src/shop/web/views.py": "from ..tax import RATE",
    "tests/helpers.py": "",
    "tests/test_cart.py": "import helpers, shop.cart\nfrom space.inner import deep",
    "space/inner/deep.py": "",
  });
  assert.deepEqual(links["src/shop/cart.py"], {
    targets: ["src/shop/__init__.py", "src/shop/tax.py"],
    resolved: 1,
    external: 1,
    unresolved: [".gone", "shop.lost"],
  });
  assert.deepEqual(links["src/shop/web/views.py"].targets, ["src/shop/tax.py"]);
  assert.deepEqual(links["tests/test_cart.py"].targets, [
    "space/inner/deep.py",
    "src/shop/cart.py",
    "tests/helpers.py",
  ]);
});

Deno.test("Python: re-exports lead to the defining file, through stars, renames, attributes and cycles", async () => {
  const links = await link({
    "libs/db/db/__init__.py": "from .fields import *\nfrom .query import Query as Q\nfrom .unused import Other",
    "libs/db/db/fields.py": "from db import *\nclass Char: pass",
    "libs/db/db/query.py": "class Query: pass",
    "libs/db/db/unused.py": "class Other: pass",
    "app/a.py": "from db import Q, Missing",
    "app/b.py": "import db as d\nname = d.Char()",
  });
  assert.deepEqual(links["app/a.py"].targets, ["libs/db/db/__init__.py", "libs/db/db/query.py"]);
  assert.deepEqual(links["app/b.py"].targets, ["libs/db/db/__init__.py", "libs/db/db/fields.py"]);
});

const TSCONFIG = `{
  // Each package has its own alias.
  "extends": "../../tsconfig.base.json",
  "compilerOptions": { "paths": { "#/*": ["./src/*"], }, },
}`;
const MONOREPO = {
  "package.json": '{ "workspaces": ["packages/*"] }',
  "tsconfig.base.json": '{ "compilerOptions": { "strict": true } }',
  "packages/shop/package.json": '{ "name": "@demo/shop" }',
  "packages/shop/tsconfig.json": TSCONFIG,
  "packages/shop/src/main.ts": ["#/fmt", "@demo/tax", "./cart.js", "react", "node:fs", "./gone", "#/lost"]
    .map((specifier) => `import "${specifier}";`).join("\n"),
  "packages/shop/src/cart.ts": "",
  "packages/shop/src/fmt.ts": "",
  "packages/tax/package.json": '{ "name": "@demo/tax", "main": "dist/index.js" }',
  "packages/tax/tsconfig.json": TSCONFIG,
  "packages/tax/src/index.ts": 'import "#/fmt";',
  "packages/tax/src/fmt.ts": "",
};

Deno.test("TypeScript: each package's own paths, workspaces and .js names resolve, installed or not", async () => {
  const links = await link(MONOREPO);
  assert.deepEqual(links["packages/shop/src/main.ts"], {
    targets: ["packages/shop/src/cart.ts", "packages/shop/src/fmt.ts", "packages/tax/src/index.ts"],
    resolved: 3,
    external: 2,
    unresolved: ["./gone", "#/lost"],
  });
  assert.deepEqual(links["packages/tax/src/index.ts"].targets, ["packages/tax/src/fmt.ts"]);
  const installed = await link(MONOREPO, (folder) => {
    folder.write({
      "node_modules/react/index.js": "",
      "node_modules/@demo/.keep": "",
      "packages/tax/dist/index.js": "",
    });
    Deno.symlinkSync(folder.path("packages/tax"), folder.path("node_modules/@demo/tax"));
  });
  assert.deepEqual(installed, links);
});

Deno.test("TypeScript: a package's exports and imports are followed, even beside broken configuration", async () => {
  const links = await link({
    "app/tsconfig.json": "{ broken",
    "app/package.json": '{ "imports": { "#db": "./store/db.ts" } }',
    "app/store/db.ts": "",
    "app/main.ts": 'import "ui/button"; import "#db";',
    "old/package.json": "null",
    "ui/package.json": '{ "name": "ui", "exports": { "./button": { "import": "./parts/button.js" } } }',
    "ui/parts/button.tsx": "",
  });
  assert.deepEqual(links["app/main.ts"].targets, ["app/store/db.ts", "ui/parts/button.tsx"]);
});

Deno.test("JavaScript: barrels lead to the defining file", async () => {
  const links = await link({
    "lib/index.js": 'export * from "./a"; export { default as B } from "./b"; export * from "./c"; export * from ".";',
    "lib/a.js": "export const A = 1;",
    "lib/b.js": "export default class {}",
    "lib/c.js": "export const C = 1;",
    "named.js": 'import { A, B, Missing } from "./lib";',
    "whole.cjs": 'const lib = require("./lib/"); lib.C;',
  });
  assert.deepEqual(links["named.js"].targets, ["lib/a.js", "lib/b.js", "lib/index.js"]);
  assert.deepEqual(links["whole.cjs"].targets, ["lib/c.js", "lib/index.js"]);
});

Deno.test("Go: an import or a name from the same package leads to the file that defines it", async () => {
  const links = await link({
    "go.mod": "module example.com/demo/v2\n",
    "tax/rate.go": "package tax\nfunc Rate() {}",
    "tax/band.go": "package tax\ntype Band int",
    "shop/cart.go": `package shop\nimport ("fmt"; "example.com/demo/v2/tax"; "example.com/demo/v2/gone")
      func Total(l Line) { count := tax.Rate(); l.save(count) }`,
    "shop/line.go": "package shop\ntype Line struct{}",
    "shop/save.go": "package shop\nfunc (l Line) save(n int) {}",
    "shop/count.go": "package shop\nvar count int",
  });
  assert.deepEqual(links["shop/cart.go"], {
    targets: ["shop/line.go", "shop/save.go", "tax/rate.go"],
    resolved: 1,
    external: 1,
    unresolved: ["example.com/demo/v2/gone"],
  });
});

Deno.test("Rust: mod, use, pub use, paths in code and workspace crates", async () => {
  const links = await link({
    "tax/Cargo.toml": '[package]\nname = "demo-tax"\nedition = "2021"',
    "tax/src/lib.rs": 'cfg_x! { mod bands; pub use bands::*; }\n#[path = "os/unix.rs"]\nmod sys;\nmod gone;',
    "tax/src/bands.rs": "mod upper;\npub use self::upper::Band;",
    "tax/src/bands/upper.rs": "pub struct Band;\nfn f() { crate::sys::now(); }\nmod tests { use super::super::*; }",
    "tax/src/os/unix.rs": "pub fn now() {}",
    "shop/Cargo.toml": '[package]\nname = "shop"\nedition = "2021"',
    "shop/src/main.rs": "use demo_tax::Band;\nuse std::fmt;\nuse serde::Serialize;\nuse crate::lost::X;",
  });
  assert.deepEqual(links["shop/src/main.rs"], {
    targets: ["tax/src/bands/upper.rs", "tax/src/lib.rs"],
    resolved: 1,
    external: 2,
    unresolved: ["crate::lost"],
  });
  assert.deepEqual(links["tax/src/lib.rs"].targets, ["tax/src/bands.rs", "tax/src/os/unix.rs"]);
  assert.deepEqual(links["tax/src/lib.rs"].unresolved, ["gone"]);
  assert.deepEqual(links["tax/src/bands/upper.rs"].targets, ["tax/src/bands.rs", "tax/src/os/unix.rs"]);
});

Deno.test("Rust: a test crate's own modules, and crates under another name", async () => {
  const links = await link({
    "Cargo.toml": '[package]\nname = "shop"',
    "src/lib.rs": "extern crate libc;\npub extern crate tax as vat;",
    "tax/Cargo.toml": '[package]\nname = "tax"\n[lib]\npath = "root.rs"',
    "tax/root.rs": "pub fn rate() {}",
    "tests/cart.rs": "use crate::util::setup;\nuse shop::vat::rate;",
    "tests/tests.rs": "mod cart;\nmod util;",
    "tests/util.rs": "pub fn setup() {}",
  });
  assert.deepEqual(links["src/lib.rs"], { targets: ["tax/root.rs"], resolved: 1, external: 1, unresolved: [] });
  assert.deepEqual(links["tests/cart.rs"].targets, ["tax/root.rs", "tests/util.rs"]);
});

Deno.test("Java: single, static and wildcard imports, and the same package in another folder", async () => {
  const links = await link({
    "main/shop/Cart.java": `package shop; import java.util.List; import tax.*; import static util.Money.Unit.CENT;
      import tax.Gone; class Cart { Band band; }`,
    "main/tax/Band.java": "package tax; public class Band {}",
    "main/tax/Unused.java": "package tax; public class Unused {}",
    "main/util/Money.java": "package util; public class Money {}",
    "test/shop/CartTest.java": "package shop; class CartTest { Cart cart; }",
  });
  assert.deepEqual(links["main/shop/Cart.java"], {
    targets: ["main/tax/Band.java", "main/util/Money.java"],
    resolved: 2,
    external: 1,
    unresolved: ["tax.Gone"],
  });
  assert.deepEqual(links["test/shop/CartTest.java"].targets, ["main/shop/Cart.java"]);
});

Deno.test("C#: used, global and enclosing namespaces, with every part of a partial class", async () => {
  const links = await link({
    "Cart.cs":
      "using System; using Demo.Tax; namespace Demo.Shop; class Cart : Entity { Band band; Log log; Hidden h; }",
    "Band.cs": "namespace Demo { namespace Tax { partial class Band {} } }",
    "Band.More.cs": "namespace Demo.Tax { partial class Band {} }",
    "Entity.cs": "namespace Demo; class Entity {}",
    "Usings.cs": "global using Tools;",
    "Log.cs": "namespace Tools; class Log {}",
    "Hidden.cs": "namespace Other; class Hidden {}",
  });
  assert.deepEqual(links["Cart.cs"].targets, ["Band.More.cs", "Band.cs", "Entity.cs", "Log.cs"]);
});

Deno.test("C: a header is found beside the file, or else in the nearest folder", async () => {
  const links = await link({
    "a/src/cart.c": ['"cart.h"', '"config.h"', "<shop/tax.h>", "<string.h>", '"gone.h"'].map((it) => `#include ${it}\n`)
      .join(""),
    "a/src/cart.h": "",
    "a/include/config.h": "",
    "b/config.h": "",
    "include/shop/tax.h": "",
    "compat/string.h": "",
  });
  assert.deepEqual(links["a/src/cart.c"], {
    targets: ["a/include/config.h", "a/src/cart.h", "include/shop/tax.h"],
    resolved: 3,
    external: 1,
    unresolved: ["gone.h"],
  });
});

Deno.test("Ruby: require, require_relative and autoloaded constants", async () => {
  const links = await link({
    "lib/shop/cart.rb": 'require "json"\nrequire "shop/tax"\nrequire_relative "../money"\nLineItem.new',
    "lib/shop/tax.rb": "",
    "lib/shop/json.rb": "",
    "lib/money.rb": "",
    "app/models/line_item.rb": "class LineItem; end",
  });
  assert.deepEqual(links["lib/shop/cart.rb"].targets, ["app/models/line_item.rb", "lib/money.rb", "lib/shop/tax.rb"]);
});

Deno.test("PHP: use, the same namespace and require", async () => {
  const links = await link({
    "src/Cart.php": String
      .raw`<?php namespace Demo; use Demo\Tax\Band; use Psr\Log; require __DIR__ . '/../boot.php'; class Cart extends Entity {}`,
    "src/Entity.php": "<?php namespace Demo; class Entity {}",
    "src/Tax/Band.php": String.raw`<?php namespace Demo\Tax; class Band {}`,
    "boot.php": "<?php",
  });
  assert.deepEqual(links["src/Cart.php"].targets, ["boot.php", "src/Entity.php", "src/Tax/Band.php"]);
});

Deno.test("only configuration that resolution reads affects links", () => {
  const read = ["a/tsconfig.app.json", "jsconfig.json", "package.json", "x/go.mod", "Cargo.toml"];
  assert.deepEqual([...read, "package-lock.json", "data.json", "a.py"].filter(affectsLinks), read);
});
