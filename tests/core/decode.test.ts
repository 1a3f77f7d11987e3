import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import * as fc from "fast-check";
import { decodeKnownText, decodeText } from "../../src/core/decode.ts";

const utf16le = (text) => Buffer.from(text, "utf16le");
const latin1 = (text) => Buffer.from(text, "latin1");

Deno.test("UTF-8 is always itself, even where it looks like something else", () => {
  const assertRead = (text) => assert.deepEqual(decodeText(Buffer.from(text)), { text, encoding: "utf-8" });
  ["", "MZ = 1\n", "GIF89a", "\x1b[31mred\x1b[0m", "a +AGE- b", "# coding: latin-1\né"].forEach(assertRead);
  const texts = fc.string({ unit: "binary" }).filter((text) => !/^\uFEFF|\0/.test(text));
  fc.assert(fc.property(texts, assertRead), { seed: 1 });
});

Deno.test("a byte order mark gives the encoding, and is no part of the text", () => {
  for (const text of ["", "a", "购物车"]) {
    assert.deepEqual(decodeText(Buffer.from(`\uFEFF${text}`)), { text, encoding: "utf-8" });
    assert.deepEqual(decodeText(utf16le(`\uFEFF${text}`)), { text, encoding: "utf-16le" });
    assert.deepEqual(decodeText(utf16le(`\uFEFF${text}`).swap16()), { text, encoding: "utf-16be" });
  }
});

Deno.test("what is meant to be text is read as UTF-16 without a mark", () => {
  for (const text of ["fix it", '{"context_window": 8192}', "Größe der Übersicht 😀\r\n".repeat(200)]) {
    assert.deepEqual(decodeKnownText(utf16le(text)), { text, encoding: "utf-16le" });
    assert.deepEqual(decodeKnownText(utf16le(text).swap16()), { text, encoding: "utf-16be" });
  }
});

Deno.test("one byte makes a file Windows-1252, however short the file or late the byte", () => {
  for (const text of ["è", "café", "# crème\nprice = 4\n", `${"x = 1\n".repeat(50_000)}# é\n`]) {
    assert.deepEqual(decodeText(latin1(text)), { text, encoding: "windows-1252" });
  }
  assert.equal(decodeText(latin1("it\x92s 5 \x80")).text, "it’s 5 €");
});

Deno.test("binary content is not text", () => {
  const noise = createHash("shake256", { outputLength: 4096 }).digest();
  const samples = ["a\0", "a\0b", `${"x = 1\n".repeat(1000)}\0`, "\xff\xfe\0\0a\0\0\0"];
  for (const bytes of [noise, ...samples.map(latin1)]) {
    assert.equal(decodeText(bytes) ?? decodeKnownText(bytes), undefined);
  }
});
