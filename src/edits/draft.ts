import { join } from "node:path";
import { messageOf, StateError } from "../core/errors.ts";
import { ifExists } from "../core/files.ts";
import { compareText } from "../core/text.ts";
import { type FileChange, sameBytes } from "../workspace/file-change.ts";
import { overlaps } from "../workspace/file-step.ts";
import { normalizePath, safePath } from "./guard/path-safety.ts";
import { withRealValues } from "./match/redactions.ts";
import { Refusal } from "./refusal.ts";
import { decodeFile, encodeFile, spliceLines, type TextFile, textsOf, withFinalNewline } from "./text/text-file.ts";
import type { EditScope } from "./types.ts";

/** The repository as a reply's edits leave it, held in memory. Every path passes `safePath` before it is read. */
export class Draft {
  readonly notes: Set<string> = new Set();
  readonly #files: Map<string, FileChange> = new Map();

  constructor(readonly scope: EditScope) {}

  async has(name: string): Promise<boolean> {
    return (await this.#load(name)).after !== undefined;
  }

  async read(name: string): Promise<TextFile> {
    const { path, after } = await this.#load(name);
    if (!after) throw new Refusal(`${name} does not exist.`);
    if (path !== normalizePath(name)) this.notes.add(`${name} is a link to ${path}.`);
    return decodeFile(path, after);
  }

  /** Takes a file that came from `read`. */
  write(file: TextFile): void {
    const known = this.#files.get(file.path)!;
    const { gate } = this.scope;
    const old = gate && known.after ? textsOf(decodeFile(file.path, known.after)) : [];
    const restored = gate ? withRealValues(gate, old, file) : file;
    const stayed = new Set(old);
    gate?.admit(textsOf(file).filter((line) => !stayed.has(line)).join("\n"));
    this.#files.set(file.path, { ...known, after: encodeFile(restored) });
  }

  /** Sets a file's bytes, whatever it held; undefined deletes it. */
  async put({ path: name, after, renamedFrom }: Omit<FileChange, "before">): Promise<void> {
    const { path, before } = await this.#load(name);
    if (after && !before) this.#checkVacant(path);
    this.#files.set(path, { path, before, after, ...(renamedFrom && { renamedFrom }) });
  }

  async create(name: string, lines: readonly string[], finalNewline: boolean): Promise<void> {
    const { path, after } = await this.#load(name);
    if (after?.length) {
      throw new Refusal(`${path} already exists. To change it, put the lines to replace in SEARCH.`);
    }
    this.#checkVacant(path);
    const empty = decodeFile(path, new Uint8Array());
    this.write(withFinalNewline(spliceLines(empty, 0, 0, lines.map((text) => ({ text, ending: "" }))), finalNewline));
  }

  /** Returns the file as it was. */
  async remove(name: string): Promise<FileChange> {
    const file = await this.#load(name);
    if (!file.after) throw new Refusal(`${name} does not exist.`);
    if (file.path !== normalizePath(name)) throw new Refusal(`${name} is a link, and cannot be deleted or renamed.`);
    this.#files.set(file.path, { path: file.path, before: file.before, after: undefined });
    return file;
  }

  async rename(from: string, to: string): Promise<void> {
    const source = await this.remove(from);
    const { path, before, after } = await this.#load(to);
    if (after) throw new Refusal(`${path} already exists, so ${from} cannot take its name.`);
    this.#checkVacant(path);
    const renamedFrom = source.renamedFrom ?? (source.before && source.path);
    const moved = renamedFrom !== undefined && renamedFrom !== path;
    this.#files.set(path, { path, before, after: source.after, ...(moved && { renamedFrom }) });
  }

  /** The repository's files, with those created and without those deleted so far. */
  paths(): string[] {
    const all = new Set([...this.scope.paths, ...this.#files.keys()]);
    return [...all].filter((path) => !this.#files.has(path) || this.#files.get(path)!.after);
  }

  changes(): FileChange[] {
    return [...this.#files.values()]
      .filter((file) => !sameBytes(file.before, file.after))
      .sort((a, b) => compareText(a.path, b.path));
  }

  #checkVacant(path: string): void {
    const clash = this.paths().find((other) => other !== path && overlaps(path, other));
    if (clash) throw new Refusal(`${path} cannot exist beside ${clash}. Use that file, or another name.`);
  }

  async #load(name: string): Promise<FileChange> {
    const path = await safePath(name, this.scope);
    if (!this.#files.has(path)) {
      const before = await ifExists(Deno.readFile(join(this.scope.root, path))).catch((cause: unknown) => {
        throw new StateError(`Could not read ${path}: ${messageOf(cause)}`, { cause });
      });
      this.#files.set(path, { path, before, after: before });
    }
    return this.#files.get(path)!;
  }
}
