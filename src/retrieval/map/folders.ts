import { posix } from "node:path";
import { compareText } from "../../core/text.ts";
import { KIND_WEIGHTS, type WeighedFile } from "./central-files.ts";

export interface Folder {
  /** It ends with a slash. */
  readonly path: string;
  /** At any depth. */
  readonly files: number;
}

/** Each level down counts for this much less, so that a folder comes after those around it. */
const DEPTH_DISCOUNT = 0.5;
/** Whatever a folder at the top holds, a reader wants to know that it is there. */
const AT_THE_TOP = 8;
const NEARLY_ALL = 0.9;

/** Those with the most source first. One that holds little but another, as `src/main/java/com/` does, is left out. */
export function mainFolders(files: readonly WeighedFile[]): Folder[] {
  const folders = new Map<string, { files: number; weight: number }>();
  for (const { path, kind } of files) {
    for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
      const name = path.slice(0, end + 1);
      const { files, weight } = folders.get(name) ?? { files: 0, weight: 0 };
      folders.set(name, { files: files + 1, weight: weight + KIND_WEIGHTS[kind] });
    }
  }
  const passages = new Set(
    [...folders].flatMap(([path, { files }]) => {
      const parent = parentOf(path);
      const share = files / (folders.get(parent)?.files ?? Infinity);
      return share >= (folders.has(parentOf(parent)) ? NEARLY_ALL : 1) ? [parent] : [];
    }),
  );
  const depthOf = (path: string): number =>
    folders.has(parentOf(path)) ? depthOf(parentOf(path)) + Number(!passages.has(parentOf(path))) : 0;
  return [...folders].filter(([path]) => !passages.has(path))
    .map(([path, { files, weight }]) => {
      const depth = depthOf(path);
      const worth = depth === 0 && !path.startsWith(".") ? weight * AT_THE_TOP : weight * DEPTH_DISCOUNT ** depth;
      return { path, files, worth };
    })
    .sort((a, b) => b.worth - a.worth || compareText(a.path, b.path));
}

function parentOf(folder: string): string {
  return `${posix.dirname(folder)}/`;
}
