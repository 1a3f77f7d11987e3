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
  readonly isMultiline?: boolean;
  readonly enterHint?: string;
  /** Beside its own. */
  readonly keys?: readonly Binding[];
  /** What Esc does; it answers with undefined. */
  readonly escapeHint?: string;
}

interface TextFieldProps extends Field {
  /** Stands beside the message. */
  readonly aside?: string;
  onAnswer(text: string | undefined): void;
}

export function TextField(props: TextFieldProps): ReactElement {
  const { message, aside, help, offered, placeholder, check, enterHint = "confirm", escapeHint = "back", onAnswer } =
    props;
  const [{ buffer, problem }, store] = useOwnStore({ buffer: bufferOf(offered), problem: "" });
  const edit = (buffer: TextBuffer): void => store.update({ buffer, problem: "" });
  const type = (text: string): void => edit(inserted(store.get().buffer, text));
  const submit = (): void => {
    const text = textOf(store.get().buffer).trim();
    const problem = check?.(text);
    if (problem) store.update({ problem });
    else onAnswer(text);
  };
  const keys = (): Binding[] => [
    bind("enter", submit, enterHint),
    ...props.isMultiline ? [bind("ctrl+j alt+enter shift+enter", () => type("\n"), "new line")] : [],
    bind("esc", () => onAnswer(undefined), escapeHint),
    ...props.keys ?? [],
    ...editingKeys(store.get().buffer, edit),
  ];
  return (
    <Panel keys={keys} onText={type}>
      <Line>{dotted(bold(message), aside && dim(aside))}</Line>
      {help && <Line>{dim(help)}</Line>}
      <TextInput buffer={buffer} lead={cyan("❯ ")} placeholder={placeholder} />
      {problem && <Hanging lead={red("✗ ")}>{red(problem)}</Hanging>}
      <Line />
    </Panel>
  );
}
