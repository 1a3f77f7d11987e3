// The terminal UI, as main.ts hands it to the command line.
import { openProject } from "../src/app/project.ts";
import { type ExitCode, InterruptedError } from "../src/core/errors.ts";
import { untilStopped } from "../src/present/interruption.ts";
import type { TerminalUi } from "../src/present/screen.ts";
import type { Stdio } from "../src/present/stdio.ts";
import { bind } from "./keys.ts";
import { Session } from "./session.ts";
import { Terminal } from "./terminal.ts";

export const terminalUi: TerminalUi = {
  async converse(opening): Promise<void> {
    await using project = await openProject(opening.repo ?? Deno.cwd(), { use_config: true });
    const config = await project.config();
    let session: Session | undefined;
    await onScreen(opening.stdio, ({ display }, signal) => {
      session = new Session(display, { ...opening, signal }, project);
      return session.run(config ?? {});
    }).catch((error) => {
      if (!(error instanceof InterruptedError) || session?.busy) throw error;
    });
  },

  async watch(opening, requestFor): Promise<ExitCode> {
    const { runOnce } = await import("./one-shot.ts");
    return await onScreen(opening.stdio, (terminal, signal) => runOnce(terminal, { ...opening, signal }, requestFor));
  },
};

/** However the work ends, the terminal is given back before anything else is printed. */
async function onScreen<T>(stdio: Stdio, work: (terminal: Terminal, signal: AbortSignal) => Promise<T>): Promise<T> {
  await using terminal = new Terminal(stdio.out);
  return await untilStopped((signal, interrupt) => {
    terminal.display.globalBindings = [bind("ctrl+c", interrupt)];
    return work(terminal, signal);
  });
}
