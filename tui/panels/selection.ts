import { bind, type Binding } from "../keys.ts";
import { accent, dim, type Styled } from "../styled.ts";

const PAGE = 10;

/** The place in a list that may be longer than its room. */
export class Selection {
  index = 0;
  #first = 0;

  bindings(count: number, hint: string | undefined = count > 1 ? "move" : undefined): Binding[] {
    const size = Math.max(1, count);
    return [
      bind("up ctrl+p", () => this.index = (this.index + size - 1) % size, hint),
      bind("down ctrl+n", () => this.index = (this.index + 1) % size, hint),
      bind("pageup", () => this.index = Math.max(0, this.index - PAGE)),
      bind("pagedown", () => this.index = Math.min(size - 1, this.index + PAGE)),
    ];
  }

  /** At most `rows` lines, among them the selected item's. */
  view<T>(items: readonly T[], rows: number, line: (item: T, selected: boolean) => Styled): Styled[] {
    const scrolls = items.length > rows && rows > 2;
    const shown = Math.max(1, scrolls ? rows - 1 : rows);
    this.#first = Math.max(0, this.index - shown + 1, Math.min(this.#first, this.index, items.length - shown));
    const lines = items.slice(this.#first, this.#first + shown).map((item, row): Styled => {
      const selected = this.#first + row === this.index;
      return [selected ? accent("❯ ") : "  ", line(item, selected)];
    });
    const [above, below] = [this.#first, items.length - this.#first - shown];
    const more = [above > 0 && `↑ ${above} more`, below > 0 && `↓ ${below} more`].filter(Boolean).join("  ");
    return scrolls ? [...lines, dim(`  ${more}`)] : lines;
  }
}
