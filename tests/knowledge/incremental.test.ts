import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countTerms } from "../../src/knowledge/terms.ts";
import { contextFor, openKnowledge } from "../support/knowledge.ts";
import { tempDir, tempRepo } from "../support/repo.ts";

const PATHS = [
  "pkg/__init__.py",
  "pkg/a.py",
  "pkg/b.py",
  "tests/test_a.py",
  "web/a.ts",
  "web/index.ts",
  "web/b.js",
  "notes.md",
  "tsconfig.json",
];
const TEXTS = [
  "def alpha():\n    return 1\n",
  "from .a import alpha\n\ndef beta():\n    return alpha()\n",
  "from pkg import alpha\nfrom .b import *\n",
  "export function alpha() { return 1; }\n",
  'export * from "./a.js";\n',
  'import { alpha } from "#/index";\nexport const beta = () => alpha();\n',
  '{ "compilerOptions": { "baseUrl": ".", "paths": { "#/*": ["web/*"] } } }\n',
  "# Alpha\n\nbeta\n",
  "\0binary",
  "",
];
const path = fc.constantFrom(...PATHS);
const step = fc.oneof(
  { weight: 5, arbitrary: fc.record({ write: path, text: fc.constantFrom(...TEXTS) }) },
  fc.record({ remove: path }),
  fc.record({ move: path, to: path }),
  fc.constant({ commit: true }),
);

function apply(repo, change) {
  if (change.commit) repo.commit("Mend alpha");
  else if (change.write) repo.write({ [change.write]: change.text });
  else {
    const source = change.move ?? change.remove;
    if (!exists(repo.path(source))) return;
    const text = repo.read(source);
    repo.remove(source);
    if (change.to) repo.write({ [change.to]: text });
  }
}

function exists(file) {
  try {
    return Deno.statSync(file).isFile;
  } catch {
    return false;
  }
}

async function everythingKnown(repo) {
  using knowledge = await openKnowledge(repo);
  const terms = [...countTerms("alpha beta return mend").keys()];
  return {
    files: await knowledge.files(),
    skipped: await knowledge.skipped(),
    links: (await knowledge.graph()).links,
    commits: (await knowledge.history()).commits,
    sources: await knowledge.sources(PATHS),
    metadata: await knowledge.metadata(PATHS, 30),
    references: await knowledge.references("alpha", PATHS),
    matches: [
      await knowledge.matchFiles(terms),
      await knowledge.matchMetadata(terms),
      await knowledge.matchCommits(terms),
    ],
    context: await contextFor(repo, "alpha() returns the wrong beta"),
  };
}

Deno.test("an incremental index equals a fresh one after any edits, renames and deletions", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(step, { minLength: 1, maxLength: 3 }), { minLength: 3, maxLength: 6 }),
      async (rounds) => {
        using repo = tempRepo(
          Object.fromEntries(
            [[0, 1], [1, 0], [2, 2], [3, 2], [4, 3], [5, 4], [6, 5], [8, 6]].map(([p, t]) => [PATHS[p], TEXTS[t]]),
          ),
        );
        for (const round of rounds) {
          (await openKnowledge(repo))[Symbol.dispose]();
          for (const change of round) apply(repo, change);
        }
        using fresh = tempDir();
        new Deno.Command("cp", { args: ["-R", `${repo.root}/.`, fresh.root] }).outputSync();
        fresh.remove(".clean_room");
        assert.deepEqual(await everythingKnown(repo), await everythingKnown(fresh));
      },
    ),
    { seed: 4, numRuns: 15 },
  );
});
