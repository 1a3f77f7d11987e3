// Which paths are candidates, and which of them may have changed, without reading any of them.
import { posix } from "node:path";
import { isMissing } from "../../core/files.ts";
import { memoize } from "../../core/maps.ts";
import { isSecretPath } from "../../core/path-kinds.ts";
import { ignoredPaths } from "../../secrets/withheld.ts";
import { isTooLarge, SkipReason } from "./limits.ts";

/** A row of `files`. */
export interface FileRow {
  readonly path: string;
  /** Equal stamps mean equal content. Empty when the file must be looked at again next time. */
  readonly stamp: string;
  readonly content: string | null;
  readonly skipped: SkipReason | null;
}

export interface UnreadFile {
  readonly path: string;
  readonly stamp: string;
  readonly size: number;
}

export interface Survey {
  /** Files whose row is known without reading them. */
  readonly settled: FileRow[];
  readonly unread: UnreadFile[];
}

/** Change times come in whole seconds, so a file written more recently than this can change again unnoticed. */
const CLOCK_TICK_MS = 2_000;
/** A prime that leaves a small integer, which becomes text several times faster than a whole time does. */
const TIME_MODULUS = 999_999_937;

export async function surveyFiles(
  repo: string,
  listing: Promise<readonly string[]>,
  known: readonly FileRow[],
): Promise<Survey> {
  // Done while git is still listing.
  const untouched = untouchedAmong(repo, known);
  const [paths, isIgnored] = await Promise.all([listing, ignoredPaths(repo)]);
  // Git still lists the tracked files of a folder that has since been replaced by a link.
  const isLinked: (folder: string) => boolean = memoize((folder) =>
    folder !== "." && (isLinked(posix.dirname(folder)) || inspect(`${repo}/${folder}`)?.isSymlink === true)
  );
  // Before Python 3.13, `venv` does not hide its folder from git.
  const environments = paths.filter((path) => path.endsWith("/pyvenv.cfg")).map((path) => `${posix.dirname(path)}/`);
  // A file keeps its stamp when its folder is moved and leaves a link behind, which git then lists.
  const links = (untouched.size > 0 ? paths : [])
    .filter((path) => !untouched.has(path) && inspect(`${repo}/${path}`)?.isSymlink).map((path) => `${path}/`);
  const survey: Survey = { settled: [], unread: [] };
  const now = Date.now();
  for (const listed of paths) {
    const path = listed.endsWith("/") ? listed.slice(0, -1) : listed;
    if (isInAny(environments, path)) {
      survey.settled.push({ path, stamp: "", content: null, skipped: SkipReason.environment });
      continue;
    }
    const row = untouched.get(path);
    if (row && !isInAny(links, path) && !isSecretPath(path) && !isIgnored?.(path)) {
      survey.settled.push(row);
      continue;
    }
    const info = inspect(`${repo}/${path}`);
    if (info === undefined) continue;
    const skipped = info === null ? SkipReason.unreadable : reasonToSkip(path, info) ??
      (isIgnored?.(path) ? SkipReason.ignored : isLinked(posix.dirname(path)) ? SkipReason.link : null);
    if (skipped) survey.settled.push({ path, stamp: "", content: null, skipped });
    else survey.unread.push({ path, stamp: stampOf(info!, now), size: info!.size });
  }
  return survey;
}

function untouchedAmong(repo: string, rows: readonly FileRow[]): Map<string, FileRow> {
  const untouched = new Map<string, FileRow>();
  const now = Date.now();
  for (const row of rows) {
    const info = row.stamp && inspect(`${repo}/${row.path}`);
    if (info && stampOf(info, now) === row.stamp) untouched.set(row.path, row);
  }
  return untouched;
}

function isInAny(folders: readonly string[], path: string): boolean {
  return folders.length > 0 && folders.some((folder) => path.startsWith(folder));
}

/** Undefined for a path that is gone, null for one that we may not look at. */
function inspect(path: string): Deno.FileInfo | undefined | null {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    return isMissing(error) ? undefined : null;
  }
}

function reasonToSkip(path: string, info: Deno.FileInfo): SkipReason | undefined {
  if (info.isSymlink) return SkipReason.link;
  if (info.isDirectory) return SkipReason.repository;
  if (!info.isFile) return SkipReason.special;
  if (isSecretPath(path)) return SkipReason.secret;
  return isTooLarge(path, info.size) ? SkipReason.tooLarge : undefined;
}

/** Includes the change time, which no program can set back. */
function stampOf(info: Deno.FileInfo, now: number): string {
  const modified = info.mtime?.getTime() ?? now;
  const changed = info.ctime?.getTime() ?? modified;
  if (now - changed < CLOCK_TICK_MS) return "";
  return `${info.size}:${modified % TIME_MODULUS | 0}:${changed % TIME_MODULUS | 0}:${info.ino}`;
}
