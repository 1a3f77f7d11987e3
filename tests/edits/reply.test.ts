import assert from "node:assert/strict";
import { partReasoning } from "../../src/models/reasoning.ts";
import { withoutAnswer } from "../../src/solve/strategies/strategy.ts";
import { assertRefused, block, edit, written } from "./support.ts";

const N = { "a.py": "n = 1\n" };

Deno.test("fences inside an edit belong to the file", async () => {
  const reply = "```\n" + block("guide.md", "```sh\nmake old\n```", "```sh\nmake new\n```") + "```\n";
  const outcome = await edit({ "guide.md": "Run:\n```sh\nmake old\n```\nDone.\n" }, reply);
  assert.deepEqual(written(outcome), { "guide.md": "Run:\n```sh\nmake new\n```\nDone.\n" });
});

Deno.test("a divider in the content is told from the block's own", async () => {
  const notes = "Install\n=======\nuse pip";
  const heading = await edit({ "n.rst": `${notes}\n` }, block("n.rst", notes, "Install\n=======\nuse uv"));
  assert.deepEqual(written(heading), { "n.rst": "Install\n=======\nuse uv\n" });
  const conflict = "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> topic";
  const merged = await edit({ "a.py": `${conflict}\ny = 0\n` }, block("a.py", conflict, "x = 3"));
  assert.deepEqual(written(merged), { "a.py": "x = 3\ny = 0\n" });
  assert.deepEqual(written(await edit({}, block("n.rst", "", notes))), { "n.rst": `${notes}\n` });
});

Deno.test("a stray divider is never written", async () => {
  assertRefused(await edit({ "a.txt": "one\n" }, block("a.txt", "one", "two\n=======")), /ambiguous/);
  assertRefused(await edit(N, block("a.py", "n = 1", "n = 2\n=======\nn = 3")), /ambiguous/);
  assertRefused(await edit({}, block("b.sh", "", "x\n=======\ny")), /ambiguous/);
});

Deno.test("a file that documents the format can be edited", async () => {
  const [before, after] = ["b", "c"].map((text) => block("x", "a", text));
  const outcome = await edit({ "doc.md": before }, block("doc.md", before.trimEnd(), after.trimEnd()));
  assert.deepEqual(written(outcome), { "doc.md": after });
});

Deno.test("slightly wrong markers are accepted", async () => {
  for (
    const reply of [
      "a.py\n<<<<<< SEARCH\nn = 1\n======\nn = 2\n>>>>>> REPLACE",
      "a.py\n<<<<<<<< SEARCH  \nn = 1\n========  \nn = 2\n>>>>>>>> REPLACE  ",
      "a.py\n<<<<<<< SEARCH>\nn = 1\n=======\nn = 2\n>>>>>>> REPLACE>",
      "1. a.py\n   <<<<<<< SEARCH\n   n = 1\n   =======\n   n = 2\n   >>>>>>> REPLACE",
      block("a.py", "n = 1", "n = 2").replaceAll("\n", "\r\n"),
    ]
  ) assert.deepEqual(written(await edit(N, reply)), { "a.py": "n = 2\n" });
});

Deno.test("a reply with a broken or missing edit is malformed, even beside a good one", async () => {
  const good = block("a.py", "n = 1", "n = 2");
  for (
    const reply of [
      "No changes needed.",
      "a.py\n<<<<<<< SEARCH\nn = 1\n>>>>>>> REPLACE",
      `${good}a.py\n<<<<<<< SEARCH\nn = 2\n=======\nn =`,
      `${good}a.py\nn = 2\n=======\nn = 3\n>>>>>>> REPLACE`,
      `${good}<< SEARCH\nn = 2`,
      "@@ -1 +1 @@\n-n = 1\n+n = 2",
    ]
  ) assertRefused(await edit(N, reply), /<<<<<<< SEARCH/, "malformed");
});

Deno.test("drafts in reasoning are ignored", async () => {
  const [draft, final] = [7, 8].map((n) => block("a.py", "n = 1", `n = ${n}`));
  for (
    const reply of [
      `<think>\n${draft}</think>\n${final}`,
      `${draft}</think>\n${final}`,
      `${draft}So be it.</think>\n${final}`,
      `${draft}That works.</think>Here it is:\n${final}`,
      `${draft}- that works.</think>\n${final}`,
      `[THINK]\n${draft}[/THINK]\n${final}`,
      `<think>${draft.trimEnd()}</think>${final}`,
      `<think>\n<<<<<<< SEARCH\nhm\n</think>\n${final}`,
    ]
  ) assert.deepEqual(written(await edit(N, reply)), { "a.py": "n = 8\n" });
  for (const reply of [`<think>\n${draft}${final}`, `Okay. <think>\n${draft}`]) {
    assertRefused(withoutAnswer(partReasoning(reply)), /reasoning/, "malformed");
    assert.equal(partReasoning(reply).text, "");
  }
});

Deno.test("reasoning tags inside an edit are kept", async () => {
  const text = 'tag = "<think>"\nend = """\n</think>\n<think>\n"""';
  const outcome = await edit(N, `<think>hm</think>\n${block("a.py", "n = 1", text)}`);
  assert.deepEqual(written(outcome), { "a.py": `${text}\n` });
});

Deno.test("a failing edit is named, with the nearest real lines", async () => {
  const filler = Array.from({ length: 40 }, (_, n) => `v${n} = ${n}\n`).join("");
  const files = { ...N, "b.py": `${filler}def total(items):\n    return sum(items)\n` };
  const reply = block("a.py", "n = 1", "n = 2") + block("b.py", "v0 = 0", "v0 = 1") +
    block("b.py", "def total(items):\n    return sum(item)", "pass");
  const outcome = await edit(files, reply);
  assertRefused(outcome, /^Edit 3 of 3.*not in b\.py: return sum\(item\)\n[^]*\n {4}return sum\(items\)$/);
  assert.ok(outcome.feedback.length < 300);
});

Deno.test("later edits see earlier ones and go on in the same file", async () => {
  const reply = block("a.py", "n = 1", "n = 2") + block("", "n = 2", "n = 3");
  assert.deepEqual(written(await edit({ ...N, "b.py": "n = 2\n" }, reply)), { "a.py": "n = 3\n" });
});

Deno.test("edits that change nothing say so", async () => {
  assert.deepEqual(await edit(N, block("a.py", "n = 1", "n = 1")), { kind: "no_change" });
});

Deno.test("an empty SEARCH creates a file but never overwrites one", async () => {
  assertRefused(await edit(N, block("a.py", "", "x = 1")), /already exists/);
  assert.deepEqual(written(await edit(N, block("pkg/sub/new.py", "", "x = 1"))), { "pkg/sub/new.py": "x = 1\n" });
  assert.deepEqual(written(await edit({ "e.py": "" }, block("e.py", "", "x = 1"))), { "e.py": "x = 1\n" });
  assertRefused(await edit(N, block("A.py", "", "x = 1")), /beside a\.py/);
  assertRefused(await edit(N, block("x.d", "", "1") + block("x.d/y.txt", "", "2")), /beside x\.d/);
});

Deno.test("empty, emptied and deleted files stay distinct", async () => {
  const reply = block("pkg/__init__.py", "", "") + block("todo.txt", "a\nb", "") + "DELETE old.py";
  const outcome = await edit({ "todo.txt": "a\nb\n", "old.py": "x = 1\n" }, reply);
  assert.deepEqual(written(outcome), { "old.py": undefined, "pkg/__init__.py": "", "todo.txt": "" });
});

Deno.test("a renamed file names its origin, and can be edited under its new name", async () => {
  const outcome = await edit(N, `RENAME a.py -> b.py\nRENAME b.py -> lib/c.py\n${block("lib/c.py", "n = 1", "n = 2")}`);
  assert.deepEqual(written(outcome), { "a.py": undefined, "lib/c.py": "n = 2\n" });
  assert.equal(outcome.changes[1].renamedFrom, "a.py");
  assertRefused(await edit({ ...N, "b.py": "" }, "RENAME a.py -> b.py"), /already exists/);
  assertRefused(await edit({ "lib/a.py": "" }, "DELETE a.py"), /Did you mean lib\/a\.py/);
  assertRefused(await edit(N, "DELETE a.py and b.py"), /one a line/, "malformed");
});

Deno.test("a request for context is read wherever it stands", async () => {
  const json = '{"status": "insufficient_context", "reason": "no {x}", "missing_files": ["b.py", 3], ' +
    '"missing_symbols": "f",}';
  assert.deepEqual(await edit(N, `I need more.\n\`\`\`json\n${json}\n\`\`\``), {
    kind: "insufficient_context",
    request: { reason: "no {x}", missing_files: ["b.py"], missing_symbols: ["f"], missing_tests: [] },
  });
  assert.equal((await edit({ "a.txt": "x\n" }, block("a.txt", "x", json))).kind, "changes");
});

Deno.test("an edit that a reply repeats is made once in each file", async () => {
  const [first, second] = ["a.py", "b.py"].map((path) => block(path, "n = 1", "n = 1\nm = 2"));
  const outcome = await edit({ ...N, "b.py": "n = 1\n" }, `${first}${second}To sum up:\n${first}`);
  assert.deepEqual(written(outcome), { "a.py": "n = 1\nm = 2\n", "b.py": "n = 1\nm = 2\n" });
  assert.deepEqual(outcome.notes, ["a.py: a repeated edit was made once."]);
  const [there, back] = [block("a.py", "n = 1", "n = 2"), block("a.py", "n = 2", "n = 1")];
  assert.deepEqual(written(await edit(N, there + back + there)), { "a.py": "n = 2\n" });
});

Deno.test("a fence around a new file's code is refused, and kept in a document", async () => {
  const text = "```js\nx = 1\n```";
  for (const path of ["b.js", "ci.yml", "Dockerfile"]) assertRefused(await edit(N, block(path, "", text)), /fence/);
  assert.deepEqual(written(await edit(N, block("b.md", "", text))), { "b.md": `${text}\n` });
});

Deno.test("a deleted file can be created anew", async () => {
  assert.deepEqual(written(await edit(N, `DELETE a.py\n${block("a.py", "", "x = 2")}`)), { "a.py": "x = 2\n" });
});
