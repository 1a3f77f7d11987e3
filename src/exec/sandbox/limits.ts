// Watches a command's processes and memory. The kernel's own limits do not serve: the one on memory counts addresses,
// which Java, V8 and Go reserve by the terabyte, and the one on processes ignores root.
import type { SandboxLimits } from "../../core/sandbox-report.ts";
import type { ProcessTree } from "../process.ts";
import { entriesIn, textOf } from "./paths.ts";

export interface Watcher extends Disposable {
  /** Set once it has ended the command. */
  readonly exceeded: "processes" | "memory_mb" | undefined;
}

interface Usage {
  readonly processes: number;
  /** It may err on the high side while that stays below `limit`. */
  megabytes(limit: number): number;
}

const INTERVAL_MS = Deno.build.os === "linux" ? 200 : 1_000;

export function watchLimits(tree: ProcessTree, limits: SandboxLimits): Watcher {
  const measure = Deno.build.os === "linux" ? fromProc(tree) : () => fromPs(tree);
  let exceeded: Watcher["exceeded"];
  const timer = setInterval(() => {
    const usage = measure();
    if (usage.processes > limits.processes) exceeded = "processes";
    else if (usage.megabytes(limits.memory_mb) > limits.memory_mb) exceeded = "memory_mb";
    else return;
    clearInterval(timer);
    tree.kill();
  }, INTERVAL_MS);
  return {
    get exceeded(): Watcher["exceeded"] {
      return exceeded;
    },
    [Symbol.dispose]: () => clearInterval(timer),
  };
}

function fromProc({ pid: leader, carriesMark }: ProcessTree): () => Usage {
  let known = new Map<number, boolean>();
  const isOurs = (pid: number): boolean => {
    const [, parent, , session] = textOf(`/proc/${pid}/stat`).replace(/^.*\) /s, "").split(" ").map(Number);
    return session === leader || known.get(parent) === true || carriesMark(pid);
  };
  const total = (pids: readonly number[], file: string, fields: RegExp): number =>
    pids.flatMap((pid) => textOf(`/proc/${pid}/${file}`).match(fields) ?? []).reduce((sum, kb) => sum + Number(kb), 0) /
    1024;
  return () => {
    const pids = entriesIn("/proc").map(({ name }) => Number(name)).filter((pid) => pid > 0);
    for (const pid of pids) if (!known.has(pid)) known.set(pid, isOurs(pid));
    known = new Map(pids.map((pid) => [pid, known.get(pid)!]));
    const ours = pids.filter((pid) => known.get(pid));
    return {
      processes: ours.length,
      megabytes(limit: number): number {
        const rough = total(ours, "status", /(?<=^(RssAnon|RssShmem|VmSwap):\s+)\d+/gm);
        // That counts a page once for each fork that shares it, and the exact figure is slow to get.
        return rough <= limit
          ? rough
          : total(ours, "smaps_rollup", /(?<=^(Pss_Anon|Pss_Shmem|SwapPss):\s+)\d+/gm) || rough;
      },
    };
  };
}

function fromPs({ pid }: ProcessTree): Usage {
  const { stdout } = new Deno.Command("/bin/ps", { args: ["-A", "-o", "pgid=", "-o", "rss="] }).outputSync();
  const rows = new TextDecoder().decode(stdout).split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const ours = rows.filter(([group]) => group === pid);
  return { processes: ours.length, megabytes: () => ours.reduce((sum, [, kb]) => sum + kb, 0) / 1024 };
}
