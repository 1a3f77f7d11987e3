import { count } from "../core/format.ts";
import { plural } from "../core/text.ts";
import { countTokens } from "../core/tokens.ts";

const MAX_LISTED = 60;

/** As many lines as fit, and how many were left out. */
export function listWithin(lines: readonly string[], room: number, advice: string): string {
  let [shown, used] = [0, countTokens(advice) + 12];
  while (shown < Math.min(lines.length, MAX_LISTED) && (used += countTokens(lines[shown]) + 1) <= room) shown++;
  const rest = lines.length - shown;
  return [...lines.slice(0, shown), ...rest > 0 ? [`[${count(rest)} more. ${advice}]`] : []].join("\n");
}

/** What lies directly in a folder, each folder with the number of its files. */
export function entriesOf(folder: string, paths: readonly string[]): string[] {
  const prefix = folder === "." ? "" : `${folder}/`;
  const inside = paths.filter((path) => path.startsWith(prefix));
  return Array.from(
    Map.groupBy(inside, (path) => /^[^/]*\/?/.exec(path.slice(prefix.length))![0]),
    ([name, files]) => name.endsWith("/") ? `${prefix}${name} (${plural(files.length, "file")})` : prefix + name,
  );
}
