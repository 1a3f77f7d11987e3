// The `files` table: which content each path has.
import type { Database } from "../../store/database.ts";
import { SkipReason } from "./limits.ts";
import type { FileRow } from "./survey.ts";

interface ContentChange {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

export interface FileChanges {
  /** Rows to write, and paths whose rows to delete. */
  readonly rows: readonly FileRow[];
  readonly gone: readonly string[];
  /** Indexed files that are new or have other content, and those that are no longer indexed. */
  readonly changed: readonly ContentChange[];
  readonly removed: readonly ContentChange[];
}

/** Content that no file has any more is kept for the way back from a branch: as much as is in use, or this much. */
const MIN_SPARE_CONTENTS = 500;
const CONTENT_TABLES: readonly string[] = ["contents", "content_terms", "content_facts"];

export function loadFileRows(db: Database): Promise<FileRow[]> {
  return db.rows("SELECT json_object('path', path, 'stamp', stamp, 'content', content, 'skipped', skipped) FROM files");
}

export function diffFiles(stored: readonly FileRow[], current: readonly FileRow[]): FileChanges {
  // Most rows are the stored ones themselves.
  const [before, after] = [new Set(stored), new Set(current)];
  const known = new Map(stored.filter((row) => !after.has(row)).map((row) => [row.path, row]));
  const renewed = current.filter((row) => !before.has(row));
  const rows = renewed.filter(({ path, stamp, content, skipped }) => {
    const old = known.get(path);
    return old?.stamp !== stamp || old.content !== content || old.skipped !== skipped;
  });
  const present = new Set(renewed.map(({ path }) => path));
  const gone = [...known.keys()].filter((path) => !present.has(path));
  const contentChanges = [...rows, ...gone.map((path) => ({ path, content: null }))]
    .map(({ path, content }) => ({ path, before: known.get(path)?.content ?? null, after: content }))
    .filter(({ before, after }) => before !== after);
  return {
    rows,
    gone,
    changed: contentChanges.filter(({ after }) => after !== null),
    removed: contentChanges.filter(({ after }) => after === null),
  };
}

export async function applyFileChanges(db: Database, changes: FileChanges): Promise<void> {
  await db.delete("files", "path", changes.gone);
  await db.insert("INSERT OR REPLACE INTO files", changes.rows.map((r) => [r.path, r.stamp, r.content, r.skipped]));
  const removed = new Set(changes.removed.map(({ path }) => path));
  const withheld = changes.rows.some(({ path, skipped }) =>
    removed.has(path) && (skipped === SkipReason.ignored || skipped === SkipReason.secret)
  );
  await dropSpareContents(db, withheld);
}

/** Whether imports must be resolved anew. To be asked before the changes are applied, which may drop old contents. */
export async function affectLinks(db: Database, { changed, removed }: FileChanges): Promise<boolean> {
  if (removed.length > 0 || changed.some(({ before }) => before === null)) return true;
  if (changed.length === 0) return false;
  const linkageDiffers = await db.json<number>(
    `SELECT 1 FROM json_each(?) pair
     JOIN contents old ON old.key = pair.value ->> 0 JOIN contents new ON new.key = pair.value ->> 1
     WHERE old.linkage != new.linkage OR pair.value ->> 2`,
    [JSON.stringify(changed.map(({ before, after }) => [before, after, versionOf(before) !== versionOf(after)]))],
  );
  const { affectsLinks } = await import("../../languages/link.ts");
  return linkageDiffers !== undefined || changed.some(({ path }) => affectsLinks(path));
}

function versionOf(key: string | null): string | undefined {
  return key?.split(":", 1)[0];
}

/** What another version made of a text is never used again. */
export async function dropOtherVersions(db: Database, version: string): Promise<void> {
  for (const table of CONTENT_TABLES) await db.run(`DELETE FROM ${table} WHERE instr(key, ?) != 1`, [`${version}:`]);
}

/** With `erase`, which is for when the user has just excluded a file, no spare content stays, even in free pages. */
async function dropSpareContents(db: Database, erase: boolean): Promise<void> {
  const [inUse, all] = (await db.json<[number, number]>(
    "SELECT json_array((SELECT count(content) FROM files), (SELECT count(*) FROM contents))",
  ))!;
  const allowed = erase ? 0 : Math.max(inUse, MIN_SPARE_CONTENTS);
  if (!erase && all - inUse <= allowed) return;
  const keys = await db.rows<string>(
    `SELECT json_quote(key) FROM contents WHERE key NOT IN (SELECT content FROM files WHERE content IS NOT NULL)
     ORDER BY rowid DESC LIMIT -1 OFFSET ${allowed >> 1}`,
  );
  if (erase) await db.script("PRAGMA secure_delete = ON");
  for (const table of CONTENT_TABLES) await db.delete(table, "key", keys);
}
