// A probe leaves its mark by making an empty folder: one call in every language, with nothing to flush or close.
import { join } from "node:path";
import { lstatOrUndefined } from "../../workspace/inventory.ts";

/** Where one file's probes report. A mark's path is one of the prefixes, followed by the probe's number. */
export interface Channel {
  /** An identifier that nothing else uses, with which the names of this file's marks start. */
  readonly name: string;
  /** The absolute one, then relative ones for a wrapper that mounts the workspace elsewhere. A probe tries each. */
  readonly prefixes: readonly string[];
  /** Relative to the folder of the source file. */
  readonly prefixFromSource: string;
}

/** How far below a source file's own depth a test may have its working directory. */
const SPARE_DEPTH = 2;

export class Marks {
  readonly #token: string = `cra${crypto.randomUUID().slice(0, 8)}`;
  readonly #announcement: RegExp = new RegExp(`${this.#token}f\\d+_\\d+(?= ran)`, "g");
  readonly #heard: Set<string> = new Set();
  readonly #folder: string;
  #isOpen: boolean = false;

  constructor(private readonly root: string, isInPlace: boolean) {
    // A copy's `.git` outlasts a reset. The checkout's is closed to the tests, and git shows no empty folder.
    const isInGit = !isInPlace && lstatOrUndefined(join(root, ".git"))?.isDirectory;
    this.#folder = isInGit ? `.git/${this.#token}` : `.${this.#token}`;
  }

  channelFor(path: string, index: number): Channel {
    const name = `${this.#token}f${index}`;
    const prefix = `${this.#folder}/${name}_`;
    const depth = path.split("/").length - 1;
    const relative = Array.from({ length: depth + SPARE_DEPTH + 1 }, (_, up) => "../".repeat(up) + prefix);
    return { name, prefixes: [join(this.root, prefix), ...relative], prefixFromSource: relative[depth] };
  }

  open(): void {
    Deno.mkdirSync(join(this.root, this.#folder), { recursive: true });
    this.#isOpen = true;
    // A container may run the tests as another user.
    if (Deno.build.os !== "windows") Deno.chmodSync(join(this.root, this.#folder), 0o777);
  }

  hear(line: string): void {
    for (const name of line.match(this.#announcement) ?? []) this.#heard.add(name);
  }

  /** The names of the marks that were made or printed. */
  async read(): Promise<Set<string>> {
    const folder = join(this.root, this.#folder);
    const made = lstatOrUndefined(folder) ? await Array.fromAsync(Deno.readDir(folder), ({ name }) => name) : [];
    return new Set([...made, ...this.#heard]);
  }

  remove(): void {
    const folder = join(this.root, this.#folder);
    if (this.#isOpen && lstatOrUndefined(folder)) Deno.removeSync(folder, { recursive: true });
  }
}
