import { basename, delimiter, join, parse } from "node:path";
import { Turns } from "../core/turns.ts";
import {
  createExecutor,
  type Executor,
  type RunOptions,
  type SandboxedExecutor,
  shellQuote,
} from "../exec/executor.ts";
import { tellModel } from "../exec/sandbox/denial-text.ts";
import type { Denial } from "../exec/sandbox/denials.ts";
import { Sandbox } from "../exec/sandbox/sandbox.ts";
import { SignCollector, SIGNS } from "../exec/sandbox/signs.ts";
import { mendPythonHook, setAside } from "./after-command.ts";
import { lstatOrUndefined } from "./inventory.ts";
import { isInside, replaceFolder } from "./relocate.ts";
import { openSite } from "./sandbox-site.ts";
import type { Workspace } from "./types.ts";

type Environment = Readonly<Record<string, string>>;

/** Runs commands in the workspace, at which it points each path into the checkout, in a command or in `env`. */
export function executorIn(
  workspace: Workspace,
  repo: string,
  env: Environment,
  wrapper?: string,
  sandbox: Sandbox = new Sandbox({}, () => openSite(workspace, repo, [])),
): SandboxedExecutor {
  const { root, pythonHook } = workspace;
  const hook = (name: string): string => pythonHook ? `${name}${shellQuote(pythonHook)}:` : name;
  // The environment is made anew each time, as a setup command may add a folder that it names.
  const plain = (): SandboxedExecutor =>
    createExecutor(root, relocateEnvironment(workspace, repo, env), wrapper, sandbox);
  // Two commands at once would share one set of overlays, and put back each other's hidden files.
  const turns = new Turns();
  let hiddenFromGit = "";

  /** Git would show a file that is gone as deleted, line by line. It runs sandboxed, as the copy's config is not ours. */
  async function hideFromGit(hidden: readonly string[], { policy, timeout, signal }: RunOptions): Promise<void> {
    if (hidden.length === 0 || hiddenFromGit === hidden.join("\0")) return;
    hiddenFromGit = hidden.join("\0");
    const list = join(root, ".git", `cra-${crypto.randomUUID()}`);
    Deno.writeTextFileSync(list, hiddenFromGit, { createNew: true });
    const mark = `xargs -0 git --literal-pathspecs ls-files -z -- < ${shellQuote(list)} | ` +
      `git update-index -z --skip-worktree --stdin; rm -f ${shellQuote(list)}`;
    await plain().run(mark, { policy: { ...policy, confined: false }, timeout, signal, onOutput(): void {} });
  }

  async function run(command: string, options: RunOptions): ReturnType<Executor["run"]> {
    const hidden = root === repo ? [] : options.policy.hidden ?? [];
    workspace.expectCommand?.();
    using held = new DisposableStack();
    held.defer(() => mendPythonHook(workspace, repo));
    held.use(setAside(root, hidden));
    await hideFromGit(hidden, options);
    const signs = hidden.length > 0 ? new SignCollector() : undefined;
    let denials: readonly Denial[] = [];
    const { code, timedOut } = await plain().run(
      replaceFolder(command, repo, root).replace(/(?<=^|\s)PYTHONPATH=/g, hook),
      {
        ...options,
        onOutput(bytes: Uint8Array): void {
          signs?.write(bytes);
          options.onOutput(bytes);
        },
        onDenials(found, findIn): void {
          denials = found;
          options.onDenials?.(found, findIn);
        },
      },
    );
    if (options.policy.isModels) sandbox.record.note(denials);
    const denial = tellModel([...missedAmong(hidden, signs), ...denials]);
    return { code, timedOut, ...denial && { denial } };
  }

  return {
    run: (command, options) => turns.take(() => run(command, options)),
    shortfall: (policy) => turns.take(() => plain().shortfall(policy)),
    confinement: (policy, signal) => turns.take(() => plain().confinement(policy, signal)),
  };
}

/** The hidden files that a command looked for, by their name or as a module. */
function missedAmong(hidden: readonly string[], signs: SignCollector | undefined): Denial[] {
  const complaints = (signs?.end() ?? []).map((passage) => passage.at(-1)!).filter((line) => SIGNS.missing.test(line));
  const named = new Set(complaints.flatMap((line) => line.match(/[\w.@+-]+/g) ?? []));
  const modules = new Set(complaints.flatMap((line) => /module.* '\S*?([\w-]+)'/i.exec(line)?.[1] ?? []));
  return hidden.filter((path) => named.has(basename(path)) || modules.has(parse(path).name))
    .map((path) => ({ kind: "withheld", path }));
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
