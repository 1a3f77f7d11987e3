// Whether the model is asked for a test of its own, and where that test belongs.
import { posix } from "node:path";
import { isTestName, isTestPath } from "../../../core/path-kinds.ts";
import { asksForInertEdit } from "../../../edits/guard/inert-requests.ts";
import { hasTree } from "../../../edits/guard/tree.ts";
import { Refusal } from "../../../edits/refusal.ts";
import { codeOf } from "../../../edits/text/chunks.ts";
import { familyOf } from "../../../edits/text/masking.ts";
import { factsOf, mentions, type Source } from "../../../edits/text/source.ts";
import { languageOf } from "../../../languages/registry.ts";
import type { Definition } from "../../../languages/types.ts";
import { sourceLines } from "../source-lines.ts";
import type { Attempt } from "../strategy.ts";
import { newTestPath } from "./new-test-path.ts";
import { patternIn } from "./test-file.ts";

/** The code that is to be tested. */
export interface Subject {
  readonly path: string;
  readonly qualifiedName?: string;
}

export interface TestPlace {
  readonly path: string;
  readonly isNew: boolean;
  /** A test to imitate: in that file, or for a new file in another. A project may have none. */
  readonly pattern?: { readonly source: Source; readonly test: Definition };
}

const MAX_FILES_READ = 6;

/** A failing test is proof enough, and no test can show a change to comments or documents. */
export function wantsTest({ baseline, scope, inquiry }: Attempt): boolean {
  return baseline.targets.length === 0 && scope.testCommand !== undefined && !asksForInertEdit(inquiry.request.task);
}

/** The closest of the subject's own test files, or else a new one. Undefined where the project has no such custom. */
export async function findTestPlace(attempt: Attempt, subject: Subject): Promise<TestPlace | undefined> {
  const { paths, testCommand = "", testDir = "" } = attempt.scope;
  const language = languageOf(subject.path);
  if (!hasTree(language) || isTestPath(subject.path)) return undefined;
  const names = subject.qualifiedName?.split(".") ?? [];
  const isKin = (path: string): boolean =>
    isTestPath(path) && hasTree(languageOf(path)) && familyOf(languageOf(path)) === familyOf(language) &&
    !attempt.inquiry.dropped.includes(path);
  const kin = paths.filter(isKin);
  // A command that names its test files would not run a test in any other.
  const named = kin.filter((path) => testCommand.split(/[\s"']+/).some((word) => posix.join(testDir, word) === path));
  const related = (await attempt.inquiry.testsOf(subject.path)).filter((path) =>
    kin.includes(path) && (language !== "go" || posix.dirname(path) === posix.dirname(subject.path))
  );
  const covered = coveredBy(testCommand, kin);
  const run = covered.length > 0 && !related.some((path) => covered.includes(path)) ? covered : related;
  const own = await patternsIn(attempt, [...language === "rust" ? [subject.path] : [], ...run], names);
  const uses = ({ source }: Pattern): boolean => names.some((name) => mentions(source.masked.join("\n"), name));
  const pattern = own.find(({ source }) => named.includes(source.path)) ?? own.find(uses) ?? own[0];
  if (pattern) return { path: pattern.source.path, isNew: false, pattern };

  const nearness = (path: string): number =>
    named.includes(path) ? -1 : posix.relative(posix.dirname(subject.path), path).split("/").length;
  const [nearest] = await patternsIn(attempt, kin.toSorted((a, b) => nearness(a) - nearness(b)), names);
  const path = newTestPath(subject.path, nearest?.source.path, paths);
  const isUsable = path && !paths.includes(path) && !(nearest && named.includes(nearest.source.path));
  if (isUsable) return { path, isNew: true, pattern: nearest };
  return nearest && { path: nearest.source.path, isNew: false, pattern: nearest };
}

/** The test files in the folders that a command names by their path or by a label, as Django's runner takes them. */
function coveredBy(command: string, tests: readonly string[]): string[] {
  const words = command.replace(/--(ignore|deselect|exclude)\S*?[= ]\S+/g, "").split(/[\s"']+/).slice(1)
    .filter((word) => /^\w[\w./-]*$/.test(word) && !/^(tests?|spec|run|unittest|pytest)\/?$/.test(word));
  const folders = words.map((word) => `/${word.replace(/\/$/, "").replaceAll(".", "/")}/`);
  return tests.filter((path) => isTestName(path) && folders.some((folder) => `/${path}`.includes(folder)));
}

type Pattern = NonNullable<TestPlace["pattern"]>;

async function patternsIn({ scope }: Attempt, paths: readonly string[], names: readonly string[]): Promise<Pattern[]> {
  const patterns: Pattern[] = [];
  for (const path of paths.filter((path) => !path.endsWith("__init__.py")).slice(0, MAX_FILES_READ)) {
    const source = await readSource(scope.root, path);
    const test = source && patternIn(source, names);
    if (test) patterns.push({ source, test });
  }
  return patterns;
}

/** Undefined for a file that takes too long to parse. */
export async function readSource(root: string, path: string): Promise<Source | undefined> {
  const [language, lines] = [languageOf(path), await sourceLines(root, path)];
  try {
    return { ...codeOf(language, lines), path, facts: await factsOf(language, lines) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
