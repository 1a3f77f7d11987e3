// Runs a shell command so that nothing it starts outlives it, or us.
import { existsSync } from "node:fs";
import { resolve as resolvePath } from "node:path";
import { InterruptedError, messageOf, throwIfInterrupted, ValidationError } from "../core/errors.ts";

export interface ShellOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  /** In milliseconds. */
  readonly timeout: number;
  readonly signal: AbortSignal;
  /** Standard output and error, in the order written. */
  readonly onOutput: (bytes: Uint8Array) => void;
}

export interface Surroundings {
  /** A program and its arguments, to which `/bin/sh -c COMMAND` is added. */
  readonly launcher?: readonly string[];
  readonly onStart?: (tree: ProcessTree) => void;
}

/** A command and all that it starts. */
export interface ProcessTree {
  /** That of its first process, which is also that of its group and session. */
  readonly pid: number;
  carriesMark(pid: number): boolean;
  kill(): void;
}

export type Exit = { readonly code: number; readonly timedOut: boolean };

// Our end of the standard input closes when we die, even by SIGKILL. The watcher then kills the process group.
const SUPERVISOR = `exec 3<&0 </dev/null 2>&1
( (trap '' INT TERM HUP; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & )
exec "$@" 3<&-`;
/** Inherited by every descendant, so that one which left the group can still be found. */
const MARK_VARIABLE = "CRA_CHECK_ID";
const GRACE_MS = 700;
const MAX_SWEEPS = 20;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export async function runShell(command: string, options: ShellOptions & Surroundings): Promise<Exit> {
  throwIfInterrupted(options.signal);
  const mark = crypto.randomUUID();
  const shell = options.launcher?.length ? [...options.launcher, "/bin/sh"] : ["sh"];
  const child = spawn([...shell, "-c", command], options.cwd, { ...options.env, [MARK_VARIABLE]: mark });
  const tree = treeOf(child.pid, mark);
  options.onStart?.(tree);
  const reader = child.stdout.getReader();
  const drained = drain(reader, options);
  const finished = await settlesWithin(child.status, options.timeout, options.signal);
  // SIGINT comes first because most runners answer it by saying where they were.
  for (const signal of finished ? [] : ["SIGINT", "SIGTERM"] as const) {
    kill(-child.pid, signal);
    if (await settlesWithin(child.status, GRACE_MS)) break;
  }
  tree.kill();
  const { code } = await child.status;
  await child.stdin.close().catch(() => {});
  if (!await settlesWithin(drained, GRACE_MS)) await reader.cancel();
  await drained;
  if (options.signal.aborted) throw new InterruptedError();
  return { code, timedOut: !finished };
}

function spawn(words: readonly string[], cwd: string, env: Record<string, string>): Deno.ChildProcess {
  try {
    return new Deno.Command(Deno.build.os === "windows" ? windowsShell() : "/bin/sh", {
      args: ["-c", SUPERVISOR, "sh", ...words],
      cwd,
      env,
      clearEnv: true,
      detached: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
  } catch (cause) {
    throw new ValidationError(`Could not start a shell: ${messageOf(cause)}`, { cause });
  }
}

/** Git for Windows brings a shell, but by default keeps it off the PATH. */
function windowsShell(): string {
  const programs = new TextDecoder().decode(new Deno.Command("git", { args: ["--exec-path"] }).outputSync().stdout);
  const shell = resolvePath(programs.trim(), "../../../bin/sh.exe");
  return existsSync(shell) ? shell : "sh";
}

async function drain(reader: ReadableStreamDefaultReader<Uint8Array>, { onOutput }: ShellOptions): Promise<void> {
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) onOutput(chunk.value);
}

function settlesWithin(work: Promise<unknown>, ms: number, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (settled: boolean): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      resolve(settled);
    };
    const giveUp = (): void => end(false);
    const timer = setTimeout(giveUp, Math.min(ms, LONGEST_TIMER_MS));
    signal?.addEventListener("abort", giveUp);
    work.then(() => end(true), () => end(true));
  });
}

function kill(pid: number, signal: Deno.Signal): void {
  try {
    if (Deno.build.os !== "windows") return Deno.kill(pid, signal);
    // Windows has no process groups.
    new Deno.Command("taskkill", { args: ["/pid", String(Math.abs(pid)), "/t", "/f"] }).outputSync();
  } catch {
    // Gone already.
  }
}

function treeOf(leader: number, mark: string): ProcessTree {
  const carriesMark = (pid: number): boolean => {
    try {
      return new TextDecoder().decode(Deno.readFileSync(`/proc/${pid}/environ`)).includes(`${MARK_VARIABLE}=${mark}`);
    } catch {
      return false;
    }
  };
  const marked = (): number[] =>
    Array.from(Deno.readDirSync("/proc"), ({ name }) => Number(name)).filter((pid) => pid > 0 && carriesMark(pid));
  return {
    pid: leader,
    carriesMark,
    kill(): void {
      kill(-leader, "SIGKILL");
      // One that left the group may start another before its turn comes.
      for (let sweep = 0; sweep < MAX_SWEEPS && Deno.build.os === "linux"; sweep++) {
        const left = marked();
        if (left.length === 0) return;
        for (const pid of left) kill(pid, "SIGKILL");
      }
    },
  };
}
