import { openProject } from "../app/project.ts";
import { PlainLog } from "../present/plain-log.ts";
import type { Screen } from "../present/screen.ts";

export const screen: Screen = {
  examples: ["claude mcp add cra -- cra mcp", "cra mcp --repo ~/code/shop    # as a client's config names it"],

  async run({ repo = Deno.cwd(), verbose = false, stdio }, signal): Promise<void> {
    // Mending an interrupted `solve` would write to the user's files, which no tool does.
    await using project = await openProject(repo, { no_repair: true });
    const { serve } = await import("./server.ts");
    const log = new PlainLog(stdio.err, { command: "query", verbose });
    if (stdio.stdinIsTerminal) {
      log.note(`Serving ${project.repo} to an MCP client on standard input and output. Ctrl-D ends it.`);
    }
    await serve(project, stdio.out, log, signal);
  },
};
