import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createTwoFilesPatch } from "diff";
import { tempRepo } from "../../support/repo.ts";
import { assertRefused, edit, written } from "./support.ts";

const HEADER = "--- a/a.txt\n+++ b/a.txt\n";

Deno.test("git's own diff edits, creates, deletes and renames", async () => {
  const long = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
  const files = { "a.txt": "a\nb", "gone.txt": "x\n", "old.txt": long, "crème brûlée.txt": "a\n" };
  const result = { "a.txt": "a\nB\n", "empty.txt": "", "new.txt": `${long}10\n`, "crème brûlée.txt": "b" };
  using repo = tempRepo(files);
  repo.git("rm", "-q", "gone.txt", "old.txt");
  repo.commit("Change", result);
  const outcome = await edit(files, `Here:\n\`\`\`diff\n${repo.git("diff", "-M", "HEAD~")}\`\`\`\n- done`);
  assert.deepEqual(written(outcome), { ...result, "gone.txt": undefined, "old.txt": undefined });
  assert.equal(outcome.changes.find(({ path }) => path === "new.txt").renamedFrom, "old.txt");
});

Deno.test("a hunk is placed by its text when its numbers are wrong or missing", async () => {
  for (const hunk of ["@@ -40,9 +40,2 @@\n a\n\n-b\n+B\n", "@@\n-b\n+B\n\nDone.", "@@ ... @@\na\n\n-b\n+B\nc\n"]) {
    assert.deepEqual(written(await edit({ "a.txt": "a\n\nb\nc\n" }, HEADER + hunk)), { "a.txt": "a\n\nB\nc\n" });
  }
});

Deno.test("a hunk's line number settles a tie only when it is right", async () => {
  const files = { "a.txt": "x\ny\nx\n" };
  assert.deepEqual(written(await edit(files, `${HEADER}@@ -3 +3 @@\n-x\n+z\n`)), { "a.txt": "x\ny\nz\n" });
  assertRefused(await edit(files, `${HEADER}@@ -2 +2 @@\n-x\n+z\n`), /lines 1, 3/);
});

Deno.test("a diff cannot make links or change modes", async () => {
  assertRefused(
    await edit({}, "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@\n+/etc"),
    /only text/,
  );
  assertRefused(await edit({ x: "" }, "diff --git a/x b/x\nold mode 100644\nnew mode 100755"), /only text/);
});

Deno.test("any exact diff yields the text it was made from", async () => {
  const line = fc.constantFrom("a", "b", "", "  a", "-- x", "++ y", "```", "=======", "@@", "DELETE a.txt");
  const text = fc.tuple(fc.array(line, { maxLength: 12 }), fc.constantFrom("z", "z\n"))
    .map(([lines, last]) => [...lines, last].join("\n"));
  const property = fc.asyncProperty(text, text, fc.constantFrom(0, 1, 3), async (before, after, context) => {
    fc.pre(before !== after);
    const diff = createTwoFilesPatch("a/a.txt", "b/a.txt", before, after, "", "", { context });
    assert.deepEqual(written(await edit({ "a.txt": before }, diff)), { "a.txt": after });
  });
  await fc.assert(property, { seed: 6, numRuns: 300 });
});
