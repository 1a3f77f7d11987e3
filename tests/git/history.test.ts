import assert from "node:assert/strict";
import { readAdditions } from "../../src/git/history.ts";
import { tempRepo } from "../support/repo.ts";

function commit(repo, files = {}) {
  repo.write(files);
  repo.git("add", "-A");
  repo.git("commit", "-qm", "More");
  return repo.git("rev-parse", "HEAD").trim();
}

Deno.test("a name keeps the white space at its end, and may look like a part of the header", async () => {
  const paths = ["a", "a ", "a\u00a0", "a\u3000", "a\t", " a", "x b/y", "x b/y b/z ", 'q" ', "c\\\\d", "l\u2028s"];
  using repo = tempRepo(Object.fromEntries(paths.map((path) => [path, "x\n"])));
  const hash = commit(repo, Object.fromEntries(paths.map((path, at) => [path, `x\n${at}\n`])));
  const found = await readAdditions(repo.root, [hash], paths);
  assert.deepEqual(
    new Map(found.map(({ path, lines }) => [path, lines])),
    new Map(paths.map((path, at) => [path, [`${at}`]])),
  );
});

Deno.test("added lines are found even where they look like a diff", async () => {
  const lines = [
    "++ b/other\t",
    "diff --git a/x b/x",
    "@@ -1 +1 @@",
    "f".repeat(40),
    "\\ No newline",
    "",
    "a\rb\r",
    "z",
  ];
  using repo = tempRepo({ odd: "-- a/other\n- \nlast" });
  const first = commit(repo, { odd: lines.join("\n") });
  const second = commit(repo, { odd: "" });
  assert.deepEqual(await readAdditions(repo.root, [second, first], ["odd"]), [
    { hash: second, path: "odd", lines: [] },
    { hash: first, path: "odd", lines },
  ]);
});

Deno.test("a file that is deleted, binary, empty or only made executable adds nothing", async () => {
  using repo = tempRepo({ gone: "x\n", binary: "\0a", mode: "x\n", typed: "x\n" });
  for (const path of ["gone", "typed"]) Deno.removeSync(repo.path(path));
  Deno.symlinkSync("mode", repo.path("typed"));
  Deno.chmodSync(repo.path("mode"), 0o755);
  const hash = commit(repo, { binary: "\0b", empty: "", fresh: "y\n" });
  assert.deepEqual(await readAdditions(repo.root, [hash], ["binary", "empty", "fresh", "gone", "mode", "typed"]), [
    { hash, path: "fresh", lines: ["y"] },
    { hash, path: "typed", lines: ["mode"] },
  ]);
});
