// Which indexed files a path, a near miss of one, or a glob means. Nothing outside the index can be named.
import { posix } from "node:path";
import { editDistance } from "../../../core/edit-distance.ts";

const MAX_WILDCARDS = 6;

/** `near`: the paths are only close to what was asked for. */
export function matchFiles(given: string, paths: readonly string[]): { paths: string[]; near: boolean } {
  const wanted = posix.normalize(given.replaceAll("\\", "/").replace(/(:\d+)+$/, "")).replace(/^\/+/, "");
  if (paths.includes(wanted)) return { paths: [wanted], near: false };
  const meant = [wanted, `${wanted.replace(/\/$/, "")}/*`].map((glob) => matchGlob(glob, paths))
    .find((found) => found.length > 0);
  if (meant) return { paths: meant, near: false };
  return { paths: /[*?]/.test(wanted) ? [] : nearest(wanted, paths), near: true };
}

/** As in .gitignore, but at any depth and in any case. The shallowest files come first. */
export function matchGlob(glob: string, paths: readonly string[]): string[] {
  const wildcards: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  if ((glob.match(/\*+/g) ?? []).length > MAX_WILDCARDS) return [];
  const body = glob.replace(/\*{3,}/g, "**").replace(/\*\*\/?|[^\w/]/g, (part) => wildcards[part] ?? `\\${part}`);
  const pattern = new RegExp(`(?:^|/)${body}$`, "i");
  return paths.filter((path) => pattern.test(path)).sort((a, b) => depthOf(a) - depthOf(b));
}

export function depthOf(path: string): number {
  return path.split("/").length;
}

/** Files whose name is misspelt, has another extension, stands in another folder, or is given as a module. */
function nearest(wanted: string, paths: readonly string[]): string[] {
  const asModule = wanted.includes("/") ? [] : matchGlob(`${wanted.replaceAll(/\.|::/g, "/")}.*`, paths);
  if (asModule.length > 0) return asModule;
  const stem = stemOf(wanted);
  const allowed = Math.min(3, Math.floor(stem.length / 4));
  const folders = wanted.toLowerCase().split("/").slice(0, -1);
  const scored = paths.flatMap((path) => {
    const other = stemOf(path);
    const edits = Math.abs(other.length - stem.length) > allowed ? Infinity : editDistance(stem, other);
    if (edits > allowed) return [];
    const strayFolders = folders.filter((folder) => !`/${path.toLowerCase()}`.includes(`/${folder}/`)).length;
    const otherExtension = Number(posix.extname(path) !== posix.extname(wanted));
    return [{ path, distance: edits + strayFolders * 0.75 + otherExtension * 0.8 }];
  });
  const least = scored.reduce((best, { distance }) => Math.min(best, distance), Infinity);
  return scored.filter(({ distance }) => distance === least).map(({ path }) => path);
}

function stemOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/(?<=.)\.\w+$/, "").replace(/[-_ ]/g, "").toLowerCase();
}
