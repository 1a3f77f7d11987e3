// The only way that the project's or a model's code runs.
import { join } from "node:path";
import { cacheDir, stateDir } from "../core/locations.ts";
import type { Confinement } from "../core/sandbox-report.ts";
import type { Exit, ShellOptions } from "./process.ts";
import { shellQuote } from "./quote.ts";
import { entriesIn } from "./sandbox/paths.ts";
import { removeScratch } from "./sandbox/scratch.ts";
import { tellModel } from "./sandbox/denial-text.ts";
import type { Denial } from "./sandbox/denials.ts";
import { type Call, Sandbox } from "./sandbox/sandbox.ts";
import { isKeyVariable } from "./secrets.ts";

export { shellQuote };

/** What a command may do. The caller says what it wants, and the executor knows how to enforce it. */
export interface Policy {
  /** Whether the user's test wrapper, if there is one, surrounds the command. */
  readonly confined: boolean;
  /** A model chose the command, so the strict policy holds whatever the user's setting. */
  readonly isModels?: boolean;
  /** Files of a copy, from its root, that are out of it while the command runs. */
  readonly hidden?: readonly string[];
}

export interface RunOptions extends Omit<ShellOptions, "cwd" | "env"> {
  readonly policy: Policy;
  /** Gives the variables to add for this command, from those that it would have. */
  readonly variables?: Variables;
  /** Is told what the sandbox did to the command, and how to find that in some other lines. */
  readonly onDenials?: (denials: readonly Denial[], findIn: (lines: readonly string[]) => Denial[]) => void;
}

export type Variables = (env: ShellOptions["env"]) => ShellOptions["env"];

export interface Executor {
  /**
   * Runs a shell command, and ends whatever it started. Throws if interrupted. `denial` tells a model what the sandbox
   * refused or stopped.
   */
  run(command: string, options: RunOptions): Promise<Exit & { readonly denial?: string }>;
  /** One sentence, where a command may run under this policy only if the user agrees, as it cannot be enforced. */
  shortfall(policy: Policy): Promise<string | undefined>;
}

export interface SandboxedExecutor extends Executor {
  /** What is enforced under this policy, and as a clause why that is less than it asks. */
  confinement(policy: Policy, signal?: AbortSignal): Promise<Confinement & { readonly obstacle?: string }>;
}

// These would send git or a nested runner's results back to whatever started us.
const INHERITED_CONTEXT = /^(GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)|NODE_TEST_CONTEXT|OLDPWD)$/;

/** Runs commands in `root`, as in CI and without the keys in `env`. `wrapper` is put before `sh -c COMMAND`. */
export function createExecutor(
  root: string,
  env: ShellOptions["env"],
  wrapper?: string,
  sandbox: Sandbox = sandboxOfFolder(root),
): SandboxedExecutor {
  const passed = Object.entries(env).filter(([name]) => !isKeyVariable(name) && !INHERITED_CONTEXT.test(name));
  const usual = { ...Object.fromEntries(passed), CI: "true", PWD: root, CRA_WORKSPACE: root };
  const callOf = ({ confined, isModels = false }: Policy, signal = new AbortController().signal): Call => ({
    isModels,
    wrapper: confined ? wrapper : undefined,
    env: usual,
    signal,
  });
  return {
    async run(command, { policy, variables, onDenials, ...options }): ReturnType<Executor["run"]> {
      const call = { ...callOf(policy, options.signal), env: { ...usual, ...variables?.(usual) } };
      const whole = call.wrapper ? `${call.wrapper} sh -c ${shellQuote(command)}` : command;
      const { code, timedOut, denials, denialsIn } = await sandbox.run(whole, command, call, { ...options, cwd: root });
      onDenials?.(denials, denialsIn);
      const denial = tellModel(denials);
      return { code, timedOut, ...denial && { denial } };
    },
    async shortfall(policy): Promise<string | undefined> {
      const obstacle = (policy.isModels || sandbox.mode === "strict") && await sandbox.obstacle(callOf(policy));
      return obstacle
        ? `The strict sandbox cannot be enforced, as ${obstacle}; --sandbox off runs commands without it.`
        : undefined;
    },
    async confinement(policy, signal): ReturnType<SandboxedExecutor["confinement"]> {
      const call = callOf(policy, signal);
      return { ...await sandbox.confinement(call), obstacle: await sandbox.obstacle(call) };
    },
  };
}

/** For a folder that is no workspace. Its private files last as long as this process. */
function sandboxOfFolder(root: string): Sandbox {
  return new Sandbox({}, async () => {
    const scratch = await Deno.realPath(await Deno.makeTempDir({ prefix: "cra-sandbox-" }));
    addEventListener("unload", () => removeScratch(scratch));
    const guarded = [scratch, cacheDir(), join(root, ".git"), stateDir(root)];
    const paths = entriesIn(root).map(({ name }) => name);
    return { root, checkout: root, paths, guarded, borrowed: [], commands: [], scratch };
  });
}
