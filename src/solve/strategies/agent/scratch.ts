// Tells the files that an agent made only to try something from those that belong to its change.
import { posix } from "node:path";
import { isTestName, isTestPath } from "../../../core/path-kinds.ts";
import { escapeRegExp } from "../../../core/text.ts";
import { textOf } from "../../../edits/guard/tree.ts";
import { isCode, languageOf } from "../../../languages/registry.ts";
import type { FileChange } from "../../../workspace/file-change.ts";

export interface Work {
  readonly task: string;
  /** The user's files. */
  readonly paths: readonly string[];
  readonly written: ReadonlySet<string>;
  readonly commands: ReadonlySet<string>;
}

const THROWAWAY_NAME = /^[._]?(test_)?(scratch|repro(duce|duction)?)([\W_\d]|$)|^(tmp|temp)(\.|$)/i;
const THROWAWAY_FOLDER = /^\.?(scratch\w*|tmp|temp|repro)\//i;
const BYPRODUCT =
  /(\.(bak|orig|rej|old|tmp|log|out|swp|pid|prof|patch|diff)|~|-e)$|(^|\/)(\.coverage|nohup\.out|core)$/i;
/** At the top only, since a package may well have a module of such a name. */
const TRIAL_NAME = /^(test_)?(debug|check|verify|try|quick|demo|example|fix|tmp|temp|manual)([\W_\d]|$)/i;
const ASKS_FOR_PROGRAM = /\b(scripts?|examples?|tools?|commands?|cli|benchmarks?|demo)\b/i;
const ASKS_FOR_DOCUMENT = /\b(doc\w*|readme|guide|notes?|changelog|write[- ]?up|describe|explain)\b/i;
const INTERPRETER = String
  .raw`(^|[;&|\n(])\s*(\w+=\S* )*(\S*(python[\d.]*|node|deno run|bun|tsx|ruby|php|perl|go run|java|sh) (-\S+ )*(\./)?|\./)`;
/** A command that fills a new folder with this many files has installed or built something. */
const BULK = 30;

/** Only a new file can be scratch, and not if the task names it or the rest of the change uses it. */
export function scratchAmong(changes: readonly FileChange[], work: Work): string[] {
  const created = changes.filter(({ before, renamedFrom }) => !before && !renamedFrom).map(({ path }) => path);
  const unnamed = created.filter((path) => !work.task.includes(posix.basename(path)));
  const certain = unnamed.filter((path) => isThrowaway(path, work) || isInBulk(path, created, work));
  const doubtful = unnamed.filter((path) => !certain.includes(path) && isTrial(path, work));
  // With nothing else to show for the task, a doubtful file is the change.
  const scratch = new Set([...certain, ...certain.length + doubtful.length < changes.length ? doubtful : []]);
  for (let size = -1; size !== scratch.size;) {
    size = scratch.size;
    const added = changes.filter(({ path }) => !scratch.has(path)).map(addedLines).join("\n");
    for (const path of scratch) if (!isInBulk(path, created, work) && uses(added, path)) scratch.delete(path);
  }
  return [...scratch].sort();
}

function isThrowaway(path: string, { paths, written }: Work): boolean {
  const isNewFolder = THROWAWAY_FOLDER.test(path) && !paths.some((known) => known.startsWith(`${topOf(path)}/`));
  const isFixture = written.has(path) && isTestPath(path);
  return THROWAWAY_NAME.test(posix.basename(path)) || isNewFolder || (BYPRODUCT.test(path) && !isFixture);
}

function isInBulk(path: string, created: readonly string[], { paths, written }: Work): boolean {
  if (created.length < BULK || written.has(path) || !path.includes("/")) return false;
  const isInside = (other: string): boolean => other.startsWith(`${topOf(path)}/`);
  return !paths.some(isInside) && created.filter(isInside).length >= BULK;
}

function isTrial(path: string, { task, paths, written, commands }: Work): boolean {
  const isAtTop = !path.includes("/");
  if (isTestName(path) && !TRIAL_NAME.test(path)) {
    const tests = paths.filter((known) => isTestName(known) && posix.extname(known) === posix.extname(path));
    const liesBesideItsCode = path.endsWith(".go");
    return isAtTop && !liesBesideItsCode && tests.length > 0 && tests.every((known) => known.includes("/"));
  }
  if (/\.(md|rst|txt)$/i.test(path) && written.has(path)) return isAtTop && !ASKS_FOR_DOCUMENT.test(task);
  const isProgram = isCode(languageOf(path)) || /\.(sh|bash)$/.test(path);
  const isMentioned = (form: string): boolean =>
    commands.values().some((command) => new RegExp(`${form}${escapeRegExp(path)}(?![\\w.])`).test(command));
  if (!isProgram) return !written.has(path) && isAtTop && !/lock|\.sum$|^\.git/i.test(path);
  return !ASKS_FOR_PROGRAM.test(task) && isAtTop && (TRIAL_NAME.test(path) || isMentioned(INTERPRETER));
}

function uses(text: string, path: string): boolean {
  const { name, base } = posix.parse(path);
  const importing = String.raw`\b(import|from|require|use|mod|include)\b.*\b${escapeRegExp(name)}\b`;
  return text.includes(base) || (isCode(languageOf(path)) && new RegExp(importing).test(text));
}

function addedLines({ before, after }: FileChange): string {
  const known = new Set(textOf(before).split("\n"));
  return textOf(after).split("\n").filter((line) => !known.has(line)).join("\n");
}

function topOf(path: string): string {
  return path.split("/")[0];
}
