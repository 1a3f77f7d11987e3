import { CraError, ExitCode, messageOf, SchemaError } from "./errors.ts";
import { oneLine } from "./format.ts";

/** An error as results and the raw log hold it. */
export interface Failure {
  readonly kind: string;
  readonly message: string;
  readonly hint: string;
  readonly problems?: readonly string[];
}

export function failureOf(error: unknown): Failure {
  if (error instanceof CraError) {
    const { kind, message, hint } = error;
    return { kind, message, hint, ...error instanceof SchemaError && { problems: error.problems } };
  }
  return {
    kind: "internal",
    message: `internal error: ${oneLine(messageOf(error), 300)}`,
    hint: "This is a bug in cra. Run the command again with CRA_DEBUG=1 to see where, and report it.",
  };
}

export function exitCodeOf(error: unknown): ExitCode {
  return error instanceof CraError ? error.exitCode : ExitCode.environment;
}
