// The only module that knows commander.
import { Command as Parser, CommanderError, Option } from "commander";
import manifest from "../../deno.json" with { type: "json" };
import { flagsOf, type Option as Flag, type Options as Flags } from "../app/form.ts";
import { flagOf, pickSettings } from "../config/settings.ts";
import { complaint, LIST } from "../config/values.ts";
import { SchemaError, UsageError } from "../core/errors.ts";
import type { Channel } from "../present/stdio.ts";
import { type Command, type CommandLine, type CommandList, COMMON_FLAGS, FORMAT, type Format } from "./command.ts";

type Syntax = Pick<Command, "arguments" | "flags" | "settings" | "examples"> & { name: string; summary: string };

const EXAMPLES: readonly string[] = [
  "cra    # the terminal UI, which sets itself up",
  "cra --continue    # the same, on the latest thread",
  "cra demo",
  "cra init",
  'cra solve -c --prepare "Cart.total ignores the discount"',
  "cra solve --help",
];
const WIDEST_HELP = 110;
const COMMON = "Options of every command:";

/** Answers a word that is no command: with help, the version or an error. */
export function answerProgram(commands: CommandList, word: string, out: Channel): void {
  const parser = new Parser("cra").usage("<command> [options]").description(
    "A coding agent for small and local models.",
  )
    .version(manifest.version, "-V, --version", "print the version").helpCommand(false);
  for (const [name, { summary }] of Object.entries(commands)) parser.command(name).summary(summary);
  parse(parser, [word], EXAMPLES, out);
}

/** Undefined when it has printed help instead. */
export function parseCommand(
  command: Syntax,
  argv: readonly string[],
  out: Channel,
): Pick<CommandLine, "args" | "flags" | "settings"> | undefined {
  const parser = new Parser(`cra ${command.name}`).description(command.summary);
  for (const [syntax, help] of Object.entries(command.arguments ?? {})) parser.argument(syntax, help);
  const settings = flagsOf({ options: {}, settings: command.settings ?? [] });
  const given = new Map<string, unknown[]>();
  addFlags(parser, command.flags, "Options:", given);
  addFlags(parser, settings, "Settings, also kept in config.toml:", given);
  addFlags(parser, COMMON_FLAGS, COMMON, given);
  if (!parse(parser, argv, command.examples, out)) return undefined;
  const flags = readFlags({ ...command.flags, ...settings, ...COMMON_FLAGS }, given);
  return { args: parser.args, flags, settings: pickSettings(flags, (name) => name in settings) };
}

/** Read ahead of parsing, since a command line that cannot be parsed still wants its error in this format. */
export function formatOf(argv: readonly string[]): Format {
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const values = flags.map((flag, index) => flag === "--format" ? flags[index + 1] : /^--format=(.*)/.exec(flag)?.[1]);
  return FORMAT.read(values.findLast((value) => value !== undefined)) ?? "text";
}

function addFlags(parser: Parser, flags: Flags, heading: string, given: Map<string, unknown[]>): void {
  for (const [name, { short, placeholder, help }] of Object.entries(flags)) {
    const spelling = `${short ? `-${short}, ` : ""}${flagOf(name)}${placeholder ? ` <${placeholder}>` : ""}`;
    const option = new Option(spelling, help).helpGroup(heading);
    const keep = (value?: string): unknown => given.set(name, [...given.get(name) ?? [], value ?? true]);
    parser.addOption(option).on(`option:${option.name()}`, keep);
  }
}

function readFlags(flags: Flags, given: ReadonlyMap<string, readonly unknown[]>): Record<string, unknown> {
  const problems: string[] = [];
  const read = (name: string, { type }: Flag, raw: unknown): unknown => {
    // commander takes whatever follows a flag as its value, even the next flag.
    const isFlag = Object.keys(flags).some((other) => flagOf(other) === raw);
    const value = isFlag ? undefined : type.read(raw);
    if (value === undefined) {
      problems.push(isFlag ? `${flagOf(name)} needs a value` : complaint(flagOf(name), type, raw));
    }
    return value;
  };
  const values = [...given].map(([name, raws]) => {
    const flag = flags[name];
    if (flag.repeats) return [name, raws.map((raw) => read(name, flag, raw))];
    return [name, read(name, flag, flag.type === LIST ? raws.join(",") : raws.at(-1))];
  });
  if (problems.length > 0) throw new SchemaError("Invalid flags", problems);
  return Object.fromEntries(values);
}

/** False when it has printed help or the version instead. */
function parse(parser: Parser, argv: readonly string[], examples: readonly string[], out: Channel): boolean {
  const help = new Option("-h, --help", "show this help").helpGroup(parser.commands.length > 0 ? "Options:" : COMMON);
  parser.exitOverride()
    .addHelpOption(help)
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`)
    .configureOutput({
      writeOut: (text) => out.printExactly(text),
      writeErr: () => {},
      getOutHelpWidth: () => Math.min(out.columns, WIDEST_HELP),
      getOutHasColors: () => false,
    });
  try {
    parser.parse(argv, { from: "user" });
    return true;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return false;
    throw toUsageError(error, parser);
  }
}

function toUsageError({ code, message }: CommanderError, parser: Parser): UsageError {
  const [first, suggestion] = (code === "commander.help" ? "name a command" : message).split(/\n\((?=Did you mean)/);
  const cause = first.replace(/^error: /, "").replace(/\.?$/, ".");
  const sentence = cause[0].toUpperCase() + cause.slice(1) + (suggestion ? ` ${suggestion.slice(0, -1)}` : "");
  if (code === "commander.unknownCommand" && !suggestion) {
    return new UsageError(sentence, { hint: insteadOfCommand(parser.args[0]) });
  }
  const quoting = code === "commander.excessArguments"
    ? "Put quotes around a task or a command of several words. "
    : /^unknown option '\S* /.test(cause)
    ? "Put -- before a task that starts with a dash. "
    : "";
  return new UsageError(sentence, { hint: `${quoting}Run \`${parser.name()} --help\` to see what it takes.` });
}

function insteadOfCommand(word: string): string {
  if (word === "version") return "Run `cra --version`.";
  const isTask = /^\S+\s/.test(word);
  return `${isTask ? 'A task follows a command, as in `cra solve "…"`. ' : ""}Run \`cra --help\` to see the commands.`;
}
