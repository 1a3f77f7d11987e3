// Puts probes into one file, and reads its changed lines' fate from their marks.
import { Buffer, isUtf8 } from "node:buffer";
import type { Node } from "web-tree-sitter";
import { ParseTimeout, withParser } from "../../languages/parser.ts";
import { CODE_LANGUAGES, languageOf, PARSE_DEADLINE_MS } from "../../languages/registry.ts";
import { hunksBetween, linesOf } from "./changed-text.ts";
import { DIALECTS } from "./dialects.ts";
import type { Channel } from "./marks.ts";
import { type Dialect, isSlot, type Slot, type Witness } from "./slots.ts";
import { ParsedText, withRemovedCode, witnessesByLine } from "./witnesses.ts";

export interface Versions {
  readonly path: string;
  readonly before: Uint8Array | undefined;
  /** `patched`, less the tests that the patch adds to it. */
  readonly withoutTests: Uint8Array;
  readonly patched: Uint8Array;
}

export interface ProbedFile {
  readonly bytes: Uint8Array;
  /** Whether only comments and blank lines changed. */
  readonly isInert: boolean;
  judge(marks: ReadonlySet<string>): { reached: number[]; unreached: number[]; hasUnknown: boolean };
}

/** Declarations for a type checker, and files in which nothing may precede the module's name. */
const TAKES_NO_PROBE = /\.(pyi|d\.[cm]?ts|cppm|ixx)$/i;
/** The number of the probes that `Dialect.loading` places. */
const LOADING = 0;

/** Gives nothing for a file that cannot be watched. */
export async function probeFile(versions: Versions, channel: Channel): Promise<ProbedFile | undefined> {
  const dialect: Dialect | undefined = DIALECTS[languageOf(versions.path)];
  if (!dialect || TAKES_NO_PROBE.test(versions.path)) return undefined;
  try {
    return await probeWith(dialect, versions, channel);
  } catch (error) {
    if (error instanceof ParseTimeout) return undefined;
    throw error;
  }
}

async function probeWith(dialect: Dialect, versions: Versions, channel: Channel): Promise<ProbedFile | undefined> {
  const { path, before = new Uint8Array(), withoutTests, patched } = versions;
  const parse = <T>(text: string, visit: (root: Node, parsed: ParsedText) => T): Promise<T> => {
    const { grammar } = CODE_LANGUAGES[languageOf(path)];
    const seen = dialect.prepare?.(text) ?? text;
    const read = (root: Node): T => visit(root, new ParsedText(root, dialect, seen));
    return withParser(grammar, seen, PARSE_DEADLINE_MS, (parse) => parse(read));
  };
  const [{ text, encode }, oldText] = [decode(patched), decode(before).text];
  if (text.includes("\0")) return undefined;
  const lines = linesOf(text);
  const tests = new Set(hunksBetween(linesOf(decode(withoutTests).text), lines).flatMap(({ added }) => added));
  const ofCode = hunksBetween(linesOf(oldText), lines)
    .map((hunk) => ({ ...hunk, added: hunk.added.filter((line) => !tests.has(line)) }));
  const hunks = await parse(oldText, (_root, parsed) => ofCode.map((hunk) => withRemovedCode(hunk, parsed)));
  const { byLine, loading, errors } = await parse(text, (root, parsed) => {
    const byLine = witnessesByLine(hunks, lines, parsed);
    const all = [...byLine.values()].flat();
    const needsLoading = all.includes("loaded") || (all.includes("declared") && !all.some(isSlot));
    return { byLine, loading: needsLoading ? dialect.loading(root) : [], errors: countErrors(root) };
  });

  const slots = new Map([...byLine.values()].flat().filter(isSlot).map((slot) => [keyOf(slot), slot]));
  const ids = new Map([...slots.keys()].map((key, index) => [key, LOADING + 1 + index]));
  for (const slot of loading) slots.set(keyOf(slot), slot);
  const code = (slot: Slot): string => dialect.probe(ids.get(keyOf(slot)) ?? LOADING, channel);
  let probed = insert(text, [...slots.values()], code);
  if (slots.size > 0) {
    if (await parse(probed, countErrors) > errors) return undefined;
    probed = dialect.support?.(probed, channel, ids.size + 1, path) ?? probed;
  }

  const judge: ProbedFile["judge"] = (marks) => {
    const fileRan = [...marks].some((mark) => mark.startsWith(`${channel.name}_`));
    const ran = (witness: Witness): boolean | undefined => {
      if (isSlot(witness)) return marks.has(`${channel.name}_${ids.get(keyOf(witness))}`);
      if (witness === "unknown") return undefined;
      return fileRan || (witness === "loaded" && loading.length > 0 ? false : undefined);
    };
    const fates = [...byLine].filter(([, witnesses]) => witnesses.length > 0).sort(([a], [b]) => a - b)
      .map(([line, witnesses]) => ({ line, answers: witnesses.map(ran) }));
    const reached = fates.filter(({ answers }) => answers.every(Boolean)).map(({ line }) => line);
    const unreached = fates.filter(({ answers }) => answers.includes(false)).map(({ line }) => line);
    return { reached, unreached, hasUnknown: fates.length === 0 || reached.length + unreached.length < fates.length };
  };
  return { bytes: slots.size > 0 ? encode(probed) : patched, isInert: byLine.size === 0, judge };
}

function keyOf({ start, end, open }: Slot): string {
  return `${start} ${end} ${open("")}`;
}

function countErrors(node: Node): number {
  if (node.isError || node.isMissing) return 1;
  return node.hasError ? node.children.reduce((sum, child) => sum + countErrors(child), 0) : 0;
}

function insert(text: string, slots: readonly Slot[], probeFor: (slot: Slot) => string): string {
  // At one offset, what ends is closed first, from the inside out; then what starts is opened, from the outside in.
  const pieces = slots.flatMap((slot) => [
    { offset: slot.end, order: -1 - slot.start, text: slot.close, skip: 0 },
    { offset: slot.start, order: text.length - slot.end, text: slot.open(probeFor(slot)), skip: slot.replaces ?? 0 },
  ]).sort((a, b) => a.offset - b.offset || a.order - b.order);
  let [result, done] = ["", 0];
  for (const piece of pieces) {
    result += text.slice(done, piece.offset) + piece.text;
    done = piece.offset + piece.skip;
  }
  return result + text.slice(done);
}

/** Probes are ASCII, so an unknown encoding can be read byte by byte and written back as it was. */
function decode(bytes: Uint8Array): { text: string; encode: (text: string) => Uint8Array } {
  const buffer = Buffer.from(bytes);
  const isWide = buffer[0] === 0xff && buffer[1] === 0xfe;
  const encoding = isWide ? "utf16le" : isUtf8(buffer) ? "utf8" : "latin1";
  const whole = buffer.toString(encoding);
  const mark = whole.startsWith("\uFEFF") ? "\uFEFF" : "";
  return { text: whole.slice(mark.length), encode: (text) => Buffer.from(mark + text, encoding) };
}
