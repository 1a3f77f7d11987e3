import { runProgram, type TerminalUi } from "./src/cli/program.ts";
import { processScreen } from "./src/present/stdio.ts";

const loadUi = async (): Promise<TerminalUi> => (await import("./tui/mod.ts")).terminalUi;

Deno.exit(await runProgram(Deno.args, processScreen(), loadUi));
