import assert from "node:assert/strict";
import { analyseTask } from "../../src/retrieval/task/analyse.ts";
import { findFrames } from "../../src/retrieval/task/stack-traces.ts";

const TRACES = {
  Python: 'Traceback:\n  File "/x/app/outer.py", line 3, in main\n  File "/x/app/cart.py", line 12, in total\nKeyError',
  pytest: "tests/outer.py:3: in main\n    total()\napp/cart.py:12: in total\n",
  JavaScript: "TypeError\n    at Cart.total (/x/app/cart.js:12:5)\n    at main (/x/outer.js:3:1)",
  TypeScript: "Error\n    at async total (file:///x/app/cart.ts:12:5)\n    at file:///x/outer.ts:3:1",
  Firefox: "total@http://localhost/app/cart.js:12:5",
  Go:
    "goroutine 1 [running]:\nshop/app.(*Cart).total(0x0)\n\t/x/app/cart.go:12 +0x1d\nmain.main()\n\t/x/outer.go:3 +0x2",
  Rust: "   3: shop::app::Cart::total::h0123456789abcdef\n             at ./app/cart.rs:12:5",
  Java: "java.lang.Error\n\tat app.cart.total(cart.java:12)\n\tat java.base/org.Outer.main(Outer.java:3)",
  "C with gdb": "#0  0x000055 in total (c=0x0) at app/cart.c:12\n#1  main () at outer.c:3",
  "C++ with a sanitizer": "    #0 0x4f1 in shop::Cart::total(int) const /x/app/cart.cpp:12:5",
  "C#": "   at Shop.Cart.total(Int32 n) in C:\\x\\app\\cart.cs:line 12",
  Ruby: "app/cart.rb:12:in `total': undefined method\n\tfrom outer.rb:3:in `main'",
  Kotlin: "\tat app.CartKt.total$lambda$0(cart.kt:12)\n\tat app.MainKt.main(Main.kt:3)",
  Scala: "\tat app.Cart$.$anonfun$total$1(cart.scala:12)",
  Swift: "0 0x0000555 Cart.total(at:) + 40 in Shop at /x/app/cart.swift:12:5",
  "Swift's crash report": "3   Shop  0x0001 Cart.total() + 12 (app/cart.swift:12)",
  Dart: "#0      Cart.total.<anonymous closure> (package:shop/app/cart.dart:12:5)\n#1      main (file:///x/a.dart:3:1)",
  "Dart's tests": "  package:shop/app/cart.dart 12:5  Cart.total\n  test/a_test.dart 3:1  main.<fn>",
  Elixir: "    (shop 0.1.0) lib/app/cart.ex:12: anonymous fn/1 in Shop.Cart.total/1",
  Lua: "stack traceback:\n\t[C]: in function 'error'\n\t...are/app/cart.lua:12: in method 'total'",
  Bats: "# (from function `total' in file app/cart.sh, line 12,\n#  in test file test/a.bats, line 3)",
  Zig: "/x/app/cart.zig:12:5: 0x1034a in total (test)",
  Vite: "    at Proxy.total (http://localhost:5173/app/cart.svelte?t=17:12:5)",
};

for (const [language, trace] of Object.entries(TRACES)) {
  Deno.test(`the innermost frame of a trace from ${language} comes first`, () => {
    const [{ path, line, name }] = findFrames(trace);
    assert.match(path, /app[\\/]cart\.\w+$/);
    assert.deepEqual([line, name], [12, "total"]);
  });
}

Deno.test("PHP traces, panics and links give a file and a line", () => {
  const texts = [
    "#0 /x/app/cart.php(12): tax()",
    "Fatal error: oops in /x/app/cart.php on line 12",
    "./app/cart.sh: line 12: tax: command not found",
    "app/cart.swift:12: Fatal error: Index out of range",
    "thread 'main' panicked at app/cart.rs:12:5:",
    "see https://example.com/o/r/blob/main/app/cart.py#L12",
  ];
  for (const text of texts) {
    assert.deepEqual(
      findFrames(text).map(({ path, line }) => [/app\/cart\.\w+$/.test(path), line]),
      [[true, 12]],
      text,
    );
  }
});

Deno.test("a task is taken apart into title, prose, code and what it names", () => {
  const task = analyseTask(
    "Cart.total() ignores vouchers\r\n<!-- template -->\r\n### Steps\r\n" +
      'It says "the code has expired today" from shop/cart.py, see `redeem`.\r\n```\r\nchecked = check(code)\r\n```\r\n',
    "FAILED tests/test_cart.py::test_voucher - assert 1\n✖ adds the tax (1.2ms)",
  );
  assert.equal(task.title, "Cart.total() ignores vouchers");
  assert.doesNotMatch(task.prose, /template|Steps|checked/);
  assert.match(task.code, /checked = check/);
  assert.deepEqual(task.paths, ["shop/cart.py", "tests/test_cart.py"]);
  assert.deepEqual(task.messages, ["the code has expired today"]);
  assert.ok(task.testNames.includes("test_voucher") && task.testNames.includes("adds the tax"));
  const mention = (wanted) =>
    task.mentions.filter(({ name }) => name === wanted).map((
      { asCode, inTitle, inProse },
    ) => [asCode, inTitle, inProse])[0];
  assert.deepEqual(["Cart.total", "vouchers", "redeem", "check"].map(mention), [
    [true, true, true],
    [false, true, true],
    [true, false, true],
    [true, false, false],
  ]);
});

Deno.test("a comment is dropped from a task, but not what follows a lone opening mark", () => {
  assert.equal(analyseTask("Crash<!-- describe it --> in `parse`").title, "Crash in `parse`");
  assert.ok(analyseTask("A lone <!-- breaks parse_tag").mentions.some(({ name }) => name === "parse_tag"));
});

Deno.test("a form's line is recognised however far it is padded", () => {
  const padding = " ".repeat(900);
  assert.equal(analyseTask(`Crash\n${padding}Python:${padding}3.12\n${padding}run()`).code.trim(), "run()");
});
