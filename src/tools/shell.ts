// Runs a model's commands in its copy, under the strict policy or with the user's word.
import type { AskUser } from "../core/ask-user.ts";
import type { RunContext } from "../core/run-context.ts";
import { Refusal } from "../edits/refusal.ts";
import { type Executor, shellQuote } from "../exec/executor.ts";
import { splitIntoLines } from "../exec/lines.ts";
import { CommandOutput } from "../validation/command-output.ts";
import { relativeTo } from "../workspace/relocate.ts";

export interface ShellSettings {
  /** The user's test command, with the `cd` that it needs. */
  readonly testCommand?: string;
  readonly timeoutSeconds?: number;
  readonly askUser?: AskUser;
}

export interface Ran {
  readonly code: number;
  /** Set where it was stopped at this limit. */
  readonly timeoutSeconds?: number;
  readonly denial?: string;
  readonly output: CommandOutput;
  /** Whether it ran tests and nothing else. */
  readonly runsTests: boolean;
}

export interface Files {
  readonly visible: readonly string[];
  readonly withheld: readonly string[];
}

const DEFAULT_SECONDS = { tests: 600, other: 120 } as const;
const COMMIT_ALL = "git add --all && git -c user.name=cra -c user.email=cra@localhost -c commit.gpgSign=false " +
  "-c core.hooksPath=/dev/null commit --quiet --no-verify --allow-empty -m 'Work in progress'";

export function commandIn(folder: string, command: string): string {
  return folder ? `cd ${shellQuote(folder)} && ${command}` : command;
}

export class Shell {
  #hasWarned = false;

  constructor(
    private readonly run: RunContext,
    private readonly root: string,
    private readonly executor: Executor,
    private readonly settings: ShellSettings,
  ) {}

  /** Commits the user's uncommitted work in the copy, lest the model's `git checkout` or `git clean` take it back. */
  async commitAll(): Promise<void> {
    const [policy, timeout] = [{ confined: false, isModels: true }, DEFAULT_SECONDS.other * 1000];
    await this.executor.run(COMMIT_ALL, { policy, timeout, signal: this.run.signal, onOutput() {} });
  }

  async execute(command: string, { visible, withheld }: Files): Promise<Ran> {
    const { root, settings: { testCommand, timeoutSeconds } } = this;
    const output = new CommandOutput(command, root, visible);
    const runsTests = output.runsOnlyTests || command.trim() === testCommand?.trim();
    // The tests may import a withheld file. What they print of it still passes the gate.
    const policy = { confined: true, isModels: true, hidden: runsTests ? [] : withheld };
    await this.#requireLeave(command, await this.executor.shortfall(policy));
    const seconds = timeoutSeconds ?? DEFAULT_SECONDS[runsTests ? "tests" : "other"];
    const { gate } = this.run;
    await gate?.open();
    const lines = splitIntoLines((line) => relativeTo(root, gate?.redact(line) ?? line), (line) => output.add(line));
    const options = { policy, timeout: seconds * 1000, signal: this.run.signal, onOutput: lines.write };
    const { code, timedOut, denial } = await this.executor.run(command, options);
    lines.end();
    return { code, denial, output, runsTests, ...timedOut && { timeoutSeconds: seconds } };
  }

  async #requireLeave(command: string, reason: string | undefined): Promise<void> {
    if (reason === undefined) return;
    const { askUser } = this.settings;
    if (askUser?.runCommand) {
      if (await askUser.runCommand({ command, reason })) return;
      throw new Refusal("The user did not allow this command. Go on without it.");
    }
    if (!this.#hasWarned) this.run.emit({ type: "warning", message: `The model's commands are refused. ${reason}` });
    this.#hasWarned = true;
    throw new Refusal(
      "No command can run here, for lack of a sandbox. Use the other tools: the tests run once you are done.",
    );
  }
}
