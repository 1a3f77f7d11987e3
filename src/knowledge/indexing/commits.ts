import { messageOf, StateError } from "../../core/errors.ts";
import type { RunContext } from "../../core/run-context.ts";
import { type Commit, isShallow, listAncestors, readCommits } from "../../git/history.ts";
import type { Database, SqlValue } from "../../store/database.ts";
import { countTerms } from "../terms.ts";
import { encodeVector } from "../vectors.ts";
import { MAX_COMMITS, MAX_FILES_PER_COMMIT } from "./limits.ts";

export interface HistoryUpdate {
  /** The commit up to which history is now complete; null if it should be read again next time. */
  readonly head: string | null;
  /** Every commit to keep, newest first. Times cannot tell the order: a rebase makes many commits in one second. */
  readonly order: readonly string[];
  readonly added: readonly SqlValue[][];
}

const MAX_MESSAGE_LENGTH = 500;

/** What must change for `commits` to hold the newest ancestors of `head`, given the hashes that it holds now. */
export async function planHistory(
  run: RunContext,
  head: string | undefined,
  stored: readonly string[],
): Promise<HistoryUpdate> {
  const none: HistoryUpdate = { head: null, order: [], added: [] };
  if (head === undefined) return none;
  try {
    const ancestors = await listAncestors(run.repo, head, MAX_COMMITS, run.signal);
    const present = new Set(stored);
    const added = (await readCommits(run.repo, ancestors.filter((hash) => !present.has(hash)), run.signal)).map(
      commitRow,
    );
    const mayGrow = ancestors.length < MAX_COMMITS && await isShallow(run.repo);
    return { head: mayGrow ? null : head, order: ancestors, added };
  } catch (error) {
    if (!(error instanceof StateError)) throw error;
    run.emit({ type: "warning", message: `Indexing without history, which weakens ranking: ${messageOf(error)}` });
    return none;
  }
}

export async function applyHistory(db: Database, { order, added }: HistoryUpdate): Promise<void> {
  const kept = [JSON.stringify(order)];
  await db.run("DELETE FROM commits WHERE hash NOT IN (SELECT value FROM json_each(?))", kept);
  await db.insert("INSERT OR REPLACE INTO commits", added);
  await db.run("UPDATE commits SET age = place.key FROM json_each(?) place WHERE hash = place.value", kept);
}

function commitRow({ hash, message, paths, renames }: Commit): SqlValue[] {
  const text = message.slice(0, MAX_MESSAGE_LENGTH).replace(/^[\w-]+-by: .*$/gim, "");
  const [subject] = text.split("\n", 1);
  const keptPaths = paths.length > MAX_FILES_PER_COMMIT ? [] : paths;
  return [hash, 0, subject, JSON.stringify(keptPaths), JSON.stringify(renames), encodeVector([countTerms(text)])];
}
