import { type CraErrorOptions, GenerationError } from "../core/errors.ts";

/** The prompt is above the budget, or the server refused it as too long. A shorter one may succeed. */
export class PromptTooLargeError extends GenerationError {
  override readonly kind: string = "prompt_too_large";
  protected override readonly defaultHint: string =
    "Set --context-window to the window that the model is loaded with, or shorten the task.";
}

/** The server answered without having read the whole prompt, which is no fault of the model. */
export class PromptTruncatedError extends GenerationError {
  override readonly kind: string = "prompt_truncated";
  protected override readonly defaultHint: string =
    "Load the model with a larger window, or lower --context-window to the one that it has.";
}

/** A failure that the same request may not meet again. `retryAfterMs` is the wait that the server asked for. */
export class TransientError extends GenerationError {
  constructor(message: string, options?: CraErrorOptions, readonly retryAfterMs?: number, readonly status?: number) {
    super(message, options);
  }
}

/** The server could not parse a call that the model wrote, and would fail the same request again. */
export class MalformedCallError extends GenerationError {
  constructor(message: string, readonly reason: string) {
    super(message);
  }
}

/** The server refused the request as it stands, for `reason` in its own words. Inside a stream there is no `status`. */
export class RejectedError extends GenerationError {
  constructor(message: string, options: CraErrorOptions, readonly reason: string, readonly status?: number) {
    super(message, options);
  }
}
