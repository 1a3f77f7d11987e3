// Which tests a name or a task means.
import { escapeRegExp } from "../core/text.ts";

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
