import { availableParallelism, cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const SAMPLE_MS = 200;

/** The engine's threads spin while they wait for each other, so one more than there are free cores slows all down. */
export async function freeCores(): Promise<number> {
  const before = cpuTimes();
  await sleep(SAMPLE_MS);
  const after = cpuTimes();
  const busyShare = 1 - (after.idle - before.idle) / (after.total - before.total);
  const free = Number.isFinite(busyShare) ? Math.round(cpus().length * (1 - busyShare)) : Infinity;
  return Math.max(1, Math.min(free, availableParallelism()));
}

function cpuTimes(): { idle: number; total: number } {
  const times = cpus().map((cpu) => cpu.times);
  return {
    idle: times.reduce((sum, { idle }) => sum + idle, 0),
    total: times.reduce((sum, { user, nice, sys, idle, irq }) => sum + user + nice + sys + idle + irq, 0),
  };
}
