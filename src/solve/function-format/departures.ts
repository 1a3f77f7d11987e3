// Asked to fix code that it sees, a tiny model often copies it. Its odds along that copy show where it came closest to
// writing something else, and a reply that starts with such a departure cannot be a copy.
import { languageOf } from "../../languages/registry.ts";
import type { Prompt } from "../../models/fit-prompt.ts";
import type { WeighedToken } from "../../models/types.ts";
import type { Brief } from "../attempt.ts";
import { depthChange, maskCode } from "../edits/masking.ts";
import type { Candidate } from "./candidates.ts";
import { abridge } from "./opening.ts";

interface Course {
  readonly candidate: Candidate;
  /** What a copy would write after the prefill, which ends with the candidate's head. */
  readonly body: string;
  readonly avoided: readonly string[];
}

export interface Departure {
  /** The code up to the departure, and the token that departs. */
  readonly start: string;
  /** The natural logarithm of the chance that the model, left to itself, first changes the code in this way. */
  readonly logprob: number;
}

const NO_CODE = /^(#|\/\/(?!=)|\/\*|```|"""|''')/;
const OPERATOR = /^[-+*/%<>=!&|]+$/;
/** Keeps the code after a nearly certain departure within reach of later tries. */
const LEAST_CHANCE_TO_COPY = 0.05;

/** How the reply goes on after its prefill: the likeliest departure not yet taken, or nothing if there is none. */
export async function steer(brief: Brief, prompt: Prompt, { candidate, body, avoided }: Course): Promise<string> {
  const fitted = await brief.conversation.fitWhole(prompt);
  if (!fitted || body.trim() === "") return "";
  const { head, fullHead } = abridge(candidate);
  const { tokens = [] } = await brief.conversation.send(fitted, { purpose: "steer", recite: body });
  const shift = (fitted.prefill ?? "").length - head.length;
  return findDepartures(candidate.path, head + body, tokens.map((token) => ({ ...token, at: token.at - shift })))
    .map(({ start }) => start.slice(head.length))
    .find((start) => !avoided.some((reply) => reply.includes(fullHead + start))) ?? "";
}

/** The likeliest first. Comments, spacing and another way to spell the same text change nothing. */
export function findDepartures(path: string, code: string, tokens: readonly WeighedToken[]): Departure[] {
  const masked = maskCode(languageOf(path), code);
  const bare = code.replace(/[^]/g, (character, at: number) => masked[at] === " " ? " " : character);
  let copied = 0;
  return tokens.flatMap(({ at, text: found, rivals }) => {
    const isInComment = bare[at - 1] !== code[at - 1] || bare[at] !== code[at];
    if (isInComment || !code.startsWith(found, at)) return [];
    const line = masked.slice(masked.lastIndexOf("\n", at - 1) + 1, at);
    const real = rivals.filter(({ text }) => departs(line, bare.slice(at), found, text));
    const departures = real.map(({ text, logprob }) => ({
      start: code.slice(0, at) + text,
      logprob: copied + logprob,
    }));
    const chance = real.reduce((sum, { logprob }) => sum + Math.exp(logprob), 0);
    copied += Math.log(Math.max(LEAST_CHANCE_TO_COPY, 1 - chance));
    return departures;
  }).sort((a, b) => b.logprob - a.logprob);
}

function departs(line: string, rest: string, found: string, rival: string): boolean {
  const text = rival.trim();
  if (text === "") return rival.includes("\n") && endsStatementEarly(line, rest.split("\n", 1)[0]);
  if (text === found.trim() || text.includes("\ufffd") || (NO_CODE.test(text) && text !== "//")) return false;
  if (OPERATOR.test(text) && OPERATOR.test(found.trim())) return true;
  return text !== "//" && !plain(rest).startsWith(plain(text));
}

function endsStatementEarly(line: string, dropped: string): boolean {
  return /[\w)\]]$/.test(line) && depthChange(line) === 0 && /\w/.test(dropped) && !/[:{;]\s*$/.test(dropped) &&
    depthChange(dropped) === 0;
}

function plain(code: string): string {
  return code.replace(/\s/g, "").replaceAll("'", '"');
}
