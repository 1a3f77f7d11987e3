// Python's statements as a scan of strings, brackets and comments finds them.
import type { Extent } from "../source-file.ts";

/** A statement's line, with those that continue it, without a comment at its end. */
export interface LogicalLine extends Extent {
  readonly indent: number;
  /** The offsets of the first and the last character of each outermost string and pair of brackets, in turn. */
  readonly enclosures: readonly number[];
}

export interface Comment extends Extent {
  /** Undefined after code. */
  readonly indent: number | undefined;
}

const SIGNIFICANT = /[#"'()[\]{}\n]/g;

/** Masks comments and strings on the way. Undefined if a string or a bracket is left open, or seems to be. */
export function scanLines(text: string, masked: Uint8Array): { lines: LogicalLine[]; comments: Comment[] } | undefined {
  const [lines, comments] = [new Array<LogicalLine>(), new Array<Comment>()];
  let enclosures: number[] = [];
  let [lineStart, depth, comment] = [0, 0, -1];
  const endLine = (newline: number): void => {
    let [start, end] = [lineStart, comment < 0 ? newline : comment];
    while (start < end && text.charCodeAt(start) <= 32) start++;
    while (start < end && text.charCodeAt(end - 1) <= 32) end--;
    if (start < end) lines.push({ start, end, indent: start - lineStart, enclosures });
    if (comment >= 0) {
      comments.push({ start: comment, end: newline, indent: start < end ? undefined : start - lineStart });
    }
    lineStart = newline + 1;
    comment = -1;
    enclosures = [];
  };
  for (SIGNIFICANT.lastIndex = 0; SIGNIFICANT.test(text);) {
    const at = SIGNIFICANT.lastIndex - 1;
    const character = text[at];
    if (character === "\n") {
      if (depth === 0 && (comment >= 0 || !isContinued(text, at))) endLine(at);
    } else if (character === "#") {
      const newline = text.indexOf("\n", at);
      masked.fill(1, at, SIGNIFICANT.lastIndex = newline < 0 ? text.length : newline);
      if (depth === 0) comment = at;
    } else if (character === '"' || character === "'") {
      if ((SIGNIFICANT.lastIndex = maskString(text, at, masked)) === 0) return undefined;
      if (depth === 0) enclosures.push(at, SIGNIFICANT.lastIndex - 1);
    } else if (character === "(" || character === "[" || character === "{") {
      if (depth++ === 0) enclosures.push(at);
    } else if (--depth === 0) enclosures.push(at);
    else if (depth < 0) return undefined;
  }
  endLine(text.length);
  return depth === 0 ? { lines, comments } : undefined;
}

/** The line with only spaces inside its strings and brackets, and for a backslash that continues it. */
export function skeletonOf(text: string, { start, end, enclosures }: LogicalLine): string {
  let skeleton = "";
  let done = start;
  for (let i = 0; i < enclosures.length; i += 2) {
    skeleton += text.slice(done, enclosures[i] + 1) + " ".repeat(enclosures[i + 1] - enclosures[i] - 1);
    done = enclosures[i + 1];
  }
  return (skeleton + text.slice(done, end)).replaceAll("\\", " ");
}

function isContinued(text: string, newline: number): boolean {
  return text[newline - (text[newline - 1] === "\r" ? 2 : 1)] === "\\";
}

const STRING =
  /"""[^"\\]*(?:(?:\\[^]|"(?!""))[^"\\]*)*"""|'''[^'\\]*(?:(?:\\[^]|'(?!''))[^'\\]*)*'''|"(?!"")[^"\\\n]*(?:\\\r?[^][^"\\\n]*)*"|'(?!'')[^'\\\n]*(?:\\\r?[^][^'\\\n]*)*'/y;

/**
 * Returns the offset after the string, or 0 if it never ends or, as Python 3.12 allows, holds its own quote between
 * braces. What an f-string interpolates stays unmasked.
 */
function maskString(text: string, start: number, masked: Uint8Array): number {
  STRING.lastIndex = start;
  if (!STRING.test(text)) return 0;
  const end = STRING.lastIndex;
  masked.fill(1, start + 1, end);
  if (text.charCodeAt(start - 1) < 65 || !/(^|\W)(f|fr|rf|t)$/i.test(text.slice(Math.max(0, start - 3), start))) {
    return end;
  }
  for (const { 0: part, index } of text.slice(start, end).matchAll(/\{\{|\\N\{|\{[^{}]*/g)) {
    if (part === "{{" || part[0] === "\\") continue;
    if (start + index + part.length === end) return 0;
    masked.fill(0, start + index, start + index + part.length);
    for (const inner of part.matchAll(/"[^"]*"|'[^']*'|![rsa]\b|:[^\])]*$/g)) {
      masked.fill(1, start + index + inner.index, start + index + inner.index + inner[0].length);
    }
  }
  return end;
}
