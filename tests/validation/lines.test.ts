import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { watchLines } from "../../src/validation/lines/watch.ts";
import { tempDir } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";
import { bytes, check, evidenceOf, listed } from "./lines-support.ts";

const pythonTest = testWith("python3");
const python = (code) => `python3 -B -W error -c 'from shop import *; ${code}'`;

pythonTest("Python: statements, clauses, signatures and lambdas", () =>
  check(
    "shop.py",
    `
 """The shop."""
 from __future__ import annotations
+import contextlib, sys
?
?# A comment.
+FEE = 2
!unused = lambda x: x + 1
-def total(n, globals=1):
+def total(n, globals=2):
?    """Kept as the docstring."""
+    assert sys._getframe().f_lineno == 10
     parts = [
         1,
+        2,
     ]
-    if n < 0: return 0
+    if n < -1: return 0
+    elif (m := n) == 1:
+        with contextlib.nullcontext(3) as three, contextlib.nullcontext():
+            for part in 1, 2:
+                n += part
!    elif n == 2:
!        pass
!    else:
!        n = 0
+    parts = {
!        part: 1
+        for part in []
?    }
+    try:
+        n = (
+            n
+            if n
!            else FEE
?        )
!    except ValueError:
         raise
+    match n:
!        case 0:
             pass
+        case _:
             return n
 class Till:
+    @staticmethod
!    def refund(fee):
!        return fee - totl
`,
    python("assert total(1) == 4 and total.__doc__"),
  ));

pythonTest("removed code counts where it stood, and a removed comment does not", () =>
  check(
    "shop.py",
    `
 def used(n):
-    n += 1
=    n += 2
-    # Gone.
     if n > 9:
#        n = 9
-        print(n)
     return n
 def unused(n):
-    n += 1
#    return n
`,
    python("used(1)"),
  ));

pythonTest(
  "a file that is never loaded has no line reached",
  () => check("shop.py", "\n!@staticmethod\n def f():\n     pass\n!X = 1\n", "true"),
);

pythonTest(
  "a space in a string is a change",
  () => check("shop.py", `\n def f():\n-    return "a b"\n!    return "a  b"\n`, python("")),
);

pythonTest("CRLF, Latin-1 and a byte order mark are kept", async () => {
  const listing = "\n # coding: latin-1\n def f():\n+    return 'é'\n def g():\n!    return 2\n";
  const encode = (text) => Buffer.from(text.replaceAll("\n", "\r\n"), "latin1");
  await check("shop.py", listing, python("assert ord(f()) == 233"), { encode });
  await check("shop.py", "\n+X = '😀'\n+Y = 1\n", python("assert len(X) == Y"), {
    encode: (text) => bytes(`\uFEFF${text}`),
  });
});

pythonTest("marks arrive from a workspace at another path, another directory and a mocked os", () => {
  const test = python(`import os; os.chdir("/"); os.mkdir = None; f()`);
  const moved = `cd .. && mv é moved && (cd moved && ${test}) && mv moved é`;
  return check("shop.py", "\n def f():\n+    return 1\n", moved);
});

const SCRIPT = `
+const FEE = 2;
!const refund = (fee) => fee - FEE;
-function total(m) {
+function total(n) {
   "use strict"
+  if (this === undefined) n = 2
?  // A comment.
-  if (n < 0) return 0;
+  if (n < -1) return 0;
+  else if (n === 2)
+    n += [1].map((x) =>
+      x + 1
     )[0]
!  else if (n === 3) n--;
   switch (n) {
!    case 0:
       return 1;
+    case 4: {
+      n = n
+        ? n
!        : FEE;
     }
   }
+  rows: for (const row of [1]) for (;;) continue rows;
   try {
     return n;
!  } catch {
!    return refund(n);
   }
 }
 class Till {
+  open = true;
!  close() {}
 }
 if (total() !== 4 || !new Till().open) throw new Error("changed");
`;

Deno.test("JavaScript, as CommonJS and as a module", async () => {
  await check("shop.cjs", SCRIPT, "node shop.cjs");
  await check("shop.mjs", SCRIPT, "node shop.mjs");
});

Deno.test("a removal between braces", () =>
  check(
    "shop.js",
    `
-function gone() {
-  return 1;
-}
=function total(n) {
#  if (n < 0) {
-    n = 0;
   }
   if (n > 9) {
#    n = 9;
-    n--;
   }
-  else n++;
=  return n;
 }
 total(1);
`,
    "node shop.js",
  ));

Deno.test("strict TypeScript, under a Deno that may not write", () =>
  check(
    "shop.ts",
    `
+export interface Item { price?: number }
 export function price(item: Item): number;
 export function price(item: Item, fee: number): number;
-export function price(item: Item, fee = 1): number {
+export function price(item: Item, fee = 0): number {
+  return item.price !== undefined &&
+      item.price > 0
+    ? item.price + fee
!    : 0;
 }
!export const free = (): Item => ({ price: 0 });
`,
    `'${Deno.execPath()}' test --no-config`,
    {
      files: {
        "shop.test.ts": `import { price } from "./shop.ts"; Deno.test("price", () => void price({ price: 1 }));`,
      },
    },
  ));

Deno.test("what cannot run is told apart from what cannot be watched", async () => {
  const added = (path) => ({ path, before: undefined, after: bytes("x\n") });
  const patch = [
    ...["README.md", "docs/use.txt", "LICENSE", "requirements.txt", "page.html", "run.sh"].map(added),
    { path: "gone.py", before: bytes("x = 1\n"), after: undefined },
    listed("noted.js", "\n-f(); // Old.\n?f(); // New.\n?/* More. */\n").change,
    listed("types.ts", "\n?export type Id = string;\n").change,
  ];
  assert.deepEqual(await evidenceOf(patch, "true"), {
    reached: [],
    unreached: [],
    notExecutable: ["README.md", "docs/use.txt", "LICENSE", "noted.js"],
    unknown: ["requirements.txt", "page.html", "run.sh", "gone.py", "types.ts"],
  });
});

Deno.test("tests take no probe, and the marks are removed", async () => {
  using folder = tempDir({ ".git/HEAD": "" });
  const [code, test] = ["a.js", "a.test.js"].map((path) => listed(path, "\n+f();\n").change);
  {
    using watch = await watchLines(folder.root, [code, test], [code]);
    assert.ok(watch.altersCode);
    assert.deepEqual(watch.changes[1], test);
  }
  assert.deepEqual([...Deno.readDirSync(folder.path(".git"))].map(({ name }) => name), ["HEAD"]);
  using watch = await watchLines(folder.root, [test], []);
  assert.equal(watch.altersCode, false);
});
