export interface Frame {
  /** As the trace spells it, so usually from another machine. */
  readonly path: string;
  readonly line: number | undefined;
  /** The function's own name, without its owners. */
  readonly name: string | undefined;
}

const PATH = String.raw`(?<path>(?:[A-Za-z]:)?[^\s:()'"<>]*\.(?:swift|scala|svelte|astro|[A-Za-z+]{1,4}))`;

// A format has the group `path`, and may have `line`, `name` and Java's `package`. The first that fits a line wins.
/** Python, IPython and pytest, whose traces end with the innermost frame. */
const PYTHON_FORMATS: readonly RegExp[] = [
  /File "(?<path>[^"]+)", line (?<line>\d+)(?:, in (?<name>\S+))?/,
  /^(?:File )?(?<path>\S+\.py)(?::(?<line>\d+)[,:]?)? in (?<name>[\w.<>]+)/,
  /^(?<path>\S+\.py):(?<line>\d+):/,
];
const OTHER_FORMATS: readonly RegExp[] = [
  // Kotlin and Scala, whose compilers add to a function's name
  String
    .raw`at (?:\S+/)?(?<package>(?:[a-z_]\w*\.)*)[\w$]+\.(?:\$anonfun\$)?(?<name>[\w<>]+)[^(.]*\((?<path>[\w-]+\.(?:kt|scala)):(?<line>\d+)\)`,
  // Dart: the virtual machine, then the tests' shorter form
  String.raw`^#\d+\s+(?:new )?(?<name>[\w.$]+).*?\((?:package:\w+/|file://)?(?<path>\S+\.dart):(?<line>\d+)`,
  String.raw`^(?:package:\w+/)?(?<path>\S+\.dart) (?<line>\d+)(?::\d+)?\s+(?:new )?(?<name>[\w.$]+)`,
  // Swift: crash reports, the runtime's backtrace and lldb
  String.raw`(?<name>\w+)(?:<[^(]*>)?\([^()]*\).*? (?:\(|at )(?<path>[^\s:()]+\.swift):(?<line>\d+)`,
  // Elixir
  String
    .raw`(?<path>[^\s:()]+\.exs?):(?<line>\d+): (?:anonymous fn/\d+ in )?(?:[A-Z]\w*\.)+(?<name>[a-z_]\w*)[?!]?[/(]`,
  // Lua, which cuts the start off a long path
  String.raw`(?:\.{3}[^\s/]*/)?(?<path>[^\s:"'(<]+\.lua)(?:"\])?:(?<line>\d+):(?: in \w+ '(?<name>[^']+)')?`,
  // Bash, then Bats
  String.raw`^(?<path>[\w./-]*(?:/[\w-]+|\.(?:ba)?sh)): (?:line )?(?<line>\d+): `,
  String.raw`(?:from function \x60(?<name>[^']+)' in|in test) file (?<path>\S+), line (?<line>\d+)`,
  // Zig
  String.raw`(?<path>\S+\.zig):(?<line>\d+):\d+: 0x\w+ in (?<name>[\w.]+)`,
  // A component, as a development server offers it
  String
    .raw`at (?:async )?(?<name>[^\s(]+) \((?:\w+://[^/]*)?(?<path>[^\s:()]+\.(?:vue|svelte|astro))(?:\?[^\s:]*)?:(?<line>\d+)`,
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
    if (!/\w\.[A-Za-z]|: line \d/.test(line)) return;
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
