// What has become of the turns' changes, judged by the files themselves.
import { hash } from "node:crypto";
import { join } from "node:path";
import { diffLines } from "diff";
import type { Place } from "../context/conversation.ts";
import { isTestPath } from "../core/path-kinds.ts";
import { textOf } from "../edits/guard/tree.ts";
import { extractFacts } from "../languages/extract.ts";
import { languageOf } from "../languages/registry.ts";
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
  for (const turn of turns.toReversed()) {
    const files = Object.entries(turn.ended?.files ?? {});
    if (files.length === 0) continue;
    const allAre = (side: 0 | 1): boolean => files.every(([path, states]) => stateOf(path) === states[side]);
    // The user may have applied a kept patch by hand.
    const isApplied = turn.ended?.applied || allAre(1);
    const state = turn.undone || (isApplied && allAre(0)) ? "taken back" : isApplied ? "in place" : "never applied";
    const side = state === "in place" ? 1 : 0;
    fates.set(turn, {
      state,
      edited: files.filter(([path, states]) => stateOf(path) !== states[side]).map(([path]) => path),
    });
    for (const [path, [before]] of files) known.set(path, before);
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
    const text = textOf(after);
    const definitions = await extractFacts(languageOf(path), text).then((facts) => facts.definitions, () => []);
    const found = new Map<string, Place>();
    let line = 1;
    for (const { added, removed, count, value } of diffLines(textOf(before), text, { maxEditLength: 2_000 }) ?? []) {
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
