// Where all of the code fits, there is nothing to guess.
import { countTokens } from "../../core/tokens.ts";
import type { IndexedFile } from "../../knowledge/knowledge-base.ts";
import type { FileKind } from "../evidence/file-kinds.ts";
import type { StageContext } from "../stage.ts";

/** Beyond this, a model reads for longer than it takes to search and to ask. */
const MOST_TOKENS = 8_000;
const HEADING_TOKENS = 6;
/** For the words above the code. */
const CAVEAT_TOKENS = 30;
/** What is left out is on a map, which takes the rest. */
const SHARE_BESIDE_MAP = 0.85;
const EVER_FEWER: readonly (readonly FileKind[])[] = [["source", "test"], ["source"]];

export interface WholeCode {
  readonly files: readonly IndexedFile[];
  readonly isEveryFile: boolean;
}

/** Every file if they fit; else the source with its tests, or alone; else undefined. */
export function wholeCode({ repository: { files, kinds }, request, tokens }: StageContext): WholeCode | undefined {
  const room = Math.min(tokens, MOST_TOKENS) - CAVEAT_TOKENS;
  const isWanted = ({ path, tokens }: IndexedFile): boolean => tokens > 0 && !request.exclude?.includes(path);
  const fit = (some: readonly IndexedFile[], left: number): boolean =>
    some.length > 0 && some.every(({ path, tokens }) => (left -= tokens + countTokens(path) + HEADING_TOKENS) >= 0);
  const all = files.filter(isWanted);
  if (fit(all, room)) return { files: all, isEveryFile: true };
  if (!files.some((file, i) => kinds[i] === "source" && isWanted(file))) return undefined;
  const code = EVER_FEWER.map((wanted) => files.filter((file, i) => wanted.includes(kinds[i]) && isWanted(file)))
    .find((some) => fit(some, room * SHARE_BESIDE_MAP));
  return code && { files: code, isEveryFile: false };
}
