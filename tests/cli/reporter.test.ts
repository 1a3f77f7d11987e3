import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Reporter } from "../../src/cli/reporter.ts";
import { Channel } from "../../src/present/stdio.ts";
import { printable, printableJson } from "../../src/present/text.ts";

/** A pipe that takes a few bytes at a time, after throwing each of `errors`. */
function pipe(errors = []) {
  const bytes = [];
  const channel = new Channel({
    isTerminal: () => false,
    writeSync(data) {
      if (errors.length > 0) throw errors.shift();
      bytes.push(...data.subarray(0, 7));
      return Math.min(data.length, 7);
    },
  });
  return { channel, text: () => new TextDecoder().decode(new Uint8Array(bytes)) };
}

function reporterOn(out, format) {
  return new Reporter({ out: out.channel, err: pipe().channel, stdinIsTerminal: false, canAsk: false }, format);
}

Deno.test("an unexpected error is one line without its stack", () => {
  const out = pipe();
  assert.equal(reporterOn(out, "json").fail(new TypeError("x is\nnot a function")), 4);
  const { kind, message } = JSON.parse(out.text()).error;
  assert.deepEqual([kind, message], ["internal", "internal error: x is not a function"]);
});

Deno.test("partial writes and a full pipe lose nothing", () => {
  const out = pipe([new Deno.errors.WouldBlock()]);
  reporterOn(out, "text").finish({ text: { exactly: "한글 and a good deal more\r\n" } });
  assert.equal(out.text(), "한글 and a good deal more\r\n");
});

Deno.test("a result that cannot be written is an error", () => {
  const reporter = reporterOn(pipe([new Error("No space left on device")]), "text");
  assert.throws(() => reporter.finish({ text: ["done"] }), { exitCode: 4, message: /No space left/ });
});

Deno.test("no text keeps a control code, and JSON keeps its value", () => {
  const control = /[^\P{Cc}\t\n]|\u202e/u;
  const unit = fc.oneof(
    fc.integer({ min: 0, max: 0xa0 }).map((code) => String.fromCharCode(code)),
    fc.constant("\u202e"),
  );
  const property = fc.property(fc.string({ unit }), (text) => {
    assert.doesNotMatch(printable(text) + printableJson(text), control);
    assert.equal(JSON.parse(printableJson(text)), text);
  });
  fc.assert(property, { seed: 1 });
});
