// Turns a server's complaint into the error that says whether to retry, and what the user can do.
import { GenerationError } from "../../core/errors.ts";
import { MalformedCallError, PromptTooLargeError, RejectedError, TransientError } from "../errors.ts";
import { numberAt, parseJson, textAt } from "../json.ts";
import { retryAfter } from "../retry.ts";

const OVERFLOW =
  /exceed_context_size|context_length_exceeded|exceeds the (available )?context|maximum context length|prompt is too long|context (length|window) of only/i;
const BILLING = /insufficient_quota|exceeded your current quota|credit balance|spend(ing)? limit|insufficient credits/i;
const PASSING_TROUBLE = /overloaded|rate.?limit|server_error|api_error|timed? ?out|unavailable/i;
/** What llama-server and Ollama answer with 500, though the same request would meet it again. */
const LASTING_TROUBLE = /jinja|template|grammar|prefill|does not match the expected|failed to parse input/i;

/** What servers answer to a call that they cannot parse. Ollama passes on its parsers' errors bare. */
const MALFORMED_CALL = new RegExp(
  [
    String.raw`pars(?:e|ing) (?:\w+ )*?(?:tool call|function call|arguments|JSON|XML|input at)`,
    "does not match the expected|invalid diff|(?:invalid|incomplete) (?:GLM )?(?:tool|function) call",
    "XML syntax error|expected element type|^(?:unexpected )?EOF$|unexpected end of JSON|^invalid character",
    "cannot unmarshal|empty function name|mismatched arg_key|^tool '.*' not found|Glimmer|ATEM ",
  ].join("|"),
  "i",
);

export interface Complaint {
  /** The server's address, for the message. */
  readonly server: string;
  readonly model: string;
  /** Without keys. */
  readonly body: string;
  /** Absent for an error inside a stream that began with 200. */
  readonly response?: Pick<Response, "status" | "headers">;
  readonly keyHint: string;
  /** The request offered tools. */
  readonly hasTools?: boolean;
}

export function errorFor({ server, model, body, response, keyHint, hasTools }: Complaint): GenerationError {
  const status = response?.status ?? numberAt(parseJson(body), "error", "code") ?? 0;
  const reason = reasonIn(body);
  const message = `For ${model}, the model server at ${server} ${
    response ? `answered ${status}` : "failed"
  }: ${reason}`;
  // With 400, the same words are about the request.
  const isMalformed = ((!response || status === 500) && MALFORMED_CALL.test(reason)) ||
    body.includes('"tool_use_failed"');
  if (hasTools && isMalformed) {
    return new MalformedCallError(message, reason.replace(/raw='.*?(?:', err=|$)/, "").slice(0, 200));
  }
  if (OVERFLOW.test(body)) return new PromptTooLargeError(message);
  if (status === 402 || BILLING.test(body)) {
    return new GenerationError(message, { hint: "Add credit to the account, or raise its limit." });
  }
  if (status === 401 || status === 403) return new GenerationError(message, { hint: keyHint });
  if (status >= 300 && status < 400) {
    return new GenerationError(message, { hint: "Redirects are not followed: give the final address as --base-url." });
  }
  const advice = response?.headers.get("x-should-retry");
  const isTrouble = (status >= 500 && status !== 501) || (!response && PASSING_TROUBLE.test(body));
  const passing = [408, 409, 429].includes(status) || (isTrouble && !LASTING_TROUBLE.test(reason));
  if (advice === "true" || (passing && advice !== "false")) {
    const retryAfterMs = response && retryAfter(response.headers);
    const wait = retryAfterMs ? `in ${Math.ceil(retryAfterMs / 1000)} s` : "later";
    return new TransientError(message, { hint: `Check the server's log, or try again ${wait}.` }, retryAfterMs, status);
  }
  const hint = status === 404
    ? "Check --model, --base-url and --provider."
    : "Check the server's log, and run `cra doctor`.";
  return new RejectedError(message, { hint }, reason, response?.status);
}

function reasonIn(body: string): string {
  const json = parseJson(body);
  // OpenRouter's own message says only that its provider failed.
  const reason = textAt(json, "error", "metadata", "raw") ?? textAt(json, "error", "message") ??
    textAt(json, "error") ?? textAt(json, "message");
  // Ollama passes on its engine's JSON error as a string, as OpenRouter does its provider's.
  if (reason?.startsWith("{")) return reasonIn(reason);
  return (reason ?? body).replace(/[\s\p{Cc}]+/gu, " ").trim().slice(0, 400) || "no reason given";
}
