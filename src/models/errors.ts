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

export interface TransientErrorOptions extends CraErrorOptions {
  /** The wait that the server asked for. */
  readonly retryAfterMs?: number;
}

/** A failure that the same request may not meet again. */
export class TransientError extends GenerationError {
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: TransientErrorOptions = {}) {
    super(message, options);
    this.retryAfterMs = options.retryAfterMs;
  }
}
