// Scripts and agents were written against the release. The program may offer more than it did, and nothing less.
import assert from "node:assert/strict";
import { runProgram } from "../support/cli.ts";
import { OBSERVERS } from "./observe.ts";
import { readFixture } from "./shop.ts";

for (const [part, released] of Object.entries(readFixture("contract.json"))) {
  Deno.test(`nothing is lost of the released ${part}`, async () => {
    const today = await OBSERVERS[part]();
    const lost = Object.entries(released).flatMap(([name, facts]) =>
      facts.filter((fact) => !today[name]?.includes(fact)).map((fact) => `${name}: ${fact}`)
    );
    assert.deepEqual(lost, []);
  });
}

Deno.test("the released event types hold, and extensions written for the release still compile", async () => {
  const check = [Deno.execPath(), "check", "--quiet", "tests/released/types/"];
  const { code, stderr } = await runProgram({ root: new URL("../../", import.meta.url) }, check, {
    env: { NO_COLOR: "1" },
  });
  assert.equal(code, 0, stderr);
});
