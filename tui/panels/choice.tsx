import type { ReactElement } from "react";
import { bold, cyan, dim, dotted, type Text } from "../../src/present/text.ts";
import { Lines } from "../components/layout.tsx";
import { Line } from "../components/line.tsx";
import { List, listKeys, Noted } from "../components/list.tsx";
import { Panel } from "../components/panel.tsx";
import { bind, type Binding } from "../hooks/keys.ts";
import { useOwnStore } from "../hooks/store.ts";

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
  readonly details?: readonly Text[];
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
  const [{ index }, store] = useOwnStore({ index: initial });
  const keys = (): Binding[] => [
    ...listKeys(store, options.length),
    bind("enter", () => onAnswer(options[store.get().index].value), "choose"),
    bind("esc", () => onAnswer(undefined), escapeHint),
    ...options.flatMap(({ key, value }) => key ? [bind(key, () => onAnswer(value))] : []),
  ];
  return (
    <Panel keys={keys}>
      <Line>{dotted(bold(title), aside && dim(aside))}</Line>
      {details.length > 0 && <Lines lines={[...details, ""]} />}
      <List items={options} index={index}>
        {({ key, label, note = "" }, selected) => (
          <>
            {key && <Line width={2}>{dim(key)}</Line>}
            <Noted label={selected ? cyan(bold(label)) : label} note={note} among={options} wrap="truncate" />
          </>
        )}
      </List>
      <Line />
    </Panel>
  );
}
