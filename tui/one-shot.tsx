// `cra solve` and `cra plan` on a terminal.
import { hasIndex, namesInGit } from "../src/app/contents.ts";
import type { ExitCode } from "../src/core/errors.ts";
import type { CraEvent } from "../src/core/events.ts";
import { describeAgentEvent } from "../src/present/agent-text.ts";
import { dim } from "../src/present/text.ts";
import { Hanging } from "./components/layout.tsx";
import { MARKS, Row, TaskHeading } from "./components/row.tsx";
import { title } from "./heading.ts";
import { Indexing } from "./indexing.tsx";
import { Names } from "./names.ts";
import { TaskDraft } from "./panels/task-draft.ts";
import { Calls } from "./run/calls.tsx";
import { host, type RequestFor, type Visit } from "./run/host.tsx";
import { textOf } from "./text-buffer.ts";

export async function runOnce(visit: Visit, requestFor: RequestFor): Promise<ExitCode> {
  const { display, signal, project, project: { repo } } = visit;
  display.print("", title(repo), "");
  const indexFirst = async (): Promise<void> => {
    if (await hasIndex(repo)) return;
    await using indexing = new Indexing(display, repo, signal);
    await indexing.ended(signal);
    await indexing.done;
  };
  const names = new Names();
  names.load(namesInGit(repo)).catch(() => {});
  let announced = false;
  const onEvent = (event: CraEvent): void => {
    if (event.type === "turn.started") display.print(...describeAgentEvent(event));
    if (announced || (event.type !== "solve.started" && event.type !== "retrieval.completed")) return;
    announced = true;
    display.print("", <TaskHeading task={event.task} />, "");
    if (event.type === "solve.started") display.print(<Row label="Model">{event.model}</Row>);
  };
  const draft = new TaskDraft(names, {});
  let late = "";
  const onLate = (text: string): void => void (late = text);
  const hosting = { ...visit, names, draft, thread: project.thread(), calls: new Calls(), onEvent, onLate, indexFirst };
  try {
    return await host({ ...hosting, inspection: "counts down" }, requestFor);
  } finally {
    const unheard = `${late}\n${textOf(draft.get().buffer)}`.trim();
    const words = [
      `The model did not get this in time: ${unheard}\n`,
      dim("`cra solve --continue` takes a follow-up."),
    ];
    if (unheard) display.print("", <Hanging lead={[MARKS.warning, " "]}>{words}</Hanging>);
  }
}
