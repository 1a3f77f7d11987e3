// Errors as an editor shows them: many show only the message, so that holds the next step too.
import { RequestError } from "@agentclientprotocol/sdk";
import { UsageError } from "../core/errors.ts";
import { failureOf } from "../core/failure.ts";
import { oneLine } from "../core/format.ts";

const CODES = { invalidParams: -32602, failed: -32603, notFound: -32002 } as const;
const ABOUT_FLAGS = "Flags go after `acp`, among the arguments in your editor's settings for cra.";

export function protocolError(error: unknown): RequestError {
  if (error instanceof RequestError) return error;
  const failure = failureOf(error);
  const lines = [failure.message, failure.hint, ...error instanceof UsageError ? [ABOUT_FLAGS] : []];
  return new RequestError(CODES.failed, lines.join("\n"), { kind: failure.kind });
}

export function invalid(message: string): RequestError {
  return new RequestError(CODES.invalidParams, message);
}

export function noSession(sessionId: string, nextStep: string): RequestError {
  const message = `Session not found: ${JSON.stringify(oneLine(sessionId, 80))}. ${nextStep}`;
  return new RequestError(CODES.notFound, message, { sessionId });
}
