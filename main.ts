import { runProgram } from "./src/cli/program.ts";
import type { Screens } from "./src/present/screen.ts";
import { processStdio } from "./src/present/stdio.ts";

const screens: Screens = {
  loadTerminalUi: () => import("./tui/mod.ts"),
  // Each is the command `cra NAME`.
  named: {
    mcp: { summary: "Serve retrieval and queries to other agents", load: () => import("./src/mcp/screen.ts") },
  },
};

// The terminal UI starts this program again to index beside it.
if (Deno.args[0] === "--indexer" && Deno.args.length === 2) {
  Deno.exit(await (await import("./tui/indexer.ts")).runIndexer(Deno.args[1], processStdio().out));
}
Deno.exit(await runProgram(Deno.args, processStdio(), screens));
