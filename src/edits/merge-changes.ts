import { compareText } from "../core/text.ts";
import { type FileChange, sameBytes } from "../workspace/file-change.ts";

/** Two sets of changes as one. `later` was made to the files as `earlier` left them. */
export function mergeChanges(earlier: readonly FileChange[], later: readonly FileChange[]): FileChange[] {
  const firsts = new Map(earlier.map((change) => [change.path, change]));
  const changes = new Map(firsts);
  for (const change of later) {
    const first = firsts.get(change.path) ?? change;
    // A file that is moved twice comes from its first place, and one that stood there before from nowhere.
    const source = change.renamedFrom ?? first.renamedFrom;
    const origin = firsts.get(source ?? "")?.renamedFrom ?? source;
    changes.set(change.path, { ...first, after: change.after, renamedFrom: first.before ? undefined : origin });
  }
  return [...changes.values()].filter(({ before, after }) => !sameBytes(before, after))
    .sort((a, b) => compareText(a.path, b.path));
}
