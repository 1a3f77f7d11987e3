import { delimiter, join } from "node:path";
import { createExecutor, type Executor, shellQuote } from "../exec/executor.ts";
import { lstatOrUndefined } from "./inventory.ts";
import { isInside, replaceFolder } from "./relocate.ts";
import type { Workspace } from "./types.ts";

type Environment = Readonly<Record<string, string>>;

/** Runs commands in the workspace, at which it points each path into the checkout, in a command or in `env`. */
export function executorIn(workspace: Workspace, repo: string, env: Environment, wrapper?: string): Executor {
  const { root, pythonHook } = workspace;
  const hook = (name: string): string => pythonHook ? `${name}${shellQuote(pythonHook)}:` : name;
  return {
    shortfall: () => Promise.resolve(undefined),
    // The environment is made anew each time, as a setup command may add a folder that it names.
    run: (command, options) =>
      createExecutor(root, relocateEnvironment(workspace, repo, env), wrapper)
        .run(replaceFolder(command, repo, root).replace(/(?<=^|\s)PYTHONPATH=/g, hook), options),
  };
}

function relocateEnvironment({ root, pythonHook }: Workspace, repo: string, given: Environment): Environment {
  const move = (entry: string): string => {
    const moved = replaceFolder(entry, repo, root);
    // A tool in an ignored folder that was not copied is still needed where it is.
    return isInside(repo, entry) && lstatOrUndefined(entry) && !lstatOrUndefined(moved) ? entry : moved;
  };
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(given)) env[name] = value.split(delimiter).map(move).join(delimiter);
  if (pythonHook) env.PYTHONPATH = [pythonHook, env.PYTHONPATH].filter(Boolean).join(delimiter);
  // In a target folder shared with the checkout, Cargo would take our build for the user's.
  if (root !== repo && env.CARGO_TARGET_DIR) env.CARGO_TARGET_DIR = join(root, "target");
  return env;
}
