// The last complete run of the untouched project, kept so that a large suite is not run for every task.
import { hash } from "node:crypto";
import { join } from "node:path";
import { atomicWrite, removeIfExists } from "../core/files.ts";
import { ensureStateDir, stateDir } from "../core/locations.ts";
import type { Workspace } from "../workspace/types.ts";
import { type Check, type CheckedTest, failuresOf } from "./checks.ts";
import type { ValidatorOptions } from "./types.ts";

export interface FirstRun {
  readonly folder: string;
  readonly check: Check;
}

interface Stored {
  readonly key: string;
  readonly time: number;
  readonly folder: string;
  readonly check: Omit<Check, "tests"> & { readonly tests: readonly CheckedTest[] };
}

/** Raise it when `Check` or a runner's names change. */
const FORMAT = 1;
const FILE = "baseline.json";
/** What is installed outside the repository is no part of the key, and drifts. */
const MAX_AGE_MS = 24 * 3_600_000;
/** These differ from one terminal to the next, and steer no test. */
const INCIDENTAL =
  /^(_|SHLVL|(OLD)?PWD|WINDOWID|COLUMNS|LINES|(SSH|TMUX|XDG_SESSION|VSCODE|KITTY|ITERM|TERM)_\w+|TMUX)$/;

export class BaselineCache {
  private constructor(private readonly repo: string, private readonly key: string) {}

  /** Undefined where the state of the files cannot be told. */
  static async open(repo: string, workspace: Workspace, options: ValidatorOptions): Promise<BaselineCache | undefined> {
    const state = await workspace.state();
    const { testCommand, testDir, startedIn, setupCommand, testWrapper, timeoutSeconds } = options;
    const env = Object.entries(options.env ?? Deno.env.toObject()).filter(([name]) => !INCIDENTAL.test(name)).sort();
    const key = [
      FORMAT,
      state,
      testCommand,
      testDir,
      startedIn,
      setupCommand,
      testWrapper,
      timeoutSeconds,
      env,
      options.sandbox,
    ];
    return state === undefined ? undefined : new BaselineCache(repo, hash("sha256", JSON.stringify(key)));
  }

  async read(): Promise<FirstRun | undefined> {
    try {
      const { key, time, folder, check }: Stored = JSON.parse(await Deno.readTextFile(join(stateDir(this.repo), FILE)));
      if (key !== this.key || Date.now() - time > MAX_AGE_MS) return undefined;
      return { folder, check: { ...check, tests: new Map(check.tests.map((test) => [test.name, test])) } };
    } catch {
      return undefined;
    }
  }

  /** A run that stopped early or met the sandbox says more of the machine than of the files, and is not kept. */
  async write({ folder, check }: FirstRun): Promise<void> {
    if (
      check.commandFailure || check.denials || check.hadNeeds || (check.passed === 0 && failuresOf(check).length > 0)
    ) return;
    const tests = Array.from(check.tests.values(), (test) => ({ ...test, detail: undefined }));
    const stored: Stored = { key: this.key, time: Date.now(), folder, check: { ...check, tests, output: "" } };
    await atomicWrite(join(await ensureStateDir(this.repo), FILE), JSON.stringify(stored));
  }

  forget(): Promise<void> {
    return removeIfExists(join(stateDir(this.repo), FILE));
  }
}
