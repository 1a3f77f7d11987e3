import { memoize } from "../core/maps.ts";
import { type Addition, readAdditions } from "../git/history.ts";
import type { FileLinks } from "../languages/types.ts";
import { formatVersion, getConnection } from "../store/connection.ts";
import type { Database } from "../store/database.ts";
import { decodeOutline, type Outline, type StoredOutline } from "./content.ts";
import { DependencyGraph } from "./graph.ts";
import { History, type StoredCommit } from "./history.ts";
import { readMeta } from "./meta.ts";
import { type FileMetadata, oldestFreshTime, STALENESS_SQL } from "./metadata.ts";
import { hasIndex, notIndexed } from "./readiness.ts";
import { type FileReader, loadSource, type SourceFile, type StoredFacts, workingTreeReader } from "./source-file.ts";
import { Matches, scanVectors } from "./vectors.ts";

export interface IndexedFile {
  readonly path: string;
  readonly key: string;
  readonly tokens: number;
  readonly definitions: number;
}

/** Documents are numbered as in `files()`. */
export interface FileMatches {
  readonly text: Matches;
  /** The names that each file defines. */
  readonly names: Matches;
}

const AMONG_PATHS = "path IN (SELECT value FROM json_each(?))";
const NEWEST_FIRST = "FROM commits ORDER BY age";
/** A value is copied several times on its way out of SQLite, and small ones reuse the same memory. */
const FILES_PER_PAGE = 256;

/** The only way to read curated.sqlite: a read-only view of one complete index. `queries.ts` builds on it. */
export class KnowledgeBase implements Disposable {
  #files: Promise<IndexedFile[]> | undefined;
  #graph: Promise<DependencyGraph> | undefined;
  #history: Promise<History> | undefined;
  /** A task's names, its typos and their corrections each take a pass over the same vectors. */
  readonly #vectors = memoize((vectorOfFile: string) => this.#readVectors(vectorOfFile));

  private constructor(
    private readonly db: Database,
    private readonly readFiles: FileReader,
    private readonly clone: string,
  ) {}

  /** For an index kept apart from its repository, `readFiles` gives the files and `clone` has the commits. */
  static async open(
    repo: string,
    readFiles: FileReader = workingTreeReader(repo),
    clone: string = repo,
  ): Promise<KnowledgeBase> {
    if (!await hasIndex(repo)) throw notIndexed();
    const db = await getConnection("curated", { repo, readOnly: true });
    try {
      await db.holdSnapshot();
      if (await formatVersion(db) === 0 || !await readMeta(db, "index")) throw notIndexed();
      return new KnowledgeBase(db, readFiles, clone);
    } catch (error) {
      db.close();
      throw error;
    }
  }

  [Symbol.dispose](): void {
    this.db.close();
  }

  async isEnriched(): Promise<boolean> {
    return await readMeta(this.db, "enriched") !== undefined;
  }

  /** Every indexed file, in path order. */
  files(): Promise<readonly IndexedFile[]> {
    return this.#files ??= this.db.rows<IndexedFile>(
      `SELECT json_object('path', path, 'key', key, 'tokens', tokens, 'definitions', definitions)
       FROM files JOIN contents ON key = content ORDER BY path`,
    );
  }

  /** The files that were left out of the index, each with the reason. */
  async skipped(): Promise<Map<string, string>> {
    return new Map(await this.db.rows("SELECT json_array(path, skipped) FROM files WHERE skipped IS NOT NULL"));
  }

  graph(): Promise<DependencyGraph> {
    return this.#graph ??= this.db.rows<[string, FileLinks]>(
      "SELECT '[' || json_quote(path) || ',' || links || ']' FROM links ORDER BY path",
    ).then((rows) => new DependencyGraph(new Map(rows)));
  }

  history(): Promise<History> {
    return this.#history ??= this.db.rows<StoredCommit>(
      `SELECT '["' || hash || '",' || json_quote(subject) || ',' || paths || ',' || renames || ']' ${NEWEST_FIRST}`,
    ).then((rows) => new History(rows));
  }

  /** What some commits of `history()` wrote in some files. Diffs are too many to index, so git is asked. */
  additions(hashes: readonly string[], paths: readonly string[]): Promise<Addition[]> {
    return readAdditions(this.clone, hashes, paths);
  }

  async matchFiles(terms: readonly number[]): Promise<FileMatches> {
    const [text, names] = [new Matches(terms), new Matches(terms)];
    scanVectors(await this.#vectors("SELECT vector FROM content_terms WHERE key = content"), [text, names]);
    return { text, names };
  }

  /** Over each file's description, a model's if one was promoted. Documents are numbered as in `files()`. */
  async matchMetadata(terms: readonly number[]): Promise<Matches> {
    const matches = new Matches(terms);
    const described = "SELECT vector FROM file_metadata known WHERE known.path = files.path ORDER BY origin DESC";
    scanVectors(await this.#vectors(`coalesce((${described}), zeroblob(8))`), [matches]);
    return matches;
  }

  /** Over commit messages. Documents are numbered as in `history().commits`. */
  async matchCommits(terms: readonly number[]): Promise<Matches> {
    const matches = new Matches(terms);
    const vectors = await this.db.bytes(`SELECT group_concat(vector, '') FROM (SELECT vector ${NEWEST_FIRST})`);
    scanVectors(vectors ? [vectors] : [], [matches]);
    return matches;
  }

  async outlines(paths: readonly string[]): Promise<Map<string, Outline>> {
    const rows = await this.db.rows<[string, StoredOutline]>(
      `SELECT '[' || json_quote(path) || ',' || outline || ']'
       FROM files JOIN content_facts ON key = content WHERE ${AMONG_PATHS} ORDER BY path`,
      [JSON.stringify(paths)],
    );
    return new Map(rows.map(([path, outline]) => [path, decodeOutline(outline)]));
  }

  /** The lines on which each of these files uses `name`, for those that do. */
  async references(name: string, paths: readonly string[]): Promise<Map<string, number[]>> {
    const rows = await this.db.rows<[string, string]>(
      `SELECT json_array(path, substr(refs, instr(refs, ?1), instr(substr(refs, instr(refs, ?1) + 1), char(10))))
       FROM files JOIN content_facts ON key = content WHERE ${AMONG_PATHS} AND instr(refs, ?1) ORDER BY path`,
      [`\n${name} `, JSON.stringify(paths)],
    );
    return new Map(rows.map(([path, entry]) => [path, entry.split(" ").at(-1)!.split(",").map(Number)]));
  }

  /** Each file's description: a model's if one was promoted, else that from the code. */
  async metadata(paths: readonly string[], ttlDays: number): Promise<Map<string, FileMetadata>> {
    return new Map(
      await this.db.rows(
        `SELECT json_array(path, json_set(description, '$.origin', origin, '$.stale', ${STALENESS_SQL}))
         FROM file_metadata JOIN files USING (path) WHERE ${AMONG_PATHS} AND files.content IS NOT NULL ORDER BY origin`,
        [oldestFreshTime(ttlDays), JSON.stringify(paths)],
      ),
    );
  }

  /** The indexed files among `paths`, in that order, as they are on disk. One that is gone is left out. */
  async sources(paths: readonly string[]): Promise<SourceFile[]> {
    const facts = new Map(
      await this.db.rows<[string, StoredFacts]>(
        `SELECT '[' || json_quote(path) || ',[' || json_quote(key) || ',' || outline || ',' || line_tokens || ']]'
         FROM files JOIN content_facts ON key = content WHERE ${AMONG_PATHS}`,
        [JSON.stringify(paths)],
      ),
    );
    const indexed = paths.filter((path) => facts.has(path));
    const contents = await this.readFiles(indexed);
    const sources = indexed.map((path, i) => contents[i] && loadSource(path, contents[i], facts.get(path)!));
    return (await Promise.all(sources)).filter((source) => source !== undefined);
  }

  /** `vectorOfFile` is an expression on a row of `files`. */
  async #readVectors(vectorOfFile: string): Promise<Uint8Array[]> {
    const sql = `SELECT group_concat(vector, '') FROM (
      SELECT (${vectorOfFile}) AS vector FROM files WHERE path >= ? AND content IS NOT NULL
      ORDER BY path LIMIT ${FILES_PER_PAGE})`;
    const [files, pages] = [await this.files(), new Array<Uint8Array>()];
    for (let first = 0; first < files.length; first += FILES_PER_PAGE) {
      pages.push(await this.db.bytes(sql, [files[first].path]) ?? new Uint8Array());
    }
    return pages;
  }
}
