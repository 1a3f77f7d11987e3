import assert from "node:assert/strict";
import { readChangedLines } from "../../src/git/recent-work.ts";
import { tempRepo } from "../support/repo.ts";

Deno.test("a changed notebook is named without the lines of its JSON", async () => {
  const files = (value) => ({
    "a.py": `x = 1\ny = ${value}\n`,
    "a.ipynb": JSON.stringify({ cells: [{ cell_type: "code", source: [`y = ${value}`] }] }, null, 1),
  });
  using repo = tempRepo(files(1));
  repo.write(files(20));
  const changed = await readChangedLines(repo.root, ["a.py", "a.ipynb"]);
  assert.deepEqual(Object.fromEntries(changed), { "a.py": [[2, 2]], "a.ipynb": [] });
});
