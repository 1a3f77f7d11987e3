import { runProgram } from "./src/cli/program.ts";
import type { Screens } from "./src/present/screen.ts";
import { processStdio } from "./src/present/stdio.ts";

const screens: Screens = {
  loadTerminalUi: () => import("./tui/mod.ts"),
  // Each is the command `cra NAME`.
  named: {
    mcp: { summary: "Serve retrieval and queries to other agents", load: () => import("./src/mcp/screen.ts") },
    acp: { summary: "Work in an editor, by the Agent Client Protocol", load: () => import("./src/acp/screen.ts") },
  },
};

// The terminal UI starts this program again, to index beside it.
if (Deno.args[0] === "--indexer") await import("./tui/indexer.ts");
else Deno.exit(await runProgram(Deno.args, processStdio(), screens));
