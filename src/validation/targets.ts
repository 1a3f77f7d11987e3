// Which tests a name or a task means.
import { UsageError } from "../core/errors.ts";
import { escapeRegExp } from "../core/text.ts";
import { failuresOf } from "./checks.ts";
import { hasUnnamedPasses } from "./compare.ts";
import type { Suite } from "./suite.ts";
import type { Names, ValidatorOptions } from "./types.ts";
import type { UnloadedFiles } from "./unloaded.ts";

export interface Targets {
  readonly names: Names;
  /** Set where nobody named them, so that retrieval may narrow them, and may be wrong. */
  readonly isGuessed: boolean;
}

type Warn = (message: string) => void;

const NAME = String.raw`(?:[\x60'"][^\x60'"\n]+[\x60'"]|[\w./:[\]-]+)`;
/** A test that the task names only to rule it out. */
const DISMISSAL = new RegExp(
  String
    .raw`\b(?:ignore|disregard|never mind|except(?: for)?|apart from|other than|worry about|(?:do not|don['’]t) (?:fix|touch))` +
    String.raw`(?: the| failing| broken| flaky| tests? | in)* ?${NAME}(?:(?:,| and| or) test${NAME})*|` +
    String.raw`(?<!\S)${NAME} (?:is|are) (?:unrelated|known to fail|expected to fail|out of scope)`,
  "gi",
);

export function chooseTargets(suite: Suite, unloaded: UnloadedFiles, options: ValidatorOptions, warn: Warn): Targets {
  const { baseline } = suite;
  const failing = failuresOf(baseline).map(({ name }) => name);
  const given = options.targetTests?.flatMap((name) => lookUp(name, suite, unloaded, warn));
  if (options.targetTests?.length) return { names: [...new Set(given)], isGuessed: false };
  if (options.targets === "all") return { names: failing, isGuessed: false };
  const dismissed = namedInTask(failing, options.task.match(DISMISSAL)?.join(" ") ?? "");
  const rest = failing.filter((name) => !dismissed.includes(name));
  const named = namedInTask(rest, options.task.replace(DISMISSAL, " "));
  return named.length > 0 ? { names: named, isGuessed: false } : { names: rest, isGuessed: true };
}

function lookUp(given: string, { baseline, runs: { isKnown } }: Suite, unloaded: UnloadedFiles, warn: Warn): Names {
  const matches = [...baseline.tests.values()].filter((test) => isNamed(test.reportedName ?? test.name, given));
  if (matches.length > 0) {
    const failing = matches.filter(({ outcome }) => outcome === "failed").map(({ name }) => name);
    if (failing.length === 0) warn(`${given} does not fail before any edit, so it cannot show a fix.`);
    return failing;
  }
  // While a file or the command fails as a whole, the test may be hidden behind it.
  const unopened = failuresOf(baseline).filter(({ whole }) => whole).map(({ name }) => name)
    .filter((name) => unloaded.mayHold(name, partsOf(given.replace(/\[.*\]$/, "")).slice(-1)));
  const isReadable = baseline.recognised || isKnown;
  if (unopened.length > 0 && (isReadable || baseline.timedOut)) return unopened;
  if (unopened.length > 0 && baseline.output.includes(partsOf(given).at(-1) ?? given)) {
    warn(`The tests' results cannot be told apart, so for ${given} to count the whole command must succeed.`);
    return unopened;
  }
  const failing = failuresOf(baseline).filter(({ reportedName }) => reportedName).map(({ name }) => name);
  const hint = failing.length > 0
    ? `These fail: ${failing.slice(0, 5).join(", ")}`
    : "No test fails; leave the flag out.";
  if (baseline.recognised && !hasUnnamedPasses(baseline)) {
    throw new UsageError(`--target-test ${given} names none of the tests that the test command runs.`, { hint });
  }
  throw new UsageError(`--target-test ${given} cannot be honoured: the test command's output names no such test.`, {
    hint: baseline.recognised ? hint : "Leave the flag out, or give a test command that runs only that test.",
  });
}

/** True if `given` is the test's whole name or some parts of it in a row: a file, a group, a title. */
export function isNamed(test: string, given: string): boolean {
  const [parts, wanted] = [partsOf(test), partsOf(given)];
  return wanted.length > 0 && parts.some((_, start) => wanted.every((part, at) => parts[start + at] === part));
}

function partsOf(name: string): string[] {
  return name.split(/::| [>›] |[./[\]]|\(\)/).map((part) => part.trim()).filter(Boolean);
}

/** The tests that the task names by title, or failing that by file. A common word is never taken for a name. */
export function namedInTask(tests: readonly string[], task: string): string[] {
  const mentions = (text: string, before: string, after: string): boolean =>
    task.includes(text) && new RegExp(`${before}${escapeRegExp(text)}${after}`).test(task);
  const mentionsWord = (text: string): boolean => mentions(text, "(?<![\\w-])", "(?![\\w-])");
  const byTitle = tests.filter((test) => {
    const title = titleOf(test);
    if (mentionsWord(test) && test !== title) return true;
    if (/^[Tt]est\w+$/.test(title) || title.split(" ").length >= 3) return mentionsWord(title);
    // A short title may as well be the name of the function that it tests.
    return mentions(title, "\\b[Tt]est [`'\"]?", "(?![\\w-])") || mentions(title, "[`'\"]", "[`'\"] test\\b");
  });
  if (byTitle.length > 0) return byTitle;
  return tests.filter((test) => {
    const file = /^(?:\S*\/)?([^\s/:]+\.\w+)(::| > |$)/.exec(test)?.[1];
    return file !== undefined && mentionsWord(file);
  });
}

function titleOf(test: string): string {
  const last = test.replace(/(?<=::\w+)\[.*\]$/, "").split(/::| > /).at(-1) ?? test;
  return /^(?:[\w.]+\.)?([Tt]est\w+)(\/\S*|\(\))?$/.exec(last)?.[1] ?? last;
}

/** Test names for a sentence. */
export function listed(names: readonly string[]): string {
  return names.length <= 2 ? names.join(" and ") : `${names[0]} and ${names.length - 1} other tests`;
}
