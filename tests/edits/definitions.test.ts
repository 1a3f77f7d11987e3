import assert from "node:assert/strict";
import * as fc from "fast-check";
import { assertRefused, rewrite, written } from "./support.ts";

const CART = `"""A cart."""
import os


class Cart:
    # Sums the prices.
    @cached
    def total(self):
        return sum(self.prices) - 1

    def count(self):
        return len(self.prices)


def add(a, b):
    return a - b
`;
const FIXED = CART.replace(" - 1", "");
const cart = async (...picks) => written(await rewrite("cart.py", CART, ...picks))["cart.py"];

Deno.test("a method lands in place however the reply wraps and indents it", async () => {
  for (
    const reply of [
      "def total(self):\n    return sum(self.prices)",
      "    def total(self):\n        return sum(self.prices)\n",
      "def total(self):\n        return sum(self.prices)\n```\nThis drops the 1.",
      "    def total(self):\n    return sum(self.prices)```",
      "def total(self):\n\treturn sum(self.prices)",
      "def total(self):\n  return sum(self.prices)",
      "def total(self):\ndef total(self):\n    return sum(self.prices)",
      "def total(self):\n```python\ndef total(self):\n    return sum(self.prices)\n```",
      "Here's the fix:\n\n    @cached\n    def total(self):\n        return sum(self.prices)\n\nIt's right now.",
      "<think>\ndef total(self):\n    return 0\n</think>\n# Fixed\ndef total(self):\n    return sum(self.prices)",
      "```python\nclass Cart:\n    def total(self):\n        return sum(self.prices)\n    # ... other methods ...\n```",
      "class Cart:\n    def count(self):\n        ...\n    def total(self):\n        return sum(self.prices)",
      "Old:\n```\ndef total(self):\n    return sum(self.prices) - 1\n```\nNew:\n```\ndef total(self):\n    return sum(self.prices)\n```",
    ]
  ) assert.equal(await cart(["Cart.total", reply]), FIXED, reply);
});

Deno.test("examples and tests after the definition are dropped, with their imports", async () => {
  const reply = `def add(a, b):
    return a + b

import pytest
from cart import add

a = 1
print(add(a, 2))

def test_add():
    assert add(1, 2) == 3

def show():
    print(add(1, 2))

if __name__ == "__main__":
    test_add(`;
  assert.equal(await cart(["add", reply]), CART.replace("a - b", "a + b"));
});

Deno.test("further definitions replace or join the file's, with the imports they need", async () => {
  const reply = `def total(self):
        return fsum(self._net()) * RATE + len(os.sep)

    def count(self):
        return 0

    def _net(self):
        return map(net, self.prices)

import os
from math import floor, fsum

RATE = 2

def net(price):
    return price`;
  const expected = CART.replace("import os\n", "import os\nfrom math import fsum\n")
    .replace("class Cart", "RATE = 2\n\n\nclass Cart")
    .replace(
      "sum(self.prices) - 1",
      "fsum(self._net()) * RATE + len(os.sep)\n\n    def _net(self):\n        return map(net, self.prices)",
    )
    .replace("len(self.prices)", "0\n\n\ndef net(price):\n    return price");
  assert.equal(await cart(["Cart.total", reply]), expected);
});

Deno.test("a stale copy in one reply does not undo another", async () => {
  const second = "def add(a, b):\n    return a + b\n\nclass Cart:\n    def total(self):\n        return -1";
  const text = await cart(["Cart.total", "def total(self):\n    return sum(self.prices)"], ["add", second]);
  assert.equal(text, FIXED.replace("a - b", "a + b"));
});

Deno.test("a docstring moves with the code, and other strings stay as written", async () => {
  const reply = 'def count(self):\n    """One.\n\n    Two.\n    """\n    return """\n```\n  x\n"""';
  const body = '"""One.\n\n        Two.\n        """\n        return """\n```\n  x\n"""';
  assert.equal(await cart(["Cart.count", reply]), CART.replace("return len(self.prices)", body));
});

Deno.test("a decorator in the reply replaces its namesake and keeps the others", async () => {
  const text = "@route('/a')\n@login\ndef f():\n    return 1\n";
  const outcome = await rewrite("a.py", text, ["f", "@route('/b')\n@timed\ndef f():\n    return 1"]);
  assert.equal(written(outcome)["a.py"], "@route('/b')\n@login\n@timed\ndef f():\n    return 1\n");
});

Deno.test("the start line tells overloads apart, and line endings survive", async () => {
  const text = "class A {\r\n  int f(int a) {\r\n    return 1;\r\n  }\r\n  int f() {\r\n    return 1;\r\n  }\r\n}";
  const outcome = await rewrite("A.java", text, ["A.f", "int f() {\n  return 2;\n}", 5]);
  assert.equal(written(outcome)["A.java"], text.replace(/1(;\r\n {2}}\r\n})/, "2$1"));
});

Deno.test("a reply that is no usable definition is refused", async () => {
  const attempt = (reply) => rewrite("cart.py", CART, ["add", reply]);
  assertRefused(await attempt("I cannot help."), /no complete definition of add/, "malformed");
  assertRefused(await attempt("def plus(a, b):\n    return a + b"), /no complete definition/, "malformed");
  assertRefused(await attempt("def add(a, b):\n    return (a +"), /breaks the syntax/);
  assertRefused(await attempt("def add(a, b):\n        c = a + b\n    return c"), /breaks the syntax/);
  assertRefused(await attempt("def add(a, b):\n    c = a + b\nreturn c"), /outside add/);
  assertRefused(await attempt("def add(a, b):\n    b = -b\n    # ... rest unchanged"), /leaves something out/);
  assertRefused(await rewrite("test_a.py", "def f():\n    no()\n", ["f", "def f():\n    pass"]), /must stay/);
  assertRefused(
    await rewrite("a.js", "class A { f() {} }\n", ["A.f", "f() {\n  go();\n}"]),
    /shares a line/,
    "malformed",
  );
  assert.equal((await attempt("def add(a, b):\n    return a - b\n")).kind, "no_change");
  assert.equal((await attempt('{"status": "insufficient_context"}')).kind, "insufficient_context");
});

/** The file, the pick, the reply, and the file afterwards. */
const LANGUAGES = {
  "a.ts": [
    'import { a } from "./x.ts";\n\n/** Doc. */\nexport function f(n: number): number {\n  return a(n);\n}\n',
    "f",
    'import { a, b } from "./x.ts";\nfunction f(n: number): number {\n    return g(a(n), b);\n}\nconst g = (n, m) => n + m;\nf(1);\nconst r = f(2);',
    'import { a } from "./x.ts";\nimport { b } from "./x.ts";\n\n/** Doc. */\nexport function f(n: number): number {\n  return g(a(n), b);\n}\n\nconst g = (n, m) => n + m;\n',
  ],
  "a.tsx": [
    "export const F = () => (\n  <p>old</p>\n);\n",
    "F",
    "```tsx\nexport const F = () => (\n  <p>it's new</p>\n);\n```",
    "export const F = () => (\n  <p>it's new</p>\n);\n",
  ],
  "a.js": [
    '"use strict";\n\nclass A {\n  f() {\n    return 1;\n  }\n}\n',
    "A.f",
    'f() {\n    return this.g(/[}]/);\n  }\n\n  g(x) {\n    return fs.stat(x);\n  }\n}\nconst fs = require("fs");\nconsole.log(new A().f());',
    '"use strict";\n\nconst fs = require("fs");\n\nclass A {\n  f() {\n    return this.g(/[}]/);\n  }\n\n  g(x) {\n    return fs.stat(x);\n  }\n}\n',
  ],
  "a.go": [
    'package a\n\nimport (\n\t"os"\n)\n\n// F is old.\nfunc (c *C) F() string {\n\treturn os.Args[0]\n}\n',
    "C.F",
    'package main\n\nimport (\n    "fmt"\n    "bytes"\n    "os"\n)\n\nfunc (c *C) F() string {\n    return bytes.Title(os.Args[0])\n}\n\nfunc main() {\n    fmt.Println(1)\n}',
    'package a\n\nimport (\n\t"bytes"\n\t"os"\n)\n\n// F is old.\nfunc (c *C) F() string {\n\treturn bytes.Title(os.Args[0])\n}\n',
  ],
  "a.rs": [
    "//! Doc.\n\nstruct A;\n\nimpl A {\n    #[inline]\n    pub fn f<'a>(&'a self) -> char {\n        'x'\n    }\n}\n",
    "A.f",
    "use std::fmt::Write;\nimpl A {\n    fn f<'a>(&'a self) -> char {\n        Self::g()\n    }\n    fn g() -> char { '}' }\n}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn f() {}\n}",
    "//! Doc.\n\nuse std::fmt::Write;\n\nstruct A;\n\nimpl A {\n    #[inline]\n    pub fn f<'a>(&'a self) -> char {\n        Self::g()\n    }\n\n    fn g() -> char { '}' }\n}\n",
  ],
  "A.java": [
    "package p;\n\nclass A {\n  @Override\n  public int f() {\n    return 1;\n  }\n}\n",
    "A.f",
    "import java.util.List;\nimport org.junit.Test;\npublic class Main {\n    public int f() {\n        return List.of().size();\n    }\n    public static void main(String[] a) {\n        f();\n    }\n}",
    "package p;\n\nimport java.util.List;\n\nclass A {\n  @Override\n  public int f() {\n    return List.of().size();\n  }\n}\n",
  ],
  "a.c": [
    "#include <stdio.h>\n#ifdef X\n#include <x.h>\n#endif\n\nstatic int\nf(int n)\n{\n\treturn n;\n}\n",
    "f",
    "#include <stdlib.h>\nstatic int\nf(int n)\n{\n\treturn g(n);\n}\nstatic int g(int n) { return abs(n); }\nint main(void) {\n\tf(1);\n}",
    "#include <stdio.h>\n#include <stdlib.h>\n#ifdef X\n#include <x.h>\n#endif\n\nstatic int g(int n) { return abs(n); }\n\nstatic int\nf(int n)\n{\n\treturn g(n);\n}\n",
  ],
  "a.cpp": [
    '#include "a.h"\n\nnamespace n {\nint A::f() const {\n  return 1;\n}\n}\n',
    "n.A.f",
    "#include <algorithm>\nnamespace n {\nint A::f() const {\n  return std::max(1, 2);\n}\n}",
    '#include "a.h"\n#include <algorithm>\n\nnamespace n {\nint A::f() const {\n  return std::max(1, 2);\n}\n}\n',
  ],
  "A.cs": [
    "using System;\n\nclass A\n{\n    /// <summary>Doc.</summary>\n    [Pure]\n    public int F()\n    {\n        return 1;\n    }\n}\n",
    "A.F",
    "using System;\nusing System.Linq;\npublic int F()\n{\n    return G();\n}\nprivate int G() => 2;",
    "using System;\nusing System.Linq;\n\nclass A\n{\n    /// <summary>Doc.</summary>\n    [Pure]\n    public int F()\n    {\n        return G();\n    }\n\n    private int G() => 2;\n}\n",
  ],
  "a.rb": [
    "# frozen_string_literal: true\n\nmodule M\n  class A\n    # Doc.\n    def f\n      1\n    end\n  end\nend\n",
    "M.A.f",
    'require "set"\nclass A\n  def f\n    if g\n      Set.new\n    end\n  rescue\n    2\n  end\n\n  def g = true\nend\nputs A.new.f',
    '# frozen_string_literal: true\n\nrequire "set"\n\nmodule M\n  class A\n    # Doc.\n    def f\n      if g\n        Set.new\n      end\n    rescue\n      2\n    end\n\n    def g = true\n  end\nend\n',
  ],
  "a.php": [
    "<?php\n\nnamespace App;\n\nclass A\n{\n    public function f()\n    {\n        return 1;\n    }\n}\n",
    "A.f",
    "<?php\nuse Lib\\Money;\npublic function f()\n{\n    return new Money(1);\n}\necho (new A)->f();\n?>",
    "<?php\n\nnamespace App;\n\nuse Lib\\Money;\n\nclass A\n{\n    public function f()\n    {\n        return new Money(1);\n    }\n}\n",
  ],
};

for (const [path, [before, name, reply, after]] of Object.entries(LANGUAGES)) {
  Deno.test(`a definition is rewritten with what it needs in ${path}`, async () => {
    assert.equal(written(await rewrite(path, before, [name, reply]))[path], after);
  });
}

Deno.test("signatures without a body and heads of several lines can be rewritten", async () => {
  for (
    const [path, name, head, rest, above, below] of [
      ["A.java", "A.f", "  int f(int a);", "", "interface A {\n", "\n}\n"],
      ["a.c", "f", "static", "\nvoid f(int a) {\n}", "", "\n"],
      ["a.js", "api.f", "  f: (a) => 1,", "", "const api = {\n", "\n};\n"],
      ["a.c", "f", "void f(int a) {", "\n}", "#ifndef X\nstatic\n#endif\n", "\n"],
      ["a.cpp", "A.A", "A::A(int a):", "\n  x(1)\n{}", "", "\n"],
      ["a.py", "A.f", "    def f(", "\n        a,\n    ): ...", "class A:\n", "\n"],
    ]
  ) {
    const renamed = (head + rest).replace(/\ba\b/, "b");
    const outcome = await rewrite(path, above + head + rest + below, [name, renamed.trimStart()]);
    assert.equal(written(outcome)[path], above + renamed + below);
  }
});

Deno.test("any jumble of a reply's lines ends in an outcome, and spares the rest of the file", async () => {
  const cases = Object.entries(LANGUAGES).map(([path, [before, name, reply]]) =>
    fc.array(fc.constantFrom(...reply.split("\n"), "```", "", "So: (", "/*"), { maxLength: 10 })
      .map((lines) => ({ path, before, name, reply: lines.join("\n") }))
  );
  const property = fc.asyncProperty(fc.oneof(...cases), async ({ path, before, name, reply }) => {
    const marker = { "a.rb": "def other\nend\n", "a.rs": "fn other() {}\n" }[path] ?? "// other\n";
    const outcome = await rewrite(path, before + marker, [name, reply]);
    if (outcome.kind === "changes") assert.ok(written(outcome)[path].endsWith(marker));
    else assert.ok(outcome.kind === "no_change" || outcome.feedback.length < 600);
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
});

Deno.test("a new C helper goes above the first rewritten function that uses it", async () => {
  const define = (name, value) => `int ${name}(void) {\n  return ${value};\n}\n`;
  const after = [define("h", 3), define("f", "h()"), define("g", 2)].join("\n");
  const outcome = await rewrite("a.c", `${define("f", 1)}\n${define("g", 1)}`, ["g", after]);
  assert.equal(written(outcome)["a.c"], after);
});

Deno.test("a C++ function that the reply puts outside the class stays outside", async () => {
  const type = (value) => `class A {\npublic:\n  int f() {\n    return ${value};\n  }\n};\n`;
  const after = `static int h() {\n  return 2;\n}\n\n${type("h()")}`;
  assert.equal(written(await rewrite("a.cpp", type(1), ["A.f", after]))["a.cpp"], after);
});

Deno.test("a new Go group of constants is added whole, if any of them is used", async () => {
  const f = (value) => `func F() int {\n\treturn ${value}\n}\n`;
  const group = "const (\n\tlow = iota\n\thigh\n)\n\n";
  const result = async (reply) => written(await rewrite("a.go", `package a\n\n${f(1)}`, ["F", reply]))["a.go"];
  assert.equal(await result(group + f("high")), `package a\n\n${group}${f("high")}`);
  assert.equal(await result(group + f(2)), `package a\n\n${f(2)}`);
});

Deno.test("a constant of one letter after the function is added if the function uses it", async () => {
  const result = async (value) =>
    written(await rewrite("a.py", "def f():\n    return 1\n", ["f", `def f():\n    return ${value}\n\nN = 3`]))["a.py"];
  assert.equal(await result("N"), "N = 3\n\n\ndef f():\n    return N\n");
  assert.equal(await result(2), "def f():\n    return 2\n");
});

Deno.test("a Ruby class gains the attributes and mixins that the reply declares and it lacks", async () => {
  const type = (top, value) => `class A\n${top}\n\n  def f\n    ${value}\n  end\nend\n`;
  const own = "  attr_reader :x";
  for (
    const [reply, top] of [
      [type("  attr_reader :x, :y", "y"), `  attr_reader :y\n${own}`],
      ["def f\n  y\nend\n\nattr_accessor :y", `  attr_accessor :y\n${own}`],
      [type(`  include Sized\n${own}`, "y"), `  include Sized\n${own}`],
      ["def f\n  y\nend\n\nputs f\nattr_reader :z", own],
    ]
  ) assert.equal(written(await rewrite("a.rb", type(own, 1), ["A.f", reply]))["a.rb"], type(top, "y"));
});

Deno.test("a PHP class gains the trait that the reply uses, once, with its import", async () => {
  const type = (top, value) => `class A\n{\n${top}    function f()\n    {\n        return ${value};\n    }\n}\n`;
  const file = (value) => `<?php\n\nuse Lib\\Logs;\n\n${type("    use Logs;\n\n", value)}`;
  for (const before of [`<?php\n\n${type("", 1)}`, file(1)]) {
    assert.equal(written(await rewrite("a.php", before, ["A.f", file("$this->log()")]))["a.php"], file("$this->log()"));
  }
});

Deno.test("an import of a type becomes that of a value only where the new code needs the value", async () => {
  const file = (names, value) => `import ${names} from "./b.ts";\n\nfunction f(): A {\n  return ${value};\n}\n`;
  for (
    const [before, asked, value, after] of [
      ["type { A, B }", "{ A }", "new A()", "{ A, type B }"],
      ["type {\n  B as C, // Why.\n  A,\n}", "{ A }", "A.one", "{\n  type B as C, // Why.\n  A,\n}"],
      ["{ type A, type B, c }", "{ A }", "c(A)", "{ A, type B, c }"],
      ["type A", "A", "new A()", "A"],
      ["type { A }", "{ A }", "make<A>()", "type { A }"],
    ]
  ) {
    assert.equal(
      written(await rewrite("a.ts", file(before, 1), ["f", file(asked, value)]))["a.ts"],
      file(after, value),
    );
  }
});

Deno.test("a new method of an object literal joins the object, whatever commas the reply has", async () => {
  for (const [opening, name] of [["const api = {", "api.f"], ["module.exports = {", "f"]]) {
    const object = (above, value) => `${opening}\n${above}  f() {\n    return ${value};\n  }\n};\n`;
    for (const head of ["g() {", "g: () => {"]) {
      for (const comma of ["", ","]) {
        const reply = `f() {\n  return this.g();\n}\n${head}\n  return 2;\n}${comma} // Two.`;
        assert.equal(
          written(await rewrite("a.js", object("", 1), [name, reply]))["a.js"],
          object(`  ${head}\n    return 2;\n  }, // Two.\n\n`, "this.g()"),
        );
      }
    }
  }
});
