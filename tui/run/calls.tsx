// A model's tool calls: each as one line, and the list in which one is opened.
import { Box } from "ink";
import type { ReactElement } from "react";
import type { CraEvent, EventOf } from "../../src/core/events.ts";
import { oneLine } from "../../src/core/format.ts";
import { splitLines } from "../../src/core/text.ts";
import { bold, cyan, dim, DOT, red, type Text, yellow } from "../../src/present/text.ts";
import { Quoted } from "../components/layout.tsx";
import { Line, widthOf } from "../components/line.tsx";
import { List, listKeys } from "../components/list.tsx";
import { Panel } from "../components/panel.tsx";
import { detailIndent, few, MARKS, NARROW, Row } from "../components/row.tsx";
import { bind, type Binding } from "../hooks/keys.ts";
import { useRoom } from "../hooks/room.ts";
import { useOwnStore } from "../hooks/store.ts";
import type { Asking } from "../panels/ask.tsx";

export type Call = Pick<EventOf<"tool.completed">, "name" | "subject" | "status" | "summary" | "output"> & {
  readonly duration_ms?: number;
  readonly given?: Readonly<Record<string, unknown>>;
};

const KEPT_CALLS = 300;
const STATUS_MARKS = { done: MARKS.done, failed: MARKS.failed, invalid: MARKS.failed, stopped: MARKS.warning } as const;
const NAME_CHARS = 9;

/** The latest calls, which outlast their turn. */
export class Calls {
  #all: Call[] = [];
  #given: Call["given"];

  get count(): number {
    return this.#all.length;
  }

  hear(event: CraEvent): void {
    if (event.type === "tool.started") this.#given = event.arguments;
    else if (event.type === "tool.completed") this.add({ ...event, given: this.#given });
  }

  add(call: Call): void {
    this.#all = [...this.#all.slice(1 - KEPT_CALLS), call];
  }

  /** Lets the user print one in full. `more` stand after the calls. */
  async browse({ display, signal }: Asking, ...more: Call[]): Promise<void> {
    const calls = [...this.#all, ...more];
    const chosen = await display.ask<Call | undefined>(signal, (answer) => <Browser calls={calls} onAnswer={answer} />);
    if (chosen) display.print("", <CallRow {...chosen} />, <Quoted lines={contentsOf(chosen)} wrap="hard" />, "");
  }
}

export function CallRow({ name, subject, status, summary, duration_ms }: Call): ReactElement {
  const { columns } = useRoom();
  const room = columns - detailIndent(columns) - (columns < NARROW ? name.length + 8 : 0);
  const label = oneLine(name, NAME_CHARS);
  const whole = label === name ? subject : `${name} ${subject}`;
  // What came of it matters more than the end of a long command.
  const result = oneLine(summary, Math.max(room >> 1, room - widthOf(whole) - 3));
  const about = oneLine(whole, Math.max(4, room - widthOf(result) - 3));
  const colour = status === "done" ? dim : status === "stopped" ? yellow : red;
  return (
    <Row mark={STATUS_MARKS[status]} label={label} ms={duration_ms} wrap="truncate">
      {[about, about && result && DOT, colour(result)]}
    </Row>
  );
}

function Browser({ calls, onAnswer }: { calls: readonly Call[]; onAnswer(call?: Call): void }): ReactElement {
  const { rows } = useRoom();
  const [{ index }, store] = useOwnStore({ index: calls.length - 1 });
  const keys = (): Binding[] => [
    ...listKeys(store, calls.length),
    bind("enter ctrl+o", () => onAnswer(calls[store.get().index]), "print it whole"),
    bind("esc", () => onAnswer(), "back"),
  ];
  const height = Math.max(2, Math.floor(rows * 0.35));
  const preview = few(contentsOf(calls[index], 400), height, "more line");
  return (
    <Panel keys={keys}>
      <Line>{bold("Open a call")}</Line>
      <List items={calls} index={index} maxRows={Math.max(3, Math.floor(rows * 0.3))}>
        {({ name, subject, status, summary }, selected) => (
          <Line fill wrap="truncate">
            {[STATUS_MARKS[status], " ", (selected ? cyan : bold)(name), ` ${subject}`, summary && [DOT, dim(summary)]]}
          </Line>
        )}
      </List>
      <Box flexDirection="column" flexShrink={0} height={height} marginY={rows > 16 ? 1 : 0}>
        <Quoted lines={preview} />
      </Box>
    </Panel>
  );
}

/** Its arguments, but for the one that its line shows whole, and then its answer. */
function contentsOf({ given = {}, subject, output }: Call, widest: number = Infinity): Text[] {
  const lines = (text: string): string[] => splitLines(text).map((line) => line.slice(0, widest));
  const named = Object.entries(given).filter(([, value]) => value !== subject || subject.length > 30)
    .flatMap(([name, value]): Text[] => {
      const text = lines(typeof value === "string" ? value : JSON.stringify(value) ?? "");
      return text.length > 1 ? [dim(`${name}:`), ...text.map((line) => `  ${line}`)] : [[dim(`${name}: `), text]];
    });
  return [...named, ...named.length > 0 ? [""] : [], ...lines(output)];
}
