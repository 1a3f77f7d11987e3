// Finds where a shell command starts a runner, directly or through a package's script.
import { join, normalize } from "node:path";
import { readTextIfFile } from "../../workspace/inventory.ts";
import { RUNNERS } from "./registry.ts";
import type { Call, Folder, Runner } from "./runner.ts";
import { type SimpleCommand, simpleCommands, type Span, wordsOf } from "./shell-words.ts";

/** A runner, and the places in the command where arguments reach it. */
export interface RunnerCall {
  readonly runner: Runner;
  readonly call: Call;
  /** For each of `call.args`; undefined for one that is written in a script. */
  readonly spans: readonly (Span | undefined)[];
  /** Where options go, and what has to come before them. */
  readonly at: number;
  readonly lead: string;
  readonly end: number;
  /** Where it runs, from where the command starts; undefined if that cannot be told. */
  readonly folder: string | undefined;
  readonly isDirect: boolean;
  /** Where a bare `test` stands that must become `run test` to take arguments. */
  readonly script?: { readonly start: number; readonly end: number };
}

type Found = Omit<RunnerCall, "folder">;

const LAUNCHERS = new RegExp(`^\\s*((${
  [
    /\w+=\S*|env|exec|cross-env|timeout\s+\d\S*/,
    /(npx|bunx|c8|nyc|(pnpm|yarn)(\s+exec)?|(uv|poetry|pipenv|pdm)\s+run|(\S*\/)?bundle\s+exec|composer\s+exec)(\s+-\S+)*/,
    /(\S*\/)?(python[\d.]*(\s+-[A-Zbu]\S*)*(\s+-m\s+coverage\s+run)?|coverage\s+run)\s+-m/,
  ].map(({ source }) => source).join("|")
})\\s+)*`);
const SCRIPT_CALL =
  /^\s*(?:\w+=\S*\s+)*(npm|pnpm|yarn|bun(?=\s+run))(?:\s+-\S+)*\s+(?:run(?:-script)?\s+)?(?:-\S+\s+)*([\w:.-]+)(.*)$/;
const WORKSPACE_FLAG = /\s(-w|-ws|--workspaces?|-r|--recursive|--filter|-F|--prefix|-C|--dir|--cwd)\b/;

/** `isComplete` is set if the command starts nothing else. */
export function findCalls(
  command: string,
  root: string,
  paths: readonly string[],
): { calls: RunnerCall[]; isComplete: boolean } {
  const parts = simpleCommands(command);
  const calls: RunnerCall[] = [];
  let folder: string | undefined = ".";
  let isComplete = parts.length > 0;
  for (const part of parts) {
    const [first, target] = wordsOf(part).map(({ value }) => value);
    if (first === "cd" || first === "pushd") {
      folder = folder && /^(?![/~-])[^$*]+$/.test(target ?? "") ? join(folder, target).replace(/\/$/, "") : undefined;
      continue;
    }
    const files = folderAt(root, paths, folder);
    const found = directCall(part, files) ?? callInScript(part, files);
    if (found) calls.push({ ...found, folder: WORKSPACE_FLAG.test(part.text) && !found.isDirect ? undefined : folder });
    else isComplete = false;
  }
  return { calls, isComplete };
}

export function folderAt(root: string, paths: readonly string[], folder: string | undefined): Folder {
  if (folder === undefined) return { paths: [], source: () => undefined };
  return { paths: pathsWithin(folder, paths), source: (path) => readTextIfFile(join(root, folder, path)) };
}

export function pathsWithin(folder: string, paths: readonly string[]): readonly string[] {
  if (normalize(folder) === ".") return paths;
  return paths.filter((path) => path.startsWith(`${folder}/`)).map((path) => path.slice(folder.length + 1));
}

function directCall(part: SimpleCommand, files: Folder): Found | undefined {
  const skipped = LAUNCHERS.exec(part.text)?.[0].length ?? 0;
  const [text, start] = [part.text.slice(skipped), part.start + skipped];
  for (const runner of RUNNERS) {
    const program = runner.command.exec(text)?.[0];
    if (program === undefined) continue;
    const words = wordsOf(part).filter((word) => word.start >= start + program.length);
    const call = { ...files, text, program, args: words.map(({ value }) => value) };
    if (runner.accepts?.(call) === false) continue;
    const at = start + (runner.optionsFirst ? program.length : text.search(/\s--(\s|$)|$/));
    return { runner, call, spans: words, at, lead: "", end: start + text.length, isDirect: true };
  }
}

/** A package manager hands further arguments to the end of the script, so the runner has to be there. */
function callInScript(part: SimpleCommand, files: Folder): Found | undefined {
  const [, manager, name, rest] = SCRIPT_CALL.exec(part.text) ?? [];
  if (!manager) return undefined;
  const manifests = WORKSPACE_FLAG.test(part.text)
    ? files.paths.filter((path) => path.endsWith("/package.json"))
    : ["package.json"];
  const found = manifests.flatMap((path) => scriptIn(files.source(path), name === "t" ? "test" : name)).map(
    (script) => {
      const last = simpleCommands(script).at(-1);
      const inner = last && directCall(last, files);
      return inner?.at === inner?.end ? inner : undefined;
    },
  );
  const [first] = found;
  if (!first || found.some((other) => other?.runner !== first.runner)) return undefined;
  // Whatever follows the script's name may be files, after which such a runner takes no option.
  if (first.runner.optionsFirst && /\s[^-\s]/.test(rest)) return undefined;
  const end = part.start + part.text.length;
  const words = wordsOf(part).filter(({ start, value }) => start >= end - rest.length && value !== "--");
  const call = {
    ...first.call,
    text: `${found.map((inner) => inner?.call.text).join(" ")} ${rest.replace(/\s--(?=\s|$)/, "")}`.trimEnd(),
    args: [...first.call.args, ...words.map(({ value }) => value)],
  };
  const spans = [...first.call.args.map(() => undefined), ...words];
  const lead = manager === "npm" && !/\s--(\s|$)/.test(rest) ? " --" : "";
  // Before version 10, `pnpm test` takes further options for its own, and `pnpm run test` hands them on.
  const needsRun = manager === "pnpm" && /^t(est)?$/.test(name) && !/\s(run(-script)?|--)(\s|$)/.test(part.text);
  const script = needsRun ? { start: end - rest.length - name.length, end: end - rest.length } : undefined;
  return { runner: first.runner, call, spans, at: end, lead, end, script, isDirect: false };
}

function scriptIn(manifest: string | undefined, name: string): string[] {
  try {
    return [JSON.parse(manifest ?? "").scripts[name] ?? []].flat().map(String);
  } catch {
    return [];
  }
}
