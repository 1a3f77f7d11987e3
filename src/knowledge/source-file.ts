import { join } from "node:path";
import { decodeText } from "../core/decode.ts";
import { splitLines } from "../core/text.ts";
import { isNotebook, textToShow } from "../languages/notebook.ts";
import { PARSE_DEADLINE_MS } from "../languages/registry.ts";
import { contentKey, decodeOutline, hashContent, hashOfKey, type Outline, type StoredOutline } from "./content.ts";
import { isTooLarge } from "./indexing/limits.ts";

/** A file as it is on disk now, with what the index knows of exactly that text. */
export interface SourceFile extends Outline {
  readonly path: string;
  readonly hash: string;
  readonly lines: readonly string[];
  /** The tokens of each line with its line break. */
  readonly lineTokens: readonly number[];
}

export type StoredFacts = readonly [key: string, outline: StoredOutline, lineTokens: number[]];

/** The bytes of each path; undefined where it cannot be had. */
export type FileReader = (paths: readonly string[]) => Promise<(Uint8Array<ArrayBuffer> | undefined)[]>;

/** Reads the working tree, and follows no link that has appeared since indexing. */
export function workingTreeReader(repo: string): FileReader {
  const read = (path: string): Uint8Array<ArrayBuffer> | undefined => {
    const absolute = join(repo, path);
    try {
      const info = Deno.lstatSync(absolute);
      const readable = info.isFile && !isTooLarge(path, info.size) && Deno.realPathSync(absolute) === absolute;
      return readable ? Deno.readFileSync(absolute) : undefined;
    } catch {
      return undefined;
    }
  };
  return (paths) => Promise.resolve(paths.map(read));
}

/** A file that changed after it was indexed is parsed again in memory, so that spans always match the text. */
export async function loadSource(
  path: string,
  bytes: Uint8Array<ArrayBuffer>,
  [key, outline, lineTokens]: StoredFacts,
): Promise<SourceFile | undefined> {
  const hash = hashContent(bytes);
  // An older index has the lines of a notebook's JSON.
  if (hash !== hashOfKey(key) || (isNotebook(path) && key !== contentKey(path, hash))) {
    const { analyse } = await import("./indexing/analyse.ts");
    const analysis = await analyse({ path, bytes, deadlineMs: PARSE_DEADLINE_MS });
    if ("skipped" in analysis) return undefined;
    [outline, lineTokens] = [JSON.parse(analysis.outline), JSON.parse(analysis.lineTokens)];
  }
  const lines = splitLines(textToShow(path, decodeText(bytes)?.text ?? ""));
  return { path, hash, lines, lineTokens, ...decodeOutline(outline) };
}

/** The tokens of some lines, 1-based and inclusive. */
export function tokensOf({ lineTokens }: SourceFile, [start, end]: readonly [number, number]): number {
  return lineTokens.slice(start - 1, end).reduce((sum, tokens) => sum + tokens, 0);
}
