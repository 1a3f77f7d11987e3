// The repository's files and definitions, for `@` and the file pickers.
import fuzzysort from "fuzzysort";
import { listFiles } from "../src/git/repository.ts";
import { bold, type Styled } from "./styled.ts";

export interface Name {
  readonly text: string;
  /** For a definition, the file that holds it. */
  readonly definedIn?: string;
}

export interface Match extends Name {
  /** Its text with the matched letters marked. */
  readonly marked: Styled;
}

type Entry = Name & { readonly prepared: Fuzzysort.Prepared };

/** Work is done in pieces of this many files, with the keys read in between. */
const PAGE = 100;

export class Names {
  #files: readonly Entry[] = [];
  #definitions: readonly Entry[] = [];
  #last: { readonly question: string; readonly matches: Match[] } | undefined;

  constructor(files: readonly string[] = [], definitions: readonly Name[] = []) {
    this.#set(files.map((text) => entryOf({ text })), definitions.map(entryOf));
  }

  /** Git's list is there at once, long before a first index. */
  async loadFromGit(repo: string): Promise<void> {
    const files = await inPages(await listFiles(repo), (paths) => paths.map((text) => entryOf({ text })));
    if (this.#files.length === 0) this.#set(files, []);
  }

  async loadFromIndex(repo: string): Promise<void> {
    const { KnowledgeBase } = await import("../src/knowledge/knowledge-base.ts");
    using knowledge = await KnowledgeBase.open(repo);
    const paths = (await knowledge.files()).map(({ path }) => path);
    this.#set(await inPages(paths, (page) => page.map((text) => entryOf({ text }))), this.#definitions);
    const definitions = await inPages(
      paths,
      async (page) =>
        [...await knowledge.outlines(page)].flatMap(([definedIn, { definitions }]) =>
          [...new Set(definitions.map(({ qualifiedName }) => qualifiedName))]
            .filter((text) => !/\s/.test(text)).map((text) => entryOf({ text, definedIn }))
        ),
    );
    this.#set(this.#files, definitions);
  }

  hasFile(path: string): boolean {
    return this.#files.some(({ text }) => text === path);
  }

  /** Best first. */
  search(query: string, among: "files" | "all", limit: number): Match[] {
    const question = JSON.stringify([query, among, limit]);
    if (this.#last?.question !== question) {
      const entries = among === "all" && query ? this.#files.concat(this.#definitions) : this.#files;
      const matches = query.trim()
        ? fuzzysort.go(query, entries, { key: "prepared", limit }).map(({ obj, indexes }) => matchOf(obj, indexes))
        : entries.slice(0, limit).map((entry) => matchOf(entry, []));
      this.#last = { question, matches };
    }
    return this.#last.matches;
  }

  #set(files: readonly Entry[], definitions: readonly Entry[]): void {
    [this.#files, this.#definitions, this.#last] = [files, definitions, undefined];
  }
}

function entryOf(name: Name): Entry {
  return { ...name, prepared: fuzzysort.prepare(name.text) };
}

function matchOf({ text, definedIn }: Name, indexes: readonly number[]): Match {
  // Marking single letters would tear a combined character apart.
  const plain = /[^ -~]/.test(text);
  return { text, definedIn, marked: plain ? text : [...text].map((c, i) => indexes.includes(i) ? bold(c) : c) };
}

async function inPages<T>(paths: readonly string[], read: (page: string[]) => T[] | Promise<T[]>): Promise<T[]> {
  const pages: T[][] = [];
  for (let start = 0; start < paths.length; start += PAGE) {
    pages.push(await read(paths.slice(start, start + PAGE)));
    await new Promise((resolve) => setTimeout(resolve));
  }
  return pages.flat();
}
