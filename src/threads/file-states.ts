// What has become of the turns' changes, judged by the files themselves.
import { hash } from "node:crypto";
import { join } from "node:path";
import { diffLines } from "diff";
import type { Place } from "../context/conversation.ts";
import { isTestPath } from "../core/path-kinds.ts";
import { textOf } from "../edits/guard/tree.ts";
import { factsOfFile } from "../languages/notebook-facts.ts";
import { textToShow } from "../languages/notebook.ts";
import { isFunction } from "../languages/types.ts";
import type { FileChange } from "../workspace/file-change.ts";
import { readSmallFile } from "../workspace/inventory.ts";
import type { FileStates, Turn } from "./types.ts";

export interface Fate {
  /** `taken back`: the files are as before the turn, by `cra undo` or any other means. */
  readonly state: "in place" | "taken back" | "never applied";
  /** Files that the user changed afterwards. */
  readonly edited: readonly string[];
}

const MAX_PLACES = { files: 6, inFile: 4 } as const;
const MARGIN_LINES = 3;

export function statesOf(changes: readonly FileChange[]): FileStates {
  return Object.fromEntries(changes.map(({ path, before, after }) => [path, [digestOf(before), digestOf(after)]]));
}

/** For each turn that made a patch. It walks back from the files as they are now. */
export function fatesOf(repo: string, turns: readonly Turn[]): Map<Turn, Fate> {
  const known = new Map<string, string | null>();
  const stateOf = (path: string): string | null => {
    if (!known.has(path)) known.set(path, digestOf(readSmallFile(join(repo, path))));
    return known.get(path) ?? null;
  };
  const fates = new Map<Turn, Fate>();
  for (const [at, turn] of [...turns.entries()].reverse()) {
    const files = Object.entries(turn.ended?.files ?? {});
    if (files.length === 0) continue;
    // Several turns may have been taken back.
    const isRewound = (path: string): boolean =>
      turns.slice(0, at + 1).some(({ ended }) => ended?.files?.[path]?.[0] === stateOf(path));
    const altered = files.filter(([path, [, after]]) => stateOf(path) !== after).map(([path]) => path);
    const isGone = turn.undone || (turn.ended?.applied && files.every(([path]) => isRewound(path)));
    // The user may have applied a patch by hand.
    const isInPlace = altered.length === 0 || (turn.ended?.applied && !isGone);
    const edited = isInPlace ? altered : files.map(([path]) => path).filter((path) => !isRewound(path));
    fates.set(turn, { state: isInPlace ? "in place" : isGone ? "taken back" : "never applied", edited });
    for (const [path, [before]] of files) if (isInPlace || edited.includes(path)) known.set(path, before);
  }
  return fates;
}

/** The definitions that a patch changed, the source's before the tests'. */
export async function placesIn(changes: readonly FileChange[]): Promise<Place[]> {
  const kept = changes.filter(({ after }) => after).sort((a, b) =>
    Number(isTestPath(a.path)) - Number(isTestPath(b.path))
  );
  const places: Place[] = [];
  for (const { path, before, after } of kept.slice(0, MAX_PLACES.files)) {
    const [old, text] = [before, after].map((bytes) => textToShow(path, textOf(bytes)));
    const definitions = await factsOfFile(path, textOf(after)).then((facts) => facts.definitions, () => []);
    const found = new Map<string, Place>();
    let line = 1;
    for (const { added, removed, count, value } of diffLines(old, text, { maxEditLength: 2_000 }) ?? []) {
      const first = line + (added ? /^\s*/.exec(value)![0].split("\n").length - 1 : 0);
      if (!removed) line += count;
      if (!added && !removed) continue;
      const around = definitions.filter(({ startLine, endLine }) => startLine <= first && first <= endLine);
      const name = (around.find(isFunction) ?? around.at(-1))?.qualifiedName;
      found.set(name ?? String(first), { path, span: [Math.max(1, first - MARGIN_LINES), line + MARGIN_LINES], name });
    }
    places.push(...[...found.values()].slice(0, MAX_PLACES.inFile));
  }
  return places;
}

function digestOf(content: Uint8Array | undefined): string | null {
  return content ? hash("sha256", content).slice(0, 16) : null;
}
