import { posix } from "node:path";
import { throwIfInterrupted } from "../../core/errors.ts";
import type { RunContext } from "../../core/run-context.ts";
import { compareText } from "../../core/text.ts";
import type { Definition } from "../../languages/types.ts";
import type { Database } from "../../store/database.ts";
import { decodeOutline, type Outline, type StoredOutline } from "../content.ts";
import { type Description, metadataRow } from "../metadata.ts";
import { isStopWord } from "../stop-words.ts";
import { partsOf } from "../terms.ts";

const PAGE = 500;
const MAX_CONCEPTS = 8;
const MAX_SURFACE = 30;
const MAX_PURPOSE_LENGTH = 200;
const LAYOUT_FOLDER = /^(src|lib|app|pkg|internal|main|java|include|packages|crates|source|tests?|specs?)$/;

/** Describes each file that has no description of its present content. Returns how many that were. */
export async function describeChangedFiles(run: RunContext, db: Database): Promise<number> {
  await db.run(
    "DELETE FROM file_metadata WHERE origin = 'code' AND path NOT IN (SELECT path FROM files WHERE content IS NOT NULL)",
  );
  const paths = await db.rows<string>(
    `SELECT json_quote(files.path) FROM files
     LEFT JOIN file_metadata known ON known.path = files.path AND origin = 'code'
     WHERE files.content IS NOT NULL AND known.content IS NOT files.content`,
  );
  for (let start = 0; start < paths.length; start += PAGE) {
    throwIfInterrupted(run.signal);
    const page = await db.rows<[string, string, StoredOutline]>(
      `SELECT '[' || json_quote(path) || ',' || json_quote(content) || ',' || outline || ']'
       FROM files JOIN content_facts ON key = content WHERE path IN (SELECT value FROM json_each(?))`,
      [JSON.stringify(paths.slice(start, start + PAGE))],
    );
    await db.insert(
      "INSERT OR REPLACE INTO file_metadata",
      page.map(([path, content, outline]) => metadataRow(path, content, describe(path, decodeOutline(outline)))),
    );
  }
  return paths.length;
}

export function describe(path: string, outline: Outline): Description {
  const named = outline.definitions.filter(({ kind }) => kind !== "window");
  const surface = named.filter(({ exported, parent, kind }) =>
    exported && kind !== "section" && kind !== "impl" && (parent < 0 || outline.definitions[parent].kind === "module")
  );
  const { dir, name } = posix.parse(path);
  const folders = dir.split("/").filter((folder) => folder !== "" && !LAYOUT_FOLDER.test(folder));
  return {
    purpose: purposeOf(outline, surface).slice(0, MAX_PURPOSE_LENGTH),
    module: outline.namespace || posix.join(dir, /^(__init__|index|mod)$/.test(name) ? "" : name),
    domain: folders.slice(-2).join("/"),
    concepts: commonestWords(named),
    public_surface: [...new Set(surface.map(({ name }) => name))].slice(0, MAX_SURFACE),
  };
}

function purposeOf({ doc, definitions }: Outline, surface: readonly Definition[]): string {
  if (doc) return doc;
  if (definitions[0]?.kind === "section") return definitions[0].name;
  const largestFirst = surface.toSorted((a, b) => (b.endLine - b.startLine) - (a.endLine - a.startLine));
  if (largestFirst.length === 0) return "";
  const [main] = largestFirst;
  return main.doc
    ? `${main.name}: ${main.doc}`
    : `Defines ${largestFirst.slice(0, 4).map(({ name }) => name).join(", ")}.`;
}

function commonestWords(definitions: readonly Definition[]): string[] {
  const counts = new Map<string, number>();
  for (const { name } of definitions) {
    for (const part of partsOf(name)) counts.set(part, (counts.get(part) ?? 0) + 1);
  }
  return [...counts]
    .filter(([word]) => word.length > 2 && !isStopWord(word) && !/^(\d+|get|set|init|tests?)$/.test(word))
    .sort(([a, timesA], [b, timesB]) => timesB - timesA || compareText(a, b))
    .slice(0, MAX_CONCEPTS)
    .map(([word]) => word);
}
