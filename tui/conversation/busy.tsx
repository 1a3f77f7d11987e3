import type { ReactElement } from "react";
import { dim, type Text } from "../../src/present/text.ts";
import { Quoted } from "../components/layout.tsx";
import { Line } from "../components/line.tsx";
import { Panel } from "../components/panel.tsx";
import { bind } from "../hooks/keys.ts";
import { useNow, useRoom } from "../hooks/room.ts";
import { attentionOf, type Visit } from "../run/host.tsx";
import { ActivityRow, lastThatFit } from "../run/run-view.tsx";

interface Job {
  readonly label: string;
  readonly detail: string;
  /** What Esc does, if anything. It aborts the signal that the work is given. */
  readonly escapeHint?: string;
  /** The latest lines of its output. */
  lines?(): readonly Text[];
}

/** Shows a command at work, and rings if that took long. */
export async function busy<T>(visit: Visit, job: Job, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const [stopping, attention] = [new AbortController(), attentionOf(visit)];
  using _live = visit.display.follow(<Busy {...job} since={Date.now()} stop={() => stopping.abort()} />);
  const signal = AbortSignal.any([visit.signal, stopping.signal]);
  return await work(signal).finally(() => signal.aborted || attention.call());
}

function Busy({ label, detail, escapeHint, lines, since, stop }: Job & { since: number; stop(): void }): ReactElement {
  const room = useRoom();
  return (
    <Panel joined keys={() => escapeHint ? [bind("esc ctrl+x", stop, escapeHint)] : []}>
      <ActivityRow activity={{ label, since, detail: dim(detail) }} now={useNow()} />
      <Quoted lines={lastThatFit(lines?.() ?? [], [room.columns], room)} />
      <Line />
    </Panel>
  );
}
