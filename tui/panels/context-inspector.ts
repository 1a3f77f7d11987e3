import type { ContextAnswer, ContextReview, ReviewedFile } from "../../src/core/ask-user.ts";
import { count } from "../../src/core/format.ts";
import { plural } from "../../src/core/text.ts";
import type { Panel, Room, Work } from "../display.ts";
import { bind, type Binding } from "../keys.ts";
import { accent, bold, clipStart, dim, dotted, hang, pad, red, type Styled, widthOf, yellow } from "../styled.ts";
import { budgetLines, type Shares, sharesOfReview, swatch, tierLabel } from "../views/budget-bar.ts";
import { NARROW } from "../views/rows.ts";
import { Selection } from "./selection.ts";

export type InspectorAnswer = ContextAnswer | { readonly action: "add" } | { readonly action: "stop" };

interface Item {
  readonly path: string;
  readonly reason: string;
  /** Absent for a file that the model will not see. */
  readonly shown?: ReviewedFile;
  readonly dropped?: true;
}

const MAX_CANDIDATES = 8;
const TIER_CELLS = 13;
const TOKEN_CELLS = 6;

/** One for all the rounds of a review, so that the selection stays put and the bar shows what moved. */
export class ContextInspector implements Panel, Work {
  readonly apart = true;
  /** When it goes on by itself, unless a key comes first. */
  startsAt: number | undefined;
  #review: ContextReview;
  #earlier: Shares | undefined;
  #answer: ((answer: InspectorAnswer) => void) | undefined;
  readonly #selection = new Selection();

  constructor(review: ContextReview) {
    this.#review = review;
  }

  open(review: ContextReview, answer: (answer: InspectorAnswer) => void): Panel {
    if (review !== this.#review) {
      const selected = this.#items()[this.#selection.index]?.path;
      [this.#earlier, this.#review] = [sharesOfReview(this.#review), review];
      // A file that is still shown keeps the selection. After a drop it stays where it is, on the next file.
      const moved = review.files.findIndex(({ path }) => path === selected);
      this.#selection.index = moved >= 0
        ? moved
        : Math.max(0, Math.min(this.#selection.index, this.#items().length - 1));
    }
    this.#answer = answer;
    return this;
  }

  view(room: Room): Styled[] {
    const { columns, rows } = room;
    const { files, used, available, problems } = this.#review;
    const items = this.#items();
    const heading = dotted(
      bold("What the model will see"),
      dim(`${plural(files.length, "file")}, ${count(used)} of ${plural(available, "token")}`),
      this.#state(),
    );
    const budget = budgetLines(sharesOfReview(this.#review), room, this.#earlier);
    const roomy = rows >= 16;
    const top = [heading, ...roomy ? [...budget, ""] : budget.slice(0, 1)];
    const selected = items[this.#selection.index];
    const why = selected && roomy ? hang("  ", dim([`${selected.path}: `, selected.reason]), columns).slice(0, 2) : [];
    const bottom = [
      ...roomy ? ["", why[0] ?? "", ...why[1] ? [why[1]] : []] : [],
      ...problems.flatMap((problem) => hang(red("✗ "), problem, columns)),
    ];
    const longest = Math.max(0, ...items.map(({ path }) => widthOf(path)));
    const widest = columns < NARROW
      ? columns - TOKEN_CELLS - 4
      : Math.floor((columns - TIER_CELLS - TOKEN_CELLS) * 0.6);
    const pathCells = Math.min(longest + 2, widest);
    const line = (item: Item, isSelected: boolean): Styled => itemLine(item, isSelected, pathCells, room);
    const list = this.#selection.view(items, rows - top.length - Math.max(bottom.length, roomy ? 3 : 0), line);
    return [...top, ...list.length > 0 ? list : [dim("  Retrieval found no file. Add one with a.")], ...bottom];
  }

  bindings(): Binding[] {
    const items = this.#items();
    const item: Item | undefined = items[this.#selection.index];
    const on = (keys: string, answer: InspectorAnswer, hint: string): Binding =>
      bind(keys, () => this.#give(answer), hint);
    const paths = item ? [item.path] : [];
    const pinning = item?.shown?.pinned
      ? on("p", { action: "change", unpin: paths }, "unpin")
      : on("p", { action: "change", pin: paths }, "pin");
    return [
      on("enter", { action: "continue" }, "start"),
      ...this.#selection.bindings(items.length),
      ...item ? [pinning] : [],
      ...item?.shown ? [on("d backspace delete", { action: "change", drop: paths }, "drop")] : [],
      on("a @", { action: "add" }, "add a file"),
      on("esc", { action: "stop" }, "stop"),
    ].map((binding) => ({ ...binding, run: () => (this.type(), binding.run()) }));
  }

  type(): void {
    this.startsAt = undefined;
  }

  #state(): Styled | undefined {
    if (!this.#answer) return dim("fitting…");
    return this.startsAt
      ? yellow(`starts in ${Math.max(1, Math.ceil((this.startsAt - Date.now()) / 1000))} s`)
      : undefined;
  }

  #give(answer: InspectorAnswer): void {
    const give = this.#answer;
    this.#answer = undefined;
    give?.(answer);
  }

  #items(): Item[] {
    const { files, dropped, candidates } = this.#review;
    return [
      ...files.map((shown) => ({
        path: shown.path,
        reason: shown.reason.replace(/pinned with --\w+/, "pinned by you"),
        shown,
      })),
      ...dropped.map((path) => ({ path, reason: "you dropped it", dropped: true as const })),
      ...candidates.filter(({ path }) => !dropped.includes(path)).slice(0, MAX_CANDIDATES),
    ];
  }
}

function itemLine({ path, reason, shown, dropped }: Item, selected: boolean, pathCells: number, room: Room): Styled {
  const name = pad([clipStart(path, pathCells - 2), shown?.pinned ? yellow(" ●") : ""], pathCells);
  const tier = shown ? tierLabel(shown.tier, room.colour) : dim(dropped ? "✗ dropped" : "  left out");
  const narrow = room.columns < NARROW;
  return [
    selected ? accent(bold(name)) : shown ? name : dim(name),
    " ",
    narrow ? shown ? swatch(shown.tier, room.colour) : dim(dropped ? "✗" : " ") : pad(tier, TIER_CELLS - 1),
    (shown ? count(shown.tokens) : "").padStart(TOKEN_CELLS),
    dim(narrow ? "" : `  ${reason}`),
  ];
}
