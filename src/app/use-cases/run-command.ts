// A command of the user's own. It runs as in their shell: in the checkout, with their variables, and in no sandbox.
import { join } from "node:path";
import { InterruptedError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import { detached, splitIntoLines } from "../../exec/lines.ts";
import { runShell } from "../../exec/process.ts";
import { secretsInCommand } from "../../secrets/known-values.ts";
import type { ProjectCall } from "../call.ts";
import { gateFor } from "../run-gate.ts";

export interface CommandResult {
  /** Null if it was stopped. */
  readonly exitCode: number | null;
  /** Without secrets and control codes. A flood keeps its start and its end. */
  readonly output: string;
}

const KEPT_LINES = { first: 500, last: 1_500 } as const;

/** Aborting the call stops the command, and gives what it has printed. */
export async function runCommand(
  call: ProjectCall,
  command: string,
  onLine: (line: string) => void,
): Promise<CommandResult> {
  const { repo, startedIn, signal } = call;
  const gate = gateFor(call, call.defaults);
  gate.learn(secretsInCommand(command));
  await gate.open();
  const [first, last]: string[][] = [[], []];
  let dropped = 0;
  const lines = splitIntoLines(gate.redact, (line) => {
    (first.length < KEPT_LINES.first ? first : last).push(detached(line));
    if (last.length >= 2 * KEPT_LINES.last) dropped += last.splice(0, KEPT_LINES.last).length;
    onLine(line);
  });
  // It has no terminal, on which a pager or a question would wait for ever.
  const env = { ...Deno.env.toObject(), PAGER: "cat", GIT_PAGER: "cat", GIT_TERMINAL_PROMPT: "0" };
  const options = { cwd: join(repo, startedIn), env, timeout: Infinity, signal, onOutput: lines.write };
  const exitCode = await runShell(command, options).then(
    ({ code }) => code,
    (error) => error instanceof InterruptedError ? null : Promise.reject(error),
  );
  lines.end();
  const gap = dropped > 0 ? [`[… ${plural(dropped, "line")} left out …]`] : [];
  return { exitCode, output: [...first, ...gap, ...last].join("\n") };
}
