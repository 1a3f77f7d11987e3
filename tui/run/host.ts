// Runs a task, with the display for its log and its questions.
import { planExitCode, solveExitCode } from "../../src/app/exit-codes.ts";
import type { Project } from "../../src/app/project.ts";
import type { TaskRequest } from "../../src/app/requests.ts";
import type { AskUser } from "../../src/core/ask-user.ts";
import { type ExitCode, InterruptedError } from "../../src/core/errors.ts";
import type { CraEvent } from "../../src/core/events.ts";
import { shortId, some } from "../../src/core/format.ts";
import { Steps } from "../../src/core/steps.ts";
import { plural } from "../../src/core/text.ts";
import { askThrough, type Prompter } from "../../src/present/questions.ts";
import { planLines } from "../../src/present/recovery-text.ts";
import type { Opening } from "../../src/present/screen.ts";
import { evidenceLines } from "../../src/present/solve-text.ts";
import type { SolveResult } from "../../src/solve/types.ts";
import type { Display } from "../display.ts";
import { bind } from "../keys.ts";
import type { Names } from "../names.ts";
import { bold, dim, dotted, green, hang, type Styled } from "../styled.ts";
import { patchLines } from "../views/diff.ts";
import { type Asker, prompterOf } from "./asker.ts";
import { ContextReviewer } from "./context-review.ts";
import { escalate } from "./escalation.ts";
import { reviewPatch } from "./patch-review.ts";
import { RunView } from "./run-view.ts";

export type Visit = Opening & { readonly signal: AbortSignal };
export type RequestFor = (prompter: Prompter, signal: AbortSignal) => TaskRequest;

export interface Hosting {
  readonly project: Project;
  readonly display: Display;
  readonly names: Names;
  /** What the context inspector does when no key is pressed. */
  readonly inspection: "waits" | "counts down" | "off";
  /** The command that takes a change back. */
  readonly undo: string;
  onEvent?(event: CraEvent): void;
  /** Called where the request asks for an index. */
  indexFirst?(): Promise<void>;
}

/** Prints the task's result. Esc outside a step ends it with an `InterruptedError`. */
export async function host(hosting: Hosting, given: Visit, requestFor: RequestFor): Promise<ExitCode> {
  const { display, names, inspection, project } = hosting;
  const stopping = new AbortController();
  const signal = AbortSignal.any([given.signal, stopping.signal]);
  const asker: Asker = { display, signal, names, stop: () => stopping.abort(new InterruptedError()) };
  const prompter = prompterOf(asker);
  const request = requestFor(prompter, signal);
  if (request.prepare) await hosting.indexFirst?.();
  const view = new RunView(display);
  const steps = new Steps();
  using _live = display.follow({
    view: (room) => view.view(room),
    bindings: () =>
      signal.aborted ? [] : [
        bind("esc", () => steps.cancel() || asker.stop(), "cancel step"),
        bind("ctrl+x", asker.stop, "stop task"),
        bind("ctrl+o", () => view.printLastOutput(), view.lastOutput ? "output" : undefined),
      ],
  });
  using reviewer = new ContextReviewer(asker, view, inspection === "counts down");
  let reviewed: string | undefined;
  const askUser: AskUser = {
    escalate: (escalation) => escalate(asker, escalation),
    reviewPatch: (review) => (reviewed = review.patch, reviewPatch(asker, review)),
    ...inspection !== "off" && { reviewContext: (review) => reviewer.review(review) },
  };
  const onEvent = (event: CraEvent): void => (hosting.onEvent?.(event), view.event(event));
  const call = { signal, steps, onEvent, askUser: { ...askThrough(prompter, given.yes), ...!given.yes && askUser } };
  try {
    if (request.kind === "plan") {
      const result = await project.plan(request, call);
      display.printAll(["", ...planLines(result, given.repo)]);
      return planExitCode(result);
    }
    const result = await project.thread().send(request, call);
    display.printAll(resultLines(hosting, result, given.repo, reviewed));
    return solveExitCode(result, request);
  } catch (error) {
    throw signal.aborted ? new InterruptedError() : error;
  }
}

function resultLines(hosting: Hosting, result: SolveResult, repo?: string, reviewed?: string): Styled[] {
  const { columns } = hosting.display.room;
  const seen = result.patch === reviewed;
  if (seen && result.applied && !result.next_step) return ["", ...appliedLines(result, hosting.undo, columns)];
  return [...seen || !result.patch ? [] : patchLines(result.patch, columns), "", ...evidenceLines(result, repo)];
}

/** The evidence stands just above, so this only says what became of the patch. */
function appliedLines(
  { files, commit, attempts, tokens, task_id }: SolveResult,
  undo: string,
  columns: number,
): Styled[] {
  const spent = plural(tokens.prompt + tokens.completion, "token");
  return [
    ...hang(green("✓ "), [
      bold(green("Applied")),
      ` to ${some(files)}${commit ? `, in commit ${commit.slice(0, 8)}` : ""}`,
    ], columns),
    ...hang(
      "  ",
      dim(dotted(plural(attempts, "attempt"), spent, `cra show ${shortId(task_id)}`, `${undo} reverses it`)),
      columns,
    ),
  ];
}
