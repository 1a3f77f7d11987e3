// Tests need only Deno, Node and git. One that needs more is skipped where that is absent, and its name says why.

/** Tools that `command -v` cannot find. */
const PROBES = {
  "pytest": "python3 -c 'import pytest'",
  "@vitest/coverage-v8": `test -d "$(dirname "$(command -v vitest)")/../@vitest/coverage-v8"`,
};
const known = new Map();

function isInstalled(tool) {
  if (!known.has(tool)) {
    const args = ["-c", PROBES[tool] ?? `command -v ${tool}`];
    known.set(tool, new Deno.Command("sh", { args, stdout: "null", stderr: "null" }).outputSync().success);
  }
  return known.get(tool);
}

/** `Deno.test` for a test that runs these programs. Under CRA_TEST_ALL it is never skipped. */
export function testWith(...tools) {
  const absent = Deno.env.get("CRA_TEST_ALL") ? [] : tools.filter((tool) => !isInstalled(tool));
  const reason = absent.length > 0 ? ` (skipped: needs ${absent.join(", ")})` : "";
  return (name, body) => Deno.test(name + reason, { ignore: absent.length > 0 }, body);
}

/** For a test that opens a pseudo-terminal, which Python does for it. */
export const terminalTest = (name, body) => testWith("python3")(name, body);
