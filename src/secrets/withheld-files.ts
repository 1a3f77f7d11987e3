// Reads the withheld files: as many as a budget allows at once, and any other when a text names it.
import { join } from "node:path";
import type { TextSpan } from "../core/text-gate.ts";
import { pathsIn, readStart, sizeOf } from "./reading.ts";
import type { Survey } from "./survey.ts";
import type { PathTest } from "./withheld.ts";

const AT_ONCE = { files: 1_000, bytes: 2 << 20, bytesOfFile: 256 << 10 } as const;
const WHEN_NAMED = { filesOfText: 20, bytes: 16 << 20, bytesOfFile: 4 << 20 } as const;
/** A diff's header with its hunks, and a line as `grep -r` prints it. */
const DIFF = /^diff --git "?\w\/(.+?)"? "?\w\/(.+?)"?\r?\n(?:[^@\n].*\n){0,6}((?:[-+ @\\].*(?:\n|$))+)/gm;
const GREPPED = /^(?:\.\/)?([^\s:]+?)(?::\d+:|-\d+-|:)(.+)/gm;

export interface PlacedHit extends TextSpan {
  readonly path: string;
}

export class WithheldFiles {
  readonly #read = new Set<string>();
  #roomForNamed: number = WHEN_NAMED.bytes;
  /** Whether there may be withheld files that were not read. */
  #isPartial = false;

  constructor(
    private readonly repo: string,
    private readonly isWithheld: PathTest,
    private readonly onFile: (path: string, bytes: Uint8Array) => void,
  ) {}

  readAtOnce({ secret, ignored }: Survey): void {
    const paths = [...secret, ...ignored];
    // A folder that git ignores is not listed to its end.
    this.#isPartial = paths.length >= AT_ONCE.files / 2;
    let room: number = AT_ONCE.bytes;
    for (const path of paths.slice(0, AT_ONCE.files)) {
      const size = sizeOf(join(this.repo, path), "follow");
      if (size === undefined) continue;
      if (size > Math.min(room, AT_ONCE.bytesOfFile)) this.#isPartial = true;
      else room -= this.#readFile(path, size);
    }
  }

  /** Returns whether it read any. */
  readNamedIn(text: string): boolean {
    if (!this.#isPartial || this.#roomForNamed <= 0) return false;
    const named = [...pathsIn(text)].filter((path) => this.#isUnread(path));
    // A listing names many files, and quotes none.
    if (named.length > WHEN_NAMED.filesOfText) return false;
    for (const path of named) {
      const length = Math.min(sizeOf(join(this.repo, path), "follow") ?? 0, WHEN_NAMED.bytesOfFile, this.#roomForNamed);
      if (length > 0) this.#roomForNamed -= this.#readFile(path, length);
    }
    return named.length > 0;
  }

  /** Lines that the text itself places in a withheld file, which may be one that is unread or has changed. */
  findPlaced(text: string): PlacedHit[] {
    const inDiffs = [...text.includes("diff --git ") ? text.matchAll(DIFF) : []].flatMap((diff) => {
      const [whole, from, to, hunks] = diff;
      const path = [from, to].find(this.isWithheld);
      if (path === undefined) return [];
      const offset = diff.index + whole.length - hunks.length;
      return [...hunks.matchAll(/(?<=^[-+ ]|^@@ .*? @@ ).*\S/gm)]
        .map(({ 0: line, index }) => ({ start: offset + index, end: offset + index + line.length, path }));
    });
    const grepped = [...this.#isPartial ? text.matchAll(GREPPED) : []].filter(([, path]) => this.#isUnread(path))
      .map(({ 0: line, 1: path, 2: rest, index }) => {
        return { start: index + line.length - rest.length, end: index + line.length, path };
      });
    return [...inDiffs, ...grepped];
  }

  #isUnread(path: string): boolean {
    return !this.#read.has(path) && this.isWithheld(path) && !!sizeOf(join(this.repo, path), "follow");
  }

  #readFile(path: string, length: number): number {
    this.#read.add(path);
    this.onFile(path, readStart(join(this.repo, path), length));
    return length;
  }
}
