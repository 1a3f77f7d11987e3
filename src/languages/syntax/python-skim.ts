// Most Python is function bodies and arguments, which define nothing. Parsing them is most of the cost of an index, and
// a scan of strings, brackets and indentation finds them for far less. So they are blanked, at the same offsets.

/** A statement's line, with those that continue it, without comments at its end. */
interface LogicalLine {
  readonly start: number;
  readonly end: number;
  readonly indent: number;
  /** The offsets of each outermost `(`, `[` or `{` and of its partner, in turn. */
  readonly brackets: readonly number[];
}

const MIN_BLANKED = 8;

export function skim(text: string, masked: Uint8Array): string {
  const lines = logicalLines(text, masked);
  if (!lines) {
    // Broken code is left to the parser, which recovers better.
    masked.fill(0);
    return text;
  }
  const keywords = keywordsByLine(text, masked, lines);
  let result = "";
  const blankBetween = (first: number, last: number, open: string, close: string): void => {
    if (last - first < MIN_BLANKED) return;
    result += text.slice(result.length, first) + open + " ".repeat(last - first - 1) + close;
  };
  for (let at = 0; at < lines.length; at++) {
    const { start, brackets } = lines[at];
    if (keywords[at] === "import") continue;
    for (let index = 0; index < brackets.length; index += 2) {
      const [open, close] = [brackets[index], brackets[index + 1]];
      // A statement may open with names to assign to, and a subscript may not be empty.
      const isNeeded = open === start || (text[open] === "[" && !text.startsWith("= ", open - 2));
      if (!isNeeded) blankBetween(open, close, text[open], text[close]);
    }
    if (keywords[at] !== "def") continue;
    let last = at;
    while (lines[last + 1]?.indent > lines[at].indent && !keywords[last + 1]) last++;
    if (last === at || lines[last + 1]?.indent > lines[at].indent) continue;
    const first = /^[rRuU]?["']/.test(text.slice(lines[at + 1].start, lines[at + 1].start + 2)) ? at + 2 : at + 1;
    if (first <= last) blankBetween(lines[first].start, lines[last].end - 1, "(", ")");
    at = last;
  }
  return result + text.slice(result.length);
}

/** The first of `def`, `class` and `import` on each line that has one. */
function keywordsByLine(text: string, masked: Uint8Array, lines: readonly LogicalLine[]): (string | undefined)[] {
  const keywords = new Array<string | undefined>(lines.length);
  let at = 0;
  for (const { 0: keyword, index } of text.matchAll(/\b(?:def|class|import)\b/g)) {
    if (masked[index]) continue;
    while (lines[at].end <= index) at++;
    keywords[at] ??= keyword;
  }
  return keywords;
}

const SIGNIFICANT = /[#"'()[\]{}\n]/g;

/** Masks comments and strings on the way. Undefined if a string or a bracket is left open. */
function logicalLines(text: string, masked: Uint8Array): LogicalLine[] | undefined {
  const lines: LogicalLine[] = [];
  let brackets: number[] = [];
  let [lineStart, depth, comment] = [0, 0, -1];
  const endLine = (newline: number): void => {
    let [start, end] = [lineStart, comment < 0 ? newline : comment];
    while (start < end && text.charCodeAt(start) <= 32) start++;
    while (start < end && text.charCodeAt(end - 1) <= 32) end--;
    if (start < end) lines.push({ start, end, indent: start - lineStart, brackets });
    [lineStart, comment, brackets] = [newline + 1, -1, []];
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
    } else if (character === "(" || character === "[" || character === "{") {
      if (depth++ === 0) brackets.push(at);
    } else if (--depth === 0) brackets.push(at);
    else if (depth < 0) return undefined;
  }
  endLine(text.length);
  return depth === 0 ? lines : undefined;
}

function isContinued(text: string, newline: number): boolean {
  return text[newline - (text[newline - 1] === "\r" ? 2 : 1)] === "\\";
}

const STRING =
  /"""[^"\\]*(?:(?:\\[^]|"(?!""))[^"\\]*)*"""|'''[^'\\]*(?:(?:\\[^]|'(?!''))[^'\\]*)*'''|"(?!"")[^"\\\n]*(?:\\\r?[^][^"\\\n]*)*"|'(?!'')[^'\\\n]*(?:\\\r?[^][^'\\\n]*)*'/y;

/** Returns the offset after the string, or 0 if it never ends. What an f-string interpolates stays unmasked. */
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
    masked.fill(0, start + index, start + index + part.length);
    for (const inner of part.matchAll(/"[^"]*"|'[^']*'|![rsa]\b|:[^\])]*$/g)) {
      masked.fill(1, start + index + inner.index, start + index + inner.index + inner[0].length);
    }
  }
  return end;
}
