// A model copies the lines that it was shown, in which a mark may stand for a secret.
import { escapeRegExp } from "../../core/text.ts";
import { REDACTED, type TextGate } from "../../core/text-gate.ts";
import { indentOf } from "../text/indentation.ts";
import { type TextFile, textsOf } from "../text/text-file.ts";
import type { Span } from "../text/typography.ts";

/** A line with secrets: what stands around them, and they themselves. */
interface SecretLine {
  readonly around: readonly string[];
  readonly values: readonly string[];
}

export function hasRedaction(line: string): boolean {
  return line.includes(REDACTED);
}

/** The file's lines, with each that a marked line of `search` may stand for spelt as it is there. */
export function asQuoted(lines: readonly string[], search: readonly string[]): string[] {
  const written = new Set(search.map((line) => line.trim()));
  const quotes = [...written].filter(hasRedaction).sort((a, b) => b.length - a.length)
    .map((quote) => ({ quote, pattern: new RegExp(`^${patternOf(quote)}$`) }));
  return lines.map((line) => {
    const fitting = written.has(line.trim()) ? undefined : quotes.find(({ pattern }) => pattern.test(line.trim()));
    return fitting ? indentOf(line) + fitting.quote : line;
  });
}

/** Where a marked part of a line may stand. It needs text on both sides, or the secret's extent is unknown. */
export function findRedacted(whole: string, part: string): Span[] {
  if (part.startsWith(REDACTED) || part.endsWith(REDACTED)) return [];
  return Array.from(
    whole.matchAll(new RegExp(patternOf(part), "g")),
    (match) => [match.index, match.index + match[0].length],
  );
}

function patternOf(quote: string): string {
  return quote.split(REDACTED).map(escapeRegExp).join(`[^"'\`]{6,}?`);
}

/**
 * Puts the secrets back into the new lines that quote old ones. A line may have changed after its mark, but not before:
 * a secret never moves to where a model that has not seen it would put it.
 */
export function withRealValues(gate: TextGate, old: readonly string[], file: TextFile): TextFile {
  const fresh = new Set(textsOf(file));
  const stayed = new Set(old);
  const isMarked = (line: string): boolean => hasRedaction(line) && !stayed.has(line);
  if (![...fresh].some(isMarked)) return file;
  const lost = old.filter((line) => !fresh.has(line)).map((line) => secretLine(gate, line.trim()))
    .filter(({ values }) => values.length > 0);
  const lines = file.lines.map((line) => {
    if (!isMarked(line.text)) return line;
    const around = line.text.trim().split(REDACTED);
    const agrees = (other: SecretLine, count: number): boolean =>
      other.around.length === around.length && around.slice(0, count).every((text, at) => text === other.around[at]);
    const same = lost.filter((other) => agrees(other, around.length));
    const fitting = same.length > 0 ? same : lost.filter((other) => agrees(other, around.length - 1));
    // Lines that look alike are told apart by their order, which holds only if none was added or dropped.
    const isClear = fitting.length === 1 || same.length === countFrom(file, line);
    if (fitting.length === 0 || !isClear) return line;
    const [{ values }] = lost.splice(lost.indexOf(fitting[0]), 1);
    return { ...line, text: line.text.split(REDACTED).map((text, at) => text + (values[at] ?? "")).join("") };
  });
  return { ...file, lines };
}

/** How often a line's text stands in the file from that line on. */
function countFrom({ lines }: TextFile, line: TextFile["lines"][number]): number {
  return lines.slice(lines.indexOf(line)).filter(({ text }) => text.trim() === line.text.trim()).length;
}

function secretLine(gate: TextGate, line: string): SecretLine {
  const spans = gate.find(line);
  return {
    around: [0, ...spans.map(({ end }) => end)].map((start, at) => line.slice(start, spans[at]?.start)),
    values: spans.map(({ start, end }) => line.slice(start, end)),
  };
}
