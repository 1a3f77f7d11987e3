import { messageOf, StateError, throwIfInterrupted } from "../core/errors.ts";

export interface GitOptions {
  readonly input?: string | Uint8Array;
  readonly env?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  /** For a work tree that foreign code can write: git then starts nothing, as a relative path would lead there. */
  readonly isForeign?: boolean;
}

export interface GitResult {
  readonly code: number;
  readonly stdout: Uint8Array;
  readonly stderr: string;
}

// Set inside a git hook, these would point every call at the hook's repository and index.
const REPOSITORY_VARIABLES: readonly string[] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];
const PLAIN_OUTPUT: readonly string[] = ["color.ui=never", "core.quotePath=false", "log.showSignature=false"];
const NO_HELPERS: readonly string[] = ["core.fsmonitor=", "core.hooksPath=/dev/null", "core.untrackedCache=false"];

/** Runs git without a shell and returns whatever it answered. */
export async function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const env = Deno.env.toObject();
  for (const name of REPOSITORY_VARIABLES) delete env[name];
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command("git", {
      args: [
        ...[...PLAIN_OUTPUT, ...options.isForeign ? NO_HELPERS : []].flatMap((setting) => ["-c", setting]),
        ...args,
      ],
      cwd,
      clearEnv: true,
      env: { ...env, LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", ...options.env },
      stdin: options.input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
      signal: options.signal,
    }).spawn();
  } catch (cause) {
    throw new StateError(`Could not start git: ${messageOf(cause)}`, {
      cause,
      hint: "Install git and put it on PATH.",
    });
  }
  const input = typeof options.input === "string" ? new TextEncoder().encode(options.input) : options.input;
  // Git may exit before it has read everything; its exit code tells why.
  const fed = input && ReadableStream.from([input]).pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  await fed;
  throwIfInterrupted(options.signal);
  return { code, stdout, stderr: new TextDecoder().decode(stderr).trim() };
}

/** Runs git and returns its output as text; a failure is a `StateError` in git's own words. */
export async function git(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<string> {
  const { code, stdout, stderr } = await tryGit(cwd, args, options);
  if (code !== 0) {
    const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
    throw new StateError(`git ${command} failed: ${stderr || `exit code ${code}`}`, {
      hint: "Check that `git status` works in the repository.",
    });
  }
  return new TextDecoder().decode(stdout);
}
