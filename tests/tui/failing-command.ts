// cra, with a bug planted under its terminal UI: an error that nothing catches, once the keys are being read.
import { runProgram } from "../../src/cli/program.ts";
import { processScreen } from "../../src/present/stdio.ts";
import { terminalUi } from "../../tui/mod.ts";

const check = () => {
  throw new Error("planted");
};
const command = { run: ({ prompter }) => prompter.text({ message: "Press Enter", check }) };
const ui = { watch: (_, invocation) => terminalUi.watch(command, invocation) };

Deno.exit(await runProgram(Deno.args, processScreen(), () => ui));
