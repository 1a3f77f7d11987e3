// Holds an answer's `path:line` citations to the lines that the model was shown.
import type { Citation, Source } from "./types.ts";

const NAME = String.raw`(?:[\p{L}\p{N}_@.+[\]-]+/)*[\p{L}\p{N}_@.+-]*[\p{L}\p{N}_]`;
const LINES = String.raw`\d+(?:\s?[-–—]\s?L?\d+)?`;
/** After a comma, a number is one more line only if no word follows it. */
const PLACE = new RegExp(
  String.raw`(${NAME})[\x60*]*(?::L?|#L|,? \(?lines? )(${LINES}(?:, ?${LINES}\b(?! \p{L}))*)`,
  "gu",
);
/** These scripts leave no space before a path. */
const RUN_ON = /^.*[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}](?=\w)/u;
const FILE_LIKE =
  /\/.*\.\w+$|\.(py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|[ch](pp)?|cc|swift|scala|dart|exs?|lua|sh|zig|vue|svelte|astro|md|rst|toml|ya?ml|json)$/;

/** `paths` are the repository's files. A citation may give only the end of a path. */
export function citationsIn(answer: string, sources: readonly Source[], paths: readonly string[]): Citation[] {
  const found = new Map<string, Citation>();
  const prose = answer.replace(/\w+:\/\/[!-~]+/g, "");
  for (const { 0: whole, 1: written, 2: lines, index } of prose.matchAll(PLACE)) {
    const name = pathEnding(prose.slice(0, index + written.length), written, paths);
    const text = name + whole.slice(written.length).replace(/[`*]/g, "");
    const ends = (path: string): boolean => path === name || path.endsWith(`/${name}`) || name.endsWith(`/${path}`);
    const isExact = paths.includes(name);
    const meant = sources.filter(({ path }) => isExact ? path === name : ends(path));
    const unshown = isExact ? name : paths.find(ends) ?? (FILE_LIKE.test(name) ? name : undefined);
    for (const range of lines.split(",")) {
      const [from, to = from] = range.match(/\d+/g)!.map(Number);
      const span = [from, Math.max(from, to)] as const;
      const holder = meant.find((source) => holds(source, span));
      const path = (holder ?? meant[0])?.path ?? unshown;
      if (path) found.set(`${path} ${span}`, { text, path, span, verified: holder !== undefined });
    }
  }
  return [...found.values()];
}

/** A real path may hold spaces and signs that `written` stops at. */
function pathEnding(text: string, written: string, paths: readonly string[]): string {
  const name = written.replace(RUN_ON, "").replace(/^\[?(\.\/)?/, "");
  const longer = paths.filter((path) => text.endsWith(path) && path.length > name.length);
  return longer.sort((a, b) => b.length - a.length)[0] ?? name;
}

/** A range may skip some lines, as the blank ones between two definitions. */
function holds({ spans }: Source, [from, to]: Citation["span"]): boolean {
  const shown = (first: number, last: number): number =>
    spans.reduce((sum, [start, end]) => sum + Math.max(0, Math.min(end, last) - Math.max(start, first) + 1), 0);
  return shown(from, from) > 0 && shown(to, to) > 0 && shown(from, to) * 2 > to - from;
}
