import type { Database, SqlValue } from "../store/database.ts";
import { countTerms } from "./terms.ts";
import { encodeVector } from "./vectors.ts";

/** What a file is for. Stored as JSON and printed by `cra query`, hence the snake case. */
export interface Description {
  readonly purpose: string;
  readonly module: string;
  readonly domain: string;
  readonly concepts: readonly string[];
  readonly public_surface: readonly string[];
}

export interface FileMetadata extends Description {
  readonly origin: "code" | "model";
  /** Why a model's description may be out of date; null if it is not. */
  readonly stale: string | null;
}

export interface Provenance {
  readonly model: string;
  /** Milliseconds since the epoch. */
  readonly generatedAt: number;
}

const DAY_MS = 24 * 60 * 60 * 1000;

export function oldestFreshTime(ttlDays: number): number {
  return Date.now() - ttlDays * DAY_MS;
}

/** Why a row of `file_metadata`, joined with `files`, is stale; else NULL. Parameter 1 is `oldestFreshTime`. */
export const STALENESS_SQL: string = `CASE
  WHEN origin = 'code' THEN NULL
  WHEN instr(files.content, ':' || file_metadata.content) = 0 THEN 'the file has changed since'
  WHEN generated_at < ?1 THEN 'it was written on ' || date(generated_at / 1000, 'unixepoch')
END`;

/**
 * A row of `file_metadata`. From the code, `content` is the content's key, so a new extractor describes it again.
 * From a model it is the bare hash, so the summary outlives the extractor.
 */
export function metadataRow(path: string, content: string, description: Description, by?: Provenance): SqlValue[] {
  const { purpose, domain, concepts } = description;
  const vector = encodeVector([countTerms([purpose, domain, ...concepts].join(" "))]);
  const origin = by ? "model" : "code";
  return [path, origin, content, by?.model ?? null, by?.generatedAt ?? null, vector, JSON.stringify(description)];
}

/** For when terms are made in a new way. A model's summaries cannot be made again, but their terms can. */
export async function renewMetadataTerms(db: Database): Promise<void> {
  const promoted = await db.rows<[string, string, Description, Provenance]>(
    `SELECT json_array(path, content, json(description), json_object('model', model, 'generatedAt', generated_at))
     FROM file_metadata WHERE origin = 'model'`,
  );
  await db.insert("INSERT OR REPLACE INTO file_metadata", promoted.map((row) => metadataRow(...row)));
}
