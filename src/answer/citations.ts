// Holds an answer's `path:line` citations to the lines that the model was shown.
import type { Citation, Source } from "./types.ts";

const PLACE =
  /((?:[\p{L}\p{N}_@.+[\]-]+\/)*[\p{L}\p{N}_@.+-]*[\p{L}\p{N}_])`?(?::L?|#L|,? \(?lines? )(\d+)(?:\s?[-–—]\s?L?(\d+))?/gu;
const FILE_LIKE = /\/.*\.\w+$|\.(py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|[ch](pp)?|cc|swift|md|rst|toml|ya?ml|json)$/;

/** `paths` are the repository's files. A citation may give only the end of a path. */
export function citationsIn(answer: string, sources: readonly Source[], paths: readonly string[]): Citation[] {
  const found = new Map<string, Citation>();
  for (const [text, written, from, to = from] of answer.replace(/\w+:\/\/\S+/g, "").matchAll(PLACE)) {
    const name = written.replace(/^\[?(\.\/)?/, "");
    const span = [Number(from), Math.max(Number(from), Number(to))] as const;
    const ends = (path: string): boolean => path === name || path.endsWith(`/${name}`) || name.endsWith(`/${path}`);
    const meant = paths.includes(name)
      ? sources.filter(({ path }) => path === name)
      : sources.filter(({ path }) => ends(path));
    const holds = ({ spans }: Source): boolean =>
      span.every((line) => spans.some(([start, end]) => start <= line && line <= end));
    const path = (meant.find(holds) ?? meant[0])?.path ?? paths.find(ends) ?? (FILE_LIKE.test(name) ? name : undefined);
    if (path) {
      found.set(`${path} ${span}`, { text: text.replace(/^\[|`/g, ""), path, span, verified: meant.some(holds) });
    }
  }
  return [...found.values()];
}
