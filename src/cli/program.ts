import manifest from "../../deno.json" with { type: "json" };
import { ExitCode, UsageError } from "../core/errors.ts";
import { untilStopped } from "../present/interruption.ts";
import type { Screen } from "../present/stdio.ts";
import { parseCommand, parseProgram, type ProgramInfo } from "./arguments.ts";
import { type Command, FORMAT, type Format, type Invocation, type Outcome } from "./command.ts";
import { COMMANDS } from "./command-list.ts";
import { Reporter } from "./reporter.ts";

/** What main.ts may lend the command line. It is loaded only when it is about to be shown. */
export interface TerminalUi {
  /** Takes one task after another, until the user leaves. */
  converse(invocation: Pick<Invocation, "flags" | "screen">): Promise<void>;
  /** Runs one command, and shows its result too. */
  watch(command: Command, invocation: Omit<Invocation, "reporter" | "signal">): Promise<Outcome>;
}

type LoadUi = () => Promise<TerminalUi>;

const WATCHED_COMMANDS: readonly string[] = ["solve", "plan"];

const EXAMPLES: readonly string[] = [
  "cra    # the terminal UI, which sets itself up",
  "cra demo",
  "cra init",
  'cra solve -c --prepare "Cart.total ignores the discount"',
  "cra solve --help",
];

/** Runs one command line to its end, and prints its result or its error. */
export async function runProgram(argv: readonly string[], screen: Screen, loadUi?: LoadUi): Promise<ExitCode> {
  const reporter = new Reporter(screen, formatOf(argv));
  try {
    return await dispatch(argv, screen, reporter, screen.canAsk && screen.out.canRedraw ? loadUi : undefined);
  } catch (error) {
    return reporter.fail(error);
  }
}

async function dispatch(
  argv: readonly string[],
  screen: Screen,
  reporter: Reporter,
  loadUi?: LoadUi,
): Promise<ExitCode> {
  const program: ProgramInfo = {
    description: "A coding agent for small and local models.",
    version: manifest.version,
    examples: EXAMPLES,
    commands: COMMANDS,
    helpWidth: Math.min(screen.out.columns, 110),
  };
  const { name, rest } = splitCommand(argv);
  if (name === undefined && !rest.includes("--help")) return await converse(program, rest, screen, loadUi);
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
  // A task that is typed on standard input needs the terminal as it is.
  if (loadUi && WATCHED_COMMANDS.includes(name) && !wantsLines(parsed.flags) && parsed.args[0] !== "-") {
    return reporter.finish(await (await loadUi()).watch(command, { ...parsed, command: name, screen }));
  }
  reporter.log = { command: name, verbose: parsed.flags.verbose ?? false };
  const outcome = await untilStopped((signal) =>
    command.run({ ...parsed, command: name, commands: COMMANDS, screen, reporter, signal })
  );
  return reporter.finish(outcome);
}

/** `cra` with no command, and at most the flags of every command. */
async function converse(program: ProgramInfo, argv: string[], screen: Screen, loadUi?: LoadUi): Promise<ExitCode> {
  const bare = { ...program, commands: { "": { summary: program.description } } };
  const parsed = parseCommand(bare, "", { flags: {}, examples: [], run: () => Promise.resolve({ text: [] }) }, argv);
  if ("notice" in parsed || wantsLines(parsed.flags) || !loadUi) {
    throw new UsageError("Without a command cra opens its terminal UI, which needs a terminal and no plain output.", {
      hint: 'Name a command, as in `cra solve -c "what to do"`. `cra --help` lists them.',
    });
  }
  await (await loadUi()).converse({ flags: parsed.flags, screen });
  return ExitCode.done;
}

function wantsLines({ no_tui, verbose, format = "text" }: Invocation["flags"]): boolean {
  return !!no_tui || !!verbose || format !== "text";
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
