// One reply as it streams.
import { plural } from "../../src/core/text.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { dim, dotted, type Text } from "../../src/present/text.ts";

const LABELS: Readonly<Record<string, string>> = {
  solve: "Write",
  test: "New test",
  pick: "Pick",
  diagnose: "Diagnose",
  request: "Ask",
  plan: "Plan",
  proofread: "Proofread",
  mend: "Mend",
  steer: "Weigh",
  ask: "Answer",
  agent: "Think",
};

/** A shorter span gives a rate that means nothing. */
const SHORTEST_TIMED_MS = 300;

export interface ModelCall {
  readonly label: string;
  /** It repeats code that exists, for its odds, and writes nothing new. */
  readonly recites: boolean;
  /** With `ask` and `agent`, a reply may be a tool call, of which nothing streams. */
  readonly purpose: string;
  readonly promptTokens: number;
  readonly reply: string;
  readonly reasoning: string;
  readonly tokens: number;
  /** The first piece may be a prefill, which comes before the model has read the prompt. So the second starts the clock. */
  readonly timed?: { readonly since: number; readonly tokensBefore: number; readonly until: number };
}

export function startedCall(purpose: string, promptTokens: number): ModelCall {
  const recites = purpose === "proofread" || purpose === "steer";
  return { label: LABELS[purpose] ?? "Model", recites, purpose, promptTokens, reply: "", reasoning: "", tokens: 0 };
}

export function withPiece(call: ModelCall, part: "reply" | "reasoning", text: string, now: number): ModelCall {
  const tokens = call.tokens + countTokens(text);
  const timed = call.tokens > 0 ? { since: now, tokensBefore: tokens, ...call.timed, until: now } : undefined;
  return { ...call, [part]: call[part] + text, tokens, timed };
}

export function callProgress(call: ModelCall, now: number): Text {
  const reading = `reading ${plural(call.promptTokens, "token")}`;
  if (!call.timed) return call.purpose === "agent" ? `${reading}, and choosing a call` : reading;
  const silentMs = now - call.timed.until;
  return dotted(
    `${call.recites ? "checking the code" : call.reply ? "writing" : "thinking"}, ${plural(call.tokens, "token")}`,
    silentMs > 5_000 ? dim(`silent for ${Math.floor(silentMs / 1000)} s`) : speedOf(call),
  );
}

export function speedOf({ tokens, timed }: ModelCall): Text | undefined {
  if (!timed || timed.until - timed.since < SHORTEST_TIMED_MS) return undefined;
  const rate = 1000 * (tokens - timed.tokensBefore) / (timed.until - timed.since);
  return dim(`${rate.toFixed(rate < 20 ? 1 : 0)} tokens/s`);
}
