import type { ReactElement } from "react";
import type { EscalationAnswer } from "../../src/core/ask-user.ts";
import { oneLine, some } from "../../src/core/format.ts";
import type { Escalation } from "../../src/core/recovery-events.ts";
import { bold, dim, yellow } from "../../src/present/text.ts";
import { Hanging } from "../components/layout.tsx";
import { Row } from "../components/row.tsx";
import { choose, pickFiles, write } from "../panels/ask.tsx";
import type { Option } from "../panels/choice.tsx";
import type { Asker } from "./asker.tsx";

type Action = EscalationAnswer["action"];

export async function escalate(asker: Asker, escalation: Escalation): Promise<EscalationAnswer> {
  asker.display.print("", <Lack {...escalation} />);
  let answer: EscalationAnswer | undefined;
  while (!answer) answer = await ask(asker, escalation);
  asker.display.print("", <Row label="You">{inWords(answer)}</Row>);
  return answer;
}

function Lack({ message, missing, tried, questions }: Escalation): ReactElement {
  const list = (label: string, items: readonly string[]): ReactElement[] =>
    items.map((item, i) => (
      <Hanging key={i} lead={dim((i === 0 ? `  ${label}` : "").padEnd(11))}>{oneLine(item, 400)}</Hanging>
    ));
  return (
    <>
      <Hanging lead={yellow(bold("? "))}>{bold(message)}</Hanging>
      {list("Missing", missing)}
      {list("Tried", tried)}
      {list("Asks", questions)}
    </>
  );
}

/** Undefined when the user backs out of the picker or the text. */
async function ask(asker: Asker, { cause, candidates, questions }: Escalation): Promise<EscalationAnswer | undefined> {
  const options: Option<Action>[] = [
    { key: "f", value: "files", label: "Show it a file", note: candidates[0] && `perhaps ${some(candidates, 2)}` },
    { key: "a", value: "answer", label: "Answer in words", note: "they join the task" },
    { key: "c", value: "continue", label: "Continue", note: "with what it has" },
    { key: "s", value: "stop", label: "Stop" },
  ];
  const initial = cause === "unclear_task" ? 1 : 0;
  const action = await choose(asker, { title: "How should it go on?", options, initial, escapeHint: "stop" }) ?? "stop";
  if (action === "files") {
    const files = await pickFiles(asker, "Which file holds it?", candidates);
    return files.length > 0 ? { action, files } : undefined;
  }
  if (action !== "answer") return { action };
  const message = questions.length === 1 ? oneLine(questions[0], 200) : "What should the model know?";
  const text = await write(asker, { message });
  return text ? { action, text } : undefined;
}

function inWords(answer: EscalationAnswer): string {
  if (answer.action === "files") return `showed it ${some(answer.files)}`;
  if (answer.action === "answer") return oneLine(answer.text, 400);
  return answer.action === "continue" ? "let it go on" : "stopped it";
}
