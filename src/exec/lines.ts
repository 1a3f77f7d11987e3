// Turns a command's bytes into plain lines of bounded length.

const MAX_LINE_CHARS = 2_000;
// deno-lint-ignore no-control-regex
const ESCAPE_SEQUENCE = /\x1b(\[[0-?]*[ -/]*[@-~]|[\]P^_X][^\x07\x1b]*(\x07|\x1b\\)?|[ -/]*[0-~])/g;
// deno-lint-ignore no-control-regex
const CONTROL_CODE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffd]/g;

/** A line as a terminal would have left it, without any control code. */
export function plainLine(line: string): string {
  if (line.search(CONTROL_CODE) < 0) return line;
  const overwrites = line.replace(ESCAPE_SEQUENCE, "").split("\r");
  return (overwrites.findLast(Boolean) ?? "").replace(CONTROL_CODE, "");
}

export interface LineSplitter {
  write(bytes: Uint8Array): void;
  end(): void;
}

/** `clean` sees each line before a long one is cut, so that no secret is cut in two. */
export function splitIntoLines(clean: (line: string) => string, onLine: (line: string) => void): LineSplitter {
  const decoder = new TextDecoder();
  let pending = "";
  const deliver = (line: string): void =>
    onLine(cutMiddle(clean(plainLine(cutMiddle(line, 8 * MAX_LINE_CHARS))), MAX_LINE_CHARS));
  return {
    write(bytes: Uint8Array): void {
      const lines = (pending + decoder.decode(bytes, { stream: true })).split("\n");
      pending = cutMiddle(lines.pop() ?? "", 8 * MAX_LINE_CHARS);
      for (const line of lines) deliver(line);
    },
    end(): void {
      if (pending !== "") deliver(pending);
    },
  };
}

/** Cuts out the middle, since a verdict tends to come last. */
export function cutMiddle(line: string, maxChars: number): string {
  if (line.length <= maxChars) return line;
  const mark = " [… cut …] ";
  const half = (maxChars - mark.length) >> 1;
  return (line.slice(0, half) + mark + line.slice(-half)).toWellFormed();
}

/** A copy that does not keep alive the large chunk that `line` was sliced from. */
export function detached(line: string): string {
  return JSON.parse(JSON.stringify(line));
}
