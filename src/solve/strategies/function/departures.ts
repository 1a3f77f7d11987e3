// Asked to fix code that it sees, a tiny model often copies it. Its odds along that copy show where it came closest to
// writing something else, and a reply that starts with such a departure cannot be a copy.
import { depthChange, maskCode } from "../../../edits/text/masking.ts";
import { codeLanguageOf } from "../../../languages/notebook.ts";
import type { Prompt } from "../../../models/fit-prompt.ts";
import type { WeighedToken } from "../../../models/types.ts";
import type { Attempt } from "../strategy.ts";
import type { Candidate } from "./candidates.ts";
import { abridge } from "./opening.ts";
import { weighCode } from "./recital.ts";

interface Course {
  readonly candidate: Candidate;
  /** What a copy would write after the prefill, which ends with the candidate's head. */
  readonly body: string;
  readonly avoided: readonly string[];
}

export interface Departure {
  /** The code up to the departure, and the token that departs. */
  readonly start: string;
  /** The same with the code's own token, of which the other may be a part, as `<` is of `<=`. */
  readonly copy: string;
  /** The natural logarithm of the chance that the model, left to itself, first changes the code in this way. */
  readonly logprob: number;
}

const NO_CODE = /^(```|"""|''')/;
const OPERATOR = /^[-+*/%<>=!&|]+$/;
/** Keeps the code after a nearly certain departure within reach of later tries. */
const LEAST_CHANCE_TO_COPY = 0.05;

/** How the reply goes on after its prefill: the likeliest departure not yet taken, or nothing if there is none. */
export async function steer(attempt: Attempt, prompt: Prompt, { candidate, body, avoided }: Course): Promise<string> {
  const { head, fullHead } = abridge(candidate);
  const tokens = await weighCode(attempt.model, prompt, { head, body }, "steer") ?? [];
  // The shown code may hold a partial fix, and the way back to the original is no departure.
  const known = [candidate.code, ...avoided];
  const opens = (code: string, start: string): boolean => code.includes(fullHead + start.slice(head.length));
  const isTaken = ({ start, copy }: Departure): boolean =>
    known.some((code) => opens(code, start) && !(copy.startsWith(start) && opens(code, copy)));
  const untaken = findDepartures(candidate.path, head + body, tokens).find((departure) => !isTaken(departure));
  return untaken?.start.slice(head.length) ?? "";
}

/** The likeliest first. Comments, spacing and another way to spell the same text change nothing. */
export function findDepartures(path: string, code: string, tokens: readonly WeighedToken[]): Departure[] {
  const masked = maskCode(codeLanguageOf(path), code);
  const bare = code.replace(/[^]/g, (character, at: number) => masked[at] === " " ? " " : character);
  let copied = 0;
  return tokens.flatMap(({ at, text: found, rivals }) => {
    const lineStart = code.lastIndexOf("\n", at - 1) + 1;
    const isInComment = bare.slice(lineStart, at + 1) !== code.slice(lineStart, at + 1);
    if (isInComment || !code.startsWith(found, at)) return [];
    const real = rivals.filter(({ text }) =>
      !opensComment(path, text) && departs(masked.slice(lineStart, at), bare.slice(at), found, text)
    );
    const before = code.slice(0, at);
    const departures = real.map(({ text, logprob }) => (
      { start: before + text, copy: before + found, logprob: copied + logprob }
    ));
    const chance = real.reduce((sum, { logprob }) => sum + Math.exp(logprob), 0);
    copied += Math.log(Math.max(LEAST_CHANCE_TO_COPY, 1 - chance));
    return departures;
  }).sort((a, b) => b.logprob - a.logprob);
}

function opensComment(path: string, token: string): boolean {
  return token.trim() !== "" && maskCode(codeLanguageOf(path), token).trim() === "";
}

function departs(line: string, rest: string, found: string, rival: string): boolean {
  const text = rival.trim();
  if (text === "") return rival.includes("\n") && endsStatementEarly(line, rest.split("\n", 1)[0]);
  if (text === found.trim() || text.includes("\ufffd") || NO_CODE.test(text)) return false;
  if (OPERATOR.test(text) && OPERATOR.test(found.trim())) return true;
  return !plain(rest).startsWith(plain(text));
}

function endsStatementEarly(line: string, dropped: string): boolean {
  return /[\w)\]]$/.test(line) && depthChange(line) === 0 && /\w/.test(dropped) && !/[:{;]\s*$/.test(dropped) &&
    depthChange(dropped) === 0;
}

function plain(code: string): string {
  return code.replace(/\s/g, "").replaceAll("'", '"');
}
