import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countTokens as reference } from "gpt-tokenizer/encoding/o200k_base";
import {
  countLineTokens,
  countTokens,
  estimateTokens,
  tokensAreEstimated,
  truncateToTokens,
} from "../../src/core/tokens.ts";
import { splitLines } from "../../src/core/text.ts";
import { awkwardText } from "../support/text.ts";
import { tempDir } from "../support/repo.ts";

const expected = (text) => reference(text, { disallowedSpecial: new Set() });

Deno.test("empty text has no tokens", () => {
  assert.equal(countTokens(""), 0);
  assert.equal(tokensAreEstimated(), false);
});

Deno.test("counts equal gpt-tokenizer's on any text", () => {
  fc.assert(fc.property(awkwardText, (text) => assert.equal(countTokens(text), expected(text))), {
    seed: 1,
    numRuns: 1500,
  });
  const source = Deno.readTextFileSync(new URL("../../src/core/vocabulary.ts", import.meta.url));
  assert.equal(countTokens(source), expected(source));
});

Deno.test("each line is counted as it would be alone, whatever ends it", () => {
  const lines = fc.array(fc.tuple(awkwardText, fc.constantFrom("\n", "\r\n", "\r", "")), { maxLength: 6 });
  const check = (text) =>
    assert.deepEqual(countLineTokens(text), splitLines(text).map((line) => expected(`${line}\n`)));
  fc.assert(fc.property(lines.map((parts) => parts.flat().join("")), check), { seed: 3, numRuns: 300 });
});

Deno.test("special-token strings count as ordinary text", () => {
  assert.equal(
    countTokens('STOPS = ["<|endoftext|>", "<|im_end|>"]'),
    expected('STOPS = ["<|endoftext|>", "<|im_end|>"]'),
  );
  assert.ok(countTokens("<|endoftext|>") > 1);
});

Deno.test("long unbroken runs are counted on the high side", () => {
  const runs = fc.tuple(
    fc.constantFrom("Q", ".", " ", "漢字", "ab", "=-", "🙂", "internationalization", "\n"),
    fc.integer({ min: 100, max: 900 }),
  );
  fc.assert(
    fc.property(runs, ([unit, times]) => {
      const [ours, theirs] = [countTokens(unit.repeat(times)), expected(unit.repeat(times))];
      assert.ok(ours >= theirs && ours <= theirs * 2 + 8, `${ours} against ${theirs}`);
    }),
    { seed: 2, numRuns: 60 },
  );
  assert.ok(countTokens("Q".repeat(300_000)) >= 150_000);
});

Deno.test("the estimate is above the count for code, digits and other scripts", () => {
  for (
    const text of ["def total(items):\n    return sum(items)\n", "[1,2,3,45,6]", "漢字仮名", "🙂🙃", "Привет, мир"]
  ) {
    assert.ok(estimateTokens(text) >= expected(text), text);
  }
});

Deno.test("truncating keeps whole lines that fit", () => {
  const text = "one two three\n".repeat(50);
  assert.equal(truncateToTokens(text, 9), "one two three\n".repeat(2));
  assert.equal(truncateToTokens(text, 2), "");
  assert.equal(truncateToTokens(text, 1000), text);
});

function countInNewProcess(cache, args) {
  const script = `import { countTokens, tokensAreEstimated } from "${import.meta.resolve("../../src/core/tokens.ts")}";
    console.log(JSON.stringify([countTokens("hello there, world"), tokensAreEstimated()]));`;
  cache.write({ "count.js": script });
  const { stdout } = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", ...args, cache.path("count.js")],
    env: { CRA_CACHE_DIR: cache.root },
  }).outputSync();
  return JSON.parse(new TextDecoder().decode(stdout));
}

Deno.test("a damaged token table is built again", () => {
  using cache = tempDir({ "o200k_base.v2.table": new Uint8Array(3_000_000).fill(7) });
  const config = new URL("../../deno.json", import.meta.url).pathname;
  assert.deepEqual(countInNewProcess(cache, ["--config", config]), [4, false]);
});

Deno.test("without the tokenizer, counts are estimates and say so", () => {
  using cache = tempDir();
  assert.deepEqual(countInNewProcess(cache, ["--no-config", "--no-npm"]), [estimateTokens("hello there, world"), true]);
});
