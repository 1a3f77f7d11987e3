// `cra solve` and `cra plan` on a terminal.
import type { Command, Invocation, Outcome } from "../src/cli/command.ts";
import type { CraEvent } from "../src/core/events.ts";
import { findRepository } from "../src/git/repository.ts";
import { hasIndex } from "../src/knowledge/readiness.ts";
import { Indexing } from "./indexing.ts";
import { Names } from "./names.ts";
import { host } from "./run/host.ts";
import type { Terminal } from "./terminal.ts";
import { taskLines, title } from "./views/heading.ts";
import { MARKS, rowLines } from "./views/rows.ts";

export async function runOnce(
  terminal: Terminal,
  command: Command,
  invocation: Omit<Invocation, "reporter">,
): Promise<Outcome> {
  const { display } = terminal;
  const { flags, signal } = invocation;
  const repo = await findRepository(flags.repo ?? Deno.cwd());
  display.print("", title(repo), "");
  await terminal.mounted();
  if ("prepare" in flags && !await hasIndex(repo)) {
    await using indexing = new Indexing(display, repo, signal);
    using _live = display.follow({ view: (room) => indexing.view(room), bindings: () => [] });
    await indexing.done;
  }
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
  const outcome = await host(
    { display, names, inspection: "counts down", undo: "cra undo", onEvent },
    command,
    invocation,
  );
  return { ...outcome, text: [] };
}
