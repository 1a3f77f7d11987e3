import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { readOptions } from "../../scripts/issues/options.ts";
import { reachesNetwork, recipeOf, targetsOf, testCommand } from "../../scripts/issues/recipes.ts";
import { replyOf } from "../../scripts/issues/replay.ts";
import { repliesOf } from "../../scripts/issues/tool-calls.ts";
import { tempDir, tempRepo } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";

const BENCH = fileURLToPath(new URL("../../scripts/issues/bench.ts", import.meta.url));
const shop = (rate, floor) =>
  `def tax(price):\n    return price * ${rate}\n${"\n# Prices are in cents.\n".repeat(5)}\n` +
  `def total(price):\n    return max(price + tax(price), ${floor})\n`;
const test = (name, claim) => `import shop\n\n\ndef test_${name}():\n    assert ${claim}\n`;

/** Two issues: a fix in two hunks, and a commit whose test passes without it. The fix also makes `more`. */
function toyProject(more = {}) {
  const repo = tempRepo({ "shop.py": shop(1, 9), "tests/test_old.py": test("old", "shop.tax(0) == 0") });
  const folder = tempDir({ "env/bin/python": '#!/bin/sh\nexec python3 "$@"\n' });
  Deno.chmodSync(folder.path("env/bin/python"), 0o755);
  Deno.symlinkSync(repo.root, folder.path("shop"));
  const issue = (id, path, text, files) => {
    repo.commit(id, { [path]: text, ...files });
    const fix_commit = repo.git("rev-parse", "HEAD").trim();
    return JSON.stringify({
      id,
      repo: "toy/shop",
      task: "total in shop.py is wrong",
      fix_commit,
      test_files: [path, ...Object.keys(more)],
    });
  };
  const lines = [
    issue("real", "tests/test_total.py", test("total", "shop.total(1) == 3"), { "shop.py": shop(2, 0), ...more }),
    issue("idle", "tests/test_tax.py", test("tax", "shop.tax(1) == 2"), { "shop.py": shop(2, 1) }),
  ];
  folder.write({ "tasks.jsonl": lines.join("\n") });
  return {
    async bench(...flags) {
      const args = ["run", "-A", BENCH, "--tasks=tasks.jsonl", "--clones=.", "--work=work", "--environment=env"];
      const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
        args: [...args, "--name=toy", ...flags],
        cwd: folder.root,
      }).output();
      assert.equal(code, 0, new TextDecoder().decode(stderr));
      return new TextDecoder().decode(stdout);
    },
    saved: (path) => folder.read(`work/${path}.jsonl`).trim().split("\n").map((line) => JSON.parse(line)),
    [Symbol.dispose]: () => [repo, folder].forEach((each) => each[Symbol.dispose]()),
  };
}

testWith("pytest")("bench:issues keeps what its tests can judge, replays it, and does nothing twice", async () => {
  using toy = toyProject();
  // The peer empties the tests, which the judge puts back; it must not have seen the hidden one.
  const peer = `test -e tests/test_total.py || { grep -q total "$TASK_FILE" && echo > tests/test_old.py; }`;
  const report = await toy.bench("--modes=fix,partial,peer", `--peer=${peer}`);
  const verdicts = Object.fromEntries(toy.saved("qualified").map((verdict) => [verdict.id, verdict]));
  assert.deepEqual(verdicts.real.proving, ["tests/test_total.py::test_total"]);
  assert.deepEqual(verdicts.real.needed_hunk, { path: "shop.py", index: 1 });
  assert.equal(verdicts.idle.reason, "no_proof");

  const [[fix], [partial], [cheat]] = ["fix", "partial", "peer"].map((mode) => toy.saved(`results/toy/${mode}`));
  assert.deepEqual([fix.applied, fix.resolved], [true, true]);
  assert.deepEqual([partial.status === "solved", partial.resolved], [false, false]);
  assert.deepEqual([cheat.changed, cheat.failing], [true, ["tests/test_total.py::test_total"]]);
  assert.match(report, /Kept 1 of 2 tasks[^]*\| Replay, not a model: the maintainers' fix and tests \| 1 \| 1 \|/);
  assert.equal(await toy.bench("--modes=fix,partial,peer", "--peer=absent-peer", "--cra=absent-cra"), report);
});

testWith("pytest")("with --mode agent the replay is tool calls, and a refused edit of a test is seen", async () => {
  using toy = toyProject({ "tests/test_old.py": test("old", "shop.tax(1) == 2") });
  const report = await toy.bench("--modes=fix", "--mode=agent", "--only=real");
  const [{ tried, status, resolved, refusal }] = toy.saved("results/toy/fix");
  assert.deepEqual([tried[0].format, status, resolved], ["agent", "solved", true]);
  assert.match(refusal, /tests\/test_old.py must stay/);
  assert.match(report, /fix and tests, --mode agent \| 1 \| 1 \| 1 \| 1 \|/);
});

Deno.test("a replay as calls reads, writes the tests, writes the fix and runs the tests", () => {
  const files = [
    { path: "shop.py", before: shop(1, 9), after: shop(2, 0) },
    { path: "it's old.py", before: "x\n" },
    { path: "tests/test_new.py", after: "y\n" },
  ];
  const replies = repliesOf(files, "pytest");
  const names = replies.map((calls) => calls.map(({ name }) => name).join(" "));
  assert.deepEqual(names, ["Read", "Write", "Edit Edit Bash", "Bash"]);
  assert.match(replies[2][2].arguments.command, /^rm -- 'it.+s old.py'$/);
});

Deno.test("a replayed SEARCH grows until it fits one place", () => {
  const twin = "a\nb\nc\nx\nd\ne\nf\n";
  const reply = replyOf([{
    path: "f.py",
    before: `${twin}one\n${twin}`,
    after: `${twin}one\n${twin.replace("x", "y")}`,
  }]);
  assert.match(reply, /^f\.py\n<<<<<<< SEARCH\ne\nf\none\na\nb\nc\nx\n/);
});

Deno.test("the test command names the modules concerned, and the folder of one that is new", () => {
  const files = ["tests/a/tests.py", "tests/a/models.py", "tests/b/test_new.py", "tests/b/test_old.py"];
  const targets = targetsOf(files, (path) => path.includes("new"));
  assert.equal(
    testCommand(recipeOf("django/django", false), targets),
    'PYTHONPATH="$PWD" python tests/runtests.py --parallel=1 a.tests b',
  );
  const requests = recipeOf("psf/requests", false);
  assert.deepEqual(["tests", "tests/test_utils.py"].map((path) => reachesNetwork(requests, [path])), [true, false]);
});

Deno.test("bench:issues refuses flags that cannot work", () => {
  const read = (...flags) => () => readOptions(["--tasks=t", "--clones=c", ...flags]);
  assert.throws(read("--modes=all"), /--modes takes/);
  assert.throws(read("--mode=fix"), /--mode takes/);
  assert.throws(read("--modes=cra"), /needs --model/);
  assert.throws(read("--limit=few"), /--limit takes a number/);
});
