export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)![0];
}

export function withoutIndent(line: string): string {
  return line.slice(indentOf(line).length);
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

export function widthOf(line: string, tabWidth: number = 4): number {
  return indentOf(line).replaceAll("\t", " ".repeat(tabWidth)).length;
}

export type IndentStyle = "tabs" | "spaces";

/** What most of the indented lines begin with. */
export function styleOf(lines: readonly string[]): IndentStyle | undefined {
  const tabs = lines.filter((line) => /^\t\s*\S/.test(line)).length;
  const spaces = lines.filter((line) => /^ +[^\s*]/.test(line)).length;
  return tabs + spaces === 0 ? undefined : tabs >= spaces ? "tabs" : "spaces";
}

/** The commonest step by which a line is indented further than the one above, in columns. */
export function stepOf(lines: readonly string[]): number | undefined {
  const widths = lines.filter((line) => /^\s*[^\s*]/.test(line)).map((line) => widthOf(line));
  const steps = widths.slice(1).map((width, at) => width - widths[at]).filter((step) => step > 0);
  return [...Map.groupBy(steps, (step) => step)].sort(([a, as], [b, bs]) => bs.length - as.length || a - b)[0]?.[0];
}

export function indentation(width: number, style: IndentStyle, tabWidth: number = 4): string {
  return style === "tabs"
    ? "\t".repeat(Math.floor(width / tabWidth)) + " ".repeat(width % tabWidth)
    : " ".repeat(width);
}

/** A line as the reply wrote it, and as the file has it. */
export type LinePair = readonly [written: string, real: string];

/**
 * Gives `added` the indentation of the file, by the one shift that takes each written line to its real one.
 * Undefined if there is no such shift.
 */
export function shiftLike(
  pairs: readonly LinePair[],
  added: readonly string[],
  fileStyle: IndentStyle,
): string[] | undefined {
  const written = [...pairs.map(([line]) => line), ...added];
  const style = styleOf(pairs.map(([, real]) => real)) ?? fileStyle;
  const spacesForTabs = style === "tabs" && styleOf(written) === "spaces";
  const shiftsAt = (tabWidth: number): Set<number> =>
    new Set(pairs.map(([line, real]) => widthOf(real, tabWidth) - widthOf(line, tabWidth)));
  const tabWidths = [4, 2, 8, 3].filter((tabWidth) => shiftsAt(tabWidth).size === 1);
  const fit = (tabWidth: number): number =>
    (stepOf(written) === tabWidth ? 2 : 0) + (shiftsAt(tabWidth).has(0) ? 1 : 0);
  for (const tabWidth of spacesForTabs ? tabWidths.toSorted((a, b) => fit(b) - fit(a)) : tabWidths) {
    const [shift] = shiftsAt(tabWidth);
    const widths = added.map((line) => isBlank(line) ? 0 : widthOf(line, tabWidth) + shift);
    const isRagged = widths.some((width, at) => width % tabWidth !== 0 && !/^\s*\*/.test(added[at]));
    if (widths.some((width) => width < 0) || (spacesForTabs && isRagged)) continue;
    return added.map((line, at) => indentation(widths[at], style, tabWidth) + withoutIndent(line));
  }
}
