// The only way that the project's or a model's code runs.
import { type Exit, runShell, type ShellOptions } from "./process.ts";
import { isKeyVariable } from "./secrets.ts";

/** What a command may do. The caller says what it wants, and the executor knows how to enforce it. */
export interface Policy {
  /** Whether the user's test wrapper, if there is one, surrounds the command. */
  readonly confined: boolean;
  /** A model chose the command, so the strict policy holds whatever the user's setting. */
  readonly isModels?: boolean;
  /** Files under the root that the command must not read, as far as the system can hide them. */
  readonly hidden?: readonly string[];
}

export interface RunOptions extends Omit<ShellOptions, "cwd" | "env"> {
  readonly policy: Policy;
  /** Gives the variables to add for this command, from those that it would have. */
  readonly variables?: Variables;
}

export type Variables = (env: ShellOptions["env"]) => ShellOptions["env"];

export interface Executor {
  /** Runs a shell command, and ends whatever it started. Throws if interrupted. */
  run(command: string, options: RunOptions): Promise<Exit & { readonly denial?: string }>;
  /** One sentence, where a command may run under this policy only if the user agrees, as it cannot be enforced. */
  shortfall(policy: Policy): Promise<string | undefined>;
}

// These would send git or a nested runner's results back to whatever started us.
const INHERITED_CONTEXT = /^(GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)|NODE_TEST_CONTEXT|OLDPWD)$/;

/** Runs commands in `root`, as in CI and without the keys in `env`. `wrapper` is put before `sh -c COMMAND`. */
export function createExecutor(root: string, env: ShellOptions["env"], wrapper?: string): Executor {
  const passed = Object.entries(env).filter(([name]) => !isKeyVariable(name) && !INHERITED_CONTEXT.test(name));
  const usual = { ...Object.fromEntries(passed), CI: "true", PWD: root, CRA_WORKSPACE: root };
  return {
    shortfall: () => Promise.resolve(undefined),
    run: (command, { policy, variables, ...options }) =>
      runShell(wrapper && policy.confined ? `${wrapper} sh -c ${shellQuote(command)}` : command, {
        ...options,
        cwd: root,
        env: { ...usual, ...variables?.(usual) },
      }),
  };
}

export function shellQuote(argument: string): string {
  return /^[\w=/.:,@%+-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", `'\\''`)}'`;
}
