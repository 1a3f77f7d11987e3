import { countTokens, truncateToTokens } from "./tokens.ts";

export function paragraphs(...texts: readonly (string | false | undefined)[]): string {
  return texts.map((text) => text ? text.trimEnd() : "").filter(Boolean).join("\n\n");
}

/** Text under its heading, or "" when there is no text. */
export function section(heading: string, text: string): string {
  return text.trim() ? `${heading}\n${text}` : "";
}

/** A fence that no run of backticks in `code` can close. */
export function fenceFor(code: string): string {
  return "`".repeat((code.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
}

export function fenced(code: string, language: string = ""): string {
  return `${fenceFor(code)}${language}\n${code.trimEnd()}\n${fenceFor(code)}`;
}

const CUT_MARK = "[… the rest is cut]";
const MAX_LINE_LENGTH = 400;

/** The start of `text` within `maxTokens`, marked where it was cut. */
export function clip(text: string, maxTokens: number): string {
  if (countTokens(text) <= maxTokens) return text;
  // Cutting goes by whole lines, so one endless line would take all the others with it.
  const narrow = text.split("\n").map((line) => shorten(line, Math.min(MAX_LINE_LENGTH, maxTokens))).join("\n");
  if (countTokens(narrow) <= maxTokens) return narrow;
  const kept = truncateToTokens(narrow, maxTokens - countTokens(CUT_MARK));
  return kept && kept + CUT_MARK;
}

export function shorten(line: string, length: number): string {
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}
