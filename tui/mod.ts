// The terminal UI, as main.ts hands it to the command line.
import type { Outcome } from "../src/cli/command.ts";
import type { TerminalUi } from "../src/cli/program.ts";
import { loadConfig } from "../src/config/config-file.ts";
import { InterruptedError } from "../src/core/errors.ts";
import { findRepository } from "../src/git/repository.ts";
import { untilStopped } from "../src/present/interruption.ts";
import type { Screen } from "../src/present/stdio.ts";
import { bind } from "./keys.ts";
import { Session } from "./session.ts";
import { Terminal } from "./terminal.ts";

export const terminalUi: TerminalUi = {
  async converse({ flags, screen }): Promise<void> {
    const repo = await findRepository(flags.repo ?? Deno.cwd());
    const config = await loadConfig(repo);
    let session: Session | undefined;
    await onScreen(screen, ({ display }, signal) => {
      session = new Session(display, { flags, screen, signal }, repo);
      return session.run(config ?? {});
    }).catch((error) => {
      if (!(error instanceof InterruptedError) || session?.busy) throw error;
    });
  },

  async watch(command, invocation): Promise<Outcome> {
    const { runOnce } = await import("./one-shot.ts");
    return await onScreen(
      invocation.screen,
      (terminal, signal) => runOnce(terminal, command, { ...invocation, signal }),
    );
  },
};

/** However the work ends, the terminal is given back before anything else is printed. */
async function onScreen<T>(screen: Screen, work: (terminal: Terminal, signal: AbortSignal) => Promise<T>): Promise<T> {
  await using terminal = new Terminal(screen.out);
  return await untilStopped((signal, interrupt) => {
    terminal.display.globalBindings = [bind("ctrl+c", interrupt)];
    return work(terminal, signal);
  });
}
