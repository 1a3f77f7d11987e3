// Reduces failures to what a small model can use: the assertion, its values, and the frames in the project's own code.
import { cutMiddle } from "../exec/lines.ts";
import { TELLING_LINE } from "./excerpt.ts";
import type { TestResult } from "./runners/runner.ts";
import type { Failure } from "./types.ts";

/** The text of a line of the project, for a path as a runner printed it. */
export type SourceLine = (path: string, line: number) => string | undefined;

const MAX_EXPLAINED = 3;
const MAX_LISTED = 8;
const MAX_DETAIL_CHARS = 1_100;
const MAX_LINE_CHARS = 240;
const MAX_QUOTED_FRAMES = 2;
const INNER_FRAMES = 3;
const CUT = "[… cut …]";
const LIBRARY =
  /node_modules\/|[( ]node:|\bext:|(site|dist)-packages\/|\/lib\/python\d|<frozen |\/rustc\/|\/\.cargo\/|\/src\/(runtime|testing)\/|\((<anonymous>|index \d+)\)|at (org\.junit|java\.base|jdk\.)/;
const FRAME = /^\s*(at |❯ |File ".*", line \d|\S+:\d+: in |\S+\.\w+:\d+( \+0x\w+)?$|node:internal)/;
const PYTHON_FRAME = /^\s*(File ".*", line \d|\S+:\d+: in )/;
const NOISE = /^[\s^~|]*$|^(E\s*$|Node\.js v\d|goroutine \d|created by |testing\.|panic\(|runtime[./])/;
const PLACE = /([\w@./-]+\.\w+):(\d+)/;

/** As text for a prompt, and apart. Only the first few that differ are explained. */
export function distillFailures(
  results: readonly TestResult[],
  sourceLine: SourceLine,
): { failure: string; failures: Failure[] } {
  const explained: Failure[] = [];
  const unexplained: Failure[] = [];
  for (const { name, detail = [] } of results) {
    const lines = explained.length < MAX_EXPLAINED
      ? fit(quoteSource(withFewFrames(withoutNoise(detail)), sourceLine))
      : [];
    const isNews = lines.length > 0 && !explained.some((other) => other.lines.join("\n") === lines.join("\n"));
    (isNews ? explained : unexplained).push({ name: cutMiddle(name, MAX_LINE_CHARS), lines: isNews ? lines : [] });
  }
  const names = unexplained.slice(0, MAX_LISTED).map(({ name }) => `FAILED ${name}`);
  if (unexplained.length > MAX_LISTED) names.push(`[… and ${unexplained.length - MAX_LISTED} more …]`);
  const blocks = explained.map(({ name, lines }) => [`FAILED ${name}`, ...lines].join("\n"));
  return {
    failure: [...blocks, names.join("\n")].filter(Boolean).join("\n\n"),
    failures: [...explained, ...unexplained].map(({ name, lines }) => ({
      name,
      lines: lines.filter((line) => line !== CUT),
    })),
  };
}

function withoutNoise(detail: readonly string[]): string[] {
  const kept: string[] = [];
  let inLibraryFrame = false;
  for (const line of detail) {
    const isLibrary = FRAME.test(line) && LIBRARY.test(line);
    // Python prints a frame's source below it.
    inLibraryFrame = isLibrary ? PYTHON_FRAME.test(line) : inLibraryFrame && line.startsWith("    ");
    if (isLibrary || inLibraryFrame || NOISE.test(line) || line === kept.at(-1)) continue;
    kept.push(line.trimEnd());
  }
  const indent = Math.min(...kept.map((line) => line.search(/\S/)));
  return kept.map((line) => cutMiddle(line.slice(indent), MAX_LINE_CHARS));
}

/** Of a deep Python traceback, the test's own frame and the innermost ones. */
function withFewFrames(lines: readonly string[]): readonly string[] {
  const error = lines.findIndex((line) => /^(E |\w+(Error|Exception)\b)/.test(line));
  const frames = [...lines.keys()].filter((at) => at < error && PYTHON_FRAME.test(lines[at]));
  if (frames.length <= INNER_FRAMES + 1) return lines;
  return [...lines.slice(0, frames[1]), CUT, ...lines.slice(frames.at(-INNER_FRAMES))];
}

/** Node, Go and Cargo give the place of an assertion but not its text, which is what shows the call that failed. */
function quoteSource(lines: readonly string[], sourceLine: SourceLine): string[] {
  const quoted: string[] = [];
  return lines.flatMap((line) => {
    const place = quoted.length < MAX_QUOTED_FRAMES && !PYTHON_FRAME.test(line) ? PLACE.exec(line) : null;
    const source = place && sourceLine(place[1], Number(place[2]))?.trim();
    if (!source || [...lines, ...quoted].some((shown) => shown.includes(source.slice(0, 40)))) return [line];
    quoted.push(source);
    return [line, `    > ${cutMiddle(source, MAX_LINE_CHARS)}`];
  });
}

/** Spends the room on the error, then on the frames nearest to it, then on the rest from the top. */
function fit(lines: readonly string[]): string[] {
  const all = [...lines.keys()];
  const pytestError = lines.findIndex((line) => line.startsWith("E "));
  const error = Math.max(0, pytestError >= 0 ? pytestError : lines.findIndex((line) => TELLING_LINE.test(line)));
  const frames = all.filter((at) => FRAME.test(lines[at]) || PLACE.test(lines[at]))
    .sort((a, b) => Math.abs(a - error) - Math.abs(b - error)).slice(0, 3).flatMap((at) => [at, at + 1]);
  const kept = new Set<number>();
  let room = MAX_DETAIL_CHARS;
  for (const at of [error, error + 1, ...frames, lines.length - 1, ...all.slice(error, error + 16), ...all]) {
    if (kept.has(at) || lines[at] === undefined) continue;
    if ((room -= lines[at].length + 1) < 0) break;
    kept.add(at);
  }
  return all.flatMap((at) => kept.has(at) ? [lines[at]] : at === 0 || kept.has(at - 1) ? [CUT] : []);
}
