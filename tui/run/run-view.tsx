// The stage that is running, what streams in under it, the input for corrections, and the budget.
import type { ReactElement } from "react";
import { duration } from "../../src/core/format.ts";
import { plural, splitLines } from "../../src/core/text.ts";
import { bold, dim, dotted, type Text } from "../../src/present/text.ts";
import { BudgetBar, legendOf } from "../components/budget-bar.tsx";
import { Lines, Quoted, Rule } from "../components/layout.tsx";
import { Line, widthOf } from "../components/line.tsx";
import { hintsOf, Panel } from "../components/panel.tsx";
import { detailIndent, progressText, Row, spinner } from "../components/row.tsx";
import type { Binding } from "../hooks/keys.ts";
import { type Room, useNow, useRoom } from "../hooks/room.ts";
import { type Store, useStore } from "../hooks/store.ts";
import { callProgress } from "./model-call.ts";
import type { Activity, RunState } from "./run-state.ts";
import { type Steering, SteeringInput } from "./steering.tsx";

const NARROWEST_WINDOW = 35;
/** The gap, and one to spare. */
const FOOTER_ROWS = 2;

interface RunViewProps {
  readonly run: Store<RunState>;
  readonly steering?: Steering;
  keys?(): readonly Binding[];
  /** What there is of an answer, in at most so many rows. */
  answer?(rows: number, columns: number): ReactElement | null;
}

export function RunView({ run, keys, steering, answer }: RunViewProps): ReactElement {
  const room = useRoom();
  const { columns, rows, colour } = room;
  const now = useNow();
  const state = useStore(run);
  // The hints follow what is typed.
  useStore<object>(steering?.draft ?? run);
  const status = dotted(
    (state.step ?? state.attempt) && bold(state.step ?? state.attempt!),
    dim(duration(now - state.startedAt)),
    state.step && state.patchTotals,
    state.spent > 0 && dim(`${plural(state.spent, "token")} spent`),
  );
  const { shares, earlier, pruned = [] } = state.budget ?? {};
  const isAnswering = state.activity.call?.purpose === "ask" && !!state.activity.call.reply;
  const legend = shares ? legendOf(shares, colour, earlier) : [];
  const legendWidth = widthOf(legend) + 2 * legend.length;
  const roomy = !isAnswering && rows >= 18 && Math.ceil(legendWidth / columns) + pruned.length < rows >> 2;
  // In a low window, a full row would cost the stream too much of its room.
  const ruleWidth = rows >= 18 ? columns : Math.min(columns, widthOf(status) + 6);
  const widths = [
    detailIndent(columns) + widthOf(doingOf(state.activity, now, columns)),
    ...steering ? [...steering.notes, steering.typed.slice(0, 3 * columns)].map(widthOf) : [],
    ...shares && !isAnswering ? [columns] : [],
    ...shares && roomy ? [legendWidth, ...pruned.map(widthOf)] : [],
    ruleWidth,
    widthOf(dotted(...hintsOf(keys?.() ?? []))),
  ];
  return (
    <Panel joined keys={keys} onText={steering?.type}>
      {answer?.(fullRowsThatFit(widths, room), columns)}
      <ActivityRow activity={state.activity} now={now} />
      {!isAnswering && <Quoted lines={lastThatFit(streamOf(state, columns), widths, room)} />}
      <Line />
      {steering && <SteeringInput steering={steering} />}
      <Rule columns={ruleWidth}>{status}</Rule>
      {shares && !isAnswering && <BudgetBar shares={shares} legend={roomy ? legend : []} />}
      {roomy && <Lines lines={pruned} indent={2} wrap="truncate" />}
    </Panel>
  );
}

/** Its time is shown from the first second on, so that short stages do not flicker. */
export function ActivityRow({ activity, now }: { activity: Activity; now: number }): ReactElement {
  const ms = now - activity.since;
  const doing = doingOf(activity, now, useRoom().columns);
  return <Row mark={spinner(now)} label={activity.label} ms={ms < 1000 ? undefined : ms}>{doing}</Row>;
}

function doingOf({ call, progress, voters, votesCast = 0, detail = "" }: Activity, now: number, columns: number): Text {
  if (voters) return `${votesCast} of ${plural(voters, "vote")} in`;
  return call ? callProgress(call, now) : progress ? progressText(progress, columns) : detail;
}

function streamOf({ activity: { call, progress, runsCheck }, lastOutput }: RunState, columns: number): Text[] {
  const downloading = progress?.unit === "bytes" ? progress.label : "";
  const text = call ? call.reply || call.reasoning : runsCheck ? lastOutput : downloading;
  // A minified file may have a line of megabytes, which is not worth measuring.
  const lines = splitLines(text.slice(-20_000)).map((line) => line.slice(0, 4 * columns));
  return call?.reply && !call.recites ? lines : lines.map(dim);
}

/**
 * A window that narrows rewraps the frame, and what that pushes off the screen can never be erased. So a stream shows
 * only as many lines as would still fit in a much narrower one, beside other lines of these widths.
 */
export function lastThatFit(lines: readonly Text[], widths: readonly number[], room: Room): readonly Text[] {
  const { columns, rows } = room;
  const { height, left } = whenNarrow(widths, room);
  // Rows that the stream once filled stay below the frame when it shrinks, so they count in full.
  const most = Math.max(1, Math.min(Math.floor(left * 0.6), Math.ceil(rows * 0.4)));
  const recent = lines.slice(-most);
  let growth = 0;
  const tooMany = recent.findLastIndex((line) => {
    growth += height(Math.min(columns, widthOf(line) + 4)) - 1;
    return growth > left - most;
  });
  return recent.slice(Math.min(tooMany + 1, recent.length - 1));
}

/** The same for prose, whose rows are all full. */
function fullRowsThatFit(widths: readonly number[], room: Room): number {
  const { height, left } = whenNarrow(widths, room);
  return Math.max(1, Math.floor((left - 1) / height(room.columns)));
}

/** The rows that a line of some width would then take, and those that the lines of `widths` would leave. */
function whenNarrow(
  widths: readonly number[],
  { columns, rows }: Room,
): { height(width: number): number; left: number } {
  const narrow = Math.min(columns, Math.max(NARROWEST_WINDOW, columns / 3));
  const height = (width: number): number => Math.max(1, Math.ceil(width / narrow));
  return { height, left: widths.reduce((left, width) => left - height(width), rows - FOOTER_ROWS) };
}
