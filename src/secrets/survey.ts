// Sorts a checkout's files into the withheld and the visible, ignored ones and those of submodules included.
import { join, relative, sep } from "node:path";
import { isSecretPath } from "../core/path-kinds.ts";
import { listFiles, listIgnored } from "../git/repository.ts";
import type { PathTest } from "./withheld.ts";

export interface Survey {
  readonly secret: readonly string[];
  /** Those that `.craignore` names, the nearest to the top first. Of a huge folder that git ignores, only some. */
  readonly ignored: readonly string[];
  readonly visible: readonly string[];
}

/** What tools fill. The certificates and sample keys in them are nobody's secrets. */
const GENERATED = /(^|\/)(\.git|node_modules|\.?venv|site-packages|vendor|target|__pycache__|\.(tox|nox|gradle|yarn))$/;
const MAX_WALKED = 5_000;

export async function surveyCheckout(
  repo: string,
  isIgnored: PathTest | undefined,
  signal?: AbortSignal,
): Promise<Survey> {
  const [listed, unlisted] = await Promise.all([listFiles(repo, signal), listIgnored(repo, signal)]);
  const isFolder = (path: string): boolean => path.endsWith("/");
  const folders = [
    ...submodulesOf(repo),
    ...[...listed, ...unlisted].filter(isFolder).map((path) => path.slice(0, -1)),
  ];
  const own = listed.filter((path) => !isFolder(path));
  const others = new Set([...unlisted.filter((path) => !isFolder(path)), ...walk(repo, folders, isIgnored)]);
  if (others.size > 0) { for (const path of own) others.delete(path); }
  const all = own.concat([...others]);
  const secret = all.filter(isSecretPath);
  const ignored = isIgnored ? all.filter((path) => isIgnored(path) && !isSecretPath(path)) : [];
  const hidden = new Set([...secret, ...ignored, ...secret.flatMap((path) => linkedFile(repo, path) ?? [])]);
  const visible = hidden.size > 0 ? own.filter((path) => !hidden.has(path)) : own;
  return { secret: byDepth(secret), ignored: byDepth(ignored), visible };
}

/** Breadth first, as secrets lie near the top of a folder. */
function walk(repo: string, folders: string[], isIgnored: PathTest | undefined): string[] {
  const files: string[] = [];
  let room = MAX_WALKED;
  for (const folder of folders) {
    if (GENERATED.test(folder) && !isIgnored?.(`${folder}/`)) continue;
    let share = MAX_WALKED / 10;
    try {
      for (const { name, isDirectory } of Deno.readDirSync(join(repo, folder))) {
        (isDirectory ? folders : files).push(`${folder}/${name}`);
        if (--room === 0) return files;
        if (--share === 0) break;
      }
    } catch {
      // What we cannot read, the tests cannot print.
    }
  }
  return files;
}

function submodulesOf(repo: string): string[] {
  try {
    const text = Deno.statSync(join(repo, ".gitmodules")).isFile
      ? Deno.readTextFileSync(join(repo, ".gitmodules"))
      : "";
    return Array.from(text.matchAll(/^\s*path\s*=\s*"?(?!\/|.*\.\.)(.+?)"?\s*$/gm), ([, path]) => path);
  } catch {
    return [];
  }
}

/** The file that a secret link leads to, which is as secret under its own name, unless it is only a template. */
function linkedFile(repo: string, path: string): string | undefined {
  try {
    const target = relative(repo, Deno.realPathSync(join(repo, path))).replaceAll(sep, "/");
    return /example|sample|template|dist$/i.test(target) ? undefined : target;
  } catch {
    return undefined;
  }
}

function byDepth(paths: readonly string[]): string[] {
  const groups = Map.groupBy(paths, (path) => path.split("/").length);
  return [...groups].sort(([a], [b]) => a - b).flatMap(([, group]) => group);
}
