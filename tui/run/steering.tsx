// What the user types while a turn runs: corrections, which the model is given before its next reply.
import { Box } from "ink";
import type { ReactElement } from "react";
import { splitCommand } from "../../src/app/use-cases/message.ts";
import { oneLine } from "../../src/core/format.ts";
import type { Steps } from "../../src/core/steps.ts";
import { dim, type Text, yellow } from "../../src/present/text.ts";
import type { Attention } from "../attention.ts";
import { Hanging, Lines } from "../components/layout.tsx";
import { ParkedCursor } from "../components/panel.tsx";
import { TextInput } from "../components/text-input.tsx";
import { PROMPT } from "../heading.ts";
import { bind, type Binding } from "../hooks/keys.ts";
import { useStore } from "../hooks/store.ts";
import type { TaskDraft } from "../panels/task-draft.ts";
import { bufferOf, editingKeys, type TextBuffer, textOf } from "../text-buffer.ts";

const MAX_ROWS = 3;
const QUEUED_SHOWN = 2;

export class Steering {
  #queued: string[] = [];

  /** `draft` is the editor's, so that what is not sent by the end of the turn is still there after it. */
  constructor(readonly draft: TaskDraft, private readonly steps: Steps, private readonly attention: Attention) {}

  get typed(): string {
    return textOf(this.draft.get().buffer);
  }

  /** Those that the model has not been given yet. */
  get queued(): readonly string[] {
    return this.#queued = this.steps.hasCorrections ? this.#queued : [];
  }

  /** The lines above the input. */
  get notes(): Text[] {
    const { queued } = this;
    const earlier = queued.length > QUEUED_SHOWN ? dim(` (+${queued.length - QUEUED_SHOWN} before it)`) : "";
    return [
      ...queued.slice(-QUEUED_SHOWN).map((text, at) => [yellow("queued"), at ? "" : earlier, ` ${oneLine(text, 200)}`]),
      ...splitCommand(this.typed).name ? [dim("A command waits for the turn's end.")] : [],
    ];
  }

  /** Takes the queued ones back from the model. */
  withdraw(): string {
    return this.steps.takeCorrections().join("\n");
  }

  /** Empties the input. */
  takeTyped(): string {
    const { typed } = this;
    this.draft.edit(bufferOf());
    return typed;
  }

  readonly type = (text: string): void => {
    this.draft.type(text);
    this.attention.keyPressed(true);
  };

  keys(): Binding[] {
    const { typed, draft } = this;
    const edit = (buffer: TextBuffer): void => (draft.edit(buffer), this.attention.keyPressed(!!textOf(buffer)));
    const takeBack = (): void => edit(bufferOf(this.withdraw()));
    if (!typed) return this.queued.length > 0 ? [bind("up", takeBack, "take back")] : [];
    return [
      ...splitCommand(typed).name ? [] : [bind("enter", this.#send, "queue")],
      bind("ctrl+j alt+enter shift+enter", () => this.type("\n")),
      ...editingKeys(draft.get().buffer, edit),
    ];
  }

  readonly #send = (): void => {
    const text = this.draft.take()?.text;
    this.attention.keyPressed();
    if (!text) return;
    this.#queued = [...this.queued, text];
    this.steps.steer(text);
    this.draft.update();
  };
}

/** While it is empty, the cursor waits where a window that narrows cannot displace it. */
export function SteeringInput({ steering }: { steering: Steering }): ReactElement {
  const { buffer } = useStore(steering.draft);
  return (
    <>
      <Lines lines={steering.notes} indent={2} wrap="truncate" />
      <Box flexDirection="column" flexShrink={0} maxHeight={MAX_ROWS}>
        {textOf(buffer) ? <TextInput buffer={buffer} lead={PROMPT} /> : (
          <>
            <ParkedCursor />
            <Hanging lead={PROMPT} wrap="truncate">{dim("Type to correct it")}</Hanging>
          </>
        )}
      </Box>
    </>
  );
}
