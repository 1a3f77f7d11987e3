// The sandbox of one run's commands: what it enforces, and what the user is told of that.
import { ValidationError } from "../core/errors.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Confinement, SandboxReport } from "../core/sandbox-report.ts";
import type { Executor, SandboxedExecutor } from "../exec/executor.ts";
import type { Denial } from "../exec/sandbox/denials.ts";
import { Sandbox, SandboxRecord } from "../exec/sandbox/sandbox.ts";
import type { Environment } from "../exec/sandbox/types.ts";
import { dropEarlierBuilds } from "../workspace/after-command.ts";
import { executorIn } from "../workspace/executor.ts";
import { openSite } from "../workspace/sandbox-site.ts";
import type { Workspace } from "../workspace/types.ts";
import type { ValidatorOptions } from "./types.ts";

const TESTS = { confined: true } as const;

export class RunSandbox {
  readonly sandbox: Sandbox;
  readonly executor: SandboxedExecutor;
  readonly env: Environment;
  readonly #commands: readonly string[];
  readonly #record: SandboxRecord;
  readonly #forks = new WeakMap<Workspace, Executor>();
  readonly #harmless = new Set<string>();
  readonly #opened = new Date();
  #isClean = false;
  #confinement: Confinement | undefined;

  constructor(
    private readonly run: RunContext,
    private readonly workspace: Workspace,
    private readonly options: ValidatorOptions,
  ) {
    const { testCommand, lintCommand, setupCommand, testWrapper } = options;
    this.#commands = [testCommand, lintCommand, setupCommand, testWrapper].filter((command) => command !== undefined);
    this.env = options.env ?? Deno.env.toObject();
    this.#record = new SandboxRecord((message) => this.warn(message));
    this.sandbox = this.#sandboxOf(workspace);
    this.executor = this.#executorOf(workspace, this.sandbox);
  }

  /** Call it before any command. Where the policy cannot be enforced, `strict` throws and `auto` warns. */
  async open(): Promise<void> {
    const obstacle = await this.settle();
    if (!obstacle || this.#commands.length === 0) return;
    if (this.sandbox.mode === "strict" || this.options.sandbox?.sandbox_network === false) {
      const asked = this.sandbox.mode === "strict" ? "The strict sandbox" : "sandbox_network = false";
      throw new ValidationError(`${asked} cannot be enforced, as ${obstacle}. Nothing was run.`, {
        hint: "To run the tests with less protection, pass --sandbox off.",
      });
    }
    const message = this.#confinement?.mechanism === "wrapper"
      ? `Only your wrapper confines the tests, as ${obstacle}.`
      : `The tests run the model's code with your rights, as ${obstacle}. It can write anywhere and read your keys.`;
    this.warn(`${message} With --sandbox off this is not said again.`);
  }

  /** Whether the untouched project's commands may be given what they turn out to need. */
  get mayWiden(): boolean {
    return this.sandbox.mode === "auto" && this.options.sandbox?.sandbox_network !== false;
  }

  /** Call it before a command runs with more than the policy: an earlier run's model may have written what it loads. */
  async forgetEarlierRuns(): Promise<void> {
    if (this.#isClean) return;
    this.#isClean = true;
    if (this.workspace.root !== this.run.repo) dropEarlierBuilds(this.workspace.root, this.#opened);
    await this.sandbox.forgetEarlierRuns();
  }

  /** Notes complaints that the untouched project makes to no effect. They explain no later failure either. */
  dismiss(denials: readonly Denial[]): void {
    for (const denial of denials) if ("path" in denial) this.#harmless.add(JSON.stringify(denial));
  }

  withoutDismissed(denials: readonly Denial[]): Denial[] {
    return denials.filter((denial) => !this.#harmless.has(JSON.stringify(denial)));
  }

  warn(message: string): void {
    this.run.emit({ type: "warning", message });
  }

  /** Notes what is enforced now, while the workspace is open. Returns why that is less than the policy. */
  async settle(): Promise<string | undefined> {
    const { obstacle, ...confinement } = await this.executor.confinement(TESTS, this.run.signal);
    this.#confinement = confinement;
    return obstacle;
  }

  executorIn(fork: Workspace): Executor {
    if (fork === this.workspace) return this.executor;
    if (!this.#forks.has(fork)) this.#forks.set(fork, this.#executorOf(fork, this.#sandboxOf(fork, this.workspace)));
    return this.#forks.get(fork)!;
  }

  async report(): Promise<SandboxReport> {
    if (!this.#confinement) await this.settle();
    return this.sandbox.report(this.#confinement!);
  }

  #sandboxOf(workspace: Workspace, parent?: Workspace): Sandbox {
    const open = (): ReturnType<typeof openSite> => openSite(workspace, this.run.repo, this.#commands, parent);
    return new Sandbox(this.options.sandbox ?? {}, open, this.#record);
  }

  #executorOf(workspace: Workspace, sandbox: Sandbox): SandboxedExecutor {
    return executorIn(workspace, this.run.repo, this.env, this.options.testWrapper, sandbox);
  }
}
