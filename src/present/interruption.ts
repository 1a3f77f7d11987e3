import { InterruptedError } from "../core/errors.ts";

export const STOP_SIGNALS: readonly Deno.Signal[] = Deno.build.os === "windows"
  ? ["SIGINT", "SIGBREAK"]
  : ["SIGINT", "SIGTERM", "SIGHUP"];

/** How long the work has to end its tests and tidy up. What it leaves, the next command clears. */
const GRACE_MS = 10_000;
/** Launchers such as npx pass Ctrl-C on, so one key press can arrive twice. */
const ECHO_MS = 1_000;

/**
 * Runs `work` with a signal that aborts on Ctrl-C, on termination, when the terminal closes, and on an error that
 * nothing caught. A second Ctrl-C does not wait for the work to end. Work that reads raw keys gets no signal for
 * Ctrl-C, and calls `interrupt` instead.
 */
export async function untilStopped<T>(work: (signal: AbortSignal, interrupt: () => void) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abandoned = Promise.withResolvers<never>();
  let stopped: { reason: unknown; at: number; timer: ReturnType<typeof setTimeout> } | undefined;

  const stop = (reason: unknown): void => {
    stopped ??= { reason, at: Date.now(), timer: setTimeout(() => abandoned.reject(reason), GRACE_MS) };
    controller.abort(new InterruptedError());
  };
  const interrupt = (): void => {
    if (stopped && Date.now() - stopped.at > ECHO_MS) abandoned.reject(stopped.reason);
    stop(new InterruptedError());
  };
  const outlivesTerminal = ignoresHangUp();
  const listeners = STOP_SIGNALS.map((name) => {
    const listener = (): void => {
      if (name === "SIGINT") interrupt();
      else if (name !== "SIGHUP" || !outlivesTerminal) stop(new InterruptedError());
    };
    Deno.addSignalListener(name, listener);
    return { name, listener };
  });
  const onUncaught = (event: ErrorEvent | PromiseRejectionEvent): void => {
    event.preventDefault();
    stop("reason" in event ? event.reason : event.error);
  };
  addEventListener("error", onUncaught);
  addEventListener("unhandledrejection", onUncaught);

  try {
    return await Promise.race([work(controller.signal, interrupt), abandoned.promise]);
  } catch (error) {
    // Whatever broke after the stop, such as a child that got the same Ctrl-C, broke because of it.
    throw stopped ? stopped.reason : error;
  } finally {
    clearTimeout(stopped?.timer);
    for (const { name, listener } of listeners) Deno.removeSignalListener(name, listener);
  }
}

/** True under `nohup`, until the first listener of any signal undoes that. Only Linux tells. */
function ignoresHangUp(): boolean {
  try {
    return /^SigIgn:\s*\w*[13579bdf]$/m.test(Deno.readTextFileSync("/proc/self/status"));
  } catch {
    return false;
  }
}

/** Stops waiting for something that cannot be cancelled, such as a read of standard input. */
export function abandonOnAbort<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new InterruptedError());
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
