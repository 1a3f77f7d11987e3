import { ContextAuthError, ContextError, ContextLoadError, messageOf } from "./errors.ts";

/** What a loader of optional context found: "there is none" and "it could not be read" never look alike. */
export type ContextResult = Readonly<
  | { status: "loaded"; source: string; content: string }
  | { status: "not_configured"; source: string }
  | { status: "empty"; source: string }
  | { status: "failed"; source: string; error: ContextError }
>;

const RETRY_DELAYS_MS: readonly number[] = [20, 100];

/** Runs `read`, which returns undefined when there is no such context, and retries transient failures. */
export async function loadContext(source: string, read: () => Promise<string | undefined>): Promise<ContextResult> {
  for (let attempt = 0;; attempt++) {
    try {
      const content = await read();
      if (content === undefined) return { status: "not_configured", source };
      return content.trim() ? { status: "loaded", source, content } : { status: "empty", source };
    } catch (cause) {
      const error = classify(source, cause);
      if (!(error instanceof ContextLoadError) || attempt === RETRY_DELAYS_MS.length) {
        return { status: "failed", source, error };
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAYS_MS[attempt]));
    }
  }
}

function classify(source: string, cause: unknown): ContextError {
  if (cause instanceof ContextError) return cause;
  const message = `Could not read ${source}: ${messageOf(cause)}`;
  if (cause instanceof Deno.errors.PermissionDenied) return new ContextAuthError(message, { cause });
  if (cause instanceof Deno.errors.IsADirectory) return new ContextError(message, { cause });
  return new ContextLoadError(message, { cause });
}
