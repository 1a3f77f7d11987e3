import assert from "node:assert/strict";
import { cra, startCra } from "../support/cli.ts";
import { tempRepo } from "../support/repo.ts";

/** A repository with one indexed file, and 2,000 more that are not indexed yet. */
async function halfIndexed() {
  const repo = tempRepo({ "old.py": "def old(): pass\n" });
  await cra(repo, ["index"]);
  const body = Array.from({ length: 20 }, (_, i) => `def f${i}(a):\n    return a + ${i}\n`).join("");
  repo.write(
    Object.fromEntries(Array.from({ length: 2_000 }, (_, i) => [`new/m${i}.py`, `${body}def only${i}(): pass\n`])),
  );
  return repo;
}

async function knows(repo, name) {
  const { code, stdout, stderr } = await cra(repo, ["query", "symbol", name, "--no-refresh"]);
  assert.equal(code, 0, stderr);
  return stdout.includes(".py");
}

Deno.test("a killed indexer leaves the last index, and holds up neither a second one nor a query", async () => {
  using repo = await halfIndexed();
  const first = startCra(repo, ["index", "--format", "jsonl"]);
  await first.waitFor(/"progress"/);
  first.kill("SIGSTOP");
  const second = startCra(repo, ["index"]);
  await second.waitFor(/Waiting for another/);
  assert.deepEqual([await knows(repo, "old"), await knows(repo, "only0")], [true, false]);
  first.kill("SIGKILL");
  await first.finished;
  const { code, stdout, stderr } = await second.finished;
  assert.deepEqual([code, /2,001 files/.test(stdout), /damaged|locked/.test(stderr)], [0, true, false]);
  assert.ok(await knows(repo, "only1999"));
});

Deno.test("a disk that fills up leaves the last index", async () => {
  using repo = await halfIndexed();
  const launcher = ["bash", "-c", 'trap "" XFSZ; ulimit -f 1000; exec "$@"', "limited"];
  const { code, stderr } = await startCra(repo, ["index"], { launcher }).finished;
  assert.equal(code, 4, stderr);
  assert.match(stderr, /curated\.sqlite[^]*disk space/);
  assert.deepEqual([await knows(repo, "old"), await knows(repo, "only0")], [true, false]);
  assert.doesNotMatch((await cra(repo, ["index"])).stderr, /damaged/);
  assert.ok(await knows(repo, "only1999"));
});
