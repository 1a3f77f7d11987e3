// The files that a failing test imports and the repository lacks.
import { posix } from "node:path";
import { isTestPath } from "../../../core/path-kinds.ts";
import { factsOf, mentions } from "../../../edits/text/source.ts";
import type { EditScope } from "../../../edits/types.ts";
import { Refusal } from "../../../edits/refusal.ts";
import { languageOf } from "../../../languages/registry.ts";
import { framesIn, resolvePrinted } from "../../../validation/frames.ts";
import { sourceLines } from "../source-lines.ts";
import { type FileTarget, isSource, stemOf } from "./file-names.ts";

export interface MissingModule extends FileTarget {
  /** The test file that imports it. Without one, the import may be what is wrong. */
  readonly importer?: string;
}

const NOT_IMPORTED =
  /No module named|cannot import name|Cannot find module|Module not found|ERR_MODULE_NOT_FOUND|Failed to (resolve import|load url)|cannot load such file|Failed opening required|\.h\w*'?:? (No such file|file not found)|is not in (std|GOROOT)|no required module provides/i;
/** Here only the model can say which file that is. */
const LACKS_A_FILE =
  /unresolved import|file not found for module|symbol: +class|package \S+ does not exist|Class "\S+" not found|CS0246|uninitialized constant|FileNotFoundError|ENOENT|no such file or directory|Template(NotFound|DoesNotExist)/i;

export function lacksAFile(failure: string): boolean {
  return NOT_IMPORTED.test(failure) || LACKS_A_FILE.test(failure);
}

/** `failure` is what the tests printed. A third party's package is none of them. */
export async function missingModules(failure: string, scope: EditScope): Promise<MissingModule[]> {
  if (!NOT_IMPORTED.test(failure)) return [];
  const found: MissingModule[] = [];
  for (const path of filesIn(failure, scope)) {
    const lines = await sourceLines(scope.root, path);
    for (const target of await missingFrom(path, lines, failure, scope)) {
      found.push({ ...target, importer: isTestPath(path) ? path : undefined });
    }
  }
  return found;
}

function filesIn(failure: string, { root, paths }: EditScope): string[] {
  const words = new Set(failure.replaceAll(`${root}/`, " ").match(/[\w@./-]+\.[a-z]+\b/g));
  const printed = [...words].flatMap((word) => resolvePrinted(word, paths) ?? []);
  return [...new Set([...framesIn(failure, root, paths).map(({ path }) => path), ...printed])].filter(isSource);
}

/** All that the file lacks, though a runner stops at the first. */
async function missingFrom(path: string, lines: string[], failure: string, scope: EditScope): Promise<FileTarget[]> {
  const language = languageOf(path);
  const facts = await factsOf(language, lines).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  const found: FileTarget[] = [];
  for (const { specifier, names, startLine } of facts?.imports ?? []) {
    const isRelative = specifier.startsWith(".") ||
      /require_relative|__DIR__|#\s*include\s*"/.test(lines[startLine - 1]);
    if (language === "python") found.push(...inPython(path, specifier, names, lines.join("\n"), failure, scope));
    else if (language === "go") found.push(...await inGo(specifier, scope));
    else if (isRelative) found.push(...beside(path, specifier, scope.paths));
  }
  // Python names the outermost package that it lacks.
  const isBlamed = ({ path, isNew }: FileTarget): boolean =>
    !isNew || path.split("/").some((_, at, parts) => {
      const isLacking = !scope.paths.some((known) => known.startsWith(`${parts.slice(0, at + 1).join("/")}/`));
      return isLacking && mentions(failure.toLowerCase(), stemOf(parts[at]));
    });
  return found.some(isBlamed) ? found : [];
}

function inPython(
  importer: string,
  specifier: string,
  names: readonly string[],
  text: string,
  failure: string,
  { paths, task = "", testDir = "" }: EditScope,
): FileTarget[] {
  const dots = /^\.*/.exec(specifier)![0].length;
  const parts = specifier.slice(dots).split(".").filter(Boolean);
  const roots = dots > 0
    ? [posix.join(importer, "../".repeat(dots))]
    : [testDir, posix.join(testDir, "src"), "", "src"];
  const isFolder = (folder: string): boolean => paths.some((path) => path.startsWith(`${folder}/`));
  const isThere = (module: string): boolean => isFolder(module) || paths.includes(`${module}.py`);
  const root = dots > 0 ? roots[0] : roots.find((root) => isThere(posix.join(root, parts[0])));
  const module = posix.join(root ?? testDir, ...parts).replace(/\/$/, "");
  if (root === undefined) {
    // A name at the top is the project's only where the test or the task is about it.
    const isOwn = stemOf(importer).replace(/^tests?_|_tests?$/, "") === parts.at(-1)!.toLowerCase() ||
      (/\b(creat|add|writ|implement|new)/i.test(task) && mentions(task, parts[0]));
    return isOwn && failure.includes(`No module named '${parts[0]}'`) ? [{ path: `${module}.py`, isNew: true }] : [];
  }
  if (!isThere(module)) return [{ path: `${module}.py`, isNew: true }];
  return names.filter((name) => failure.includes(`cannot import name '${name}'`)).map((name) => {
    const isModule = isFolder(module) && /^[a-z_]/.test(name) && mentions(text, name, "\\.\\w");
    const path = isModule ? `${module}/${name}.py` : isFolder(module) ? `${module}/__init__.py` : `${module}.py`;
    return { path, isNew: !paths.includes(path) };
  });
}

async function inGo(specifier: string, { root, paths, testDir = "" }: EditScope): Promise<FileTarget[]> {
  const module = /^module\s+(\S+)/m.exec((await sourceLines(root, posix.join(testDir, "go.mod"))).join("\n"))?.[1];
  if (!module || !specifier.startsWith(`${module}/`)) return [];
  const folder = posix.join(testDir, specifier.slice(module.length + 1));
  const isThere = paths.some((path) => posix.dirname(path) === folder && /(?<!_test)\.go$/.test(path));
  return isThere ? [] : [{ path: `${folder}/${posix.basename(folder)}.go`, isNew: true }];
}

function beside(importer: string, specifier: string, paths: readonly string[]): FileTarget[] {
  const written = posix.join(posix.dirname(importer), specifier);
  const { ext } = posix.parse(importer);
  const hasExtension = isSource(written) || written.endsWith(".json");
  const bare = hasExtension ? written.replace(/\.\w+$/, "") : written;
  // A header may be found on the include path, and TypeScript imports `a.ts` as `a.js`.
  const isThere = (path: string): boolean =>
    /\.h\w*$/.test(written)
      ? path.endsWith(`/${specifier}`) || path === specifier || path === written
      : path.replace(/(\/index)?(\.d)?\.\w+$/, "") === bare || path === written;
  if (/^\.\.(\/|$)|(^|\/)(dist|build|out|node_modules|vendor)\//.test(written) || paths.some(isThere)) return [];
  const isTyped = /^\.[cm]?tsx?$/.test(ext);
  const path = !hasExtension ? written + ext : isTyped ? written.replace(/\.([cm]?)js(x?)$/, ".$1ts$2") : written;
  return [{ path, isNew: true }];
}
