// What a line of a conversation asks for: a question, a task or a plan, with the flags that stand before it.
import { flagOf, pickSettings } from "../../config/settings.ts";
import { didYouMean } from "../../config/suggest.ts";
import { complaint, LIST, SWITCH, TEXT } from "../../config/values.ts";
import { intentOf } from "../../threads/intent.ts";
import type { Chosen } from "../first-run.ts";
import { flagsOf, type Form, type Options } from "../form.ts";
import { PLAN, SOLVE, type TaskRequest } from "../requests.ts";
import { ASK, type AskRequest } from "../thread-requests.ts";

export type MessageKind = "ask" | "solve" | "plan";

export interface Message {
  readonly kind: MessageKind;
  /** Without the command and the flags. */
  readonly text: string;
  /** By name, with their values read. */
  readonly flags: Readonly<Record<string, unknown>>;
  /** What is wrong with the flags. */
  readonly problems: readonly string[];
}

export type MessageRequest = TaskRequest | AskRequest;

const FORMS: Readonly<Record<MessageKind, Form>> = { ask: ASK, solve: SOLVE, plan: PLAN };
/** Those of the command line that are no part of a request. */
const OWN_FLAGS = {
  yes: { type: SWITCH, short: "y", help: "ask nothing, and take yes for an answer" },
  task_file: { type: TEXT, placeholder: "FILE", help: "read the text from a file" },
} as const satisfies Options;
const COMMAND = /^\/([a-z]+)(?:\s+|$)/;
const FLAG = /^(?:--([a-z][a-z-]*)|-([a-z]))(?:(=)|\s+|$)/;
const VALUE = /^(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(?!--[a-z])([^\s"']\S*))(?:\s+|$)/;

export function flagsFor(kind: MessageKind): Options {
  return { ...flagsOf(FORMS[kind]), ...OWN_FLAGS };
}

export function splitCommand(line: string): { name?: string; rest: string } {
  const [command = "", name] = COMMAND.exec(line) ?? [];
  return { name, rest: line.slice(command.length) };
}

/** Undefined for a command other than /ask, /solve and /plan. */
export function readMessage(line: string): Message | undefined {
  const { name, rest } = splitCommand(line.trimStart());
  if (name === "ask" || name === "solve" || name === "plan") return { kind: name, ...readFlags(rest, name) };
  if (name !== undefined) return undefined;
  const read = readFlags(rest, "solve");
  const names = Object.keys(read.flags);
  // A text may well start with a flag of the user's own program.
  if (names.length === 0) return { kind: intentOf(rest), text: rest.trim(), flags: {}, problems: [] };
  return { kind: names.every((name) => name in flagsFor("ask")) ? intentOf(read.text) : "solve", ...read };
}

/** Its flags go over what the set-up chose, and `pins` join those that they name. */
export function requestFor(
  { kind, text, flags: { yes: _, task_file, ...flags } }: Message,
  pins: { readonly files: readonly string[]; readonly symbols: readonly string[] },
  { settings, noTest }: Chosen,
): MessageRequest {
  const { file = [], symbol = [], test_command, no_test = noTest && !test_command } = flags as Partial<
    TaskRequest & { kind: "solve" }
  >;
  const fromFile = async (): Promise<string> => {
    const { readUserFile } = await import("../../config/text-file.ts");
    return `${text}\n\n${await readUserFile(String(task_file), "the task file")}`;
  };
  return {
    ...pickSettings(settings, (name) => FORMS[kind].settings.includes(name)),
    ...kind === "solve" && no_test && { no_test, test_command: undefined },
    ...flags,
    kind,
    task: task_file ? fromFile : text,
    file: [...file, ...pins.files],
    symbol: [...symbol, ...pins.symbols],
  };
}

function readFlags(line: string, kind: MessageKind): Omit<Message, "kind"> {
  const known = flagsFor(kind);
  const flags: Record<string, unknown> = {};
  const problems: string[] = [];
  let rest = line;
  for (let found; (found = FLAG.exec(rest));) {
    const [spelt, long, short, equals] = found;
    const name = long?.replaceAll("-", "_") ?? Object.keys(known).find((name) => known[name].short === short);
    if (name === undefined || !Object.hasOwn(known, name)) {
      const flag = spelt.replace(/[=\s]+$/, "");
      problems.push(`/${kind} takes no ${flag}.${didYouMean(flag, Object.keys(known).map(flagOf))}`);
      break;
    }
    const { type, placeholder, repeats } = known[name];
    rest = rest.slice(spelt.length);
    const [taken = "", double, single, bare] = (placeholder || equals ? VALUE.exec(rest) : null) ?? [];
    const raw = taken ? double?.replace(/\\(["\\])/g, "$1") ?? single ?? bare : placeholder ? undefined : true;
    const value = type.read(raw);
    rest = rest.slice(taken.length);
    if (raw === undefined) problems.push(`${flagOf(name)} needs a value.`);
    else if (value === undefined) problems.push(`${complaint(flagOf(name), type, raw)}.`);
    flags[name] = repeats || type === LIST ? [flags[name] ?? [], value].flat() : value;
  }
  return { text: rest.replace(/^--(\s+|$)/, "").trim(), flags, problems };
}
