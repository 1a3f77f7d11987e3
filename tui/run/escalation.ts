import type { EscalationAnswer } from "../../src/core/ask-user.ts";
import { oneLine, some } from "../../src/core/format.ts";
import type { Escalation } from "../../src/core/recovery-events.ts";
import { choice, type Option } from "../panels/choice.ts";
import { filePicker } from "../panels/file-picker.ts";
import { textField } from "../panels/text-field.ts";
import { bold, dim, hang, pad, type Styled, yellow } from "../styled.ts";
import { MARKS, rowLines } from "../views/rows.ts";
import type { Asker } from "./asker.ts";

type Action = EscalationAnswer["action"];

export async function escalate(asker: Asker, escalation: Escalation): Promise<EscalationAnswer> {
  const { display } = asker;
  display.printAll(escalationLines(escalation, display.room.columns));
  let answer: EscalationAnswer | undefined;
  while (!answer) answer = await ask(asker, escalation);
  display.print("", ...rowLines({ mark: MARKS.done, label: "You", detail: inWords(answer) }, display.room.columns));
  return answer;
}

function escalationLines({ message, missing, tried, questions }: Escalation, columns: number): Styled[] {
  const list = (label: string, items: readonly string[]): Styled[] =>
    items.flatMap((item, i) => hang(dim(pad(i === 0 ? `  ${label}` : "", 11)), oneLine(item, 400), columns));
  return [
    "",
    ...hang(yellow(bold("? ")), bold(message), columns),
    ...list("Missing", missing),
    ...list("Tried", tried),
    ...list("Asks", questions),
  ];
}

/** Undefined when the user backs out of the picker or the text. */
async function ask({ display, signal, names }: Asker, escalation: Escalation): Promise<EscalationAnswer | undefined> {
  const { cause, candidates, questions } = escalation;
  const options: Option<Action>[] = [
    { key: "f", value: "files", label: "Show it a file", note: candidates[0] && `perhaps ${some(candidates, 2)}` },
    { key: "a", value: "answer", label: "Answer in words", note: "they join the task" },
    { key: "c", value: "continue", label: "Continue", note: "with what it has" },
    { key: "s", value: "stop", label: "Stop" },
  ];
  const initial = cause === "unclear_task" ? 1 : 0;
  const onEscape = { value: "stop", hint: "stop" } as const;
  const action = await display.ask(signal, choice({ title: "How should it go on?", options, initial, onEscape }));
  if (action === "files") {
    const files = await display.ask(signal, filePicker({ title: "Which file holds it?", names, likely: candidates }));
    return files.length > 0 ? { action, files } : undefined;
  }
  if (action !== "answer") return { action };
  const message = questions.length === 1 ? oneLine(questions[0], 200) : "What should the model know?";
  const text = await display.ask(signal, textField({ message, escapeHint: "back" }));
  return text ? { action, text } : undefined;
}

function inWords(answer: EscalationAnswer): string {
  if (answer.action === "files") return `showed it ${some(answer.files)}`;
  if (answer.action === "answer") return oneLine(answer.text, 400);
  return answer.action === "continue" ? "let it go on" : "stopped it";
}
