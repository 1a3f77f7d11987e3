import assert from "node:assert/strict";
import { RawLog } from "../../src/store/raw-log.ts";
import { madeUp } from "../secrets/support.ts";
import { BUDGET, cra, MCP_OPENING, mcpCall, searchReplace, solveFlags } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";

const pythonTest = testWith("python3");
const [IN_COMMAND, IN_TASK] = [1, 2].map((seed) => madeUp(32, seed));
const IN_CODE = `ghp_${madeUp(36)}`;
const ANY_KEY = new RegExp([IN_COMMAND, IN_TASK, IN_CODE].flatMap((key) => [key.slice(0, 9), key.slice(-9)]).join("|"));
const [BUG, FIX] = ["    return floor_price(-cost)", "    return floor_price(cost)"];
const FILES = {
  ".craignore": "pricing.py\nAGENTS.md\n",
  "AGENTS.md": "Never mention the zebra discount.\n",
  "pricing.py": "def floor_price(zebra_cost):\n    assert zebra_cost > 0\n    return zebra_cost * 2\n",
  "cart.py": `from pricing import floor_price\n\ndef total(cost):\n    token = "${IN_CODE}"\n${BUG}\n`,
  "test_cart.py": `import os, unittest
from cart import total

class CartTest(unittest.TestCase):
    def test_total(self):
        print(os.environ.get("PAY_API_KEY"), os.environ.get("PAY_API_KEY", "")[:12] + "...")
        self.assertEqual(total(2), 4)
`,
};
const SETTLED = ["--test-command", `PAY_API_KEY=${IN_COMMAND} python3 -S -m unittest`, "--format", "json"];

function committable() {
  const repo = tempRepo(FILES);
  const settings = { "user.name": "T", "user.email": "t@example.com", "commit.gpgsign": "false" };
  for (const setting of Object.entries(settings)) repo.git("config", ...setting);
  return repo;
}

pythonTest("no key and no ignored line reaches a prompt, the log or a commit, and the patch stays exact", async () => {
  using repo = committable();
  const quoted = '    token = "[redacted]"\n';
  await using server = modelServer([
    searchReplace("pricing.py", "    return cost * 2", "    return 4"),
    searchReplace("cart.py", quoted + BUG, quoted + FIX),
  ]);
  const task = `total fails with my key ${IN_TASK}`;
  const { json, stderr } = await cra(repo, [
    "solve",
    task,
    ...solveFlags(server, { attempts: 2 }),
    ...SETTLED,
    "--commit",
  ]);
  const { status, tried, patch } = json();
  assert.deepEqual([status, tried[0].outcome, repo.read("cart.py")], [
    "solved",
    "rejected",
    FILES["cart.py"].replace(BUG, FIX),
  ]);
  assert.ok(patch.includes(IN_CODE));
  assert.equal(repo.git("log", "-1", "--format=%s"), "total fails with my key [redacted]\n");
  assert.match(server.requests[0].prompt, /AssertionError/);
  const stored = new TextDecoder().decode(Deno.readFileSync(repo.path(".clean_room/raw.sqlite")));
  for (const text of [JSON.stringify(server.requests), stored]) {
    assert.doesNotMatch(text, ANY_KEY);
    assert.doesNotMatch(text, /zebra/);
  }
  for (const told of ["a key in the task", "PAY_API_KEY", "lines of pricing.py", "notes in AGENTS.md"]) {
    assert.equal(
      stderr.split("\n").filter((line) => line.startsWith("Withheld") && line.includes(told)).length,
      1,
      stderr,
    );
  }
});

pythonTest("when the branch changes meanwhile, nothing is written or committed, and the patch is kept", async () => {
  using repo = committable();
  await using server = modelServer(() => (repo.git("checkout", "-qb", "other"), searchReplace("cart.py", BUG, FIX)));
  const result = (await cra(repo, ["solve", "Fix total", ...solveFlags(server), ...SETTLED, "--commit"])).json();
  assert.deepEqual([result.applied, result.commit, repo.git("status", "-s")], [false, null, ""]);
  assert.match(result.next_step, /from the branch main to the branch other/);
  repo.git("apply", result.patch_path);
});

Deno.test("a context, an MCP answer and the export of an earlier run pass the gate", async () => {
  using repo = tempRepo({ ...FILES, ".craignore": "" });
  await cra(repo, ["retrieve", "floor_price", "--prepare", ...BUDGET]);
  const log = await RawLog.open(repo.root, "earlier", "solve", `Use the key ${IN_TASK}`);
  log.record({ type: "solve.started", test_command: SETTLED[1] });
  await log.close({ exit_code: 1, output: IN_COMMAND });
  repo.write({ ".craignore": FILES[".craignore"] });
  const outputs = [
    await cra(repo, ["retrieve", "total floor_price", "--no-refresh", ...BUDGET]),
    await cra(repo, ["mcp"], { input: MCP_OPENING + mcpCall("search", { text: "token" }) }),
    await cra(repo, ["runs", "--export"]),
  ];
  for (const { stdout } of outputs) {
    assert.match(stdout, /\[redacted\]/);
    assert.doesNotMatch(stdout, ANY_KEY);
    assert.doesNotMatch(stdout, /zebra_cost/);
  }
});
