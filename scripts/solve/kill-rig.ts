import { cp, readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { atomicWrite, ifExists } from "../../src/core/files.ts";
import { STATE_FOLDER, stateDir } from "../../src/core/locations.ts";
import { git } from "../../src/git/run.ts";
import { JOURNAL_NAME, SLOT_STATE_FILE } from "../../src/workspace/leftovers.ts";
import { MAIN } from "./agents.ts";
import { COMMITTED, TASK, TEST_COMMAND, UNCOMMITTED } from "./kill-project.ts";
import { commitAll } from "./tasks.ts";

export interface Kill {
  /** The delay starts once this many journals have been begun; 0 for the start of the run. */
  readonly afterJournals: number;
  readonly delayMs: number;
}

export interface Run {
  readonly killed: boolean;
  readonly runMs: number;
  readonly journals: number;
  /** How long the last journal was open. */
  readonly applyMs: number;
}

/** What a finished run leaves in the state folder too. */
const KEPT = /^(\.gitignore|(curated|raw)\.sqlite(-wal|-shm)?|curated\.seal|\w+\.lock|undo(\/\d+\.json)?)$/;

/** A repository, a cache and a temporary folder of their own, on which the real command line runs. */
export class Rig {
  readonly repo: string;

  constructor(private readonly work: string, private readonly baseUrl: string) {
    this.repo = join(work, "run", "repo");
  }

  async prepare(): Promise<void> {
    const write = (files: typeof COMMITTED): Promise<unknown> =>
      Promise.all(Object.entries(files).map(([path, text]) => atomicWrite(join(this.repo, path), text)));
    await write(COMMITTED);
    await Deno.chmod(join(this.repo, "parts/b.py"), 0o755);
    await commitAll(this.repo);
    await write(UNCOMMITTED);
    await Deno.mkdir(join(this.work, "run", "tmp"));
    for (const command of ["index", "enrich"]) await this.start(command).status;
    await Deno.rename(join(this.work, "run"), join(this.work, "template"));
  }

  async reset(): Promise<void> {
    await ifExists(Deno.remove(join(this.work, "run"), { recursive: true }));
    await cp(join(this.work, "template"), join(this.work, "run"), { recursive: true });
  }

  start(...args: string[]): Deno.ChildProcess {
    const env = { CRA_CACHE_DIR: join(this.work, "run", "cache"), TMPDIR: join(this.work, "run", "tmp") };
    const options = { cwd: this.repo, env, stdin: "null", stdout: "null", stderr: "null" } as const;
    return new Deno.Command(Deno.execPath(), { args: ["run", "-A", MAIN, ...args], ...options }).spawn();
  }

  async solve(inPlace: boolean, kill?: Kill): Promise<Run> {
    const watcher = Deno.watchFs(stateDir(this.repo), { recursive: false });
    const started = performance.now();
    const child = this.start(
      ...["solve", TASK, "--test-command", TEST_COMMAND, "--model=fixed", `--base-url=${this.baseUrl}`],
      ...["--context-window=8192", "--reserved-tokens=1024", "--max-attempts=1", "--max-refinement-loops=0"],
      ...inPlace ? ["--in-place"] : [],
    );
    let [journals, opened, closed] = [0, 0, 0];
    let timer: ReturnType<typeof setTimeout> | undefined;
    const strike = (): void => {
      try {
        child.kill("SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    };
    const aim = (): void => {
      if (journals === kill?.afterJournals) timer = setTimeout(strike, kill.delayMs);
    };
    aim();
    const watching = (async () => {
      for await (const { kind, paths } of watcher) {
        if (!basename(paths[0]).includes(JOURNAL_NAME)) continue;
        if (kind === "remove") closed = performance.now();
        if (kind !== "create") continue;
        [journals, opened] = [journals + 1, performance.now()];
        aim();
      }
    })();
    const { signal } = await child.status;
    clearTimeout(timer);
    watcher.close();
    await watching;
    return { killed: signal === "SIGKILL", runMs: performance.now() - started, journals, applyMs: closed - opened };
  }

  /** Every name, mode and byte of the user's, with git's index and references. */
  async snapshot(): Promise<string> {
    const paths = (await list(this.repo)).filter((path) => ![".git", STATE_FOLDER].includes(path.split("/")[0]));
    const entries = await Promise.all(paths.map(async (path) => {
      const { isFile, mode } = await Deno.lstat(join(this.repo, path));
      return [path, mode, isFile && await Deno.readTextFile(join(this.repo, path))];
    }));
    return JSON.stringify([entries, await git(this.repo, ["ls-files", "--stage"]), await git(this.repo, ["show-ref"])]);
  }

  /** Whatever a run that was not killed would not have left. */
  async litter(): Promise<string[]> {
    const cache = await list(join(this.work, "run", "cache"));
    const isDeadSlot = (path: string): boolean =>
      /^workspaces\/[^/]+-\d+$/.test(path) && !cache.includes(`${path}/${SLOT_STATE_FILE}`);
    return [
      ...(await list(stateDir(this.repo))).filter((path) => !KEPT.test(path)),
      ...(await list(join(this.repo, ".git"))).filter((path) => path.endsWith(".lock")),
      ...cache.filter((path) => isDeadSlot(path) || path.endsWith(".cra-tmp")),
      ...await list(join(this.work, "run", "tmp")),
      ...await this.#processes(),
    ];
  }

  /** Those still at work in the rig's folders, where /proc tells. */
  async #processes(): Promise<string[]> {
    const pids = (await ifExists(readdir("/proc")) ?? []).filter((name) => /^\d+$/.test(name));
    const folders = await Promise.all(pids.map((pid) => Deno.readLink(`/proc/${pid}/cwd`).catch(() => "")));
    return pids.filter((_, at) => folders[at].startsWith(this.work)).map((pid) => `process ${pid}`);
  }
}

async function list(folder: string): Promise<string[]> {
  return (await ifExists(readdir(folder, { recursive: true })) ?? []).sort();
}
