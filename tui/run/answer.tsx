// An answer as it streams. What is finished settles into the scrollback, so that a long one can be read from its start.
import { Box } from "ink";
import type { ReactElement } from "react";
import type { AskResult } from "../../src/answer/types.ts";
import type { CraEvent } from "../../src/core/events.ts";
import { type MarkdownBlock, markdownBlocks, type MarkdownOptions } from "../../src/present/markdown.ts";
import { dim } from "../../src/present/text.ts";
import { Markdown, rowsOf } from "../components/markdown.tsx";
import type { Display } from "../display.ts";

/** Of what an agent says beside its calls, and at its end. */
const MAX_BLOCKS = { aside: 3, last: 20 } as const;

let highlight: MarkdownOptions["highlight"];

export async function loadHighlighter(): Promise<void> {
  ({ highlight } = await import("../../src/present/highlight.ts"));
}

export function blocksOf(source: string, colour: boolean, unverified?: readonly string[]): MarkdownBlock[] {
  return markdownBlocks(source, { colour, unverified, highlight: colour ? highlight : undefined });
}

export class AnswerFlow {
  #part = 0;
  #text = "";
  #settled = 0;
  /** Those of the text up to its last line break. All but the last will stay as they are. */
  #lined: readonly MarkdownBlock[] = [];
  #room = { rows: 1, columns: 80 };
  #tail: { readonly of: string; readonly blocks: readonly MarkdownBlock[] } | undefined;

  constructor(private readonly display: Display, private readonly colour: boolean) {}

  hear(event: CraEvent): void {
    // It loads while the model reads its prompt.
    if (event.type === "model.started" && /^(ask|agent)$/.test(event.purpose)) setTimeout(this.#prepare, 20);
    else if (event.type === "answer.delta") this.#add(event.part, event.text);
    else if (event.type !== "model.completed") return;
    else if (event.purpose === "agent") this.#say(event.reply, event.tool_calls?.length ? "aside" : "last");
    else if (event.purpose === "ask" && event.tool_calls?.length) this.#settleAll(this.#text);
  }

  /** Without a result, what has come so far is kept. */
  async end(result?: AskResult): Promise<void> {
    const text = result ? result.answer : this.#text;
    if (text.includes("```")) await this.#prepare();
    this.#settleAll(text, result?.citations.filter(({ verified }) => !verified).map(({ text }) => text));
  }

  /** The last rows of what has not settled. */
  readonly view = (rows: number, columns: number): ReactElement | null => {
    this.#room = { rows, columns };
    if (this.#tail?.of !== this.#text) this.#tail = { of: this.#text, blocks: blocksOf(this.#text, this.colour) };
    const blocks = this.#tail.blocks.slice(this.#settled).slice(-rows);
    if (blocks.length === 0) return null;
    return (
      <Box
        flexDirection="column"
        flexShrink={0}
        justifyContent="flex-end"
        maxHeight={rows}
        marginTop={this.#settled > 0 ? 0 : 1}
        marginBottom={1}
        overflowY="hidden"
      >
        <Markdown blocks={blocks} />
      </Box>
    );
  };

  readonly #prepare = async (): Promise<void> => void (this.colour && await loadHighlighter().catch(() => {}));

  #add(part: number, piece: string): void {
    // The model has started over.
    if (part !== this.#part) [this.#part, this.#text, this.#settled, this.#lined] = [part, "", 0, []];
    this.#text += piece;
    if (this.colour && !highlight && this.#text.includes("```")) return;
    const end = this.#text.lastIndexOf("\n");
    if (piece.includes("\n")) this.#lined = blocksOf(this.#text.slice(0, end), this.colour);
    const waiting = this.#lined.slice(this.#settled);
    // Citations are checked at the end, and can be marked only in what has not settled. So that waits while it fits.
    const texts = [...waiting.map(({ text }) => text), "", this.#text.slice(end + 1)];
    if (waiting.length > 1 && rowsOf(texts, this.#room.columns) > this.#room.rows) this.#settle(waiting.slice(0, -1));
  }

  #settle(blocks: readonly MarkdownBlock[]): void {
    if (blocks.length === 0) return;
    const isFirst = this.#settled === 0;
    this.#settled += blocks.length;
    this.display.print(...isFirst ? [""] : [], <Markdown blocks={blocks} />);
  }

  #settleAll(text: string, unverified?: readonly string[]): void {
    const rest = blocksOf(text, this.colour, unverified).slice(this.#settled);
    [this.#text, this.#lined] = ["", []];
    this.#settle(rest);
    if (this.#settled > 0) this.display.print("");
    this.#settled = 0;
  }

  #say(reply: string, when: keyof typeof MAX_BLOCKS): void {
    const all = blocksOf(reply.trim(), this.colour);
    const blocks = all.slice(0, MAX_BLOCKS[when]);
    if (blocks.length < all.length) blocks.push({ lead: "", text: dim("…") });
    if (blocks.length === 0) return;
    if (when === "last") return this.display.print("", <Markdown blocks={blocks} />, "");
    this.display.print(<Markdown blocks={blocks.map((block) => ({ ...block, text: dim(block.text) }))} />);
  }
}
