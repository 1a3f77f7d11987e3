// Fuzzy search over the repository's files and definitions, for `@` and the file pickers.
import fuzzysort from "fuzzysort";
import type { Name } from "../src/app/contents.ts";
import { bold, type Text } from "../src/present/text.ts";

export interface Match extends Name {
  /** Its text with the matched letters marked. */
  readonly marked: Text;
}

type Entry = Name & { readonly prepared: Fuzzysort.Prepared };

export class Names {
  #files: readonly Entry[] = [];
  #all: readonly Entry[] = [];
  #last: { readonly question: string; readonly matches: Match[] } | undefined;

  /** Brings the names up to date. The next search calls it, and makes do with the old ones meanwhile. */
  refresh: (() => void) | undefined;

  /** Takes these in the place of the earlier ones, and reads keys between the pages. */
  async load(pages: AsyncIterable<Name[]> | Iterable<Name[]>): Promise<void> {
    const all: Entry[] = [];
    for await (const page of pages) {
      for (const name of page) all.push({ ...name, prepared: fuzzysort.prepare(name.text) });
      await new Promise((resolve) => setTimeout(resolve));
    }
    [this.#files, this.#all, this.#last] = [all.filter(({ definedIn }) => !definedIn), all, undefined];
  }

  hasFile(path: string): boolean {
    return this.#files.some(({ text }) => text === path);
  }

  /** Best first. */
  search(query: string, among: "files" | "all", limit: number): Match[] {
    const { refresh } = this;
    this.refresh = undefined;
    refresh?.();
    const question = JSON.stringify([query, among, limit]);
    if (this.#last?.question !== question) {
      const entries = among === "all" ? this.#all : this.#files;
      const matches = query.trim()
        ? fuzzysort.go(query, entries, { key: "prepared", limit }).map(({ obj, indexes }) => matchOf(obj, indexes))
        : this.#files.slice(0, limit).map((entry) => matchOf(entry, []));
      this.#last = { question, matches };
    }
    return this.#last.matches;
  }
}

function matchOf({ text, definedIn }: Name, indexes: readonly number[]): Match {
  // Marking single letters would tear a combined character apart.
  const plain = /[^ -~]/.test(text);
  return { text, definedIn, marked: plain ? text : [...text].map((c, i) => indexes.includes(i) ? bold(c) : c) };
}
