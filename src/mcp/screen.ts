import manifest from "../../deno.json" with { type: "json" };
import { openProject } from "../app/project.ts";
import { PlainLog } from "../present/plain-log.ts";
import type { Screen } from "../present/screen.ts";

export const screen: Screen = {
  examples: ["claude mcp add cra -- cra mcp", "cra mcp --repo ~/code/shop    # as a client's config names it"],

  async run({ repo = Deno.cwd(), verbose = false, stdio }, signal): Promise<void> {
    // Mending an interrupted `solve` would write to the user's files, which no tool does.
    await using project = await openProject(repo, { no_repair: true });
    const [{ serve }, { stdin }] = await Promise.all([import("./server.ts"), import("node:process")]);
    const log = new PlainLog(stdio.err, { command: "query", verbose });
    if (stdio.stdinIsTerminal) {
      log.note(`Serving ${project.repo} to an MCP client on standard input and output. Ctrl-D ends it.`);
    }
    await serve(project, {
      version: manifest.version,
      input: stdin,
      write: (text) => stdio.out.printExactly(text),
      onEvent: (event) => log.event(event),
      warn: (message) => log.note(message),
      signal,
    });
  },
};
