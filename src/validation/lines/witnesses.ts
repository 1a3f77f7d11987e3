// Finds, for each changed line, what would show that it ran.
import type { Node } from "web-tree-sitter";
import { differingColumns, editedLines, type Hunk, indentOf, type Line } from "./changed-text.ts";
import { type Dialect, isComment, type Witness } from "./slots.ts";

const WORD = /[\p{L}\p{N}_]+|\S/gu;
const PUNCTUATION = /^([{}()[\];,]|end)$/;
const JUMP = /\b(return|break|continue|goto|throw|raise|next|yield)\b|\?[;.]/;

export class ParsedText {
  readonly #known: Map<number, Witness> = new Map();

  /** `seen` is the text as the parser saw it, in which `Dialect.prepare` may have blanked some code. */
  constructor(private readonly root: Node, private readonly dialect: Dialect, private readonly seen: string) {}

  hidesPartOf({ start, text }: Line): boolean {
    return !this.seen.startsWith(text, start);
  }

  /** The tokens of code that touch these columns. */
  tokensIn({ start, text }: Line, [from, to]: readonly [number, number] = [0, text.length]): Node[] {
    return [...text.matchAll(WORD)]
      .filter(({ 0: word, index }) => index < to && index + word.length > from && /\S/.test(this.seen[start + index]))
      .map(({ index }) => this.root.descendantForIndex(start + index, start + index + 1)!)
      .filter((token) => !lineage(token).some((node) => isComment(node) || this.dialect.isProse?.(node)));
  }

  /** The line without its indentation and the comments around it. */
  codeOf(line: Line): string {
    const tokens = this.tokensIn(line);
    if (tokens.length === 0) return "";
    return line.text.slice(Math.max(0, tokens[0].startIndex - line.start), tokens.at(-1)!.endIndex - line.start);
  }

  /** With `isWhole`, a function stands for its definition, and not for a call of it. */
  witnessOf(start: Node, isWhole: boolean = false): Witness {
    const nodes = lineage(start);
    if (nodes.some((node) => node.isError)) return "unknown";
    const sealed = nodes.map((node) => this.dialect.sealed?.(node)).findLast(Boolean);
    if (sealed) return sealed;
    for (const [index, node] of nodes.entries()) {
      const from: Node | undefined = nodes[index - 1];
      const witness = (from && this.#known.get(from.id)) ?? this.dialect.witness(node, from);
      if (witness && from && !isWhole) this.#known.set(from.id, witness);
      if (witness) return witness;
    }
    return "declared";
  }
}

function lineage(node: Node): Node[] {
  const nodes: Node[] = [];
  for (let next: Node | null = node; next; next = next.parent) nodes.push(next);
  return nodes;
}

/** A hunk, with what is known of the code that it removed. */
export interface CodeHunk extends Hunk {
  /** For an added line that is an old one edited: that line, and its code. */
  readonly edits: ReadonlyMap<Line, Edit>;
  /** The other removed lines, if they held code. */
  readonly removedCode: readonly Line[];
}

interface Edit {
  readonly old: Line;
  readonly oldCode: string;
}

export function withRemovedCode(hunk: Hunk, before: ParsedText): CodeHunk {
  const pairs = editedLines(hunk);
  const edits = new Map(pairs.map(([old, line]) => [line, { old, oldCode: before.codeOf(old) }]));
  const edited = new Set(pairs.map(([old]) => old));
  const heldCode = (line: Line): boolean => before.tokensIn(line).length > 0 || before.hidesPartOf(line);
  const removedCode = hunk.removed.filter((line) => !edited.has(line) && heldCode(line));
  return { ...hunk, edits, removedCode };
}

/** A line ran if all its witnesses say so. One that has none holds only brackets. */
export function witnessesByLine(
  hunks: readonly CodeHunk[],
  lines: readonly Line[],
  parsed: ParsedText,
): Map<number, Witness[]> {
  const found = new Map<number, Witness[]>();
  const note = (line: number, witnesses: Witness[]): unknown =>
    found.set(line, [...found.get(line) ?? [], ...witnesses]);
  for (const hunk of hunks) {
    let addsCode = false;
    for (const line of hunk.added) {
      const changed = changedTokens(line, hunk.edits.get(line), parsed);
      if (changed.length === 0 && parsed.hidesPartOf(line)) note(line.number, ["unknown"]);
      addsCode ||= changed.some(isMeaningful);
      if (changed.length > 0) note(line.number, changed.filter(isMeaningful).map((token) => parsed.witnessOf(token)));
    }
    const removed = hunk.removedCode.find(({ text }) => /\w/.test(text));
    if (addsCode || hunk.removedCode.length === 0) continue;
    const [line, witness] = whereRemoved(removed ?? hunk.removedCode[0], hunk.position, lines, parsed);
    note(line, [witness]);
  }
  return found;
}

function isMeaningful(token: Node): boolean {
  return token.isNamed || !PUNCTUATION.test(token.type);
}

/** Only the edited part of a line counts, so that a new condition does not need its old one-line body to run. */
function changedTokens(line: Line, edit: Edit | undefined, parsed: ParsedText): Node[] {
  if (!edit || indentOf(line) !== indentOf(edit.old)) return parsed.tokensIn(line);
  const tokens = parsed.tokensIn(line, differingColumns(line.text, edit.old.text));
  if (tokens.some(isMeaningful)) return tokens;
  return parsed.codeOf(line) === edit.oldCode ? [] : parsed.tokensIn(line);
}

/** The line that stands for removed code: the next of its block, or else the one before. */
function whereRemoved(removed: Line, position: number, lines: readonly Line[], parsed: ParsedText): [number, Witness] {
  const depth = indentOf(removed);
  const firstToken = (line: Line): Node | undefined => parsed.tokensIn(line)[0];
  const next = lines.slice(position).find(firstToken);
  if (next && indentOf(next) >= depth && isMeaningful(firstToken(next)!)) {
    return [next.number, parsed.witnessOf(widest(firstToken(next)!), true)];
  }
  const previous = lines.slice(0, position).findLast((line) => {
    const token = indentOf(line) <= depth ? firstToken(line) : undefined;
    return token && (isMeaningful(token) || indentOf(line) < depth);
  });
  if (!previous) return [1, "unknown"];
  if (indentOf(previous) < depth) return [previous.number, parsed.witnessOf(parsed.tokensIn(previous).at(-1)!)];
  const statement = widest(firstToken(previous)!);
  const witness = parsed.witnessOf(statement, true);
  // That a statement started does not show that what follows it ran, if it can jump.
  return [previous.number, typeof witness === "object" && JUMP.test(statement.text) ? "unknown" : witness];
}

const BODY = /^(block|statement_list|body_statement|block_body)$/;

/** The statement or clause that starts with a token. */
function widest(token: Node): Node {
  let node = token;
  while (node.parent?.parent && node.parent.startIndex === node.startIndex && !BODY.test(node.parent.type)) {
    node = node.parent;
  }
  return node;
}
