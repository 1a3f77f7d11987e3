// Finds which changed lines a test run executes. Probes do it in every language: coverage tools count a function that
// is only defined, and lose track under transpilers, wrappers and a project's own coverage tool.
import { isCode, languageOf } from "../../languages/registry.ts";
import { type FileChange, sameBytes } from "../../workspace/file-change.ts";
import { Marks } from "./marks.ts";
import { type ProbedFile, probeFile } from "./probe-file.ts";

export interface FileLines {
  readonly path: string;
  readonly lines: readonly number[];
}

export interface LineEvidence {
  /** Changed lines (in the patched file) that ran, and executable ones that did not. */
  readonly reached: readonly FileLines[];
  readonly unreached: readonly FileLines[];
  /** Changed files that hold nothing to execute: documents, and code in which only comments changed. */
  readonly notExecutable: readonly string[];
  /**
   * Changed files for which no line evidence can be had: data, settings, templates, unparsed languages, deleted files.
   * A file of which only some changed lines can be watched is listed here too.
   */
  readonly unknown: readonly string[];
}

export interface LineWatch extends Disposable {
  /** What to write for the run: the whole patch, with probes where they are needed. */
  readonly changes: readonly FileChange[];
  /** Whether `changes` differ from the patch, so that a failure may be the probes' doing. */
  readonly altersCode: boolean;
  /** Must be given each line that the run prints: a JavaScript probe prints where it may not write, as under Deno. */
  readonly hear: (line: string) => void;
  read(): Promise<LineEvidence>;
}

const DOCUMENT =
  /\.(adoc|asciidoc|rdoc)$|(^|\/)docs?\/(?!.*(requirements|constraints|CMakeLists)).*\.(txt|png|jpe?g|gif|svg)$|(^|\/)(readme|licen[cs]e|copying|notice|authors|contributors|changes|changelog|history|news)(\.txt)?$/i;

/** `code` is the part of `patch` that is not tests. Write `changes`, run the tests, `read`, and dispose. */
export async function watchLines(
  root: string,
  patch: readonly FileChange[],
  code: readonly FileChange[],
  isInPlace: boolean = false,
): Promise<LineWatch> {
  const marks = new Marks(root, isInPlace);
  const probed = new Map<string, ProbedFile>();
  const notExecutable: string[] = [];
  const unknown: string[] = [];
  for (const [index, { path, before, after, renamedFrom }] of code.entries()) {
    if (sameBytes(before, after)) continue;
    const language = languageOf(path);
    if (!isCode(language)) {
      (language !== "text" || DOCUMENT.test(path) ? notExecutable : unknown).push(path);
      continue;
    }
    const patched = patch.find((change) => change.path === path)?.after;
    const original = before ?? patch.find((change) => change.path === renamedFrom)?.before;
    const file = after && patched &&
      await probeFile({ path, before: original, withoutTests: after, patched }, marks.channelFor(path, index));
    if (!file) unknown.push(path);
    else if (file.isInert) (renamedFrom ? unknown : notExecutable).push(path);
    else probed.set(path, file);
  }
  const changes = patch.map((change) => ({ ...change, after: probed.get(change.path)?.bytes ?? change.after }));
  const altersCode = changes.some(({ after }, index) => !sameBytes(after, patch[index].after));
  if (altersCode) marks.open();

  async function read(): Promise<LineEvidence> {
    const made = await marks.read();
    const files = [...probed].map(([path, file]) => ({ path, ...file.judge(made) }));
    const listed = (kind: "reached" | "unreached"): FileLines[] =>
      files.map((file) => ({ path: file.path, lines: file[kind] })).filter(({ lines }) => lines.length > 0);
    const unwatched = files.filter((file) => file.hasUnknown).map(({ path }) => path);
    return {
      reached: listed("reached"),
      unreached: listed("unreached"),
      notExecutable,
      unknown: [...unknown, ...unwatched],
    };
  }

  return { changes, altersCode, hear: (line) => marks.hear(line), read, [Symbol.dispose]: () => marks.remove() };
}
