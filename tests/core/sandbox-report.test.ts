import assert from "node:assert/strict";
import { describeConfinement } from "../../src/core/sandbox-report.ts";

Deno.test("a confinement is told with what it lacks, and Seatbelt as untested", () => {
  const told = (mechanism, enforced, not_enforced) => describeConfinement({ mechanism, enforced, not_enforced });
  assert.equal(told("landlock", ["writes"], ["network"]), "landlock; enforced: writes; not enforced: network");
  assert.equal(told("seatbelt", ["writes", "keys"], []), "seatbelt (untested); enforced: writes, keys");
  assert.equal(told("none", [], ["writes"]), "no sandbox, so nothing is enforced");
});
