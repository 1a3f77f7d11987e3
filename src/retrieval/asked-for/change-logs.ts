// Where a note of a change goes. No word of a task finds it: the old entries match best, and the new one is not there.
import { posix } from "node:path";
import type { SourceFile } from "../../knowledge/source-file.ts";
import type { Evidence } from "../evidence/gather.ts";
import type { Repository } from "../evidence/repository.ts";
import type { AskedFor } from "../stage.ts";
import { orderOf } from "../task/intent.ts";
import { looselyNamed } from "../task/loose-names.ts";
import type { Span } from "../types.ts";

const CHANGE_LOG = /^(?:change[-_]?log|changes|history|news|releases?|release[-_]?notes|whats[-_]?new)(?:\.\w+)?$/i;
const FOLDER_OF_RELEASES = /(?:^|\/)(?:releases|release[-_]?notes|changelogs?|whats[-_]?new)\//i;
const IN_WORDS =
  /\bchange[- ]?log\b|\brelease notes?\b|registro de cambios|journal des modifications|änderungsprotokoll|(?:журнал|списо?к)\S* изменений|(?:更新|变更|變更)(?:日志|日誌|记录)|変更履歴|변경 ?(?:로그|이력)/i;
const UNRELEASED = /unreleased|upcoming|in development|next (?:release|version)/i;
const VERSION = /^\W*(?:v(?:ersion)?|release)?\W*(\d+(?:\.\d+)+|\d{4}-\d\d-\d\d)/i;
const ENTRY_LINES = 24;
const TITLE_LINES = 4;

/** What such a document says stays true of its day, whatever changes. */
export function tellsOfThePast(path: string): boolean {
  return isChangeLog(path) || FOLDER_OF_RELEASES.test(path);
}

function isChangeLog(path: string): boolean {
  return CHANGE_LOG.test(posix.basename(path));
}

export async function changeLogs(
  { knowledge, paths, kinds }: Repository,
  { task, candidates }: Evidence,
): Promise<AskedFor[]> {
  const named = candidates.filter(({ path, signals }) =>
    signals.pathNamed > 0 && signals.document && isChangeLog(path)
  );
  const inWords = IN_WORDS.test(orderOf(task));
  const logs = paths.filter((path, file) => kinds[file] === "document" && tellsOfThePast(path));
  const byName = named.length > 0 ? named.map(({ path }) => path) : looselyNamed(task, logs.filter(isChangeLog));
  const meant = byName.length > 0 || !inWords ? byName : logs.filter(isChangeLog);
  const outermost = meant.toSorted((a, b) => a.split("/").length - b.split("/").length).slice(0, 1);
  // Some projects give each release a file.
  const newest = logs.filter((path) => inWords && VERSION.test(posix.basename(path)))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true })).slice(0, 1);
  return (await knowledge.sources(outermost.length > 0 ? outermost : newest)).filter(({ lines }) => lines.length > 0)
    .map((source) => (
      { source, spans: newestEntries(source), reason: "is the log of changes that the task names", need: "toChange" }
    ));
}

/** A few lines at a time, so that a small budget holds the first. */
function newestEntries({ lines, definitions }: SourceFile): Span[] {
  const sections = definitions.filter(({ kind }) => kind === "section");
  const heads = sections.length > 1
    ? sections.map(({ name, startLine }) => ({ name, startLine }))
    : lines.map((name, i) => ({ name, startLine: i + 1 }));
  const releases = heads.flatMap(({ name, startLine }) => {
    const version = VERSION.exec(name)?.[1];
    return version ? [{ version, startLine }] : [];
  });
  const growsDown = releases.length > 1 &&
    releases[0].version.localeCompare(releases.at(-1)!.version, "en", { numeric: true }) < 0;
  const newest = releases.at(growsDown ? -1 : 0)?.startLine ?? 1;
  const open = heads.find(({ name, startLine }) => UNRELEASED.test(name) && (growsDown || startLine <= newest));
  const start = open?.startLine ?? newest;
  const spans: Span[] = [];
  for (let line = start; line < start + ENTRY_LINES; line += TITLE_LINES) spans.push([line, line + TITLE_LINES - 1]);
  if (growsDown) spans.splice(1, 0, [Math.max(1, lines.length - TITLE_LINES + 1), lines.length]);
  return [...spans, [1, TITLE_LINES] as const].filter(([from]) => from <= lines.length)
    .map(([from, to]) => [from, Math.min(to, lines.length)]);
}
