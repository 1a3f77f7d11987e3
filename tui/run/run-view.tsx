// The stage that is running, what streams in under it, and the budget.
import type { ReactElement } from "react";
import { duration } from "../../src/core/format.ts";
import { plural, splitLines } from "../../src/core/text.ts";
import { bold, dim, dotted, type Text } from "../../src/present/text.ts";
import { BudgetBar, legendOf } from "../components/budget-bar.tsx";
import { Lines, Quoted } from "../components/layout.tsx";
import { Line, widthOf } from "../components/line.tsx";
import { Panel } from "../components/panel.tsx";
import { detailIndent, progressText, Row, spinner } from "../components/row.tsx";
import type { Binding } from "../hooks/keys.ts";
import { type Room, useNow, useRoom } from "../hooks/room.ts";
import { type Store, useStore } from "../hooks/store.ts";
import { callProgress } from "./model-call.ts";
import type { Activity, RunState } from "./run-state.ts";

const NARROWEST_WINDOW = 35;
/** The gap, and the status and key hints as a narrow window rewraps them. */
const FOOTER_ROWS = 4;

export function RunView({ run, keys }: { run: Store<RunState>; keys?(): readonly Binding[] }): ReactElement {
  const room = useRoom();
  const { columns, rows, colour } = room;
  const now = useNow();
  const state = useStore(run);
  const status = dotted(
    state.attempt && bold(state.attempt),
    dim(duration(now - state.startedAt)),
    state.spent > 0 && dim(`${plural(state.spent, "token")} spent`),
  );
  const { shares, earlier, pruned = [] } = state.budget ?? {};
  const legend = shares ? legendOf(shares, colour, earlier) : [];
  const legendWidth = widthOf(legend) + 2 * legend.length;
  const roomy = rows >= 18 && Math.ceil(legendWidth / columns) + pruned.length < rows >> 2;
  const widths = [
    detailIndent(columns) + widthOf(doingOf(state.activity, now, columns)),
    ...shares ? [columns] : [],
    ...shares && roomy ? [legendWidth, ...pruned.map(widthOf)] : [],
  ];
  return (
    <Panel joined keys={keys}>
      <ActivityRow activity={state.activity} now={now} />
      <Quoted lines={lastThatFit(streamOf(state, columns), widths, room)} />
      <Line />
      {shares && <BudgetBar shares={shares} legend={roomy ? legend : []} />}
      {roomy && <Lines lines={pruned} indent={2} wrap="truncate" />}
      <Line paddingLeft={2} wrap="truncate">{status}</Line>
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
function lastThatFit(lines: readonly Text[], widths: readonly number[], { columns, rows }: Room): readonly Text[] {
  const narrow = Math.min(columns, Math.max(NARROWEST_WINDOW, columns / 3));
  const height = (width: number): number => Math.max(1, Math.ceil(width / narrow));
  const left = widths.reduce((left, width) => left - height(width), rows - FOOTER_ROWS);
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
