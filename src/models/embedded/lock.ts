import { join } from "node:path";
import { InterruptedError, throwIfInterrupted } from "../../core/errors.ts";
import type { RunContext } from "../../core/run-context.ts";

const NOTICE_MS = 1000;

/** Makes a folder and waits until no other run is filling it. The system frees the lock of a run that is killed. */
export async function lockFolder({ emit, signal }: RunContext, folder: string): Promise<Disposable> {
  await Deno.mkdir(folder, { recursive: true });
  const file = await Deno.open(join(folder, "lock"), { create: true, write: true });
  const message = "Waiting for another run that is preparing the same model.";
  const notice = setTimeout(() => emit({ type: "warning", message }), NOTICE_MS);
  const { promise: interrupted, reject } = Promise.withResolvers<never>();
  const interrupt = (): void => reject(new InterruptedError());
  signal.addEventListener("abort", interrupt);
  try {
    throwIfInterrupted(signal);
    await Promise.race([file.lock(true), interrupted]);
    return file;
  } catch (error) {
    file.close();
    throw error;
  } finally {
    clearTimeout(notice);
    signal.removeEventListener("abort", interrupt);
  }
}
