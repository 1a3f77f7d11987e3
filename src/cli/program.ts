import type { Project } from "../app/project.ts";
import { ExitCode, UsageError } from "../core/errors.ts";
import { untilStopped } from "../present/interruption.ts";
import type { Screen, Screens } from "../present/screen.ts";
import type { Stdio } from "../present/stdio.ts";
import { answerProgram, formatOf, parseCommand } from "./arguments.ts";
import { askerFor } from "./asker.ts";
import {
  type Command,
  type CommandLine,
  type CommandList,
  type Invocation,
  type Outcome,
  requestOf,
} from "./command.ts";
import { COMMANDS } from "./command-list.ts";
import { LinePrompter } from "./prompts.ts";
import { Reporter } from "./reporter.ts";

/** Runs one command line to its end, and prints its result or its error. */
export async function runProgram(argv: readonly string[], stdio: Stdio, screens: Screens): Promise<ExitCode> {
  const reporter = new Reporter(stdio, formatOf(argv));
  try {
    return await dispatch(argv, stdio, reporter, screens);
  } catch (error) {
    return reporter.fail(error);
  }
}

async function dispatch(
  argv: readonly string[],
  stdio: Stdio,
  reporter: Reporter,
  screens: Screens,
): Promise<ExitCode> {
  const commands: CommandList = { ...COMMANDS, ...commandsOf(screens) };
  const { name, rest } = splitCommand(argv);
  if (name === undefined && !rest.includes("--help")) return await converse(rest, stdio, screens);
  if (name === undefined || !Object.hasOwn(commands, name)) {
    answerProgram(commands, name ?? "--help", stdio.out);
    return ExitCode.done;
  }
  const { command } = await commands[name].load();
  const parsed = parseCommand({ ...command, name, summary: commands[name].summary }, rest, stdio.out);
  if (!parsed) return ExitCode.done;
  const { request } = command;
  // A task that is typed on standard input needs the terminal as it is.
  if (request && canShowUi(stdio, parsed.flags) && parsed.args[0] !== "-") {
    const { terminalUi } = await screens.loadTerminalUi();
    return await terminalUi.watch(
      { ...parsed.flags, stdio },
      (prompter, signal) => request({ ...parsed, stdio, prompter, signal }),
    );
  }
  reporter.options = { command: name, verbose: parsed.flags.verbose ?? false };
  const line = { ...parsed, commands, stdio, reporter };
  return reporter.finish(await untilStopped((signal) => runCommand(command, { ...line, signal })));
}

async function runCommand(command: Command, line: Omit<Invocation, "prompter" | "call" | "project">): Promise<Outcome> {
  const { flags: { repo = Deno.cwd(), yes = false }, stdio, reporter, signal } = line;
  let opened: Project | undefined;
  // A command indexes a repository for the first time only when it is told to.
  const project = async (): Promise<Project> =>
    opened ??= await (await import("../app/project.ts")).openProject(repo, { prepare: false });
  const prompter = stdio.canAsk ? new LinePrompter((...lines) => reporter.note(...lines), signal) : undefined;
  const call = { signal, onEvent: reporter.event.bind(reporter), askUser: askerFor(prompter, yes, project) };
  return await command.run({ ...line, prompter, call, project }).finally(() => opened?.close());
}

/** `cra` with no command, and at most a choice of thread and the flags of every command. */
async function converse(argv: string[], stdio: Stdio, screens: Screens): Promise<ExitCode> {
  const { THREAD_OPTIONS } = await import("../app/thread-requests.ts");
  const parsed = parseCommand({ name: "", summary: "", flags: THREAD_OPTIONS, examples: [] }, argv, stdio.out);
  if (!parsed || !canShowUi(stdio, parsed.flags)) {
    throw new UsageError("Without a command cra opens its terminal UI, which needs a terminal and no plain output.", {
      hint: 'Name a command, as in `cra solve -c "what to do"`. `cra --help` lists them.',
    });
  }
  await (await screens.loadTerminalUi()).terminalUi.converse({ ...parsed.flags, stdio });
  return ExitCode.done;
}

function commandsOf({ named }: Screens): CommandList {
  const commandOf = ({ screen }: { screen: Screen }): { command: Command } => {
    const { form = { options: {}, settings: [] }, examples } = screen;
    const run: Command["run"] = (line) =>
      screen.run({ ...line.flags, stdio: line.stdio }, line.signal, requestOf(line, form)).then(() => ({ text: [] }));
    return { command: { flags: form.options, settings: form.settings, examples, run } };
  };
  return Object.fromEntries(
    Object.entries(named).map(([name, entry]) => [name, { ...entry, load: () => entry.load().then(commandOf) }]),
  );
}

function canShowUi({ canAsk, out }: Stdio, { no_tui, verbose, format = "text" }: CommandLine["flags"]): boolean {
  return canAsk && out.canRedraw && !no_tui && !verbose && format === "text";
}

/** The flags of `cra` alone may stand before a command's name too, and `help NAME` is `NAME --help`. */
function splitCommand(argv: readonly string[]): { name: string | undefined; rest: string[] } {
  let at = 0;
  while (/^(--(repo|format|resume)(=.*)?|-[yv]|--yes|--verbose|--no-tui|--continue)$/s.test(argv[at] ?? "")) {
    at += ["--repo", "--format", "--resume"].includes(argv[at]) ? 2 : 1;
  }
  if (argv[at] === "help") return { name: argv[at + 1], rest: ["--help"] };
  return { name: argv[at], rest: argv.toSpliced(at, 1) };
}
