// Each database's schema as a list of migrations; its format version is how many have run. A released migration is
// never edited: a change is a new entry.

export type Role = "curated" | "raw" | "session";

const CURATED_V1 = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- Every candidate path. It has content, or the reason why it was skipped.
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, content TEXT, skipped TEXT) STRICT, WITHOUT ROWID;

-- What a text says, by extractor version, language and hash. Three tables, so that a scan reads only what it needs.
CREATE TABLE contents (
  key TEXT PRIMARY KEY, lines INTEGER NOT NULL, tokens INTEGER NOT NULL, definitions INTEGER NOT NULL,
  linkage TEXT NOT NULL
) STRICT;
CREATE TABLE content_terms (key TEXT PRIMARY KEY, vector BLOB NOT NULL) STRICT;
CREATE TABLE content_facts (
  key TEXT PRIMARY KEY, outline TEXT NOT NULL, line_tokens TEXT NOT NULL, refs TEXT NOT NULL
) STRICT;

CREATE TABLE links (path TEXT PRIMARY KEY, links TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE commits (
  hash TEXT PRIMARY KEY, age INTEGER NOT NULL, subject TEXT NOT NULL, paths TEXT NOT NULL, renames TEXT NOT NULL,
  vector BLOB NOT NULL
) STRICT;

-- One row from the code for each file, and at most one promoted from a model.
CREATE TABLE file_metadata (
  path TEXT NOT NULL, origin TEXT NOT NULL CHECK (origin IN ('code', 'model')), content TEXT NOT NULL,
  model TEXT, generated_at INTEGER, vector BLOB NOT NULL, description TEXT NOT NULL,
  PRIMARY KEY (path, origin)
) STRICT;
`;

const RAW_V1 = `
CREATE TABLE events (
  id INTEGER PRIMARY KEY, task_id TEXT NOT NULL, at TEXT NOT NULL, type TEXT NOT NULL, event TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_task ON events (task_id);
CREATE INDEX events_by_type ON events (type);

CREATE TABLE enrichments (
  id INTEGER PRIMARY KEY, task_id TEXT NOT NULL, at TEXT NOT NULL, path TEXT NOT NULL, content_hash TEXT NOT NULL,
  model TEXT NOT NULL, reply TEXT NOT NULL
) STRICT;
${appendOnly("events")}${appendOnly("enrichments")}`;

const SESSION_V1 = "CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;";

export const MIGRATIONS: Readonly<Record<Role, readonly string[]>> = {
  curated: [CURATED_V1],
  raw: [RAW_V1],
  session: [SESSION_V1],
};

function appendOnly(table: string): string {
  const refuse = "BEGIN SELECT RAISE(ABORT, 'raw.sqlite is append-only'); END;";
  // REPLACE fires no delete trigger on a connection without recursive_triggers, so inserts are checked too.
  return `
CREATE TRIGGER ${table}_no_update BEFORE UPDATE ON ${table} ${refuse}
CREATE TRIGGER ${table}_no_delete BEFORE DELETE ON ${table} ${refuse}
CREATE TRIGGER ${table}_no_replace BEFORE INSERT ON ${table}
  WHEN EXISTS (SELECT 1 FROM ${table} WHERE id = NEW.id) ${refuse}
`;
}
