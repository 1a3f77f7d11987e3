import { InterruptedError, throwIfInterrupted } from "./errors.ts";
import type { Caller } from "./run-context.ts";

/**
 * Waits for a lock of the operating system, which ends with its process however that ends. A wait of `patienceMs`
 * brings the warning `message`.
 */
export async function lockFile(run: Caller, path: string, message: string, patienceMs: number): Promise<Disposable> {
  throwIfInterrupted(run.signal);
  const interrupted = Promise.withResolvers<never>();
  const interrupt = (): void => interrupted.reject(new InterruptedError());
  const notice = setTimeout(() => run.emit({ type: "warning", message }), patienceMs);
  run.signal.addEventListener("abort", interrupt);
  const locking = Deno.open(path, { create: true, write: true }).then(async (file) => (await file.lock(true), file));
  try {
    return await Promise.race([locking, interrupted.promise]);
  } catch (error) {
    locking.then((file) => file.close(), () => {});
    throw error;
  } finally {
    clearTimeout(notice);
    run.signal.removeEventListener("abort", interrupt);
  }
}
