// Where in a home folder a command has written, for errors such as SQLite's that name no path.
import { dirname, join } from "node:path";
import { entriesIn, infoOf, isWithin } from "./paths.ts";

const MAX_ENTRIES = 20_000;
/** Programs keep their state near the top, as in `~/.local/share/app/db`. */
const MAX_DEPTH = 4;

/** The folders in which something has changed since `time`, and such files in `home` itself. None is within `closed`. */
export function touchedIn(home: string, time: Date, closed: readonly string[]): string[] {
  const touched: string[] = [];
  const pending = [{ folder: home, depth: 1 }];
  let room = MAX_ENTRIES;
  for (const { folder, depth } of pending) {
    for (const { name, isDirectory, isFile } of entriesIn(folder)) {
      const path = join(folder, name);
      if (room-- === 0) return touched;
      if ([...closed, ...touched].some((other) => isWithin(other, path))) continue;
      if ((isDirectory || isFile) && (infoOf(path)?.mtime ?? 0) >= time) {
        touched.push(isDirectory || folder === home ? path : dirname(path));
      } else if (isDirectory && depth < MAX_DEPTH) pending.push({ folder: path, depth: depth + 1 });
    }
  }
  return touched;
}
