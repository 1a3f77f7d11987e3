// Asks the runner in a user's test command for every test's name, or for some tests only.
import { readTextSync } from "../core/decode.ts";
import { shellQuote, type Variables } from "../exec/executor.ts";
import { findCalls, folderAt, pathsWithin, type RunnerCall } from "./runners/calls.ts";
import { RUNNERS } from "./runners/registry.ts";
import type { Runner, Selection } from "./runners/runner.ts";

export interface TestCommand {
  /** Those whose output to look for: one if the command is known to start no other. */
  readonly runners: readonly Runner[];
  readonly full: string;
  /** For every run. They reach a runner that a script or a Makefile starts. */
  readonly variables: Variables;
  /** Set where the command starts just one runner. */
  readonly call?: RunnerCall;
  /** `more` is a further change to the arguments. */
  select(names: readonly string[], more?: Selection): string | undefined;
  /** Runs the tests that the command covers in these files, which need not exist yet, and few others. */
  selectFiles(paths: readonly string[]): string | undefined;
}

const MAX_SELECTED = 50;
/** Runners that share a reader must not report each test twice. */
const DISTINCT_RUNNERS = RUNNERS.filter((runner) =>
  RUNNERS.find(({ createReader }) => createReader === runner.createReader) === runner
);

/** `root` is the folder in which the command runs, and `paths` are the files there. */
export function readTestCommand(command: string, root: string, paths: readonly string[]): TestCommand {
  const { calls, isComplete } = findCalls(command, root, paths);
  const isAlone = isComplete && calls.length === 1 && calls[0].isDirect;
  const folder = folderAt(root, paths, ".");
  const narrow = (
    items: readonly string[],
    choose: (found: RunnerCall) => Selection | undefined,
  ): string | undefined => {
    if (calls.length !== 1 || items.length === 0 || items.length > MAX_SELECTED) return undefined;
    const selection = choose(calls[0]);
    // An argument in a package's script cannot be taken away, and a variable may stand for any number of them.
    const isFixed = (index: number): boolean => !calls[0].spans[index] || calls[0].call.args[index]?.includes("$");
    return !selection || selection.drop?.some(isFixed) ? undefined : rewrite(command, calls[0], selection);
  };
  return {
    runners: isAlone ? [withReportArguments(calls[0].runner)] : DISTINCT_RUNNERS,
    full: calls.reduceRight((text, found) => rewrite(text, found, {}), command),
    variables(env) {
      const isHidden = (runner: Runner): boolean => !isComplete && !calls.some((found) => found.runner === runner);
      return Object.assign({}, ...RUNNERS.map((runner) => runner.variables?.(env, folder, isHidden(runner))));
    },
    call: calls.length === 1 ? calls[0] : undefined,
    select: (names, { add = [], drop = [] } = {}) =>
      narrow(names, ({ runner, call }) => {
        const own = runner.selectTests?.(names, call);
        return own && { ...own, add: [...add, ...own.add ?? []], drop: [...drop, ...own.drop ?? []] };
      }),
    selectFiles: (files) =>
      narrow(files, ({ runner, call, folder }) => {
        const within = folder === undefined ? [] : pathsWithin(folder, files);
        return within.length > 0 ? runner.selectFiles?.(within, call) : undefined;
      }),
  };
}

function withReportArguments(runner: Runner): Runner {
  return { ...runner, createReader: (source) => runner.createReader(source, true) };
}

function rewrite(command: string, found: RunnerCall, { add = [], last = [], drop = [] }: Selection): string {
  const { runner, call, spans, at, lead, end, script } = found;
  const spell = (words: readonly string[]): string => words.map((word) => ` ${shellQuote(word)}`).join("");
  const [options, operands] = [spell([...runner.reportArguments?.(call) ?? [], ...add]), spell(last)];
  const removals = spans.flatMap((span, index) =>
    span && (drop.includes(index) || runner.unwanted?.test(call.args[index]))
      ? [{ start: span.start - 1, end: span.end, text: "" }]
      : []
  );
  const edits = [
    { start: at, end: at, text: options || operands ? lead + options : "" },
    { start: end, end, text: operands },
    ...script && (options || operands) ? [{ ...script, text: "run test" }] : [],
    ...removals,
  ];
  return edits.sort((a, b) => a.start - b.start)
    .reduceRight((whole, edit) => whole.slice(0, edit.start) + edit.text + whole.slice(edit.end), command);
}

export function readManifest(file: string): Partial<Record<string, Record<string, string>>> {
  try {
    return JSON.parse(readTextSync(file)) ?? {};
  } catch {
    return {};
  }
}
