// Removes the tests that catch a task's bug, so that the suite passes as it would when a user meets the bug.
import { join, posix } from "node:path";
import { UsageError } from "../../src/core/errors.ts";
import { exists } from "../../src/core/files.ts";
import { isTestPath } from "../../src/core/path-kinds.ts";
import { indentOf } from "../../src/edits/text/indentation.ts";
import { git } from "../../src/git/run.ts";
import { extractFacts } from "../../src/languages/extract.ts";
import { languageOf } from "../../src/languages/registry.ts";
import { commitAll, shell, type Task, TEST_SECONDS } from "./tasks.ts";

interface FailingTest {
  readonly file?: string;
  readonly qualifiedName: string;
  /** The number of its case, where QuixBugs reads the cases from a file of their own. */
  readonly row?: number;
}

/** A panic or an endless loop hides the failures after it, so there may be several rounds. */
const MAX_ROUNDS = 20;
const NAMING_EACH_TEST = { PYTEST_ADDOPTS: "-vv --tb=no", PYTHONUNBUFFERED: "1" };
/** A test that failed, or the last one to start in a run that was stopped. */
const PYTEST_FAILURE = /^(\S+\.py)::([\w:]+)(?:\[(?:input_data(\d+))?.*\])?(?: <- \S+)? (?:FAILED|ERROR|\s*$(?![^]))/gm;
const GO_FAILURE = /^--- FAIL: (\w+)/gm;
const GO_UNUSED_IMPORT = /^(\S+_test\.go):(\d+):\d+: ".*" imported (?:as \w+ )?and not used/gm;
const NO_TESTS_LEFT = 5;

export async function hideCatchingTests(task: Task, root: string): Promise<void> {
  const testFiles = (await git(root, ["ls-files", "*.py", "*.go"])).split("\n").filter(isTestPath);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { code, output } = await shell(task.test_command, root, TEST_SECONDS, NAMING_EACH_TEST);
    if (round > 0 && (code === 0 || code === NO_TESTS_LEFT)) {
      await Deno.remove(join(root, ".git"), { recursive: true });
      return await commitAll(root);
    }
    const [failing, unused] = [failingTests(output), [...output.matchAll(GO_UNUSED_IMPORT)]];
    if (failing.length + unused.length === 0) break;
    for (const [, path, line] of unused.toReversed()) await splice(join(root, path), Number(line) - 1, 1);
    // From the last case to the first, so that their numbers hold.
    for (const test of failing.toReversed()) await remove(test, root, testFiles);
  }
  throw new UsageError(`Could not hide the tests that catch ${task.id}.`, { hint: `Run its tests in ${root}.` });
}

function failingTests(output: string): FailingTest[] {
  return [
    ...[...output.matchAll(PYTEST_FAILURE)].map(([, file, name, row]) => (
      { file, qualifiedName: name.replaceAll("::", "."), row: row ? Number(row) : undefined }
    )),
    ...[...output.matchAll(GO_FAILURE)].map(([, qualifiedName]) => ({ qualifiedName })),
  ];
}

async function remove({ file, qualifiedName, row }: FailingTest, root: string, testFiles: string[]): Promise<void> {
  const cases = join(root, "json_testcases", `${posix.basename(file ?? "", ".py").replace(/^test_/, "")}.json`);
  if (row !== undefined && await exists(cases)) return await splice(cases, row, 1);
  const name = qualifiedName.split(".").at(-1)!;
  const defined = [];
  for (const path of testFiles) {
    const text = await Deno.readTextFile(join(root, path));
    if (!text.includes(name)) continue;
    const { definitions } = await extractFacts(languageOf(path), text);
    defined.push(...definitions.filter((one) => one.name === name).map((one) => ({ ...one, path, text, definitions })));
  }
  // A test that its class does not define comes from a mixin.
  const found = defined.find((one) => one.qualifiedName === qualifiedName && one.path === (file ?? one.path)) ??
    defined.find((one) => /Mixin\./.test(one.qualifiedName));
  if (!found) return;
  const { path, text, definitions, parent, startLine, endLine } = found;
  const isOnlyMember = parent >= 0 && definitions.filter((other) => other.parent === parent).length === 1;
  const filler = isOnlyMember ? [`${indentOf(text.split("\n")[startLine - 1])}pass`] : [];
  await splice(join(root, path), startLine - 1, endLine - startLine + 1, ...filler);
}

async function splice(file: string, start: number, count: number, ...added: string[]): Promise<void> {
  await Deno.writeTextFile(
    file,
    (await Deno.readTextFile(file)).split("\n").toSpliced(start, count, ...added).join("\n"),
  );
}
