// The maintainers' commit as the calls that an agent would make.
import { isTestPath } from "../../src/core/path-kinds.ts";
import { shellQuote } from "../../src/exec/executor.ts";
import { blocksOf, type FileChange, patchOf } from "./change.ts";

export interface Call {
  readonly name: "Read" | "Edit" | "Write" | "Bash";
  readonly arguments: Readonly<Record<string, string | number>>;
}

const CALLS_IN_A_REPLY = 8;
const LINES_READ = 30;

/** The calls of each reply: it reads, writes the tests, writes the fix and runs the tests. */
export function repliesOf(files: readonly FileChange[], testCommand: string): Call[][] {
  const { tests = [], code = [] } = Object.groupBy(files, ({ path }) => isTestPath(path) ? "tests" : "code");
  const stages = [files.flatMap(readingOf), tests.flatMap(changesOf), code.flatMap(changesOf), [bash(testCommand)]];
  return stages.flatMap((calls) => Map.groupBy(calls, (_, at) => Math.floor(at / CALLS_IN_A_REPLY)).values().toArray());
}

function readingOf(file: FileChange): Call[] {
  const [first] = file.before && file.after !== undefined ? patchOf(file).hunks : [];
  return first
    ? [{ name: "Read", arguments: { file_path: file.path, offset: first.oldStart, limit: LINES_READ } }]
    : [];
}

/** One call for each hunk. */
function changesOf(file: FileChange): Call[] {
  const { path: file_path, before, after } = file;
  if (after === undefined) return [bash(`rm -- ${shellQuote(file_path)}`)];
  if (!before) return [{ name: "Write", arguments: { file_path, content: after } }];
  return blocksOf(file).map(([old_string, new_string]) => (
    { name: "Edit", arguments: { file_path, old_string, new_string } }
  ));
}

function bash(command: string): Call {
  return { name: "Bash", arguments: { command } };
}
