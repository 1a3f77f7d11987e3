export interface Frame {
  /** As the trace spells it, so usually from another machine. */
  readonly path: string;
  readonly line: number | undefined;
  /** The function's own name, without its owners. */
  readonly name: string | undefined;
}

const PATH = String.raw`(?<path>(?:[A-Za-z]:)?[^\s:()'"<>]*\.[A-Za-z+]{1,4})`;

// A format has the group `path`, and may have `line`, `name` and Java's `package`. The first that fits a line wins.
/** Python, IPython and pytest, whose traces end with the innermost frame. */
const PYTHON_FORMATS: readonly RegExp[] = [
  /File "(?<path>[^"]+)", line (?<line>\d+)(?:, in (?<name>\S+))?/,
  /^(?:File )?(?<path>\S+\.py)(?::(?<line>\d+)[,:]?)? in (?<name>[\w.<>]+)/,
  /^(?<path>\S+\.py):(?<line>\d+):/,
];
const OTHER_FORMATS: readonly RegExp[] = [
  // Java
  String.raw`at (?:\S+/)?(?<package>(?:[a-z_]\w*\.)*)[\w$]+\.(?<name>[\w$<>]+)\((?<path>\w+\.\w+):(?<line>\d+)\)`,
  // C#
  String.raw`at (?<name>[^\s(]+)\(.*\) in (?<path>.+):line (?<line>\d+)`,
  // JavaScript and TypeScript: V8, then Firefox and Safari
  String.raw`at (?:async |new )?(?<name>[^\s(]+)(?: \[as \w+\])? \((?:\w+://)?${PATH}:(?<line>\d+)`,
  String.raw`^(?<name>[\w.$]+)@\S*?//${PATH}:(?<line>\d+)`,
  // PHP
  String.raw`^#\d+ ${PATH}\((?<line>\d+)\)`,
  String.raw`in ${PATH} on line (?<line>\d+)`,
  // C and C++: sanitizers and gdb, then Valgrind
  String.raw`^#\d+\s+(?:0x\w+ in )?(?<name>[\w:~]+).*?\s${PATH}:(?<line>\d+)`,
  String.raw`(?:at|by) 0x\w+: (?<name>[\w:~]+).*\(${PATH}:(?<line>\d+)\)`,
  // Ruby
  String.raw`${PATH}:(?<line>\d+):in [\x60'](?:block.* in )?(?<name>[^']+)'`,
  // Go, Rust, compilers, and links to a line
  String.raw`(?:^|[\s('"\x60])(?:\w+://)?${PATH}(?::|#L|\()(?<line>\d+)`,
].map((format) => new RegExp(format));
/** Go and Rust put the function on the line before, which `name` then lacks. */
const CALL_ON_ITS_OWN_LINE = /^(?:\d+:\s+(?:0x\w+ - )?(?<rust>\S.*?)(?:::h[0-9a-f]{16})?|(?<go>[\w./*()[\]-]+)\(.*\))$/;
const MAX_FRAME_LENGTH = 600;

/** The frames of every stack trace in a text, each trace's innermost first. */
export function findFrames(text: string): Frame[] {
  const [innermostLast, innermostFirst]: Frame[][] = [[], []];
  const lines = text.split("\n").map((line) => line.trim().slice(0, MAX_FRAME_LENGTH));
  lines.forEach((line, i) => {
    if (!/\w\.[A-Za-z]/.test(line)) return;
    const format = [...PYTHON_FORMATS, ...OTHER_FORMATS].find((pattern) => pattern.test(line));
    if (!format) return;
    const found = format.exec(line)!.groups!;
    const above = CALL_ON_ITS_OWN_LINE.exec(lines[i - 1] ?? "")?.groups;
    (PYTHON_FORMATS.includes(format) ? innermostLast : innermostFirst).push({
      path: (found.package ?? "").replaceAll(".", "/") + found.path,
      line: found.line ? Number(found.line) : undefined,
      name: (found.name ?? above?.rust ?? above?.go)?.match(/[A-Za-z_][\w$]*/g)?.at(-1),
    });
  });
  return [...innermostLast.reverse(), ...innermostFirst];
}
