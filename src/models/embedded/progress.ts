import type { Emit } from "../../core/events.ts";

const INTERVAL_MS = 250;

/** Returns a function that counts bytes as done, and reports them a few times a second. */
export function byteProgress(emit: Emit, label: string, total: number, already: number = 0): (bytes: number) => void {
  const started = performance.now();
  let reported = -Infinity;
  let done = already;
  return (bytes) => {
    done += bytes;
    const now = performance.now();
    if (now - reported < INTERVAL_MS && done < total) return;
    const timed = reported > -Infinity && done > already;
    const remaining_ms = timed ? Math.round((now - started) * (total - done) / (done - already)) : undefined;
    reported = now;
    emit({ type: "progress", label, done, total, unit: "bytes", remaining_ms });
  };
}
