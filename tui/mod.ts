// The terminal UI, as main.ts hands it to the command line.
import type { Outcome } from "../src/cli/command.ts";
import { untilStopped } from "../src/cli/interruption.ts";
import type { TerminalUi } from "../src/cli/program.ts";
import type { Screen } from "../src/cli/screen.ts";
import { loadConfig } from "../src/config/config-file.ts";
import { InterruptedError } from "../src/core/errors.ts";
import { findRepository } from "../src/git/repository.ts";
import type { Display } from "./display.ts";
import { bind } from "./keys.ts";

export const terminalUi: TerminalUi = {
  async converse({ flags, screen }): Promise<void> {
    const repo = await findRepository(flags.repo ?? Deno.cwd());
    const [config, { Session }] = await Promise.all([loadConfig(repo), import("./session.ts")]);
    let session: InstanceType<typeof Session> | undefined;
    await onScreen(screen, (display, signal) => {
      session = new Session(display, { flags, screen, signal }, repo);
      return session.run(config ?? {});
    }).catch((error) => {
      if (!(error instanceof InterruptedError) || session?.busy) throw error;
    });
  },

  async watch(command, invocation): Promise<Outcome> {
    const { runOnce } = await import("./one-shot.ts");
    return await onScreen(invocation.screen, (display, signal) => runOnce(display, command, { ...invocation, signal }));
  },
};

/** However the work ends, the terminal is given back before anything else is printed. */
async function onScreen<T>(screen: Screen, work: (display: Display, signal: AbortSignal) => Promise<T>): Promise<T> {
  const { openTerminal } = await loadInk();
  await using terminal = openTerminal(screen.out);
  return await untilStopped((signal, interrupt) => {
    terminal.display.globalBindings = [bind("ctrl+c", interrupt)];
    return work(terminal.display, signal);
  });
}

/** React and Ink choose their debugging builds by these variables. They are put back, since the user's tests inherit them. */
async function loadInk(): Promise<typeof import("./terminal.tsx")> {
  const wanted = { NODE_ENV: "production", DEV: "false" };
  const before = Object.keys(wanted).map((name) => [name, Deno.env.get(name)] as const);
  for (const [name, value] of Object.entries(wanted)) Deno.env.set(name, value);
  try {
    return await import("./terminal.tsx");
  } finally {
    for (const [name, value] of before) value === undefined ? Deno.env.delete(name) : Deno.env.set(name, value);
  }
}
