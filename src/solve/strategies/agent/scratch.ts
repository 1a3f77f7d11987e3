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
  /(\.(bak|orig|rej|old|tmp|log|out|swp|pid|prof|patch|diff|o|class)|~|-e)$|(^|\/)(\.coverage|nohup\.out|core)$/i;
const OUTPUT_FOLDER = /^(dist|out|htmlcov|coverage|\.pytest_cache)\/|\.egg-info\//;
/** In a package, only if it was run, since that may well have a module of such a name. */
const TRIAL_NAME = /^(test_)?(debug|check|verify|try|quick|demo|example|fix|tmp|temp|manual)([\W_\d]|$)/i;
/** What projects keep in their top folder. */
const CUSTOMARY = new RegExp(
  String.raw`^(readme|changelog|changes|contributing|licen[cs]e|notice|authors|security|version|manifest|cmakelists|` +
    String.raw`robots|pom|setup|manage|conftest|main|__main__)(\.\w+)?$|^(requirements|constraints|package|composer|` +
    String.raw`deno)\b|^\.|lock|config|settings|[a-z]file$|\.(toml|ini|cfg|ya?ml|mod|sum|gradle|properties)$`,
  "i",
);
const CREATE = String.raw`\b(add|write|create|make|provide|include|build|generate|need|want)( [\w-]+){0,3} `;
const PROGRAM = "scripts?|examples?|tools?|commands?|cli|benchmarks?|demo";
const DOCUMENT = "docs?|document(ation)?|guide|notes|write[- ]?up";
/** What a pasted issue shows of its author's own files. */
const PASTED = /^```[^]*?^```|File ".*?", line|^\s*\$ .*/gm;
const INTERPRETER = String
  .raw`(^|[;&|\n(])\s*(\w+=\S* )*(\S*(python[\d.]*|node|deno run|bun|tsx|ruby|php|perl|go run|java|sh) (-\S+ )*(\./)?|\./)`;
/** Text that the model typed, or a file that it moved, as against a program's output. */
const TYPED = String.raw`\b((cat|echo|printf)\b[^|;&\n]*>|tee|mv \S+|cp \S+) *(\./)?`;
/** A command that fills a new folder with this many files has installed or built something. */
const BULK = 30;

/** Only a new file can be scratch, and not if the task names it or the rest of the change uses it. */
export function scratchAmong(changes: readonly FileChange[], work: Work): string[] {
  const created = changes.filter(({ before, renamedFrom }) => !before && !renamedFrom).map(({ path }) => path);
  const asked = work.task.replace(PASTED, (pasted) => /Traceback|File "|\$ /.test(pasted) ? "" : pasted);
  const unnamed = created.filter((path) => !asked.includes(posix.basename(path)));
  const certain = unnamed.filter((path) => isThrowaway(path, work) || isInBulk(path, created, work));
  const doubtful = unnamed.filter((path) => !certain.includes(path) && isTrial(path, work) && !isMoved(path, changes));
  // With nothing else to show for the task, a doubtful file is the change.
  const scratch = new Set([...certain, ...certain.length + doubtful.length < changes.length ? doubtful : []]);
  for (let size = -1; size !== scratch.size;) {
    size = scratch.size;
    const kept = changes.filter(({ path }) => !scratch.has(path));
    const added = kept.map(addedLines).join("\n");
    const testsKeptFile = (path: string): boolean =>
      TRIAL_NAME.test(path) && kept.some((one) => path === `test_${posix.basename(one.path)}`);
    for (const path of scratch) {
      if (!isInBulk(path, created, work) && (uses(added, path) || testsKeptFile(path))) scratch.delete(path);
    }
  }
  return [...scratch].sort();
}

function isThrowaway(path: string, { paths, written }: Work): boolean {
  const { dir, base, ext } = posix.parse(path);
  const isInNewFolder = (): boolean => !paths.some((known) => known.startsWith(`${topOf(path)}/`));
  const isAmongItsKind = (): boolean => paths.some((known) => posix.dirname(known) === dir && known.endsWith(ext));
  // A test that reproduces the bug, among the project's tests, is there to stay.
  if (THROWAWAY_NAME.test(base)) return !(/^test_repro/.test(base) && isTestPath(`${dir}/`));
  if (THROWAWAY_FOLDER.test(path) && isInNewFolder()) return true;
  if (OUTPUT_FOLDER.test(path) && !written.has(path)) return path.includes(".egg-info/") || isInNewFolder();
  return BYPRODUCT.test(path) && !(written.has(path) && isTestPath(path)) && !(ext && isAmongItsKind());
}

function isInBulk(path: string, created: readonly string[], { paths, written }: Work): boolean {
  if (created.length < BULK || written.has(path) || !path.includes("/")) return false;
  const isInside = (other: string): boolean => other.startsWith(`${topOf(path)}/`);
  return !paths.some(isInside) && created.filter(isInside).length >= BULK;
}

function isTrial(path: string, { task, paths, written, commands }: Work): boolean {
  const { dir, base, name, ext } = posix.parse(path);
  const follows = (form: string): boolean =>
    commands.values().some((command) => new RegExp(`${form}${escapeRegExp(path)}(?![\\w.])`).test(command));
  const asksFor = (kind: string): boolean =>
    new RegExp(`${CREATE}(${kind}|${escapeRegExp(name).replaceAll("_", "[ _-]")})\\b`, "i").test(task);
  if (dir) return TRIAL_NAME.test(base) && !isTestName(path) && follows(INTERPRETER) && !asksFor(PROGRAM);
  if (isTestName(path) && !TRIAL_NAME.test(path)) {
    const tests = paths.filter((known) => isTestName(known) && known.endsWith(ext));
    const liesBesideItsCode = ext === ".go" || CUSTOMARY.test(base);
    return !liesBesideItsCode && tests.length > 0 && tests.every((known) => known.includes("/"));
  }
  if (CUSTOMARY.test(base) && !TRIAL_NAME.test(base)) return false;
  if (isCode(languageOf(path)) || /^\.(sh|bash)$/.test(ext)) {
    return (TRIAL_NAME.test(base) || follows(INTERPRETER)) && !asksFor(PROGRAM);
  }
  if (/^\.(md|rst|txt)$/i.test(ext)) return !asksFor(DOCUMENT) && !/^\W*document\b/im.test(task);
  return !written.has(path) && !follows(TYPED);
}

/** Leaving it out would leave only the deletion of what it was. */
function isMoved(path: string, changes: readonly FileChange[]): boolean {
  const lines = new Set(textOf(changes.find((change) => change.path === path)?.after).split("\n"));
  return changes.filter(({ after }) => !after).some(({ before }) => {
    const old = textOf(before).split("\n").filter(Boolean);
    return old.filter((line) => lines.has(line)).length * 2 > old.length;
  });
}

function uses(text: string, path: string): boolean {
  const { name, base } = posix.parse(path);
  const importing = String.raw`(^\s*(import|from|(pub )?(use|mod)|#?include)\b|\b(require\w*|from|import) ?\(?["']).*`;
  return text.includes(base) ||
    (isCode(languageOf(path)) && new RegExp(`${importing}\\b${escapeRegExp(name)}\\b`, "m").test(text));
}

function addedLines({ before, after }: FileChange): string {
  const known = new Set(textOf(before).split("\n"));
  return textOf(after).split("\n").filter((line) => !known.has(line)).join("\n");
}

function topOf(path: string): string {
  return path.split("/")[0];
}
