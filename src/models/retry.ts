import { setTimeout as sleep } from "node:timers/promises";
import { throwIfInterrupted } from "../core/errors.ts";
import type { Caller } from "../core/run-context.ts";
import { TransientError } from "./errors.ts";

const FIRST_WAIT_MS = 500;
/** A server that asks for a longer wait is out of service as far as one run is concerned. */
const LONGEST_WAIT_MS = 300_000;

/** Runs `action` again after each `TransientError`, waiting as the server asked or else twice as long each time. */
export async function withRetries<T>(caller: Caller, action: () => Promise<T>, tries: number = 5): Promise<T> {
  for (let tried = 1;; tried++) {
    try {
      return await action();
    } catch (error) {
      throwIfInterrupted(caller.signal);
      if (!(error instanceof TransientError) || tried === tries) throw error;
      const waitMs = error.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (tried - 1);
      if (waitMs > LONGEST_WAIT_MS) throw error;
      const seconds = Number((waitMs / 1000).toFixed(1));
      caller.emit({ type: "warning", message: `${error.message} (retry ${tried} of ${tries - 1} in ${seconds} s)` });
      await pause(waitMs, caller.signal);
    }
  }
}

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => {});
  throwIfInterrupted(signal);
}

/** The wait in milliseconds that a response asks for. */
export function retryAfter(headers: Headers): number | undefined {
  const given = headers.get("retry-after") ?? "";
  const candidates = [
    parseFloat(headers.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(given) ? Number(given) * 1000 : Date.parse(given) - Date.now(),
  ];
  const ms = candidates.find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}
