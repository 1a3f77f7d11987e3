import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createTwoFilesPatch } from "diff";
import { tempRepo } from "../support/repo.ts";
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

Deno.test("a diff is never applied without a change that fell outside its hunks", async () => {
  const files = { "a.txt": "a\n```\nDELETE FROM x;\nb\n" };
  for (
    const reply of [
      `${HEADER}@@\n-a\n+A\n\`\`\`\nDELETE FROM x;\n-b\n+B\n`,
      `${HEADER}@@\n-\`\`\`\nDELETE FROM x;\n+  c\n`,
      `\`\`\`diff\n${HEADER}@@\n-a\n+A\n\`\`\`\nand\n\`\`\`diff\n-b\n\`\`\``,
      "--- /dev/null\n+++ b/n.txt\n@@ -0,0 +1,3 @@\n+x\ny\nz\n",
    ]
  ) assertRefused(await edit(files, reply), /outside every hunk/, "malformed");
  const prose = `\`\`\`diff\n${HEADER}@@\n-a\n+A\n\`\`\`\n---\n- one\n-   two\n+ three\n--flag`;
  assert.equal((await edit(files, prose)).kind, "changes");
});

Deno.test("context below a blank line without its space still places a hunk", async () => {
  const outcome = await edit({ "a.txt": "x\n\ny\nx\n\nz\n" }, `${HEADER}@@ -1,3 +1,3 @@\n-x\n+X\n\n z\n`);
  assert.deepEqual(written(outcome), { "a.txt": "x\n\ny\nX\n\nz\n" });
});

Deno.test("an insertion that has no place is refused, and creates no file", async () => {
  const files = { "a.txt": "a\nb\n" };
  assertRefused(await edit(files, "--- a/b.txt\n+++ b/b.txt\n@@ -1,0 +2 @@\n+x\n"), /b\.txt does not exist/);
  assertRefused(await edit(files, `${HEADER}@@ -20,0 +21 @@\n+x\n`), /has no place/);
});

Deno.test("two spellings of one name in a diff's header are no rename", async () => {
  const diff = (from, to) => edit({ "lib/a.txt": "a\n" }, `--- a/${from}\n+++ b/${to}\n@@\n-a\n+b\n`);
  for (const names of [["lib/a.txt", "a.txt"], ["lib/a.txt", "lib/lib/a.txt"], ["lib/a.txt.orig", "lib/a.txt"]]) {
    assert.deepEqual(written(await diff(...names)), { "lib/a.txt": "b\n" });
  }
  assert.deepEqual(written(await diff("lib/a.txt", "lib/b.txt")), { "lib/a.txt": undefined, "lib/b.txt": "b\n" });
});

Deno.test("a diff deletes a file only if the lines that it removes are the file's", async () => {
  const remove = (hunk) => edit({ "a.txt": "a\r\n\r\n  b\r\n" }, `--- a/a.txt\n+++ /dev/null\n${hunk}`);
  for (const hunk of ["@@ -1,3 +0,0 @@\n-a\n-\n-  b\n", "@@\n-a\n\n-b\n", ""]) {
    assert.deepEqual(written(await remove(hunk)), { "a.txt": undefined });
  }
  for (const hunk of ["@@ -1 +0,0 @@\n-a\n", "@@\n-x\n-y\n"]) assertRefused(await remove(hunk), /not the file's/);
  assertRefused(await remove("@@\n a\n-\n-  b\n"), /keeps or adds lines/);
});

Deno.test("a bullet below an unfenced hunk is not taken as a change", async () => {
  const files = { "a.txt": "a\nb\n" };
  for (const header of ["@@", "@@ -1 +1 @@"]) {
    for (const prose of ["+ Upper case", "\n+ **Upper** case\n+ Done", "- b"]) {
      assertRefused(await edit(files, `${HEADER}${header}\n-a\n+A\n${prose}\n`), /change or a remark/, "malformed");
    }
  }
  for (
    const [reply, text] of [
      [`${HEADER}@@ -1 +1,2 @@\n-a\n+A\n+ c\n`, "A\n c\nb\n"],
      [`~~~diff\n${HEADER}@@\n-a\n+A\n+ c\n~~~`, "A\n c\nb\n"],
      [`${HEADER}@@\n-a\n+/*\n+ */\n`, "/*\n */\nb\n"],
      [`${HEADER}@@\n- a\n+ A\n`, "A\nb\n"],
    ]
  ) assert.deepEqual(written(await edit(files, reply)), { "a.txt": text });
});

Deno.test("a mode in a diff is noted or refused, never passed over", async () => {
  const script = (mode) => `new file mode ${mode}\n--- /dev/null\n+++ b/x.sh\n@@\n+ls\n`;
  const notes = async (mode) => (await edit({}, `diff --git a/x.sh b/x.sh\n${script(mode)}`)).notes;
  assert.match((await notes(100755)).join(), /x\.sh: not made executable/);
  assert.deepEqual(await notes(100644), []);
  assertRefused(await edit({}, script(100755)), /only text/);
  for (const above of ["diff --git a/a.txt b/a.txt", "old mode 100644"]) {
    assertRefused(await edit({ "a.txt": "a\n" }, `${above}\nnew mode 100755\n${HEADER}@@\n-a\n+b\n`), /only text/);
  }
});
