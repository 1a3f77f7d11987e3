/** The exit codes of the public contract. */
export const ExitCode = {
  done: 0,
  notSolved: 1,
  usage: 2,
  needsInput: 3,
  environment: 4,
  interrupted: 130,
} as const;
export type ExitCode = typeof ExitCode[keyof typeof ExitCode];

export interface CraErrorOptions {
  /** The user's next step. Each class has a general one; pass a sharper one where it is known. */
  readonly hint?: string;
  readonly cause?: unknown;
}

/** Every failure that `cra` expects. Its message names the cause, and it is shown without a stack trace. */
export abstract class CraError extends Error {
  abstract readonly kind: string;
  abstract readonly exitCode: ExitCode;
  protected abstract readonly defaultHint: string;
  #hint: string | undefined;

  constructor(message: string, options: CraErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.name = new.target.name;
    this.#hint = options.hint;
  }

  get hint(): string {
    return this.#hint ?? this.defaultHint;
  }

  /** For an error that may quote a secret. */
  reword(clean: (text: string) => string): void {
    [this.message, this.#hint] = [clean(this.message), clean(this.hint)];
  }
}

export class UsageError extends CraError {
  readonly kind: string = "usage";
  readonly exitCode: ExitCode = ExitCode.usage;
  protected readonly defaultHint: string = "Run the command with --help to see what it takes.";
}

/** A mistake in a file, at its 1-based line. */
export interface LineProblem {
  readonly line: number;
  readonly message: string;
}

/** Input that breaks its schema. Carries every problem, so that one round of edits mends them all. */
export class SchemaError extends CraError {
  readonly kind: string = "schema";
  readonly exitCode: ExitCode = ExitCode.usage;
  protected readonly defaultHint: string = "Correct these values and run the command again.";
  readonly problems: readonly string[];

  constructor(subject: string, problems: readonly string[], options?: CraErrorOptions) {
    super(`${subject}:\n${problems.map((problem) => `  - ${problem}`).join("\n")}`, options);
    this.problems = Object.freeze([...problems]);
  }
}

export class NeedsInputError extends CraError {
  readonly kind: string = "needs_input";
  readonly exitCode: ExitCode = ExitCode.needsInput;
  protected readonly defaultHint: string = "Run the command in a terminal, where it can ask.";
}

/** No context can be made from the index, task and settings as they stand. */
export class RetrievalError extends CraError {
  readonly kind: string = "retrieval";
  readonly exitCode: ExitCode = ExitCode.usage;
  protected readonly defaultHint: string = "Run `cra index` and `cra enrich`, or add --prepare.";
}

/** The model or its server failed. A reply that is merely wrong is a failed attempt, not this. */
export class GenerationError extends CraError {
  readonly kind: string = "generation";
  readonly exitCode: ExitCode = ExitCode.environment;
  protected readonly defaultHint: string = "Check that the model server is running and serves this model.";
}

/** The tests could not be run. Tests that run and fail are a result, not this. */
export class ValidationError extends CraError {
  readonly kind: string = "validation";
  readonly exitCode: ExitCode = ExitCode.environment;
  protected readonly defaultHint: string = "Check that the test command runs in your checkout.";
}

export class ContextError extends CraError {
  readonly kind: string = "context";
  readonly exitCode: ExitCode = ExitCode.environment;
  protected readonly defaultHint: string = "Check that the file exists and is readable text.";
}

/** A transient failure to load context: the loader tries again before it gives up. */
export class ContextLoadError extends ContextError {
  override readonly kind: string = "context_load";
  protected override readonly defaultHint: string = "This is usually temporary: run the command again.";
}

/** Context that stays out of reach until the user acts, so it is never retried. */
export class ContextAuthError extends ContextError {
  override readonly kind: string = "context_auth";
  protected override readonly defaultHint: string = "Give your user permission to read it.";
}

/** Files, databases or git could not be read or written. */
export class StateError extends CraError {
  readonly kind: string = "state";
  readonly exitCode: ExitCode = ExitCode.environment;
  protected readonly defaultHint: string = "Check free disk space and permissions, then run the command again.";
}

export class InterruptedError extends CraError {
  readonly kind: string = "interrupted";
  readonly exitCode: ExitCode = ExitCode.interrupted;
  protected readonly defaultHint: string = "Run the command again to start over.";

  constructor(message: string = "Interrupted.", options?: CraErrorOptions) {
    super(message, options);
  }
}

export function throwIfInterrupted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new InterruptedError();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message of a failure that concerns one call and need not end the run. */
export function ownFailure(error: unknown): string {
  if (!(error instanceof CraError) || error instanceof InterruptedError) throw error;
  return error.message;
}
