import manifest from "../../../deno.json" with { type: "json" };
import { findRepository } from "../../git/repository.ts";
import type { Command, Invocation, Outcome } from "../command.ts";

export const command: Command = {
  flags: {},
  examples: ["claude mcp add cra -- cra mcp", "cra mcp --repo ~/code/shop    # as a client's config names it"],
  run: mcp,
};

async function mcp(invocation: Invocation): Promise<Outcome> {
  const { flags, screen, reporter, signal } = invocation;
  // Not `openRepository`, whose mending of an interrupted `solve` writes to the user's files.
  const repo = await findRepository(flags.repo ?? Deno.cwd());
  const [{ serve }, { answererFor }, { stdin }] = await Promise.all([
    import("../../mcp/server.ts"),
    import("../mcp-answers.ts"),
    import("node:process"),
  ]);
  if (screen.stdinIsTerminal) {
    reporter.note(`Serving ${repo} to an MCP client on standard input and output. Ctrl-D ends it.`);
  }
  await serve(answererFor(invocation, repo), {
    version: manifest.version,
    input: stdin,
    write: (text) => screen.out.printExactly(text),
    warn: (message) => reporter.note(message),
    signal,
  });
  return { text: [] };
}
