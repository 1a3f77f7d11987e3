import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { editsFromReply } from "../../src/edits/from-blocks.ts";
import { tempDir } from "../support/repo.ts";
import { assertRefused, block, edit, scopeOf, written } from "./support.ts";

const replace = (path, text, search, replacement) => edit({ [path]: text }, block(path, search, replacement));
const replaced = async (path, ...rest) => written(await replace(path, ...rest))[path];

Deno.test("new lines take the file's line endings, and others keep theirs", async () => {
  assert.equal(await replaced("a.py", "x = 1\r\ny = 2\r\n", "y = 2", "y = 3\nz = 4"), "x = 1\r\ny = 3\r\nz = 4\r\n");
  assert.equal(await replaced("a.txt", "a\r\nb\nc\r\nd\n", "a\nb\nc\nd", "a\nb\nC\nd"), "a\r\nb\nC\r\nd\n");
  assert.equal(await replaced("a.txt", "\uFEFFa\nb", "a\nb", "A\nb\nc"), "\uFEFFA\nb\nc");
  assert.equal(await replaced("a.txt", "a\nb", "b", ""), "a\n");
});

Deno.test("a Latin-1 file keeps its bytes, and refuses what it cannot hold", async () => {
  const menu = (price) => new Uint8Array(Buffer.from(`# cr\xE8me \x80\x81\nprice = ${price}\n`, "latin1"));
  assert.deepEqual((await replace("menu.py", menu(4), "price = 4", "price = 5")).changes[0].after, menu(5));
  assertRefused(await replace("menu.py", menu(4), "price = 4", "price = 5  # \uFFFD"), /Latin-1/);
  assertRefused(await replace("a.bin", Uint8Array.of(97, 10, 0, 1), "a", "b"), /binary/);
  assertRefused(await replace("a.txt", "a\n", "a", "\uD800"), /broken/);
});

Deno.test("drifted indentation shifts every line alike, and is reported", async () => {
  const method = "class A:\n    def f(self):\n        if ok:\n            go()\n";
  const outcome = await replace("a.py", method, "if ok:\n    go()", "if ok:\n    go()\n    log()");
  assert.equal(written(outcome)["a.py"], `${method}            log()\n`);
  assert.match(outcome.notes[0], /inexact/);
  assertRefused(await replace("a.py", method, "if ok:\ngo()", "if no:\ngo()"), /indentation[^]*\n {8}if ok:/);
  assertRefused(await replace("a.txt", "a\n", "    a", "b"), /indentation/);
});

Deno.test("spaces become tabs in a file that uses tabs", async () => {
  const makefile = "all:\n\techo one\n";
  for (const indent of ["", "  ", "    "]) {
    const text = await replaced("Makefile", makefile, `${indent}echo one`, `${indent}echo two\n${indent}echo three`);
    assert.equal(text, "all:\n\techo two\n\techo three\n");
  }
  assert.equal(await replaced("Makefile", makefile, "all:", "all:\n    echo 0"), "all:\n\techo 0\n\techo one\n");
  assert.equal(await replaced("a.txt", "\ta\n", "  a", "  a\n    b"), "\ta\n\t\tb\n");
  assertRefused(await replace("a.txt", "\ta\n\t\tb\n", "    a\n        b", "     c"), /uses tabs/);
});

Deno.test("a loose match leaves unnamed blanks and spacing alone", async () => {
  assert.equal(await replaced("a.txt", "a  \n\nb\nc\n", "a\nb\n", "a\nB\n"), "a  \n\nB\nc\n");
  assertRefused(await replace("a.txt", 'x = "a  b"\n', 'x = "a b"', "y"), /not in a\.txt/);
});

Deno.test("two matches are refused with their lines, unless one alone is exact", async () => {
  const text = "def first():\n    return None\n\ndef second():\n    return None\n";
  for (const search of ["    return None", "return None", "None"]) {
    assertRefused(await replace("a.py", text, search, "1"), /lines 2, 5\. Add more context/);
  }
  assert.equal(await replaced("a.txt", "  x\nx\n", "x", "y"), "  x\ny\n");
});

Deno.test("part of a line matches, but never part of a word", async () => {
  assert.equal(await replaced("a.py", "x = a - b  # sum\n", "a - b", "a + b"), "x = a + b  # sum\n");
  assertRefused(await replace("a.py", "len = 77\n", "n = 7", "n = 8"), /not in a\.py/);
});

Deno.test("bytes that an edit does not name never change", async () => {
  const encoders = {
    utf8: (text) => Buffer.from(text),
    marked: (text) => Buffer.from(`\uFEFF${text}`),
    latin1: (text) => Buffer.from(text, "latin1"),
    utf16le: (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    utf16be: (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
    everyHighByte: (text) =>
      Buffer.concat([Uint8Array.from({ length: 128 }, (_, at) => 128 + at), Buffer.from(`\n${text}`, "latin1")]),
    shiftJis: (text) => Buffer.from(`# \x8d\x87\x8cv\x81\x42\x95\x5c\n${text}`, "latin1"),
  };
  const ending = fc.constantFrom("\n", "\r\n");
  const text = fc.string({ unit: fc.constantFrom("a", "è", " ", "\t", "=", "`", "\f", "\ra", "\u00a0"), maxLength: 8 });
  const lines = fc.array(fc.tuple(text, ending).map((parts) => parts.join("")), { maxLength: 6 }).map((all) =>
    all.join("")
  );
  const file = fc.record({
    above: lines,
    below: fc.tuple(lines, text).map((parts) => parts.join("")),
    endings: fc.tuple(ending, ending, ending),
    margin: fc.constantFrom("", "  ", "\t"),
    trailing: fc.constantFrom("", " \t"),
    isExact: fc.boolean(),
    encoding: fc.constantFrom(...Object.keys(encoders)),
  });
  using folder = tempDir();
  const property = fc.asyncProperty(file, async ({ above, below, endings, margin, trailing, isExact, encoding }) => {
    const named = (middle) => [`${margin}first${trailing}`, margin + middle, `${margin}last${trailing}`];
    const bytes = (middle) =>
      new Uint8Array(encoders[encoding](above + named(middle).map((line, at) => line + endings[at]).join("") + below));
    const quoted = (middle) => named(middle).map((line) => isExact ? line : line.trim()).join("\n");
    folder.write({ "a.txt": bytes("old") });
    const outcome = await editsFromReply(block("a.txt", quoted("old"), quoted("new")), scopeOf(folder.root, ["a.txt"]));
    assert.equal(outcome.kind, "changes", outcome.feedback);
    const [{ before, after }] = outcome.changes;
    assert.deepEqual([before, after].map((side) => [...side]), [[...bytes("old")], [...bytes("new")]]);
    assert.deepEqual(Deno.readFileSync(folder.path("a.txt")), bytes("old"));
  });
  await fc.assert(property, { seed: 6, numRuns: 300 });
});

Deno.test("part of a line is never a cut number or operator, or a comment's quote of an indented line", async () => {
  for (
    const [text, search, replacement] of [
      ["x = 1.5\n", "x = 1", "x = 2"],
      ["x = 1.5 * y\n", "5 * y", "6 * y"],
      ["x = a <= b\n", "a <", "a >"],
      ["x = a ** b\n", "* b", "* c"],
      ["# was: return a - b\ndef f():\n    return a-b\n", "    return a - b", "    return a + b"],
    ]
  ) assertRefused(await replace("a.py", text, search, replacement), /not in a\.py/);
  assert.equal(await replaced("a.js", "  go(1); // x\n", "  go(1)", "  go(2)"), "  go(2); // x\n");
});

Deno.test("a change that a line already has is not made twice", async () => {
  assertRefused(await replace("a.py", "x = a + 1\n", "x = a", "x = a + 1"), /already has this change/);
  assertRefused(await replace("a.py", "x = not a\n", "a", "not a"), /already has this change/);
  assert.equal(await replaced("a.py", "x = a + 1\n", "a + 1", "a"), "x = a\n");
});

Deno.test("a loose match indents new code and docstrings, but not the inside of a new string", async () => {
  assert.equal(
    await replaced("a.py", "def f():\n    return 1\n", "return 1\n", '"""A\nb.\n"""\nreturn """x\n y\n"""\n'),
    'def f():\n    """A\n    b.\n    """\n    return """x\n y\n"""\n',
  );
  assert.equal(
    await replaced("a.go", "package a\nfunc f() {\n\tg(1)\n}\n", "    g(1)", "    g(`\n    x`)"),
    "package a\nfunc f() {\n\tg(`\n    x`)\n}\n",
  );
});

Deno.test("a string that SEARCH moved along with the code is moved back", async () => {
  assert.equal(await replaced("a.js", "  g(`\n    x\n  `);\n", "g(`\n  x", "g(`\n  y"), "  g(`\n    y\n  `);\n");
});
