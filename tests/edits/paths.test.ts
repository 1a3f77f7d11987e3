import assert from "node:assert/strict";
import { editsFromReply } from "../../src/edits/from-blocks.ts";
import { editsFromDefinitions } from "../../src/edits/from-definitions.ts";
import { tempDir } from "../support/repo.ts";
import { assertRefused, block, edit, scopeOf, written } from "./support.ts";

const CALC = { "lib/calc.py": "n = 1\n", "other.py": "n = 1\n" };
const change = (heading) => block(heading, "n = 1", "n = 2");

Deno.test("a base name resolves to the one file that holds the text", async () => {
  const files = { "web/ui/card.ts": "n = 1\n", "api/card.ts": "m = 1\n" };
  const outcome = await edit(files, change("card.ts"));
  assert.deepEqual(written(outcome), { "web/ui/card.ts": "n = 2\n" });
  assert.deepEqual(outcome.notes, ["Resolved card.ts to web/ui/card.ts."]);
  assertRefused(
    await edit({ ...files, "api/card.ts": "n = 1\n" }, change("card.ts")),
    /web\/ui\/card\.ts, api\/card\.ts/,
  );
  assertRefused(await edit(files, block("card.ts", "", "n = 2")), /Did you mean web\/ui\/card\.ts/);
  assert.deepEqual(written(await edit(files, block("./card.ts", "", "n = 2"))), { "card.ts": "n = 2\n" });
});

Deno.test("an invented prefix leads to the real file, never to a new one", async () => {
  for (const name of ["lib/lib/calc.py", "a/lib/calc.py", "path/to/lib/calc.py", "lib\\calc.py"]) {
    assert.deepEqual(written(await edit(CALC, change(name))), { "lib/calc.py": "n = 2\n" });
    assertRefused(await edit(CALC, block(name, "", "n = 2")), /mean lib\/calc\.py|already exists/);
  }
  assertRefused(await edit(CALC, change("src/calc.py")), /Did you mean lib\/calc\.py/);
});

Deno.test("decoration is stripped from a path", async () => {
  for (
    const heading of [
      "**calc.py**",
      "### File: calc.py",
      "`lib/calc.py`:",
      "lib/calc.py\n\n```python",
      "```python\n# lib/calc.py",
      "```python:lib/calc.py",
      "```lib/calc.py",
      "lib/calc.py:1-3",
      '<file path="lib/calc.py">',
      "In calc.py, set n to two.",
    ]
  ) assert.deepEqual(written(await edit(CALC, change(heading))), { "lib/calc.py": "n = 2\n" }, heading);
  assert.deepEqual(written(await edit({ "my notes": "n = 1\n" }, change("**my notes**"))), { "my notes": "n = 2\n" });
  assert.deepEqual(written(await edit({}, block("Create `pkg/__init__.py`:", "", ""))), { "pkg/__init__.py": "" });
});

Deno.test("prose never becomes a file name", async () => {
  for (
    const prose of [
      "Sure, this is the corrected version:",
      "very ".repeat(80),
      "x".repeat(400),
      "Done.",
      "e.g.",
      "https://x.org/a",
    ]
  ) {
    assertRefused(await edit(CALC, change(prose)), /names no file/, "malformed");
    assertRefused(await edit(CALC, block(prose, "", "x")), /names no file/, "malformed");
    assert.deepEqual(written(await edit(CALC, change(prose), { shownPaths: ["other.py"] })), { "other.py": "n = 2\n" });
  }
  for (const name of [`${"x".repeat(400)}.py`, "a\0.py"]) {
    assertRefused(await edit(CALC, block(name, "", "x")), /not a file name/);
  }
});

Deno.test("no form of edit reaches beyond the repository's own files", async () => {
  using folder = tempDir({
    "side/x.py": "def f():\n    pass\n",
    "repo/a.py": "",
    "repo/.git/config": "",
    "repo/.env": "CANARY\n",
    "repo/sub/x.py": "",
    "repo/node_modules/x/index.js": "",
  });
  const links = {
    link: "../side",
    "out.py": "../side/x.py",
    "gone.py": "../side/no.py",
    meta: ".git",
    "e.txt": ".env",
  };
  for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, folder.path(`repo/${name}`));
  const scope = scopeOf(folder.path("repo"), ["a.py", ".env", "sub", ...Object.keys(links)], { submodules: ["sub"] });
  for (
    const [path, reason] of [
      ["../side/x.py", /outside/],
      ["lib/../../side/x.py", /outside/],
      [folder.path("side/x.py"), /outside/],
      ["C:\\side\\x.py", /outside/],
      ["link/new/new.txt", /outside/],
      ["out.py", /outside/],
      ["gone.py", /link is broken/],
      [".git/config", /\.git/],
      [".GIT/config", /\.git/],
      ["x/.git./hooks/a", /\.git/],
      ["meta/config", /\.git/],
      [".clean_room/config.toml", /\.clean_room/],
      [".env", /secrets/],
      ["e.txt", /secrets/],
      ["sub/x.py", /submodule sub/],
      ["node_modules/x/index.js", /ignored/],
      ["node_modules/y/index.js", /ignored/],
      ["a.py/b.py", /is a file/],
    ]
  ) {
    const diff = `--- /dev/null\n+++ ${path}\n@@\n+x`;
    for (const reply of [block(path, "", "x"), change(path), `DELETE ${path}`, `RENAME a.py -> ${path}`, diff]) {
      assertRefused(await editsFromReply(reply, scope), reason);
    }
    assertRefused(await editsFromDefinitions([{ path, qualifiedName: "f", startLine: 1, code: "" }], scope), reason);
  }
});

Deno.test("an edit through a link inside the repository changes its target", async () => {
  using folder = tempDir(CALC);
  Deno.symlinkSync("lib/calc.py", folder.path("alias.py"));
  const scope = scopeOf(folder.root, [...Object.keys(CALC), "alias.py"]);
  assert.deepEqual(written(await editsFromReply(change("alias.py"), scope)), { "lib/calc.py": "n = 2\n" });
  assertRefused(await editsFromReply("DELETE alias.py", scope), /is a link/);
});

Deno.test("neither a new file nor a rename makes an invented folder", async () => {
  for (const name of ["b/lib/sum.py", "path/to/lib/sum.py", "lib/lib/sum.py"]) {
    for (const reply of [block(name, "", "x = 1"), `RENAME lib/calc.py -> ${name}`]) {
      assertRefused(await edit(CALC, reply), /Did you mean lib\/sum\.py/);
    }
  }
  assert.equal((await edit(CALC, "RENAME lib/calc.py -> src/lib/calc.py")).kind, "changes");
});
