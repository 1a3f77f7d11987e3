import manifest from "../../deno.json" with { type: "json" };
import { ExitCode } from "../core/errors.ts";
import { parseCommand, parseProgram, type ProgramInfo } from "./arguments.ts";
import { FORMAT, type Format } from "./command.ts";
import { COMMANDS } from "./command-list.ts";
import { untilStopped } from "./interruption.ts";
import { Reporter } from "./reporter.ts";
import type { Screen } from "./screen.ts";

const EXAMPLES: readonly string[] = [
  "cra demo",
  "cra init",
  'cra solve -c --prepare "Cart.total ignores the discount"',
  "cra solve --help",
];

/** Runs one command line to its end, and prints its result or its error. */
export async function runProgram(argv: readonly string[], screen: Screen): Promise<ExitCode> {
  const reporter = new Reporter(screen, formatOf(argv));
  try {
    return await dispatch(argv, screen, reporter);
  } catch (error) {
    return reporter.fail(error);
  }
}

async function dispatch(argv: readonly string[], screen: Screen, reporter: Reporter): Promise<ExitCode> {
  const program: ProgramInfo = {
    description: "A coding agent for small and local models.",
    version: manifest.version,
    examples: EXAMPLES,
    commands: COMMANDS,
    helpWidth: Math.min(screen.out.columns, 110),
  };
  const { name, rest } = splitCommand(argv);
  if (name === undefined || !Object.hasOwn(COMMANDS, name)) {
    screen.out.printExactly(parseProgram(program, name === undefined ? [] : [name]).notice);
    return ExitCode.done;
  }
  const { command } = await COMMANDS[name].load();
  const parsed = parseCommand(program, name, command, rest);
  if ("notice" in parsed) {
    screen.out.printExactly(parsed.notice);
    return ExitCode.done;
  }
  reporter.log = { command: name, verbose: parsed.flags.verbose ?? false };
  const outcome = await untilStopped((signal) => command.run({ ...parsed, command: name, screen, reporter, signal }));
  return reporter.finish(outcome);
}

/** The flags of every command may stand before its name too, and `help NAME` is `NAME --help`. */
function splitCommand(argv: readonly string[]): { name: string | undefined; rest: string[] } {
  let at = 0;
  while (/^(--(repo|format)(=.*)?|-[yv]|--yes|--verbose|--no-tui)$/s.test(argv[at] ?? "")) {
    at += argv[at] === "--repo" || argv[at] === "--format" ? 2 : 1;
  }
  if (argv[at] === "help") return { name: argv[at + 1], rest: ["--help"] };
  return { name: argv[at], rest: argv.toSpliced(at, 1) };
}

/** Read ahead of parsing, since a command line that cannot be parsed still wants its error in this format. */
function formatOf(argv: readonly string[]): Format {
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const values = flags.map((flag, index) => flag === "--format" ? flags[index + 1] : /^--format=(.*)/.exec(flag)?.[1]);
  return FORMAT.read(values.findLast((value) => value !== undefined)) ?? "text";
}
