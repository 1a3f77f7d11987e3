import { getConnection } from "../store/connection.ts";

/** What import resolution knows of each indexed file, for resolving one import with other files laid over these. */
export async function readLinkages(repo: string): Promise<Map<string, string>> {
  const db = await getConnection("curated", { repo, readOnly: true });
  try {
    return new Map(await db.rows("SELECT json_array(path, linkage) FROM files JOIN contents ON key = content"));
  } finally {
    db.close();
  }
}
