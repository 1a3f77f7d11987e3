import { Box, useInput } from "ink";
import { type ReactElement, useEffect } from "react";
import wrapAnsi from "wrap-ansi";
import type { ContextAnswer, ContextReview, ReviewedFile } from "../../src/core/ask-user.ts";
import { count } from "../../src/core/format.ts";
import { plural } from "../../src/core/text.ts";
import { bold, cyan, dim, dotted, red, yellow } from "../../src/present/text.ts";
import { BudgetBar, legendOf, type Shares, sharesOfReview, swatch, tierLabel } from "../components/budget-bar.tsx";
import { Hanging, Lines } from "../components/layout.tsx";
import { harmless, Line, widthOf } from "../components/line.tsx";
import { List, listKeys } from "../components/list.tsx";
import { Panel } from "../components/panel.tsx";
import { NARROW } from "../components/row.tsx";
import { bind, type Binding } from "../hooks/keys.ts";
import { useNow, useRoom } from "../hooks/room.ts";
import { type Store, useStore } from "../hooks/store.ts";

export type InspectorAnswer = ContextAnswer | { readonly action: "add" } | { readonly action: "stop" };

/** It lasts through all the rounds of a review, so that the selection stays put and the bar shows what moved. */
export interface Inspection {
  readonly review: ContextReview;
  readonly earlier?: Shares;
  readonly index: number;
  /** When it goes on by itself, unless a key comes first. */
  readonly startsAt?: number;
}

interface InspectorProps {
  readonly inspection: Store<Inspection>;
  /** Absent while the context is fitted again. */
  onAnswer?(answer: InspectorAnswer): void;
}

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
/** With fewer rows, the list needs those of the legend. */
const ROOMY = 18;
/** With less room beside the files, their reasons stand under them. */
const REASON_CELLS = 32;
const REASON_INDENT = 2;

/** A file that is still shown keeps the selection. After a drop it stays where it is, on the next file. */
export function nextRound({ review: last, index }: Inspection, review: ContextReview): Inspection {
  const selected = itemsOf(last)[index]?.path;
  const moved = review.files.findIndex(({ path }) => path === selected);
  const kept = Math.max(0, Math.min(index, itemsOf(review).length - 1));
  return { review, earlier: sharesOfReview(last), index: moved >= 0 ? moved : kept };
}

export function ContextInspector({ inspection, onAnswer }: InspectorProps): ReactElement {
  const { columns, rows, colour } = useRoom();
  const { review, earlier, index, startsAt } = useStore(inspection);
  const now = useNow(!!startsAt);
  useInput(() => inspection.update({ startsAt: undefined }));
  useEffect(() => void (startsAt && now >= startsAt && onAnswer?.({ action: "continue" })));
  const { files, used, available, problems, isWeak, hasMap } = review;
  const [items, shares, roomy] = [itemsOf(review), sharesOfReview(review), rows >= ROOMY];
  const heading = dotted(
    bold("What the model will see"),
    dim(
      `${plural(files.length, "file")}${hasMap ? " and a map" : ""}, ${count(used)} of ${plural(available, "token")}`,
    ),
    !!isWeak && yellow("weak evidence"),
    !onAnswer && dim("fitting…"),
    !!startsAt && yellow(`starts in ${Math.max(1, Math.ceil((startsAt - now) / 1000))} s`),
  );
  const figures = (columns < NARROW ? 1 : TIER_CELLS - 1) + TOKEN_CELLS + 3;
  const pathCells = Math.min(Math.max(0, ...items.map(({ path }) => widthOf(path))) + 2, columns - figures);
  const beside = columns - figures - pathCells - 2;
  const isBeside = beside >= REASON_CELLS;
  const reasonOf = ({ reason }: Item): string[] =>
    wrapAnsi(harmless(reason), isBeside ? beside : columns - 2 - REASON_INDENT, { hard: true }).split("\n");
  return (
    <Panel keys={() => keysOf({ inspection, onAnswer })}>
      <Line wrap="truncate">{heading}</Line>
      <BudgetBar shares={shares} legend={roomy ? legendOf(shares, colour, earlier) : []} />
      {roomy && <Line />}
      <List items={items} index={index} heightOf={(item) => reasonOf(item).length + (isBeside ? 0 : 1)}>
        {(item, selected) => (
          <Box flexDirection={isBeside ? "row" : "column"}>
            <ItemCells item={item} selected={selected} pathCells={pathCells} />
            <Box flexDirection="column" flexShrink={0}>
              <Lines lines={reasonOf(item).map(dim)} indent={REASON_INDENT} wrap="truncate" />
            </Box>
          </Box>
        )}
      </List>
      {items.length === 0 && <Line paddingLeft={2}>{dim("Retrieval found no file. Add one with a.")}</Line>}
      {roomy && <Line />}
      {problems.map((problem) => <Hanging key={problem} lead={red("✗ ")}>{problem}</Hanging>)}
    </Panel>
  );
}

function ItemCells({ item, selected, pathCells }: { item: Item; selected: boolean; pathCells: number }): ReactElement {
  const { columns, colour } = useRoom();
  const { path, shown, dropped } = item;
  const narrow = columns < NARROW;
  const name = [selected ? cyan(bold(path)) : shown ? path : dim(path), shown?.pinned ? yellow(" ●") : ""];
  const absence = narrow ? (dropped ? "✗" : "") : (dropped ? "✗ dropped" : "  left out");
  const tier = shown ? (narrow ? swatch : tierLabel)(shown.tier, colour) : dim(absence);
  return (
    <Box flexShrink={0}>
      <Line wrap="truncate-start" width={pathCells} marginRight={1}>{name}</Line>
      <Line width={narrow ? 1 : TIER_CELLS - 1}>{tier}</Line>
      <Line minWidth={TOKEN_CELLS} justifyContent="flex-end">{shown ? count(shown.tokens) : ""}</Line>
    </Box>
  );
}

function keysOf({ inspection, onAnswer }: InspectorProps): Binding[] {
  const { review, index } = inspection.get();
  const items = itemsOf(review);
  const item = items.at(index);
  const on = (keys: string, answer: InspectorAnswer, hint: string): Binding =>
    bind(keys, () => onAnswer?.(answer), hint);
  const paths = item ? [item.path] : [];
  const pinning = item?.shown?.pinned
    ? on("p", { action: "change", unpin: paths }, "unpin")
    : on("p", { action: "change", pin: paths }, "pin");
  return [
    on("enter", { action: "continue" }, "start"),
    ...listKeys(inspection, items.length),
    ...item ? [pinning] : [],
    ...item?.shown ? [on("d backspace delete", { action: "change", drop: paths }, "drop")] : [],
    on("a @", { action: "add" }, "add a file"),
    on("esc", { action: "stop" }, "stop"),
  ];
}

function itemsOf({ files, dropped, candidates }: ContextReview): Item[] {
  return [
    ...files.map((shown) => ({ ...shown, reason: shown.reason.replace(/pinned with --\w+/, "pinned by you"), shown })),
    ...dropped.map((path) => ({ path, reason: "you dropped it", dropped: true as const })),
    ...candidates.filter(({ path }) => !dropped.includes(path)).slice(0, MAX_CANDIDATES),
  ];
}
