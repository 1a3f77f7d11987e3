import { Box } from "ink";
import { stripVTControlCharacters } from "node:util";
import type { ReactElement, ReactNode } from "react";
import { cyan, dim } from "../../src/present/text.ts";
import { Line } from "../components/line.tsx";
import { List, listKeys, Noted } from "../components/list.tsx";
import { Panel } from "../components/panel.tsx";
import { TextInput } from "../components/text-input.tsx";
import { INVITATION, PROMPT } from "../heading.ts";
import { bind, type Binding } from "../hooks/keys.ts";
import { useRoom } from "../hooks/room.ts";
import { useStore } from "../hooks/store.ts";
import { editingKeys, inserted, textOf } from "../text-buffer.ts";
import type { Task, TaskDraft } from "./task-draft.ts";

interface TaskEditorProps {
  readonly draft: TaskDraft;
  /** Stands under the text, such as the index's progress. */
  readonly status?: ReactNode;
  /** Gets undefined when the user leaves. */
  onAnswer(task: Task | undefined): void;
}

const MENU_ROWS = 7;

export function TaskEditor({ draft, status, onAnswer }: TaskEditorProps): ReactElement {
  const { columns, rows } = useRoom();
  const { buffer, index } = useStore(draft);
  const completions = draft.completions();
  return (
    <Panel keys={() => keysOf(draft, onAnswer)} onText={(text) => type(draft, text)}>
      <TextInput buffer={buffer} lead={PROMPT} placeholder={INVITATION} />
      <Line>{dim("─".repeat(columns))}</Line>
      <Box flexDirection="column" flexShrink={0} paddingLeft={2}>
        <List items={completions} index={index} maxRows={Math.min(MENU_ROWS, rows >> 1)}>
          {({ label, note }, selected) => (
            <Noted label={selected ? cyan(label) : label} note={note} among={completions} wrap="truncate-start" />
          )}
        </List>
      </Box>
      {completions.length === 0 && status}
    </Panel>
  );
}

function type(draft: TaskDraft, text: string): void {
  // A task is often the coloured output of a test run.
  draft.edit(inserted(draft.get().buffer, stripVTControlCharacters(text)), text.includes("\n"));
}

function keysOf(draft: TaskDraft, onAnswer: TaskEditorProps["onAnswer"]): Binding[] {
  const { buffer, history, index } = draft.get();
  const completions = draft.completions();
  const selected = completions.at(index) ?? completions.at(0);
  const empty = !textOf(buffer);
  const hint = (text: string, applies: boolean = true): string | undefined => applies && !selected ? text : undefined;
  const submit = (): void => {
    const task = draft.take();
    if (task) onAnswer(task);
  };
  const menuKeys = selected && [
    ...listKeys(draft, completions.length),
    ...selected.runs ? [bind("enter", () => (selected.accept(), submit()), "run")] : [],
    bind("tab enter", selected.accept, "complete"),
    bind("esc", () => draft.edit(buffer, true), "close"),
  ];
  return [
    ...menuKeys ?? [],
    ...empty ? [] : editingKeys(buffer, (edited) => draft.edit(edited)),
    bind("enter", submit, hint("run", !empty)),
    bind("@", () => type(draft, "@"), hint("files and symbols")),
    bind("/", () => type(draft, "/"), hint("commands", empty)),
    bind("ctrl+j alt+enter shift+enter", () => type(draft, "\n"), hint("new line", !empty)),
    bind("up ctrl+p", () => draft.recall(-1), hint("history", empty && history.length > 0)),
    bind("down ctrl+n", () => draft.recall(1)),
    bind("esc", () => draft.take(), hint("clear", !empty)),
    bind("ctrl+d", () => onAnswer(undefined), hint("leave", empty)),
  ];
}
