// The ways to run the user's test command in one folder: whole, or narrowed to some tests.
import { join, posix } from "node:path";
import type { CheckPurpose } from "../core/validation-events.ts";
import type { Workspace } from "../workspace/types.ts";
import type { Check, Checker } from "./checks.ts";
import { fileOfTest } from "./runners/names.ts";
import { readTestCommand, type TestCommand } from "./test-command.ts";
import type { Changes, Names } from "./types.ts";

export interface SuiteRun {
  readonly purpose: CheckPurpose;
  readonly changes?: Changes;
  readonly onLine?: (line: string) => void;
  /** A complete run. Where the first one timed out, it shows how long this one is worth waiting for. */
  readonly timedBy?: Check;
}

/** Runs the same tests each time. */
export type Selection = (request: SuiteRun) => Promise<Check>;

/** An edit that loops forever should not cost the whole default limit. The floor leaves room for a rebuild. */
const EDIT_TIMEOUT = { factor: 5, floorMs: 60_000 };

export class TestRuns {
  readonly all: Selection;
  readonly command: TestCommand;
  readonly #paths: readonly string[];
  #limitMs: (request: SuiteRun) => number | undefined = () => undefined;

  constructor(private readonly checker: Checker, workspace: Workspace, command: string, readonly folder: string) {
    this.#paths = this.#local(workspace.paths);
    this.command = readTestCommand(command, join(workspace.root, folder), this.#paths);
    this.all = this.#selection(this.command.full, false);
  }

  /** Whether the command plainly starts a runner whose results can be read. */
  get isKnown(): boolean {
    return this.command.runners.length === 1;
  }

  /** Sets the time limits of later runs by the first. `isUsual` says that it shows how long the suite takes. */
  timeBy(baseline: Check, isUsual: boolean): void {
    const after = ({ durationMs }: Check): number => Math.max(EDIT_TIMEOUT.floorMs, EDIT_TIMEOUT.factor * durationMs);
    this.#limitMs = ({ timedBy }) =>
      timedBy && baseline.timedOut ? Math.min(after(timedBy), baseline.limitMs) : isUsual ? after(baseline) : undefined;
  }

  /** `names` are tests of `seen`. Undefined where the runner cannot select them. */
  named(names: Names, seen: Check): Selection | undefined {
    const tests = names.map((name) => seen.tests.get(name));
    if (tests.some((test) => test && !test.reportedName)) return undefined;
    const reported = names.map((name, at) => tests[at]?.reportedName ?? name);
    const command = tests.some((test) => test?.whole) ? undefined : this.command.select(reported);
    if (command !== undefined) return this.#selection(command, true);
    const files = reported.map((name) => this.fileOf(name));
    return files.every((file) => file !== undefined) ? this.inFiles(files) : undefined;
  }

  /** Undefined where the runner cannot select by file. */
  inFiles(paths: readonly string[]): Selection | undefined {
    const local = this.#local([...new Set(paths)]);
    const command = local.length > 0 ? this.command.selectFiles(local) : undefined;
    return command === undefined ? undefined : this.#selection(command, true);
  }

  /** From the repository's top. `created` are files that the patch brings. */
  fileOf(name: string, created: readonly string[] = []): string | undefined {
    const path = fileOfTest(name, [...this.#paths, ...this.#local(created)]);
    return path && posix.join(this.folder, path);
  }

  #local(paths: readonly string[]): readonly string[] {
    const prefix = this.folder && `${this.folder}/`;
    return paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  }

  #selection(command: string, isPartial: boolean): Selection {
    const { runners, variables } = this.command;
    return async (request) => {
      const { purpose, changes, onLine } = request;
      const [folder, timeoutMs] = [this.folder, this.#limitMs(request)];
      return {
        ...await this.checker.check({ purpose, command, changes, runners, variables, onLine, folder, timeoutMs }),
        isPartial,
      };
    };
  }
}
