// The only module that knows commander.
import { Command as Parser, CommanderError, Option } from "commander";
import { flagsOf, type Option as Flag, type Options as Flags, type OptionValues } from "../app/form.ts";
import { flagOf, type SettingName, type Settings } from "../config/settings.ts";
import { complaint, LIST } from "../config/values.ts";
import { SchemaError, UsageError } from "../core/errors.ts";
import { type Command, COMMON_FLAGS } from "./command.ts";

export interface ProgramInfo {
  readonly description: string;
  readonly version: string;
  readonly examples: readonly string[];
  readonly commands: Readonly<Record<string, { readonly summary: string }>>;
  readonly helpWidth: number;
}

/** Help or the version, asked for in the place of a run. */
export interface Notice {
  readonly notice: string;
}

export interface ParsedArguments {
  readonly args: readonly string[];
  readonly flags: OptionValues<Flags & typeof COMMON_FLAGS>;
  readonly settings: Settings;
}

const COMMON = "Options of every command:";

/** Answers a command line that names no known command. */
export function parseProgram(program: ProgramInfo, argv: readonly string[]): Notice {
  const parser = new Parser("cra").usage("<command> [options]").description(program.description)
    .version(program.version, "-V, --version", "print the version").helpCommand(false);
  for (const [name, { summary }] of Object.entries(program.commands)) parser.command(name).summary(summary);
  return parse(parser, argv.length > 0 ? argv : ["--help"], program, program.examples) ?? { notice: "" };
}

export function parseCommand(
  program: ProgramInfo,
  name: string,
  command: Command,
  argv: readonly string[],
): Notice | ParsedArguments {
  const parser = new Parser(`cra ${name}`).description(program.commands[name].summary);
  for (const [syntax, help] of Object.entries(command.arguments ?? {})) parser.argument(syntax, help);
  const settings = flagsOf({ options: {}, settings: command.settings ?? [] });
  const given = new Map<string, unknown[]>();
  addFlags(parser, command.flags, "Options:", given);
  addFlags(parser, settings, "Settings, also kept in config.toml:", given);
  addFlags(parser, COMMON_FLAGS, COMMON, given);
  const notice = parse(parser, argv, program, command.examples);
  if (notice) return notice;

  const values = Object.entries(readFlags({ ...command.flags, ...settings, ...COMMON_FLAGS }, given));
  const isSetting = ([flag]: [string, unknown]): boolean => command.settings?.includes(flag as SettingName) ?? false;
  return {
    args: parser.args,
    flags: Object.fromEntries(values.filter((entry) => !isSetting(entry))),
    settings: Object.fromEntries(values.filter(isSetting)),
  };
}

function addFlags(parser: Parser, flags: Flags, heading: string, given: Map<string, unknown[]>): void {
  for (const [name, { short, placeholder, help }] of Object.entries(flags)) {
    const option = new Option(
      `${short ? `-${short}, ` : ""}${flagOf(name)}${placeholder ? ` <${placeholder}>` : ""}`,
      help,
    );
    parser.addOption(option.helpGroup(heading));
    parser.on(
      `option:${option.name()}`,
      (value?: string) => given.set(name, [...given.get(name) ?? [], value ?? true]),
    );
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

function parse(
  parser: Parser,
  argv: readonly string[],
  program: ProgramInfo,
  examples: readonly string[],
): Notice | undefined {
  let notice = "";
  parser.exitOverride()
    .addHelpOption(
      new Option("-h, --help", "show this help").helpGroup(parser.commands.length > 0 ? "Options:" : COMMON),
    )
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`)
    .configureOutput({
      writeOut: (text) => notice += text,
      writeErr: () => {},
      getOutHelpWidth: () => program.helpWidth,
      getErrHelpWidth: () => program.helpWidth,
      getOutHasColors: () => false,
      getErrHasColors: () => false,
    });
  try {
    parser.parse([...argv], { from: "user" });
    return undefined;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return { notice };
    throw toUsageError(error, parser.name());
  }
}

function toUsageError({ code, message }: CommanderError, commandName: string): UsageError {
  const [first, suggestion] = (code === "commander.help" ? "name a command" : message).split(/\n\((?=Did you mean)/);
  const cause = first.replace(/^error: /, "").replace(/\.?$/, ".");
  if (code === "commander.unknownCommand" && !suggestion) {
    return new UsageError(capitalised(cause), { hint: insteadOfCommand(cause) });
  }
  const quoting = code === "commander.excessArguments"
    ? "Put quotes around a task or a command of several words. "
    : /^unknown option '\S* /.test(cause)
    ? "Put -- before a task that starts with a dash. "
    : "";
  return new UsageError(capitalised(cause) + (suggestion ? ` ${suggestion.slice(0, -1)}` : ""), {
    hint: `${quoting}Run \`${commandName} --help\` to see what it takes.`,
  });
}

function insteadOfCommand(cause: string): string {
  if (cause.includes("'version'")) return "Run `cra --version`.";
  const isTask = /'\S+\s.*'/s.test(cause);
  return `${isTask ? 'A task follows a command, as in `cra solve "…"`. ' : ""}Run \`cra --help\` to see the commands.`;
}

function capitalised(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}
