import assert from "node:assert/strict";
import { MEND, read } from "../solve/agent-support.ts";
import { block, BUG, FIX, SHOP, TASK } from "../solve/support.ts";
import { BUDGET, cra, solveFlags } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempRepo } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";

const FILES = {
  ...SHOP,
  "AGENTS.md": "Indent with four spaces.\n",
  "CLAUDE.md": "@docs/rules.md\n",
  "docs/rules.md": "Never use floats for money.\n",
  "shop/AGENTS.md": "Prices are in cents.\n",
  "mail/AGENTS.md": "Letters are plain text.\n",
  "mail/send.py": "def post(letter):\n    print(letter)\n",
};
const TESTS = "--test-command=python3 -S -m unittest";
const modelFlags = ({ model, url }) => ["--prepare", "--model", model, "--base-url", url, ...BUDGET];
const pythonTest = testWith("python3");

function assertNotes({ prompt }) {
  assert.match(prompt, /four spaces[^]*floats for money[^]*For the files in shop\/:\nPrices are in cents/);
  assert.doesNotMatch(prompt, /Letters are/);
}

pythonTest("solve, ask and plan get the notes at the top, those near the code, and what they import", async () => {
  using repo = tempRepo(FILES);
  const plan = JSON.stringify({ subtasks: [{ description: "Multiply", files: ["shop/cart.py"] }] });
  const vote = JSON.stringify({ confidence: 0.9, reasoning: "Fine." });
  await using server = modelServer(["In subtotal.", plan, vote, block(BUG, FIX)]);
  for (
    const command of [
      ["ask", "How is the subtotal computed?", ...modelFlags(server)],
      ["plan", TASK, "--quorum=1", ...modelFlags(server)],
      ["solve", TASK, TESTS, ...solveFlags(server)],
    ]
  ) {
    const { code, stderr } = await cra(repo, command);
    assert.equal(code, 0, stderr);
  }
  assert.equal(server.requests.length, 4);
  server.requests.forEach(assertNotes);
});

pythonTest("an agent gets a folder's notes once, when it first opens a file there", async () => {
  using repo = tempRepo(FILES);
  await using server = modelServer([read("mail/send.py"), read("./mail/send.py"), MEND, "Done."], { tools: true });
  const limits = ["--mode=agent", "--max-attempts=1", "--max-refinement-loops=0"];
  const { code, stderr } = await cra(repo, ["solve", TASK, TESTS, ...modelFlags(server), ...limits]);
  assert.equal(code, 0, stderr);
  assertNotes(server.requests[0]);
  assert.match(server.requests[1].prompt, /For the files in mail\/:\nLetters are plain text/);
  assert.deepEqual(server.requests.at(-1).prompt.match(/(?<=For the files in )\w+/g), ["shop", "mail"]);
});
