// Tells a first run that could not start from one that failed: only the second is the model's to mend.
import { basename, join } from "node:path";
import { ValidationError } from "../core/errors.ts";
import { isSecretPath, isTestPath } from "../core/path-kinds.ts";
import { escapeRegExp } from "../core/text.ts";
import { ancestorsOf } from "../workspace/file-step.ts";
import { readTextIfFile } from "../workspace/inventory.ts";
import type { Workspace } from "../workspace/types.ts";
import type { Check } from "./checks.ts";
import { readManifest } from "./test-command.ts";

const NOT_EXECUTABLE: readonly number[] = [126, 127];
const CANNOT_START =
  /^(\S*python[\d.]*: (No module named|can't open file)|npm (error|ERR!) (Missing script|code ENOENT)|ERROR: (usage:|file or directory not found)|\S*sh: .*(Syntax error|cannot open|can't cd|not found$)|make.*(No rule to make target|Error 127$)|error: could not find `Cargo\.toml`|go: (go\.mod file not found|cannot find main module)|Could not find ')/m;
const MISSING_PACKAGE = /Cannot find (?:module|package) '((?:@[\w.-]+\/)?[\w.-]+)/g;
const MISSING_MODULE = /ModuleNotFoundError: No module named '(\w+)'/g;
const PYTHON_MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|requirements[\w./-]*\.txt)$/;
const SHOWN_LINES = 12;

export function throwIfNotStarted(what: string, check: Check, workspace: Workspace): void {
  if (check.timedOut || check.code === 0) return;
  const ranNothing = check.passed === 0 && [...check.tests.values()].every((test) => test === check.commandFailure);
  const didNotStart = NOT_EXECUTABLE.includes(check.code) || (ranNothing && CANNOT_START.test(check.output));
  if (didNotStart) throw commandError(`${what} could not start`, check, workspace);
  const advice = check.passed === 0 &&
    (packageAdvice(check.output, workspace) ?? installAdvice(check.output, workspace));
  if (advice) throw commandError(`${what} could not start`, check, workspace, advice);
}

export function commandError(headline: string, check: Check, workspace: Workspace, advice?: string): ValidationError {
  const ending = check.timedOut ? "timed out" : `exit code ${check.code}`;
  const lastWords = check.output.split("\n").slice(-SHOWN_LINES).join("\n");
  return new ValidationError(`${headline} (${ending})${lastWords ? `:\n${lastWords}` : "."}`, {
    hint: leftOutAdvice(check, workspace) ?? advice ??
      "Check that it runs in your checkout. If it does, pass what it needs with --copy-ignored or --setup-command, " +
        "or use --in-place.",
  });
}

/** Set if a failed run names an ignored path that the copy lacks. */
export function leftOutAdvice(check: Check, workspace: Workspace): string | undefined {
  if (check.code === 0) return undefined;
  const path = workspace.leftOut.find((path) =>
    new RegExp(`(?<![\\w.-])${escapeRegExp(path)}${isSecretPath(path) ? "(?![\\w.])" : "(/|['\"])"}`).test(check.output)
  );
  return path && `The output names ${path}, which git ignores and the workspace lacks. Add --copy-ignored ${path}.`;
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
