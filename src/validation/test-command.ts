// Finds the runner in a user's test command, to ask it for every test's name or for some tests only.
import { join } from "node:path";
import { readTextSync } from "../core/decode.ts";
import { shellQuote } from "../exec/executor.ts";
import { RUNNERS } from "./runners/registry.ts";
import type { Runner } from "./runners/runner.ts";

export interface TestCommand {
  /** Those whose output to look for: one if the command is known to start no other. */
  readonly runners: readonly Runner[];
  readonly full: string;
  select(names: readonly string[]): string | undefined;
}

/** A runner, and the place in the command where arguments reach it. */
interface RunnerCall {
  readonly runner: Runner;
  /** All the arguments that it has already. */
  readonly invocation: string;
  readonly at: number;
  readonly lead: string;
}

const LAUNCHERS = new RegExp(`^\\s*((${
  [
    /\w+=\S*|env|exec|cross-env|timeout\s+\d\S*/,
    /(npx|bunx|c8|nyc|(pnpm|yarn)(\s+exec)?|(uv|poetry|pipenv|pdm)\s+run)(\s+-\S+)*/,
    /(\S*\/)?(python[\d.]*(\s+-[A-Zbu]\S*)*(\s+-m\s+coverage\s+run)?|coverage\s+run)\s+-m/,
  ].map(({ source }) => source).join("|")
})\\s+)*`);
const SCRIPT_CALL =
  /^\s*(?:\w+=\S*\s+)*(npm|pnpm|yarn)(?:\s+-\S+)*\s+(?:run(?:-script)?\s+)?(?:-\S+\s+)*([\w:.-]+)(.*)$/;
const WORKSPACE_FLAG = /\s(-w|-ws|--workspaces?|-r|--recursive|--filter|-F|--prefix|-C|--dir|--cwd)\b/;
const MAX_SELECTED = 50;

export function readTestCommand(command: string, root: string, paths: readonly string[]): TestCommand {
  const parts = simpleCommands(command);
  const calls = parts.flatMap(({ start, text }) => {
    // After a `cd`, we cannot tell whose package.json holds a script.
    const call = directCall(text) ?? (/\bcd\s/.test(command) ? undefined : callInScript(text, root, paths));
    return call ? [{ ...call, at: call.at + start }] : [];
  });
  const withArguments = (extra: readonly string[]): string =>
    calls.reduceRight((text, { runner, invocation, at, lead }) => {
      const added = [...runner.reportArguments?.(invocation) ?? [], ...extra].map(shellQuote).join(" ");
      return added ? `${text.slice(0, at)}${lead} ${added}${text.slice(at)}` : text;
    }, command);
  const isAlone = parts.length === 1 && calls.length === 1 && calls[0].runner.command.test(calls[0].invocation);
  return {
    runners: isAlone ? [calls[0].runner] : RUNNERS,
    full: withArguments([]),
    select(names: readonly string[]): string | undefined {
      if (calls.length !== 1 || names.length === 0 || names.length > MAX_SELECTED) return undefined;
      const extra = calls[0].runner.selectArguments?.(names, calls[0].invocation);
      return extra && withArguments(extra);
    },
  };
}

/** With quoted text blanked out; none at all if the command uses more of the shell than lists and pipes. */
function simpleCommands(command: string): { start: number; text: string }[] {
  const masked = command.replace(/'[^']*'|"(\\.|[^"\\])*"|\\[^]|>&|&>/g, (quoted) => "_".repeat(quoted.length));
  if (/[`(){}#'"]|<</.test(masked)) return [];
  return Array.from(masked.matchAll(/[^;&|\n]*[^;&|\s]/g), (match) => ({ start: match.index, text: match[0] }));
}

function directCall(text: string): RunnerCall | undefined {
  const start = LAUNCHERS.exec(text)?.[0].length ?? 0;
  const invocation = text.slice(start);
  for (const runner of RUNNERS) {
    const head = runner.command.exec(invocation)?.[0];
    if (head === undefined) continue;
    const at = runner.optionsFirst ? head.length : invocation.search(/\s--(\s|$)|$/);
    return { runner, invocation, at: start + at, lead: "" };
  }
}

/** A package manager hands further arguments to the end of the script, so the runner has to be there. */
function callInScript(text: string, root: string, paths: readonly string[]): RunnerCall | undefined {
  const [, manager, name, rest] = SCRIPT_CALL.exec(text) ?? [];
  if (!manager) return undefined;
  const manifests = WORKSPACE_FLAG.test(text)
    ? paths.filter((path) => path.endsWith("/package.json"))
    : ["package.json"];
  const scripts = manifests.flatMap((path) =>
    readManifest(join(root, path)).scripts?.[name === "t" ? "test" : name] ?? []
  );
  const calls = scripts.map((script) => {
    const last = simpleCommands(String(script)).at(-1)?.text ?? "";
    const call = directCall(last);
    return call?.at === last.length ? call : undefined;
  });
  const runner = calls[0]?.runner;
  if (!runner || calls.some((call) => call?.runner !== runner)) return undefined;
  // Whatever follows the script's name may be files, after which such a runner takes no option.
  if (runner.optionsFirst && /\s[^-\s]/.test(rest)) return undefined;
  const lead = manager === "npm" && !/\s--(\s|$)/.test(rest) ? " --" : "";
  return { runner, invocation: `${text} ${calls.map((call) => call?.invocation).join(" ")}`, at: text.length, lead };
}

export function readManifest(file: string): Partial<Record<string, Record<string, string>>> {
  try {
    return JSON.parse(readTextSync(file)) ?? {};
  } catch {
    return {};
  }
}
