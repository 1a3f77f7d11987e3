import assert from "node:assert/strict";
import { stepsFor } from "../../src/workspace/file-step.ts";
import { writeProvisionally } from "../../src/workspace/journal.ts";
import { craInTerminal } from "../support/cli.ts";
import { tempRepo } from "../support/repo.ts";
import { terminalTest } from "../support/tools.ts";
import { change } from "../workspace/support.ts";
import { CTRL_D, ENTER, watching } from "./terminal.ts";

const CONFIG = `[model]\nname = "hf:never/opened"\n[budget]\ncontext_window = 8192\nreserved_tokens = 1024
[solve]\nmax_attempts = 1\nmax_refinement_loops = 0\ntest_command = "true"\n`;

terminalTest(
  "Ink replaces the first frame, in colour even under CI, and redraws an idle window that narrows",
  async () => {
    using repo = tempRepo({ "cart.py": "def total(): pass\n" });
    repo.write({ ".clean_room/config.toml": CONFIG });
    await using ui = watching(craInTerminal(repo, [], { env: { CI: "1", TERM_PROGRAM: "vscode", TMUX: "" } }));
    await ui.sees(/✓ Index[^]*─\n {2}@ files/);
    await ui.resize(40, 30);
    await ui.answer(/\n─{39}\n/, CTRL_D);
    const { code, raw, text } = await ui.finished();
    assert.equal(code, 0);
    assert.deepEqual(text.match(/░░ cra|8,192 tokens|What should change/g), ["░░ cra", "8,192 tokens"]);
    assert.ok(raw.includes("\x1b[32m✓"));
  },
);

terminalTest("a session says so when it rolls back what a killed command wrote", async () => {
  using repo = tempRepo({ "cart.py": "mine\n" });
  repo.write({ ".clean_room/config.toml": CONFIG });
  const steps = await stepsFor(repo.root, [change("cart.py", "mine\n", "its\n")]);
  await writeProvisionally({ repo: repo.root, taskId: "killed" }, steps);
  await using ui = watching(craInTerminal(repo, []));
  await ui.sees(/! An earlier command was killed while it wrote files\. Restored: cart\.py/);
  assert.equal(repo.read("cart.py"), "mine\n");
});

terminalTest("a session says where settings go, but only after a failure that they can mend", async () => {
  using repo = tempRepo({ "cart.py": "def total(): pass\n" });
  repo.write({ ".clean_room/config.toml": CONFIG.replace("hf:never/opened", "missing.gguf") });
  await using ui = watching(craInTerminal(repo, []));
  await ui.sees(/✓ Index/);
  repo.write({ ".clean_room/undo/1.json": "{" });
  await ui.answer(/What should change/, `/undo${ENTER}`);
  assert.doesNotMatch(await ui.sees(/is\s+damaged[^]*What should change/), /take the place of flags/);
  await ui.type(`fix total${ENTER}`);
  await ui.sees(/missing\.gguf[^]*--model[^]*take the place of flags/);
});
