// Tells a first run that could not start from one that failed: only the second is the model's to mend.
import { basename, join } from "node:path";
import { proposeTestCommands } from "../config/proposals.ts";
import { ValidationError } from "../core/errors.ts";
import { isTestPath } from "../core/path-kinds.ts";
import { shellQuote } from "../exec/executor.ts";
import { deed, isRefusal, remedy } from "../exec/sandbox/denial-text.ts";
import type { Denial } from "../exec/sandbox/denials.ts";
import { ancestorsOf } from "../workspace/file-step.ts";
import { readTextIfFile } from "../workspace/inventory.ts";
import type { Workspace } from "../workspace/types.ts";
import type { Check } from "./checks.ts";
import { leftOutAdvice } from "./left-out.ts";
import { readManifest } from "./test-command.ts";
import type { ValidatorOptions } from "./types.ts";

const NOT_EXECUTABLE: readonly number[] = [126, 127];
const CANNOT_START =
  /^(\S*python[\d.]*: (No module named|can't open file)|npm (error|ERR!) (Missing script|code ENOENT)|ERROR: (usage:|file or directory not found)|\S*sh: .*(Syntax error|cannot open|can't cd|not found$)|make.*(No rule to make target|Error 127$)|error: could not find `Cargo\.toml`|go: (go\.mod file not found|cannot find main module)|Could not find ')/m;
const MISSING_PACKAGE = /Cannot find (?:module|package) '((?:@[\w.-]+\/)?[\w.-]+)/g;
const MISSING_MODULE = /ModuleNotFoundError: No module named '(\w+)'/g;
const PYTHON_MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|requirements[\w./-]*\.txt)$/;
const SHOWN_LINES = 12;
const WHAT_IT_NEEDS = "pass what it needs with --copy-ignored or --setup-command, or use --in-place.";

export function hasStarted(check: Check, workspace: Workspace): boolean {
  return !cannotStart(check) && !adviceOnDependencies(check, workspace);
}

export function throwIfNotStarted(what: string, check: Check, workspace: Workspace): void {
  if (hasStarted(check, workspace)) return;
  throw commandError(`${what} could not start`, check, workspace, adviceOnDependencies(check, workspace));
}

/** The error names the command that the project's files suggest, if that is another. */
export async function throwIfTestsNotStarted(
  check: Check,
  workspace: Workspace,
  repo: string,
  { testCommand, testDir = "", startedIn }: ValidatorOptions,
): Promise<void> {
  if (hasStarted(check, workspace)) return;
  let advice = adviceOnDependencies(check, workspace);
  for (const folder of new Set([startedIn ?? testDir, testDir])) {
    const [likely] = await proposeTestCommands(join(repo, folder));
    if (!likely || likely.command === testCommand) continue;
    const flags = `--test-command ${shellQuote(likely.command)}${folder && ` --test-dir ${shellQuote(folder)}`}`;
    advice ??= `Try ${flags}, which ${likely.source} suggests. If yours runs in your checkout, ${WHAT_IT_NEEDS}`;
  }
  throw commandError("The test command could not start", check, workspace, advice);
}

function cannotStart(check: Check): boolean {
  if (check.timedOut || check.code === 0) return false;
  const ranNothing = check.passed === 0 && [...check.tests.values()].every((test) => test === check.commandFailure);
  return NOT_EXECUTABLE.includes(check.code) || (ranNothing && CANNOT_START.test(check.output));
}

function adviceOnDependencies({ timedOut, code, passed, output }: Check, workspace: Workspace): string | undefined {
  if (timedOut || code === 0 || passed > 0) return undefined;
  return packageAdvice(output, workspace) ?? installAdvice(output, workspace);
}

export function commandError(headline: string, check: Check, workspace: Workspace, advice?: string): ValidationError {
  const refusals = check.denials?.filter(isRefusal) ?? [];
  if (refusals.length > 0) return deniedError(headline, refusals);
  const ending = check.timedOut ? "timed out" : `exit code ${check.code}`;
  const lastWords = check.output.split("\n").slice(-SHOWN_LINES).join("\n");
  return new ValidationError(`${headline} (${ending})${lastWords ? `:\n${lastWords}` : "."}`, {
    hint: leftOutAdvice(check, workspace) ?? advice ??
      `Check that it runs in your checkout. If it does, ${WHAT_IT_NEEDS}`,
  });
}

export function deniedError(headline: string, [denial]: readonly Denial[]): ValidationError {
  return new ValidationError(`${headline}: the sandbox denied ${deed(denial)}.`, {
    hint: `${remedy(denial)} --sandbox off runs the commands without it.`,
  });
}

function packageAdvice(output: string, { root, paths }: Workspace): string | undefined {
  const missing = Array.from(output.matchAll(MISSING_PACKAGE), ([, name]) => name);
  if (missing.length === 0) return undefined;
  for (const manifest of paths.filter((path) => basename(path) === "package.json" && !isTestPath(path))) {
    const { dependencies, devDependencies } = readManifest(join(root, manifest));
    const declared = new Set(Object.keys({ ...dependencies, ...devDependencies }));
    const folders = ["", ...ancestorsOf(manifest)].map((folder) => join(root, folder, "node_modules"));
    const absent = missing.find((name) =>
      declared.has(name) && !folders.some((folder) => readManifest(join(folder, name, "package.json")).name)
    );
    if (absent) return `Install ${absent}, which ${manifest} declares.`;
  }
}

/** A Python module that is neither the project's nor one of its dependencies may be what the task is to write. */
function installAdvice(output: string, { root, paths }: Workspace): string | undefined {
  const declared = paths.filter((path) => PYTHON_MANIFEST.test(path))
    .flatMap((path) => readTextIfFile(join(root, path)) ?? []).join("\n");
  for (const [, name] of output.matchAll(MISSING_MODULE)) {
    if (paths.some((path) => path === `src/${name}.py` || path.startsWith(`src/${name}/`))) {
      return `Python does not find src/${name}. Install the project, or start the test command with PYTHONPATH=src.`;
    }
    if (new RegExp(`(^\\s*|[[,]\\s*)["']?${name.replaceAll("_", "[-_]")}\\s*([<>=~!["',;]|$)`, "im").test(declared)) {
      return `Install ${name}, or name the Python of the project's environment in the test command.`;
    }
  }
}
