// The files that spell a name, each with its syntax tree and the name's places in it.
import { throwIfInterrupted } from "../../core/errors.ts";
import { memoize } from "../../core/maps.ts";
import type { Binding } from "../../edits/guard/names/bindings.ts";
import { declarationFor, type Mention, mentionsOf, wordOffsets } from "../../edits/guard/names/mentions.ts";
import { familyOf } from "../../edits/guard/names/owners.ts";
import { type ParsedFile, parseFile, type Tree } from "../../edits/guard/tree.ts";
import { type Corpus, readCopy } from "../search/corpus.ts";
import { type Hit, sourceFirst } from "../search/listing.ts";
import type { Site } from "../tool.ts";

export type Spot = Pick<Hit, "path" | "line">;

export class Source {
  readonly family: string;
  readonly mentions: (name: string) => Mention[] = memoize((name) => mentionsOf(this.file, name));

  constructor(readonly path: string, readonly file: ParsedFile) {
    this.family = familyOf(file.language);
  }

  spotOf({ start }: Tree): Spot {
    return hitAt(this.path, this.file.text, start);
  }

  /** What declares the bare name at this node, if the file does. */
  declarationOf(name: string, node: Tree): Mention | undefined {
    return declarationFor(node, this.mentions(name), this.file.language);
  }
}

export interface Place {
  readonly source: Source;
  readonly mention: Mention;
}

export interface Declaration extends Place {
  readonly binding: Binding;
}

export interface Holders {
  readonly sources: readonly Source[];
  /** The text of the files that have no syntax tree. */
  readonly others: ReadonlyMap<string, string>;
}

export async function loadHolders(
  site: Site,
  corpus: Corpus,
  name: string,
  paths: readonly string[],
): Promise<Holders> {
  const holds = (path: string): boolean =>
    corpus.text(path).includes(name) && wordOffsets(corpus.text(path), name).length > 0;
  const [sources, others] = [[] as Source[], new Map<string, string>()];
  for (const [path, text] of await readCopy(site, sourceFirst(paths.filter(holds)))) {
    await breathe(site);
    const file = await parseFile(path, text);
    if (file) sources.push(new Source(path, file));
    else others.set(path, text);
  }
  return { sources, others };
}

/** Hundreds of files take seconds to parse, in which the user may want to stop. */
async function breathe({ run }: Site): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  throwIfInterrupted(run.signal);
}

export function placesOf(sources: readonly Source[], name: string): Place[] {
  return sources.flatMap((source) => source.mentions(name).map((mention) => ({ source, mention })));
}

/** Without imports. */
export function declarationsOf(sources: readonly Source[], name: string): Declaration[] {
  return placesOf(sources, name).flatMap(({ source, mention }) =>
    mention.binding && mention.binding.level !== "import" ? [{ source, mention, binding: mention.binding }] : []
  );
}

export function hitAt(path: string, text: string, offset: number): Hit {
  const start = text.lastIndexOf("\n", offset) + 1;
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < start; at = text.indexOf("\n", at + 1)) line++;
  const end = text.indexOf("\n", offset);
  return { path, line, text: text.slice(start, end < 0 ? undefined : end), column: offset - start };
}
