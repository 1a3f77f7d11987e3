import { join } from "node:path";
import { decodeText } from "../core/decode.ts";
import { isNotebook, MAX_NOTEBOOK_BYTES } from "../languages/notebook.ts";
import { cellTextOf, pathsIn, readStart, sizeOf } from "./reading.ts";

const MAX_FILE_BYTES = 4 << 20;

/** The files that a model may see. They are read only to settle whether one of them holds a line or a value too. */
export class VisibleFiles {
  /** Undefined until the first reading, which most runs never need. */
  #unread: Set<string> | undefined;

  /** `names` are those of all files, withheld ones too: a name is never a secret. */
  constructor(
    private readonly repo: string,
    private readonly paths: readonly string[],
    private readonly names: readonly string[],
    private readonly onText: (text: string) => void,
  ) {}

  get isRead(): boolean {
    return (this.#unread?.size ?? this.paths.length) === 0;
  }

  /** For when there is more to look for. */
  startOver(): void {
    this.#unread = undefined;
  }

  /** Reads on from where it last stopped, starting with the files that `text` names. */
  readUntil(isSettled: () => boolean, text: string): void {
    if (isSettled()) return;
    if (!this.#unread) this.onText(this.names.join("\n"));
    this.#unread ??= new Set(this.paths);
    if (this.#unread.size === 0) return;
    for (const paths of [pathsIn(text), this.#unread]) {
      for (const path of paths) {
        if (isSettled()) return;
        if (this.#unread.delete(path)) this.#read(join(this.repo, path));
      }
    }
  }

  #read(file: string): void {
    // A link may lead to a withheld file.
    const size = sizeOf(file, "skip");
    if (!size || size > (isNotebook(file) ? MAX_NOTEBOOK_BYTES : MAX_FILE_BYTES)) return;
    const saved = decodeText(readStart(file, size))?.text ?? "";
    for (const text of [size <= MAX_FILE_BYTES ? saved : "", cellTextOf(file, saved)]) if (text) this.onText(text);
  }
}
