// The text of every file that a tool may look into: the indexed ones, under the model's own edits.
import { isAscii } from "node:buffer";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { decodeText } from "../../core/decode.ts";
import { isTestPath } from "../../core/path-kinds.ts";
import { SkipReason } from "../../knowledge/indexing/limits.ts";
import type { KnowledgeBase } from "../../knowledge/knowledge-base.ts";
import { workingTreeReader } from "../../knowledge/source-file.ts";
import { definedNameTerm, termsOfWord } from "../../knowledge/terms.ts";
import { extractFacts, ParseTimeout } from "../../languages/extract.ts";
import { codeLanguageOf, isNotebook, textToShow } from "../../languages/notebook.ts";
import { isCode } from "../../languages/registry.ts";
import type { Definition } from "../../languages/types.ts";
import type { Site } from "../tool.ts";

/** Decoding costs more than reading, so a file is one character for each byte until its real text is needed. */
interface Content {
  readonly text: string;
  readonly isDecoded: boolean;
}

interface Cache {
  readonly contents: Map<string, Content>;
  characters: number;
}

/** Beyond this, a huge repository's files are read anew for each query. */
const MAX_CACHED_CHARACTERS: number = 96_000_000;
const FILES_AT_A_TIME: number = 100;
const BYTEWISE: TextDecoder = new TextDecoder("latin1");
const caches: WeakMap<KnowledgeBase, Cache> = new WeakMap();

export class Corpus {
  private constructor(
    private readonly site: Site,
    readonly knowledge: KnowledgeBase,
    /** The indexed paths, as the index numbers them. */
    readonly indexed: readonly string[],
    private readonly untouched: ReadonlySet<string>,
    /** The text of each file that the model has edited or made. */
    readonly edited: ReadonlyMap<string, string>,
    private readonly cache: Cache,
  ) {}

  /** With `within`, only of the files whose path holds that text. */
  static async open(site: Site, within: string = ""): Promise<Corpus> {
    const knowledge = await site.knowledge();
    const indexed = (await knowledge.files()).map(({ path }) => path);
    const offered = new Set(site.paths);
    const untouched = indexed.filter((path) => offered.has(path) && !site.changed.has(path) && path.includes(within));
    const skipped = site.changed.size > 0 ? await knowledge.skipped() : undefined;
    const changed = [...site.changed].filter((path) =>
      path.includes(within) && !site.isWithheld(path) && skipped?.get(path) !== SkipReason.secret
    );
    const edited = await readCopy(site, changed);
    if (!caches.has(knowledge)) caches.set(knowledge, { contents: new Map(), characters: 0 });
    return new Corpus(site, knowledge, indexed, new Set(untouched), edited, caches.get(knowledge)!);
  }

  get paths(): string[] {
    return [...this.untouched, ...this.edited.keys()];
  }

  /** Whether what the index knows of this file still holds, and may be shown. */
  isUntouched(path: string): boolean {
    return this.untouched.has(path);
  }

  /** The files that may hold all these whole words. */
  async holding(words: readonly string[]): Promise<string[]> {
    const terms = [...new Set(words.flatMap((word) => /^\w+$/.test(word) ? termsOfWord(word).slice(-1) : []))];
    if (terms.length === 0) return this.paths;
    const { text } = await this.knowledge.matchFiles(terms);
    const holders = terms.map((term) => new Set(text.documentsWith(term))).reduce((a, b) => a.intersection(b));
    return this.#withEdited(holders);
  }

  /** The files that may use a name, and those that may define it. */
  async naming(name: string): Promise<{ users: string[]; definers: string[] }> {
    const [term, defined] = [termsOfWord(/^[$#@]*(\w+)[?!]?$/.exec(name)?.[1] ?? "_").at(-1), definedNameTerm(name)];
    const { text, names } = await this.knowledge.matchFiles([defined, term ?? defined]);
    return {
      users: term === undefined ? this.paths : this.#withEdited(text.documentsWith(term)),
      definers: this.#withEdited(names.documentsWith(defined)).filter((path) =>
        this.edited.get(path)?.includes(name) ?? true
      ),
    };
  }

  /** Reads all the files ahead of the first query, a few at a time. */
  async readAhead(): Promise<void> {
    for (const [at, path] of this.paths.entries()) {
      if (at % FILES_AT_A_TIME === 0) await new Promise((resolve) => setTimeout(resolve));
      if (this.site.run.signal.aborted || this.cache.characters > MAX_CACHED_CHARACTERS * 0.9) return;
      this.text(path);
    }
  }

  text(path: string): string {
    const content = this.#content(path);
    if (content.isDecoded) return content.text;
    const text = decodeText(readBytes(`${this.site.run.repo}/${path}`))?.text ?? "";
    if (this.cache.contents.has(path)) this.cache.contents.set(path, { text, isDecoded: true });
    return text;
  }

  /** Quicker than `text`, and the same in all that is ASCII. */
  roughText(path: string): string {
    return this.#content(path).text;
  }

  async definitions(paths: readonly string[]): Promise<Map<string, readonly Definition[]>> {
    const outlines = await this.knowledge.outlines(paths.filter((path) => this.untouched.has(path)));
    const found = new Map<string, readonly Definition[]>();
    for (const path of paths) {
      const text = this.edited.get(path);
      found.set(path, text === undefined ? outlines.get(path)?.definitions ?? [] : await definitionsIn(path, text));
    }
    return found;
  }

  #withEdited(documents: Iterable<number>): string[] {
    const paths = [...documents].map((at) => this.indexed[at]);
    return [...paths.filter((path) => this.untouched.has(path)), ...this.edited.keys()];
  }

  #content(path: string): Content {
    const edited = this.edited.get(path);
    if (edited !== undefined) return { text: edited, isDecoded: true };
    const known = this.cache.contents.get(path);
    if (known) return known;
    // The user's file, since the model's shell can turn the copy into a link at any time.
    const content = readContent(`${this.site.run.repo}/${path}`);
    if (this.cache.characters + content.text.length <= MAX_CACHED_CHARACTERS) {
      this.cache.characters += content.text.length;
      this.cache.contents.set(path, content);
    }
    return content;
  }
}

/** The text of those files that the model's copy holds, and that are neither links nor binary. A notebook's is its cells. */
export async function readCopy({ root }: Site, paths: readonly string[]): Promise<Map<string, string>> {
  const contents = await workingTreeReader(await Deno.realPath(root))(paths);
  return new Map(paths.flatMap((path, at) => {
    const text = contents[at] && decodeText(contents[at])?.text;
    return text === undefined ? [] : [[path, textToShow(path, text)] as const];
  }));
}

function readContent(file: string): Content {
  const bytes = readBytes(file);
  if (getBOMEncoding(bytes) || isNotebook(file)) {
    return { text: textToShow(file, decodeText(bytes)?.text ?? ""), isDecoded: true };
  }
  return { text: BYTEWISE.decode(bytes), isDecoded: isAscii(bytes) };
}

function readBytes(file: string): Uint8Array {
  try {
    return Deno.readFileSync(file);
  } catch {
    // It has gone since it was indexed.
    return new Uint8Array();
  }
}

async function definitionsIn(path: string, text: string): Promise<readonly Definition[]> {
  try {
    return (await extractFacts(codeLanguageOf(path), text)).definitions;
  } catch (error) {
    if (error instanceof ParseTimeout) return [];
    throw error;
  }
}

const VENDORED = /(^|\/)(_?vendor(ed)?|third[-_]?party|node_modules)\/|\.min\.js$/;

/** Source comes first, then tests, then documents, data and other people's code. */
export function rankOf(path: string): number {
  return (isCode(codeLanguageOf(path)) && !VENDORED.test(path) ? 0 : 2) + (isTestPath(path) ? 1 : 0);
}
