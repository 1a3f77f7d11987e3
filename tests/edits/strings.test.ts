import assert from "node:assert/strict";
import { replaceString, writeText } from "../../src/edits/from-strings.ts";
import { editOutcome } from "../../src/edits/outcome.ts";
import { tempDir } from "../support/repo.ts";
import { scopeOf, written } from "./support.ts";

async function after(text, work) {
  using folder = tempDir({ "a.py": text });
  return written(await editOutcome(scopeOf(folder.root, ["a.py"]), async (draft) => void await work(draft)))["a.py"];
}

const replaced = (text, old, fresh, everywhere) =>
  after(text, (draft) => replaceString(draft, "a.py", { old, fresh, everywhere }));

Deno.test("a whole new text is written as given, with its trailing spaces and last newline", async () => {
  assert.equal(await after("a  \r\nb \r\n", (draft) => writeText(draft, "a.py", "a\nb\n")), "a\r\nb\r\n");
  assert.equal(await after("a\nb", (draft) => writeText(draft, "a.py", "a  \nb\n")), "a  \nb\n");
});

Deno.test("new lines that are meant to stand further out are not indented", async () => {
  const loop = "def f(x):\n    for i in x:\n        t += i\n";
  assert.equal(await replaced(loop, "t += i", "t += i\n    return t"), `${loop}    return t\n`);
  assert.equal(await replaced(loop, "t += i", "t += i\ndef g():\n    pass"), `${loop}def g():\n    pass\n`);
  assert.equal(
    await replaced(loop, "t += i", "add(\n    i,\n)"),
    loop.replace("t += i", "add(\n            i,\n        )"),
  );
});

Deno.test("every place includes a word after an escape, and the words that a prefix starts", async () => {
  assert.equal(await replaced('foo = "a\\nfoo"\n', "foo", "bar", true), 'bar = "a\\nbar"\n');
  assert.equal(await replaced("old_a = old_b\n", "old_", "new_", true), "new_a = new_b\n");
  assert.equal(await replaced("id_ = id_of\n", "id_", "key", true), "key = id_of\n");
});
