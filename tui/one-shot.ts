// `cra solve` and `cra plan` on a terminal.
import { openProject } from "../src/app/project.ts";
import type { ExitCode } from "../src/core/errors.ts";
import type { CraEvent } from "../src/core/events.ts";
import { hasIndex } from "../src/knowledge/readiness.ts";
import { Indexing } from "./indexing.ts";
import { Names } from "./names.ts";
import { host, type RequestFor, type Visit } from "./run/host.ts";
import type { Terminal } from "./terminal.ts";
import { taskLines, title } from "./views/heading.ts";
import { MARKS, rowLines } from "./views/rows.ts";

export async function runOnce(terminal: Terminal, visit: Visit, requestFor: RequestFor): Promise<ExitCode> {
  const { display } = terminal;
  await using project = await openProject(visit.repo ?? Deno.cwd(), { prepare: false });
  const { repo } = project;
  display.print("", title(repo), "");
  await terminal.mounted();
  const indexFirst = async (): Promise<void> => {
    if (await hasIndex(repo)) return;
    await using indexing = new Indexing(display, repo, visit.signal);
    using _live = display.follow({ view: (room) => indexing.view(room), bindings: () => [] });
    await indexing.done;
  };
  const names = new Names();
  names.loadFromGit(repo).catch(() => {});
  let announced = false;
  const onEvent = (event: CraEvent): void => {
    if (announced || (event.type !== "solve.started" && event.type !== "retrieval.completed")) return;
    announced = true;
    const { columns } = display.room;
    display.printAll(taskLines(event.task, columns));
    if (event.type === "solve.started") {
      display.printAll(rowLines({ mark: MARKS.done, label: "Model", detail: event.model }, columns));
    }
  };
  const hosting = { display, names, project, undo: "cra undo", onEvent, indexFirst };
  return await host({ ...hosting, inspection: "counts down" }, visit, requestFor);
}
