// cra, with a bug planted under its terminal UI: an error that nothing catches, once the keys are being read.
import { runProgram } from "../../src/cli/program.ts";
import { processStdio } from "../../src/present/stdio.ts";
import { terminalUi } from "../../tui/mod.ts";

const check = () => {
  throw new Error("planted");
};
const requestFor = (prompter) => ({
  kind: "plan",
  task: () => prompter.text({ message: "Press Enter", check }),
  model: "any.gguf",
  context_window: 4096,
  reserved_tokens: 512,
});
const planted = { watch: (opening) => terminalUi.watch(opening, requestFor) };

Deno.exit(await runProgram(Deno.args, processStdio(), { named: {}, loadTerminalUi: () => ({ terminalUi: planted }) }));
