import { Box } from "ink";
import type { ReactElement, ReactNode } from "react";
import type { Message } from "../../src/app/use-cases/message.ts";
import { flagOf } from "../../src/config/settings.ts";
import { bold, cyan, dim, dotted, green, red, type Text } from "../../src/present/text.ts";
import { Rule } from "../components/layout.tsx";
import { List, listKeys, Noted } from "../components/list.tsx";
import { Panel } from "../components/panel.tsx";
import { TextInput } from "../components/text-input.tsx";
import { INVITATION, PROMPT } from "../heading.ts";
import { bind, type Binding } from "../hooks/keys.ts";
import { useRoom } from "../hooks/room.ts";
import { useStore } from "../hooks/store.ts";
import { editingKeys, textOf } from "../text-buffer.ts";
import type { Task, TaskDraft } from "./task-draft.ts";

interface TaskEditorProps {
  readonly draft: TaskDraft;
  /** Stands under the text, such as the index's progress. */
  readonly status?: ReactNode;
  /** Beside its own. */
  readonly keys?: readonly Binding[];
  /** Gets undefined when the user leaves. */
  onAnswer(task: Task | undefined): void;
}

const MENU_ROWS = 7;
const KINDS = {
  ask: { label: cyan(bold("question")), note: "changes nothing", other: "solve", overruling: "as a task" },
  solve: { label: green(bold("task")), note: "edits and tests", other: "ask", overruling: "as a question" },
  plan: { label: cyan(bold("plan")), note: "changes nothing", other: "solve", overruling: "as a task" },
} as const;

export function TaskEditor({ draft, status, keys = [], onAnswer }: TaskEditorProps): ReactElement {
  const { columns, rows } = useRoom();
  const { buffer, index } = useStore(draft);
  const completions = draft.completions();
  const message = textOf(buffer).trim() && completions.length === 0 ? draft.message() : undefined;
  const isMention = /@\S*$/.test(buffer.before.slice(-256));
  return (
    <Panel keys={() => keysOf(draft, keys, onAnswer)} onText={(text) => draft.type(text)}>
      <TextInput buffer={buffer} lead={PROMPT} placeholder={INVITATION} />
      <Rule columns={columns}>{message && describe(message)}</Rule>
      <Box flexDirection="column" flexShrink={0} paddingLeft={2}>
        <List items={completions} index={index} maxRows={Math.min(MENU_ROWS, rows >> 1)}>
          {({ label, note }, selected) => (
            <Noted
              label={selected ? cyan(label) : label}
              note={note}
              among={completions}
              wrap={isMention ? "truncate-start" : "truncate"}
            />
          )}
        </List>
      </Box>
      {completions.length === 0 && status}
    </Panel>
  );
}

/** What Enter would start. */
function describe({ kind, flags, problems: [problem] }: Message): Text {
  const { label, note } = KINDS[kind];
  return dotted(label, problem ? red(problem) : dim(Object.keys(flags).map(flagOf).join(" ") || note));
}

function keysOf(draft: TaskDraft, more: readonly Binding[], onAnswer: TaskEditorProps["onAnswer"]): Binding[] {
  const { buffer, history, index } = draft.get();
  const completions = draft.completions();
  const selected = completions.at(index) ?? completions.at(0);
  const empty = !textOf(buffer);
  const message = draft.message();
  const kind = message && KINDS[message.kind];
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
    bind("enter", submit, hint(message?.kind ?? "run", !empty)),
    ...kind ? [bind("tab", () => draft.overrule(kind.other), hint(kind.overruling, !empty))] : [],
    bind(
      "@",
      () => draft.type("@"),
      hint(empty && more.length === 0 ? "files and symbols" : "files", !empty || more.length < 2),
    ),
    bind("/", () => draft.type("/"), hint("commands", empty)),
    ...more.map((binding) => ({ ...binding, hint: hint(binding.hint ?? "", empty) })),
    bind("ctrl+j alt+enter shift+enter", () => draft.type("\n"), hint("new line", !empty)),
    bind("up ctrl+p", () => draft.recall(-1), hint("history", empty && history.length > 0)),
    bind("down ctrl+n", () => draft.recall(1)),
    bind("esc", () => draft.take(), hint("clear", !empty)),
    bind("ctrl+d", () => onAnswer(undefined), hint("leave", empty)),
  ];
}
