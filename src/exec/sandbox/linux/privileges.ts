// What a command gives up under every mechanism.
import { textOf } from "../paths.ts";
import { type Program, words } from "./program.ts";

/** What root keeps: enough to own files and switch users as a suite may, and nothing that mounts, traces or loads. */
const KEPT = {
  chown: 0,
  dac_override: 1,
  fowner: 3,
  fsetid: 4,
  kill: 5,
  setgid: 6,
  setuid: 7,
  net_bind_service: 10,
  sys_chroot: 18,
  audit_write: 29,
  setfcap: 31,
} as const;

function ownCapabilities(): number {
  return parseInt(/^CapEff:\s*\w*(\w{8})$/m.exec(textOf("/proc/self/status"))?.[1] ?? "0", 16);
}

export function holdsCapabilities(...names: (keyof typeof KEPT)[]): boolean {
  const own = ownCapabilities();
  return names.every((name) => (own >>> KEPT[name] & 1) === 1);
}

/** From here on no program gains a right by being started, not even for root. */
export function dropPrivileges(program: Program): void {
  const [NO_NEW_PRIVILEGES, VERSION] = [38, 0x20080522];
  program.must("give up new privileges", "prctl", NO_NEW_PRIVILEGES, 1);
  const kept = Object.values(KEPT).reduce((mask: number, bit) => mask | 1 << bit, 0) & ownCapabilities();
  const sets = (mask: number): Uint8Array => new Uint8Array(Uint32Array.of(mask, mask, 0, 0, 0, 0).buffer);
  // It fails where bubblewrap has taken them all already.
  program.call("capset", [words(VERSION), sets(kept)], {
    otherwise: () => program.must("give up capabilities", "capset", words(VERSION), sets(0)),
  });
}

/** A fork bomb outruns any watcher. The kernel counts all of the user's threads, so this lies well above the limit. */
export function capThreads(program: Program, processes: number): void {
  const [THREADS, THREADS_A_PROCESS, FEWEST] = [6, 8, 4_096];
  const running = Number(/\/(\d+)/.exec(textOf("/proc/loadavg"))?.[1] ?? 0);
  const most = running + Math.max(FEWEST, THREADS_A_PROCESS * processes);
  const present = Number(/^Max processes +(\d+)/m.exec(textOf("/proc/self/limits"))?.[1] ?? Infinity);
  if (most < present) program.call("prlimit64", [0, THREADS, words(most, most)]);
}

export function setSignals(program: Program, signals: readonly number[], to: "ignored" | "usual"): void {
  for (const signal of signals) program.call("rt_sigaction", [signal, words(to === "ignored" ? 1 : 0, 0, 0, 0), 0, 8]);
}

/** An open folder of the host's would be a way out of the new root. */
export function closeOtherFiles(program: Program): void {
  const FEW = 64;
  program.call("close_range", [3, 0xffffffff], {
    otherwise(): void {
      for (let descriptor = 3; descriptor < FEW; descriptor++) program.call("close", [descriptor]);
    },
  });
}
