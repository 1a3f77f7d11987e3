import type { ReactElement } from "react";
import type { TextQuestion } from "../../src/present/questions.ts";
import { bold, cyan, dim, dotted, red } from "../../src/present/text.ts";
import { Hanging } from "../components/layout.tsx";
import { Line } from "../components/line.tsx";
import { Panel } from "../components/panel.tsx";
import { TextInput } from "../components/text-input.tsx";
import { bind, type Binding } from "../hooks/keys.ts";
import { useOwnStore } from "../hooks/store.ts";
import { bufferOf, editingKeys, inserted, type TextBuffer, textOf } from "../text-buffer.ts";

export interface Field extends TextQuestion {
  /** Stands under the message. */
  readonly help?: string;
  readonly placeholder?: string;
  /** What Esc does; it answers with undefined. */
  readonly escapeHint?: string;
}

interface TextFieldProps extends Field {
  /** Stands beside the message. */
  readonly aside?: string;
  onAnswer(text: string | undefined): void;
}

export function TextField(props: TextFieldProps): ReactElement {
  const { message, aside, help, offered, placeholder, check, escapeHint = "back", onAnswer } = props;
  const [{ buffer, problem }, store] = useOwnStore({ buffer: bufferOf(offered), problem: "" });
  const edit = (buffer: TextBuffer): void => store.update({ buffer, problem: "" });
  const submit = (): void => {
    const text = textOf(store.get().buffer).trim();
    const problem = check?.(text);
    if (problem) store.update({ problem });
    else onAnswer(text);
  };
  const keys = (): Binding[] => [
    bind("enter", submit, "confirm"),
    bind("esc", () => onAnswer(undefined), escapeHint),
    ...editingKeys(store.get().buffer, edit),
  ];
  return (
    <Panel keys={keys} onText={(text) => edit(inserted(store.get().buffer, text))}>
      <Line>{dotted(bold(message), aside && dim(aside))}</Line>
      {help && <Line>{dim(help)}</Line>}
      <TextInput buffer={buffer} lead={cyan("❯ ")} placeholder={placeholder} />
      {problem && <Hanging lead={red("✗ ")}>{red(problem)}</Hanging>}
      <Line />
    </Panel>
  );
}
