// Whether a failure comes from an ignored path that the copy lacks. That is never the model's to mend.
import { basename, join } from "node:path";
import { isSecretPath } from "../core/path-kinds.ts";
import { escapeRegExp } from "../core/text.ts";
import { lstatOrUndefined } from "../workspace/inventory.ts";
import type { Workspace } from "../workspace/types.ts";
import { type Check, failuresOf } from "./checks.ts";

const MISSING =
  /no module named|cannot (find|open|load|import|stat)|could ?n.t (find|resolve|read|open)|could not (find|resolve|read|open)|failed to (resolve|load|open)|no such file|ENOENT|not[ _]?found|does not exist|no matching files|no required module|is not in std|NoClassDef/i;
/** Enough to see a build's modules, and quick in a folder of a million files. */
const MAX_NAMES = 5_000;

/** Set if a failed run names an ignored path that the copy lacks. */
export function leftOutAdvice(check: Check, workspace: Workspace): string | undefined {
  if (check.code === 0) return undefined;
  const path = workspace.leftOut.find((path) =>
    new RegExp(`(?<![\\w.-])${escapeRegExp(path)}${isSecretPath(path) ? "(?![\\w.])" : "(/|['\"])"}`).test(check.output)
  );
  return path && `The output names ${path}, which git ignores and the workspace lacks. Add --copy-ignored ${path}.`;
}

/** The ignored folders of the checkout that hold what the run missed. Call it before the workspace is reset. */
export function foldersMissed(check: Check, repo: string, { leftOut, root }: Workspace): string[] {
  const complaints = [...check.output.split("\n"), ...failuresOf(check).flatMap(({ detail = [] }) => detail)]
    .filter((line) => check.code !== 0 && MISSING.test(line));
  if (complaints.length === 0) return [];
  const named = new Set(complaints.join("\n").match(/[\w@-]+/g));
  const quoted = new Set(complaints.flatMap((line) => line.match(/(?<=['"`/])[\w@-]+(?=[.'"`:]|$)/g) ?? []));
  return leftOut.filter((folder) =>
    // The tests make such a folder themselves.
    !lstatOrUndefined(join(root, folder)) && !isSecretPath(`${folder}/`) &&
    lstatOrUndefined(join(repo, folder))?.isDirectory &&
    (named.has(stemOf(basename(folder))) || stemsIn(join(repo, folder)).some((stem) => quoted.has(stem)))
  );
}

function stemOf(name: string): string {
  return /[\w@-]+/.exec(name)?.[0] ?? name;
}

/** Nearest first. */
function stemsIn(top: string): string[] {
  const [stems, folders]: string[][] = [[], [top]];
  for (const folder of folders) {
    if (stems.length > MAX_NAMES) break;
    try {
      for (const { name, isDirectory } of Deno.readDirSync(folder)) {
        stems.push(stemOf(name));
        if (isDirectory) folders.push(join(folder, name));
      }
    } catch {
      // What cannot be read could not be copied either.
    }
  }
  return stems;
}
