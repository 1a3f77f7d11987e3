import { Box } from "ink";
import { type ReactElement, type ReactNode, useRef } from "react";
import { cyan, dim, type Text } from "../../src/present/text.ts";
import { bind, type Binding } from "../hooks/keys.ts";
import { useFit, useRoom } from "../hooks/room.ts";
import type { Store } from "../hooks/store.ts";
import { Line, widthOf, type Wrap } from "./line.tsx";

const PAGE = 10;

export function listKeys(store: Pick<Store<{ index: number }>, "get" | "update">, count: number): Binding[] {
  const { index } = store.get();
  const size = Math.max(1, count);
  const hint = count > 1 ? "move" : undefined;
  return [
    bind("up ctrl+p", () => store.update({ index: (index + size - 1) % size }), hint),
    bind("down ctrl+n", () => store.update({ index: (index + 1) % size }), hint),
    bind("pageup", () => store.update({ index: Math.max(0, index - PAGE) })),
    bind("pagedown", () => store.update({ index: Math.min(size - 1, index + PAGE) })),
  ];
}

interface ListProps<Item> {
  readonly items: readonly Item[];
  readonly index: number;
  readonly maxRows?: number;
  /** In rows; one by default. */
  heightOf?(item: Item): number;
  /** The cells of one item. */
  children(item: Item, selected: boolean): ReactNode;
}

/** Scrolls to keep the selected item in view. */
export function List<Item>(props: ListProps<Item>): ReactElement {
  const { items, index, maxRows = Infinity, heightOf = () => 1, children } = props;
  const tops = items.reduce((tops, item) => (tops.push(tops.at(-1)! + heightOf(item)), tops), [0]);
  const total = tops.at(-1)!;
  const wanted = Math.min(total, maxRows);
  const { ref, rows } = useFit(wanted);
  const scrolls = total > rows && rows > 2 && items.length > 1;
  const room = scrolls ? rows - 1 : rows;
  /** The first item from which all up to `end` fit. */
  const firstFor = (end: number): number => tops.findIndex((top) => top >= tops[Math.min(end, items.length)] - room);
  const scroll = useRef(0);
  const latest = Math.min(scroll.current, firstFor(items.length));
  const first = scroll.current = Math.min(index, Math.max(firstFor(index + 1), latest));
  const shown = Math.max(1, tops.findLastIndex((top) => top <= tops[first] + room) - first);
  const below = items.length - first - shown;
  const more = [first > 0 && `↑ ${first} more`, below > 0 && `↓ ${below} more`].filter(Boolean).join("  ");
  return (
    <Box ref={ref} flexDirection="column" height={wanted} minHeight={Math.min(1, wanted)} overflowY="hidden">
      {items.slice(first, first + shown).map((item, row) => (
        <Box key={row} flexShrink={0}>
          <Line width={2}>{first + row === index ? cyan("❯") : ""}</Line>
          {children(item, first + row === index)}
        </Box>
      ))}
      {scrolls && <Line paddingLeft={2} wrap="truncate">{dim(more)}</Line>}
    </Box>
  );
}

/** An item's cells. The notes line up behind all the labels that leave them half of the window. */
export function Noted(
  { label, note, among, wrap }: { label: Text; note: string; among: readonly { label: Text }[]; wrap: Wrap },
): ReactElement {
  const { columns } = useRoom();
  const aligned = Math.min(Math.max(...among.map(({ label }) => widthOf(label))), columns >> 1);
  return (
    <>
      <Line wrap={wrap} width={Math.min(Math.max(aligned, widthOf(label)), columns - 4)}>{label}</Line>
      <Line fill wrap={wrap} marginLeft={2}>{dim(note)}</Line>
    </>
  );
}
