// Where a statement ends in the languages whose blocks are closed by words or by indentation.
import { isBlank, widthOf } from "./indentation.ts";
import { blockEnd, continuesString, depthChange } from "./masking.ts";

interface Code {
  readonly lines: readonly string[];
  readonly masked: readonly string[];
}

const LUA_BLOCK = /^\s*(if|for|while|do|repeat)\b|^\s*(local +)?function\b|\bfunction *\(/;

export function luaEnd({ masked }: Code, start: number): number | undefined {
  if (!/[({]/.test(masked[start]) && !LUA_BLOCK.test(masked[start])) return blockEnd(masked, start);
  if (isProse(masked[start])) return start + 1;
  return balancedEnd(
    masked,
    start,
    (line) => depthChange(line) + count(line, /\b(function|if|do|repeat)\b/g) - count(line, /\b(end|until)\b/g),
  );
}

export function elixirEnd({ masked }: Code, start: number): number | undefined {
  if (isProse(masked[start])) return start + 1;
  const change = (line: string): number =>
    depthChange(line) + count(line, /(?<![.:])\b(do|fn)\b(?![:?!])/g) - count(line, /(?<![.:])\bend\b(?![:?!])/g);
  const goesOn = (at: number): boolean =>
    /([,=|+]|::|<>|\b(do:|and|or|when|in))\s*$/.test(masked[at]) || /^\s*(\||(when|do)\b)/.test(masked[at + 1] ?? "");
  return balancedEnd(masked, start, change, goesOn);
}

/** Only braces count, since a pattern of `case` ends in a bracket that nothing opened. */
export function bashEnd({ masked }: Code, start: number): number | undefined {
  const goesOn = (at: number): boolean =>
    masked[at].endsWith("\\") || (at === start && /^\s*\{/.test(masked[at + 1] ?? ""));
  const isSubshell = /\(\)\s*\(\s*$/.test(masked[start]);
  return balancedEnd(
    masked,
    start,
    isSubshell ? depthChange : (line) => count(line, /\{/g) - count(line, /\}/g),
    goesOn,
  );
}

const SCALA_HEAD = /^\s*([a-z]\w*(\[\w+\])? +)*(def|va[lr]|class|object|trait|enum|given|extension)\b/;

/** Undefined unless the body is marked by its indentation alone. */
export function indentedScalaEnd({ lines, masked }: Code, start: number): number | undefined {
  let end = blockEnd(masked, start);
  if (!end || !SCALA_HEAD.test(masked[start]) || !/(=|:|\bmatch|\bwith)\s*$/.test(masked[end - 1])) return undefined;
  const head = widthOf(lines[start]);
  let body: number | undefined;
  for (let at = end; at < lines.length; at = Math.max(at + 1, end)) {
    if (isBlank(masked[at])) continue;
    const width = widthOf(lines[at]);
    body ??= width;
    if (width < body || width <= head) return /^\s*end \w+\s*$/.test(masked[at]) ? at + 1 : end;
    end = blockEnd(masked, at);
    if (!end) return undefined;
  }
  return end;
}

export function isProse(masked: string): boolean {
  return /^\s*[A-Z][a-z']* [a-z]+\b/.test(masked);
}

function balancedEnd(
  masked: readonly string[],
  start: number,
  change: (line: string) => number,
  goesOn?: (at: number) => boolean,
): number | undefined {
  for (let at = start, depth = 0; at < masked.length; at++) {
    depth += change(masked[at]);
    if (depth <= 0 && !continuesString(masked[at + 1]) && !goesOn?.(at)) return at + 1;
  }
}

function count(line: string, pattern: RegExp): number {
  return line.match(pattern)?.length ?? 0;
}
