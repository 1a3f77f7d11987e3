import { bind, type Binding } from "../keys.ts";
import { CARET, caretColumn, dim, graphemes, type Styled, widthOf, wrap } from "../styled.ts";

/** Far more than any grapheme takes, and it keeps a key's cost apart from the size of a paste. */
const NEARBY = 64;

/** Text with a caret, and the keys that shells have taught everyone. */
export class TextBuffer {
  before = "";
  after = "";

  constructor(text: string = "") {
    this.before = text;
  }

  get text(): string {
    return this.before + this.after;
  }

  set text(text: string) {
    [this.before, this.after] = [text, ""];
  }

  insert(text: string): void {
    this.before += text;
  }

  bindings(): Binding[] {
    const character = { back: () => lengthOf(this.before.slice(-NEARBY), -1), on: () => lengthOf(this.after, 0) };
    const word = {
      back: () => /(?:[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+)?\s*$/u.exec(this.before.slice(-4 * NEARBY))![0].length,
      on: () => /^\s*(?:[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+)?/u.exec(this.after)![0].length,
    };
    return [
      bind("left ctrl+b", () => this.#move(-character.back())),
      bind("right ctrl+f", () => this.#move(character.on())),
      bind("ctrl+left alt+left alt+b", () => this.#move(-word.back())),
      bind("ctrl+right alt+right alt+f", () => this.#move(word.on())),
      bind("home ctrl+a", () => this.#move(-this.#toLineStart())),
      bind("end ctrl+e", () => this.#move(this.#toLineEnd())),
      bind("backspace", () => this.#erase(-character.back())),
      bind("delete ctrl+d", () => this.#erase(character.on())),
      bind("ctrl+w alt+backspace", () => this.#erase(-word.back())),
      bind("alt+d", () => this.#erase(word.on())),
      bind("ctrl+u", () => this.#erase(-this.#toLineStart())),
      bind("ctrl+k", () => this.#erase(this.#toLineEnd())),
    ];
  }

  /** False when there is no line in that direction. */
  moveLine(direction: -1 | 1): boolean {
    if (!(direction < 0 ? this.before : this.after).includes("\n")) return false;
    const column = graphemes(this.before.slice(this.before.length - this.#toLineStart())).length;
    this.#move(direction < 0 ? -this.#toLineStart() - 1 : this.#toLineEnd() + 1);
    this.#move(-this.#toLineStart());
    this.#move(graphemes(this.after.slice(0, this.#toLineEnd())).slice(0, column).join("").length);
    return true;
  }

  /** The rows around the caret, beside `lead`. */
  view(lead: Styled, placeholder: string, columns: number, rows: number): Styled[] {
    if (!this.text) return [[lead, CARET, dim(placeholder)]];
    const indent = widthOf(lead);
    const reach = columns * rows;
    // Cut at a multiple of the reach, so that the rows of one huge line do not shift with every key.
    const head = this.before.slice(Math.max(0, Math.floor(this.before.length / reach - 1) * reach));
    const all = wrap([head, CARET, this.after.slice(0, reach)], Math.max(2, columns - indent - 1));
    const caretRow = all.findIndex((line) => caretColumn(line) !== undefined);
    const first = Math.max(0, Math.min(caretRow - (rows >> 1), all.length - rows));
    return all.slice(first, first + rows).map((line, row) => {
      const more = row === 0 && first > 0 ? "↑" : row === rows - 1 && first + rows < all.length ? "↓" : "";
      return [first + row === 0 ? lead : dim(more.padEnd(indent)), line];
    });
  }

  #toLineStart(): number {
    return this.before.length - this.before.lastIndexOf("\n") - 1;
  }

  #toLineEnd(): number {
    return (this.after + "\n").indexOf("\n");
  }

  #move(distance: number): void {
    const [text, at] = [this.text, this.before.length + distance];
    [this.before, this.after] = [text.slice(0, at), text.slice(at)];
  }

  #erase(distance: number): void {
    if (distance < 0) this.before = this.before.slice(0, distance);
    else this.after = this.after.slice(distance);
  }
}

function lengthOf(text: string, grapheme: number): number {
  return graphemes(text.slice(0, NEARBY)).at(grapheme)?.length ?? 0;
}
