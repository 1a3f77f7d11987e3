import type { ReactElement } from "react";
import { Lines } from "../components/layout.tsx";
import { Line, widthOf } from "../components/line.tsx";
import { List, listKeys } from "../components/list.tsx";
import { Panel } from "../components/panel.tsx";
import { bind, type Binding } from "../hooks/keys.ts";
import { useRoom } from "../hooks/room.ts";
import { useOwnStore } from "../hooks/state.ts";
import { accent, bold, dim, dotted, type Words } from "../words.ts";

export interface Option<T> {
  readonly label: string;
  readonly value: T;
  readonly note?: string;
  /** Chooses it at once. */
  readonly key?: string;
}

export interface Question<T> {
  readonly title: string;
  /** Lines between the title and the options. */
  readonly details?: readonly Words[];
  readonly options: readonly Option<T>[];
  /** The option that is selected at first. */
  readonly initial?: number;
  /** What Esc does; it answers with undefined. */
  readonly escapeHint?: string;
}

interface ChoiceProps<T> extends Question<T> {
  /** Stands beside the title. */
  readonly aside?: string;
  onAnswer(value: T | undefined): void;
}

export function Choice<T>(props: ChoiceProps<T>): ReactElement {
  const { title, aside, details = [], options, initial = 0, escapeHint = "back", onAnswer } = props;
  const { columns } = useRoom();
  const [{ index }, store] = useOwnStore({ index: initial });
  const keys = (): Binding[] => [
    ...listKeys(store, options.length),
    bind("enter", () => onAnswer(options[store.get().index].value), "choose"),
    bind("esc", () => onAnswer(undefined), escapeHint),
    ...options.flatMap(({ key, value }) => key ? [bind(key, () => onAnswer(value))] : []),
  ];
  const aligned = Math.min(Math.max(...options.map(({ label }) => widthOf(label))), columns >> 1);
  return (
    <Panel keys={keys}>
      <Line>{dotted(bold(title), aside && dim(aside))}</Line>
      {details.length > 0 && <Lines lines={[...details, ""]} />}
      <List items={options} index={index}>
        {({ key, label, note = "" }, selected) => (
          <>
            {key && <Line width={2}>{dim(key)}</Line>}
            <Line wrap="truncate" width={Math.min(Math.max(aligned, widthOf(label)), columns - 4)}>
              {selected ? accent(bold(label)) : label}
            </Line>
            <Line fill wrap="truncate" marginLeft={2}>{dim(note)}</Line>
          </>
        )}
      </List>
      <Line />
    </Panel>
  );
}
