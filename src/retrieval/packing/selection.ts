import type { Tier } from "../../core/events.ts";
import { countTokens } from "../../core/tokens.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import type { Span } from "../types.ts";

/** Lines to show, and why. A file takes the highest tier among its choices. */
export interface Choice {
  readonly source: SourceFile;
  readonly spans: readonly Span[];
  readonly tier: Tier;
  readonly reason: string;
}

/** All the choices of one file. Its spans are disjoint and ascending. */
export interface SelectedFile extends Choice {
  /** The line under its heading. */
  readonly note: string | undefined;
  readonly text: string;
}

const GAP_MARK: string = "⋮";
const GAP_TOKENS = 3;
const TIER_ORDER: readonly Tier[] = ["primary", "supporting", "type_context"];
const MAX_HEAD_LINES = 8;

/** The lines chosen so far, and what they cost as they will be rendered. */
export class Selection {
  readonly choices: Choice[] = [];
  /** From the index's counts, which run a little high; `recount` makes it exact. */
  tokens: number = 0;
  /** For each file, indexed by line number, with a shown line imagined before the first and after the last. */
  readonly #shown = new Map<string, Uint8Array>();

  /** `notes` are lines that go under a file's heading. */
  constructor(private readonly notes: ReadonlyMap<string, string>, choices: readonly Choice[] = []) {
    for (const choice of choices) this.add(choice, Infinity);
  }

  /** Whether the lines from `start` to `end` are all shown, or without them whether the file is. */
  shows(path: string, start: number = 0, end: number = start): boolean {
    return this.#shown.get(path)?.subarray(start, end + 1).includes(0) === false;
  }

  /** Adds the choice if the whole then stays within `limit`. */
  add(choice: Choice, limit: number): boolean {
    const { source, spans } = choice;
    const lineCount = source.lines.length;
    const known = this.#shown.get(source.path);
    const shown = known ?? new Uint8Array(lineCount + 2).fill(1).fill(0, 1, lineCount + 1);
    let cost = known ? 0 : countTokens(this.#heading(source.path)) + GAP_TOKENS;
    const added: number[] = [];
    for (const [start, end] of spans) {
      for (let line = start; line <= Math.min(end, lineCount); line++) {
        if (shown[line]) continue;
        // A lone line splits a gap in two; one that closes a gap saves its mark.
        cost += source.lineTokens[line - 1] + (1 - shown[line - 1] - shown[line + 1]) * GAP_TOKENS;
        shown[line] = 1;
        added.push(line);
      }
    }
    if (this.tokens + cost > limit) {
      for (const line of added) shown[line] = 0;
      return false;
    }
    this.#shown.set(source.path, shown);
    this.choices.push(choice);
    this.tokens += cost;
    return true;
  }

  recount(): void {
    this.tokens = countTokens(joinFiles(this.files()));
  }

  /** Primary files first, then in the order in which they were first chosen. */
  files(): SelectedFile[] {
    const rank = ({ tier }: { tier: Tier }): number => TIER_ORDER.indexOf(tier);
    return [...Map.groupBy(this.choices, ({ source }) => source.path).values()]
      .map((choices): SelectedFile => {
        const { source, tier, reason } = choices.reduce((a, b) => rank(b) < rank(a) ? b : a);
        const spans = spansOf(source, this.#shown.get(source.path)!);
        const text = this.#heading(source.path) + renderLines(source, spans);
        return { source, tier, reason, spans, note: this.notes.get(source.path), text };
      })
      .sort((a, b) => rank(a) - rank(b));
  }

  #heading(path: string): string {
    const note = this.notes.get(path);
    return `==> ${/\p{Cc}/u.test(path) ? JSON.stringify(path) : path} <==\n${note ? `${note}\n` : ""}`;
  }
}

/** The final text can count a little more than its lines, and then the last choices go until it fits. */
export function filesWithin(
  tokens: number,
  choices: readonly Choice[],
  notes: ReadonlyMap<string, string>,
  order: (a: SelectedFile, b: SelectedFile) => number = () => 0,
): SelectedFile[] {
  for (let count = choices.length; count > 0; count--) {
    const files = new Selection(notes, choices.slice(0, count)).files().sort(order);
    if (countTokens(joinFiles(files)) <= tokens) return files;
  }
  return [];
}

export function joinFiles(files: readonly { readonly text: string }[]): string {
  return files.map(({ text }) => text).join("\n");
}

/** The heads of a definition and of all around it: a method makes no sense without its class line. */
export function headsOf({ definitions }: SourceFile, position: number): Span[] {
  const heads: Span[] = [];
  for (let definition = definitions[position]; definition; definition = definitions[definition.parent]) {
    if (definition.kind === "window" || (definition.kind === "module" && definition !== definitions[position])) {
      continue;
    }
    const { declarationLine, signatureEndLine } = definition;
    heads.push([declarationLine, Math.min(signatureEndLine, declarationLine + MAX_HEAD_LINES - 1)]);
  }
  return heads;
}

export function signatureOf(source: SourceFile, position: number, reason: string): Choice {
  return { source, spans: headsOf(source, position), tier: "type_context", reason };
}

/** A gap that costs no more than its mark is shown instead. */
function spansOf({ lines, lineTokens }: SourceFile, shown: Uint8Array): Span[] {
  const spans: [number, number][] = [];
  let gapTokens = 0;
  for (let line = 1; line <= lines.length; line++) {
    if (!shown[line]) {
      gapTokens += lineTokens[line - 1];
      continue;
    }
    if (spans.length > 0 && gapTokens <= GAP_TOKENS) spans.at(-1)![1] = line;
    else spans.push([line, line]);
    gapTokens = 0;
  }
  return spans;
}

function renderLines({ lines }: SourceFile, spans: readonly Span[]): string {
  const gapBefore = (line: number): string => line > 1 ? `${GAP_MARK}\n` : "";
  const shown = spans.map(([start, end]) => `${gapBefore(start)}${lines.slice(start - 1, end).join("\n")}\n`);
  return shown.join("") + ((spans.at(-1)?.[1] ?? 0) < lines.length ? `${GAP_MARK}\n` : "");
}
