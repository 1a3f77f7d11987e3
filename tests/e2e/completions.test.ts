import assert from "node:assert/strict";
import { cra, inTerminal, runProgram } from "../support/cli.ts";
import { tempDir } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";

/** What is typed before Tab, and the last word after it. */
const CASES = [
  ["sol", "solve"],
  ["--repo elsewhere --verbose doc", "doctor"],
  ["solve --max-r", "--max-refinement-loops"],
  ["runs --ex", "--export"],
  ["index --ex", "--ex"],
  ["undo --form", "--format"],
  ["init --provider ol", "ollama"],
  ["solve task --edit-format f", "function"],
  ["retrieve --task-file iss", "issue.md"],
  ["retrieve --symbol iss", "iss"],
  ["query --limit 3 depen", "dependents"],
  ["query outline iss", "issue.md"],
  ["completions z", "zsh"],
];

async function folderWithScript(shell) {
  const folder = tempDir({ "issue.md": "" });
  folder.write({ script: (await cra(folder, ["completions", shell])).stdout });
  return folder;
}

const INTERACTIVE = {
  bash: { command: ["bash", "--norc", "-i"], setup: "" },
  zsh: { command: ["zsh", "-f", "-i"], setup: "autoload -U compinit; compinit -u -D;" },
};

for (const [shell, { command, setup }] of Object.entries(INTERACTIVE)) {
  testWith("python3", shell)(`Tab completes commands, flags and values in ${shell}`, async () => {
    using folder = await folderWithScript(shell);
    const terminal = inTerminal(folder, command, { env: { HOME: folder.root, HISTFILE: "" } });
    await terminal.type(`${setup} . ./script; cra() { echo "\${@: -1}" >> words; }; PS1=re'ady> '\r`);
    for (const [typed] of CASES) await terminal.answer("ready> ", `cra ${typed}\t\r`);
    await terminal.answer("ready> ", "exit\r");
    await terminal.finished;
    assert.deepEqual(folder.read("words").replaceAll("=\n", "\n").trim().split("\n"), CASES.map(([, word]) => word));
  });
}

testWith("fish")("fish offers commands, flags and values", async () => {
  using folder = await folderWithScript("fish");
  const asks = CASES.map(([typed]) => `echo (complete -C 'cra ${typed}' | cut -f1)[1]`);
  const script = ["function cra; end", "source script", ...asks].join("\n");
  const { stdout, stderr } = await runProgram(folder, ["fish", "--no-config", "-c", script]);
  assert.equal(stderr, "");
  const offered = CASES.map(([typed, word]) => typed.endsWith(word) ? "" : word);
  assert.deepEqual(stdout.split("\n").slice(0, -1), offered);
});

Deno.test("an unknown shell is refused with the known ones", async () => {
  using folder = tempDir();
  const { code, stderr } = await cra(folder, ["completions", "zhs"]);
  assert.equal(code, 2);
  assert.match(stderr, /Did you mean zsh\?\n.*bash, zsh, fish/);
});
