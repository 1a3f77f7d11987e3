export interface Frame {
  /** As the trace spells it, so usually from another machine. */
  readonly path: string;
  readonly line: number | undefined;
  /** The function's own name, without its owners. */
  readonly name: string | undefined;
}

interface FrameFormat {
  /** Groups: `path`, and where the format has them `line`, `name` and Java's `package`. */
  readonly pattern: RegExp;
  readonly innermost: "first" | "last";
}

const PATH = String.raw`(?<path>(?:[A-Za-z]:)?[^\s:()'"<>]*\.[A-Za-z+]{1,4})`;

// The first format that fits a line wins. Go and Rust put the function on the line before, which `name` then lacks.
const FORMATS: readonly FrameFormat[] = [
  // Python, IPython and pytest
  format(String.raw`File "(?<path>[^"]+)", line (?<line>\d+)(?:, in (?<name>\S+))?`, "last"),
  format(String.raw`^(?:File )?(?<path>\S+\.py)(?::(?<line>\d+)[,:]?)? in (?<name>[\w.<>]+)`, "last"),
  format(String.raw`^(?<path>\S+\.py):(?<line>\d+):`, "last"),
  // Java
  format(
    String.raw`at (?:\S+/)?(?<package>(?:[a-z_]\w*\.)*)[\w$]+\.(?<name>[\w$<>]+)\((?<path>\w+\.\w+):(?<line>\d+)\)`,
  ),
  // C#
  format(String.raw`at (?<name>[^\s(]+)\(.*\) in (?<path>.+):line (?<line>\d+)`),
  // JavaScript and TypeScript: V8, then Firefox and Safari
  format(String.raw`at (?:async |new )?(?<name>[^\s(]+)(?: \[as \w+\])? \((?:\w+://)?${PATH}:(?<line>\d+)`),
  format(String.raw`^(?<name>[\w.$]+)@\S*?//${PATH}:(?<line>\d+)`),
  // PHP
  format(String.raw`^#\d+ ${PATH}\((?<line>\d+)\)`),
  format(String.raw`in ${PATH} on line (?<line>\d+)`),
  // C and C++: sanitizers and gdb, then Valgrind
  format(String.raw`^#\d+\s+(?:0x\w+ in )?(?<name>[\w:~]+).*?\s${PATH}:(?<line>\d+)`),
  format(String.raw`(?:at|by) 0x\w+: (?<name>[\w:~]+).*\(${PATH}:(?<line>\d+)\)`),
  // Ruby
  format(String.raw`${PATH}:(?<line>\d+):in [\x60'](?:block.* in )?(?<name>[^']+)'`),
  // Go, Rust, compilers, and links to a line
  format(String.raw`(?:^|[\s('"\x60])(?:\w+://)?${PATH}(?::|#L|\()(?<line>\d+)`),
];
const CALL_ON_ITS_OWN_LINE = /^(?:\d+:\s+(?:0x\w+ - )?(?<rust>\S.*?)(?:::h[0-9a-f]{16})?|(?<go>[\w./*()[\]-]+)\(.*\))$/;
const MAX_FRAME_LENGTH = 600;

/** The frames of every stack trace in a text, each trace's innermost first. */
export function findFrames(text: string): Frame[] {
  const frames: Record<FrameFormat["innermost"], Frame[]> = { first: [], last: [] };
  const lines = text.split("\n").map((line) => line.trim().slice(0, MAX_FRAME_LENGTH));
  lines.forEach((line, i) => {
    if (!/\w\.[A-Za-z]/.test(line)) return;
    for (const { pattern, innermost } of FORMATS) {
      const found = pattern.exec(line)?.groups;
      if (!found) continue;
      const above = CALL_ON_ITS_OWN_LINE.exec(lines[i - 1] ?? "")?.groups;
      frames[innermost].push({
        path: (found.package ?? "").replaceAll(".", "/") + found.path,
        line: found.line ? Number(found.line) : undefined,
        name: (found.name ?? above?.rust ?? above?.go)?.match(/[A-Za-z_][\w$]*/g)?.at(-1),
      });
      return;
    }
  });
  return [...frames.last.reverse(), ...frames.first];
}

function format(source: string, innermost: FrameFormat["innermost"] = "first"): FrameFormat {
  return { pattern: new RegExp(source), innermost };
}
