// `cra solve` and `cra plan` on a terminal.
import { hasIndex, namesInGit } from "../src/app/contents.ts";
import type { ExitCode } from "../src/core/errors.ts";
import type { CraEvent } from "../src/core/events.ts";
import { Row, TaskHeading } from "./components/row.tsx";
import { title } from "./heading.ts";
import { Indexing } from "./indexing.tsx";
import { Names } from "./names.ts";
import { host, type RequestFor, type Visit } from "./run/host.tsx";

export function runOnce(visit: Visit, requestFor: RequestFor): Promise<ExitCode> {
  const { display, signal, project: { repo } } = visit;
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
    if (announced || (event.type !== "solve.started" && event.type !== "retrieval.completed")) return;
    announced = true;
    display.print("", <TaskHeading task={event.task} />, "");
    if (event.type === "solve.started") display.print(<Row label="Model">{event.model}</Row>);
  };
  return host({ ...visit, names, inspection: "counts down", undo: "cra undo", onEvent, indexFirst }, requestFor);
}
