// The summaries of indexing and enrichment, in words.
import type { EnrichSummary, IndexSummary, SkippedFile } from "../core/events.ts";
import { count, duration, some } from "../core/format.ts";
import { plural } from "../core/text.ts";
import { SkipReason } from "../knowledge/indexing/limits.ts";

export function indexLine({ files, changed, removed, duration_ms }: IndexSummary): string {
  const changes = changed + removed === 0
    ? " (nothing changed)"
    : changed === files && removed === 0
    ? ""
    : ` (${count(changed)} changed, ${count(removed)} removed)`;
  return `Indexed ${plural(files, "file")} in ${duration(duration_ms)}${changes}`;
}

export function withheldLines({ skipped }: IndexSummary, all: boolean): string[] {
  const paths = skipped.filter(({ reason }) => reason === SkipReason.secret).map(({ path }) => path);
  return paths.length === 0 ? [] : [`Withheld ${plural(paths.length, "secret")}: ${some(paths, all ? Infinity : 5)}`];
}

export function skippedLines({ skipped }: IndexSummary, all: boolean): string[] {
  return byReason("Skipped", skipped.filter(({ reason }) => reason !== SkipReason.secret), all);
}

export function enrichLine({ described, duration_ms }: EnrichSummary): string {
  return `Described ${plural(described, "file")} from the code in ${duration(duration_ms)}`;
}

export function rejectedLines({ rejected }: EnrichSummary, all: boolean): string[] {
  return byReason("Did not promote", rejected, all);
}

function byReason(verb: string, files: readonly SkippedFile[], all: boolean): string[] {
  const groups = [...Map.groupBy(files, ({ reason }) => reason)].sort(([, a], [, b]) => b.length - a.length);
  return groups.map(([reason, group]) =>
    `${verb} ${plural(group.length, "file")} (${reason}): ${some(group.map(({ path }) => path), all ? Infinity : 3)}`
  );
}
