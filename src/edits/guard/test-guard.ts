// Whether a patch adds to the tests, or changes what they expect or how they run.
import { posix } from "node:path";
import { isTestName } from "../../core/path-kinds.ts";
import { type FileChange, sameBytes } from "../../workspace/file-change.ts";
import type { EditScope } from "../types.ts";
import { judgeData } from "./data-files.ts";
import { documentationIn, keepsExamples, newExamples } from "./doctests.ts";
import { runsExamples } from "./examples-run.ts";
import { type Concern, doubt, weakens } from "./growth/concern.ts";
import { judgeGrowth } from "./growth/growth.ts";
import { inlineTests } from "./inline-tests.ts";
import { followRenames } from "./renames/follow.ts";
import { SourceChange } from "./renames/infer.ts";
import { isOnlyForTests } from "./test-data.ts";
import { isExpectedOutput, isTestConfiguration, isTestFile } from "./test-files.ts";
import { followTestCommand, originalReader, type ReadOriginal, type TestRun } from "./test-scripts.ts";
import { compareSettings } from "./test-settings.ts";
import { type ParsedFile, parseFile, textOf, Tree } from "./tree.ts";

export interface TestImpact {
  readonly path: string;
  /** Whether the file is new among the tests, or its tests grew. */
  readonly adds: boolean;
  readonly concerns: readonly Concern[];
  /** The renames and moves in the source that its tests follow. `concerns` are then about all else. */
  readonly follows?: readonly string[];
}

interface Project {
  readonly scope: Scope;
  readonly run: TestRun;
  readonly read: ReadOriginal;
}

type Scope = Pick<EditScope, "root" | "paths" | "testCommand" | "testDir" | "earlierChanges">;
type Judgement = Omit<TestImpact, "path">;

/** `changes` start from the user's own files. */
export async function testImpacts(changes: readonly FileChange[], scope: Scope): Promise<TestImpact[]> {
  const read = originalReader(changes, scope.root);
  const project = { scope, read, run: followTestCommand(scope, read) };
  const impacts: TestImpact[] = [];
  let source: SourceChange | undefined;
  for (const change of changes) {
    const { path, before, after } = change;
    const impact = { path, ...await judge(change, changes, project) };
    impacts.push(impact);
    if (!before || !after || impact.concerns.length === 0) continue;
    source ??= await sourceChange(changes, scope);
    const followed = await followRenames(path, [before, after].map(textOf), source);
    if (!followed) continue;
    const [renamed, current] = followed.texts.map((text) => new TextEncoder().encode(text));
    const rest = await judge({ ...change, before: renamed, after: current }, changes, project);
    const wasRefused = impact.concerns.some(({ certain }) => certain);
    impacts.splice(-1, 1, { path, ...rest, ...wasRefused && { follows: followed.causes } });
  }
  return impacts;
}

/** A rename may have been made in an earlier edit than the one in which the tests follow it. */
function sourceChange(
  changes: readonly FileChange[],
  { earlierChanges = [], paths, root }: Scope,
): Promise<SourceChange> {
  const whole = [...earlierChanges.filter(({ path }) => changes.every((change) => change.path !== path)), ...changes];
  return SourceChange.of(whole, paths, originalReader(whole, root));
}

async function judge(change: FileChange, changes: readonly FileChange[], project: Project): Promise<Judgement> {
  const { path, before, after } = change;
  const { scope, run } = project;
  const refuse = (what: string): Judgement => ({ adds: false, concerns: [weakens(what)] });
  if (sameBytes(before, after)) return { adds: false, concerns: [] };
  if (isTestConfiguration(path, scope.paths)) return refuse("changes how the tests run");
  const texts = [before, after].map(textOf);
  const settings = compareSettings(path, texts[0], texts[1], run.called.get(path) ?? []);
  if (settings === "changed") return refuse("changes how the tests run");
  if (settings) return { adds: settings === "grown", concerns: [] };
  const [old, current] = await Promise.all(texts.map((text) => parseFile(path, text)));
  const isHarness = run.harness.has(path);
  if (isHarness && !(old && current)) return refuse("changes a file that the test command runs or reads");
  if (isHarness || isTestFile(path, scope.paths, texts)) {
    if (!after) return refuse("removes the file");
    const concerns = old && current && !isExpectedOutput(path)
      ? [
        ...judgeTestCode(change, old, current, project),
        ...judgeExamples(path, texts, [old, current], project).concerns,
      ]
      : judgeData(path, before && texts[0], texts[1]);
    return { adds: true, concerns };
  }
  if (before && isOnlyForTests(path, changes, scope.paths, project.read)) {
    return { adds: false, concerns: [doubt("changes a file that only tests use, which may hold what they expect")] };
  }
  // A source file that moves takes its tests along.
  const moved = changes.find((other) => other.renamedFrom === path);
  const origin = changes.find((other) => other.path === change.renamedFrom);
  if (moved && !after && old && posix.extname(moved.path) === posix.extname(path)) return { adds: false, concerns: [] };
  if (origin && !before) {
    return judgeSource(
      path,
      [textOf(origin.before), texts[1]],
      [await parseFile(path, textOf(origin.before)), current],
      project,
    );
  }
  return judgeSource(path, texts, [old, current], project);
}

const BUILT_IN_FIXTURES = "cache capfd caplog capsys monkeypatch pytestconfig recwarn request tmp_path tmpdir".split(
  " ",
);

function judgeTestCode(
  { path, before }: FileChange,
  old: ParsedFile,
  current: ParsedFile,
  project: Project,
): Concern[] {
  const { scope: { paths }, read } = project;
  const name = posix.basename(path);
  const isShared = /^(conftest|__init__)\.py$|^(spec|test|rails)_helper\.rb$/.test(name);
  if (!before && !isShared && !isTestName(path)) {
    const hidden = name.endsWith(".py") &&
      [name, `src/${name}`, `${name.slice(0, -3)}/__init__.py`].find((other) => paths.includes(other));
    return hidden ? [doubt(`may be imported in place of ${hidden}`)] : [];
  }
  const outer = paths.filter((other) => other !== path && posix.basename(other) === "conftest.py")
    .filter((other) => name === "conftest.py" && path.startsWith(other.slice(0, -name.length)));
  const outerFixtures = outer.flatMap((other) =>
    [...read(other).matchAll(/^(?:async )?def (\w+)/gm)].map((match) => match[1])
  );
  const hasTestsBelow = paths.some((other) => other !== path && other.startsWith(path.slice(0, -name.length)));
  const place = {
    isNew: !before,
    isShared: isShared && hasTestsBelow,
    outerFixtures: [...BUILT_IN_FIXTURES, ...outerFixtures],
  };
  return judgeGrowth(old, current, place);
}

function judgeSource(path: string, texts: string[], files: (ParsedFile | undefined)[], project: Project): Judgement {
  const examples = judgeExamples(path, texts, files, project);
  const concerns = [...examples.concerns];
  const [old, current] = files.map((file) => file && onlyTests(file));
  const grew = old !== undefined && current !== undefined && old.root.key !== current.root.key;
  if (grew) {
    concerns.push(
      ...judgeGrowth(old, current, { isNew: old.root.parts.length === 0, isShared: false, outerFixtures: [] }),
    );
  }
  if (project.run.started.has(path) && !(old && old.root.parts.length > 0)) {
    const kept = new Set(texts[1].split("\n"));
    const checks = texts[0].split("\n").some((line) =>
      !kept.has(line) && /\b(assert\w*|exit|expect\w*|raise|throw)\b/.test(line)
    );
    if (checks || !old) concerns.push(doubt("changes a program that the test command starts"));
  }
  return { adds: examples.adds || grew, concerns };
}

function onlyTests(file: ParsedFile): ParsedFile {
  const tests = inlineTests(file);
  const remarks = file.remarks.filter(({ start }) => tests.some((test) => test.start <= start && start < test.end));
  return { ...file, remarks, root: new Tree(file.text, file.root.type, 0, file.text.length).adopt(tests) };
}

function judgeExamples(path: string, texts: string[], files: (ParsedFile | undefined)[], project: Project): Judgement {
  const [old, current] = files.map((file, at) => documentationIn(path, texts[at], file));
  const isRun = (): boolean => runsExamples(path, texts[0], project.scope, project.read);
  if (keepsExamples(old, current)) {
    return { adds: current.some((each) => newExamples(old, each).length > 0) && isRun(), concerns: [] };
  }
  const concern = isRun() ? weakens("changes or removes a doctest") : doubt("changes an example that may be a doctest");
  return { adds: false, concerns: [concern] };
}
