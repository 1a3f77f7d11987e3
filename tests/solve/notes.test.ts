import assert from "node:assert/strict";
import { ProjectNotes } from "../../src/context/project-notes.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { tempDir, tempRepo, testRun } from "../support/repo.ts";

async function notesOf(repo, paths = [], tokens = 4_000) {
  const run = testRun(repo);
  const text = (await ProjectNotes.load(run)).near(paths, tokens);
  return { text, warnings: run.warnings() };
}

Deno.test("the notes of every folder around a file apply, the nearest last, and no others", async () => {
  using repo = tempRepo({
    "AGENTS.md": "Top.",
    "shop/CLAUDE.md": "\uFEFFShop.\r\n@../docs/money.md\r\n",
    "shop/pay/AGENTS.md": "Pay. See @/docs/money.md.",
    "shopping/AGENTS.md": "Other. @gone.md",
    "docs/money.md": "Cents.",
  });
  assert.deepEqual(await notesOf(repo, ["shop/pay/new/card.py"]), {
    text: "Project notes:\nTop.\n\nFor the files in shop/:\nShop.\n\nFrom docs/money.md:\nCents.\n\n" +
      "For the files in shop/pay/:\nPay. See @/docs/money.md.",
    warnings: [],
  });
  assert.equal((await notesOf(repo, ["main.py"])).text, "Project notes:\nTop.");
});

Deno.test("long notes share their room, and short ones stay whole", async () => {
  const long = (word) => Array.from({ length: 300 }, (_, n) => `${word} rule ${n}.`).join("\n");
  using repo = tempRepo({ "AGENTS.md": long("Top"), "a/AGENTS.md": long("Outer"), "a/b/AGENTS.md": "Inner rule." });
  for (const tokens of [0, 20, 60, 150, 600]) {
    const { text } = await notesOf(repo, ["a/b/c.py"], tokens);
    assert.ok(countTokens(text) <= tokens, text);
    if (tokens >= 20) assert.match(text, /Inner rule/);
    if (tokens >= 150) assert.match(text, /Top rule 3/);
    if (tokens >= 600) assert.match(text, /Outer rule 3/);
  }
});

Deno.test("imports nest and may go in circles, and code and mentions are none", async () => {
  using repo = tempRepo({
    "AGENTS.md": "Ask @alice or a@b.md, not `@docs/no.md`.\n```\n@docs/no.md\n```\nScripts: @package.json",
    "CLAUDE.md": "The same again.\n@AGENTS.md\n@docs/a\\ b.md",
    "docs/a b.md": "A.\n@b.md",
    "docs/b.md": "B.\n@a\\ b.md\n@../CLAUDE.md",
    "docs/no.md": "canary",
    "package.json": '{ "name": "@docs/no.md" }',
  });
  const { text, warnings } = await notesOf(repo);
  assert.match(text, /Ask @alice[^]*"name"[^]*a b.md:\nA\.\n\nFrom docs\/b.md:\nB\./);
  assert.deepEqual([text.match(/Ask|A\.|canary/g), warnings], [["Ask", "A."], []]);
});

Deno.test("an import never leaves the repository, nor reads what is withheld", async () => {
  using outside = tempDir({ "private.md": "canary" });
  const escapes = [outside.path("private.md"), `../${outside.root.split("/").at(-1)}/private.md`, "~/private.md"];
  const imports = [...escapes, "link.md", "out/private.md", "env.md", "gone.md", ".env", "plan.md", "local.json"];
  using repo = tempRepo({
    "CLAUDE.md": [...imports, ".git/config", "docs"].map((path) => `@${path}\n`).join("") + "Kept.",
    ".craignore": "plan.md\n",
    ".gitignore": "local.json\n",
    ".env": "KEY=canary",
    "plan.md": "canary",
    "local.json": '"canary"',
  });
  Deno.symlinkSync(outside.path("private.md"), repo.path("link.md"));
  Deno.symlinkSync(outside.root, repo.path("out"));
  Deno.symlinkSync(".env", repo.path("env.md"));
  const { text, warnings } = await notesOf(repo);
  assert.doesNotMatch(text, /canary|repositoryformatversion/);
  assert.match(text, /Kept/);
  assert.equal(warnings.length, 7);
});
