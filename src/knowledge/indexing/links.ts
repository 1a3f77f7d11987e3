import type { IndexSummary } from "../../core/events.ts";
import { linkFiles } from "../../languages/link.ts";
import type { Database } from "../../store/database.ts";

/** Resolves every file's imports anew, writes the rows that differ, and returns the totals. */
export async function relink(db: Database, repo: string): Promise<IndexSummary["imports"]> {
  const files = new Map(
    await db.rows<[string, string]>(
      "SELECT json_array(path, linkage) FROM files JOIN contents ON key = content ORDER BY path",
    ),
  );
  const outdated = new Map(await db.rows<[string, string]>("SELECT json_array(path, links) FROM links"));
  const totals = { resolved: 0, external: 0, unresolved: 0 };
  const changed: [string, string][] = [];
  for (const [path, links] of await linkFiles(repo, files)) {
    totals.resolved += links.resolved;
    totals.external += links.external;
    totals.unresolved += links.unresolved.length;
    if (links.targets.length + links.unresolved.length + links.external === 0) continue;
    const text = JSON.stringify(links);
    if (outdated.get(path) !== text) changed.push([path, text]);
    outdated.delete(path);
  }
  await db.delete("links", "path", [...outdated.keys()]);
  await db.insert("INSERT OR REPLACE INTO links", changed);
  return totals;
}
