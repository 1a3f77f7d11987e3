// Reads one folder's notes for coding agents, with the files that they import. Nothing outside the repository is read.
import { isAbsolute, join, posix, relative, sep } from "node:path";
import { loadContext } from "../core/context-result.ts";
import { decodeText } from "../core/decode.ts";
import { ContextError } from "../core/errors.ts";
import { ifExists } from "../core/files.ts";
import { textToShow } from "../languages/notebook.ts";
import type { PathTest } from "../secrets/withheld.ts";

export const NOTE_FILES: readonly string[] = [
  "AGENTS.md",
  "CLAUDE.md",
  "CONVENTIONS.md",
  ".github/copilot-instructions.md",
  ".cursorrules",
];

export interface NoteFile {
  /** With links resolved. */
  readonly path: string;
  readonly text: string;
  readonly isImported: boolean;
}

export interface FolderNotes {
  readonly files: NoteFile[];
  /** For the user, once these notes apply. */
  readonly problems: { readonly type: "warning" | "notice"; readonly message: string }[];
}

export interface Checkout {
  readonly repo: string;
  readonly isWithheld: PathTest;
  /** Whether git tracks the file, or at least does not ignore it. */
  readonly isListed: PathTest;
}

const MAX_NOTE_BYTES = 1 << 20;
const MAX_IMPORT_DEPTH = 5;
const MAX_IMPORTS = 100;
const DOCUMENT = /\.(md|mdc|markdown|txt|rst)$/i;
const CODE = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|$(?![^]))|`[^`\n]+`/gm;
const IMPORT = /(?<![^\s(])@((?:\\ |[^\s()<>"'，。])+)/g;

/** Projects often keep the same notes under several names, so of all but the first only the imports count. */
export async function readFolderNotes(checkout: Checkout, folder: string): Promise<FolderNotes> {
  const reader = new Reader(checkout);
  for (const name of NOTE_FILES) await reader.readNotes(folder + name);
  return reader;
}

class Reader implements FolderNotes {
  readonly files: NoteFile[] = [];
  readonly problems: FolderNotes["problems"] = [];
  readonly #seen = new Set<string>();
  readonly #followed = new Set<string>();

  constructor(private readonly checkout: Checkout) {}

  async readNotes(name: string): Promise<void> {
    const file = await this.#load(name, false);
    if (file) await this.#take(file, 0, !this.files.some(({ isImported }) => !isImported));
  }

  /** A file's own text comes before its imports, so that a long import cannot push it out. */
  async #take(file: NoteFile, depth: number, keepsText: boolean = true): Promise<void> {
    if (keepsText && !this.#seen.has(file.path)) {
      this.#seen.add(file.path);
      const text = withoutImportLines(file.text).trim();
      if (text) this.files.push({ ...file, text });
    }
    if (this.#followed.has(file.path) || depth === MAX_IMPORT_DEPTH) return;
    this.#followed.add(file.path);
    if (file.isImported && !DOCUMENT.test(file.path)) return;
    for (const { name } of importsIn(file.text).slice(0, MAX_IMPORTS)) {
      const imported = this.#seen.size < MAX_IMPORTS && await this.#import(file.path, name);
      if (imported) await this.#take(imported, depth + 1);
    }
  }

  /** Relative to the importing file, or else to the top. What names no document may be a person or a package. */
  async #import(from: string, name: string): Promise<NoteFile | undefined> {
    const warn = (why: string): undefined =>
      void (DOCUMENT.test(name) &&
        this.problems.push({ type: "warning", message: `${from} imports ${name}, ${why}.` }));
    const beside = posix.join(posix.dirname(from), name);
    if (/^(~|[A-Za-z]:)/.test(name) || beside.startsWith("../")) {
      return warn("which is outside the repository and is not read");
    }
    for (const path of new Set([beside, posix.join(".", name)].filter((path) => !path.startsWith("../")))) {
      const info = await Deno.stat(join(this.checkout.repo, path)).catch(() => undefined);
      if (info?.isFile) return await this.#load(path, true);
    }
    return warn("which is no file of the repository");
  }

  async #load(name: string, isImported: boolean): Promise<NoteFile | undefined> {
    let path = name;
    const result = await loadContext(name, async () => {
      const target = await this.#resolve(name, isImported);
      return target === undefined ? undefined : await readText(this.checkout.repo, name, path = target);
    });
    if (result.status === "failed") {
      this.problems.push({ type: "warning", message: `${result.error.message} Going on without these project notes.` });
    }
    return result.status === "loaded" ? { path, text: result.content.replace(/\r\n?/g, "\n"), isImported } : undefined;
  }

  async #resolve(name: string, isImported: boolean): Promise<string | undefined> {
    const { repo, isWithheld, isListed } = this.checkout;
    const target = await ifExists(Deno.realPath(join(repo, name)));
    if (target === undefined) return undefined;
    const inside = relative(repo, target).split(sep).join("/");
    if (inside.startsWith("../") || isAbsolute(inside)) {
      throw new ContextError(`${name} links to a file outside the repository.`);
    }
    if (inside !== name && !DOCUMENT.test(inside)) {
      throw new ContextError(`${name} links to ${inside}, which is not a document.`);
    }
    // What git ignores and is no document is likely to be local settings, or git's own.
    if (isWithheld(name) || isWithheld(inside) || (isImported && !DOCUMENT.test(inside) && !isListed(inside))) {
      const message = `Withheld from models and logs: the project notes in ${name}.`;
      return void this.problems.push({ type: "notice", message });
    }
    return inside;
  }
}

async function readText(repo: string, name: string, path: string): Promise<string> {
  const { isFile, size } = await Deno.stat(join(repo, path));
  const decoded = isFile && size <= MAX_NOTE_BYTES ? decodeText(await Deno.readFile(join(repo, path))) : undefined;
  if (!decoded) throw new ContextError(`${name} is not a text file of at most 1 MB.`);
  return textToShow(path, decoded.text);
}

/** Each `@path` outside code, with its offset. */
function importsIn(text: string): { name: string; at: number }[] {
  const prose = text.replace(CODE, (code) => " ".repeat(code.length));
  return [...prose.matchAll(IMPORT)].map(({ 1: written, index }) => ({
    name: written.replaceAll("\\ ", " ").replaceAll("\\", "/").replace(/#.*|(?<![.,;:!?*_])[.,;:!?*_]+$/, ""),
    at: index,
  })).filter(({ name }) => name !== "");
}

/** A line that only imports a document tells a model nothing. */
function withoutImportLines(text: string): string {
  const starts = new Set(importsIn(text).filter(({ name }) => DOCUMENT.test(name)).map(({ at }) => at));
  return text.replace(/^@(?:\\ |\S)+[ \t]*(?:\n|$)/gm, (line, at: number) => starts.has(at) ? "" : line);
}
