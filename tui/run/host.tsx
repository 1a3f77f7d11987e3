// Runs a task, with the display for its log and its questions.
import { planExitCode, solveExitCode } from "../../src/app/exit-codes.ts";
import type { Project } from "../../src/app/project.ts";
import type { AskUser } from "../../src/core/ask-user.ts";
import { type ExitCode, InterruptedError } from "../../src/core/errors.ts";
import type { CraEvent } from "../../src/core/events.ts";
import { shortId, some } from "../../src/core/format.ts";
import { Steps } from "../../src/core/steps.ts";
import { plural, splitLines } from "../../src/core/text.ts";
import { askThrough } from "../../src/present/questions.ts";
import { planLines } from "../../src/present/recovery-text.ts";
import type { Opening, TerminalUi } from "../../src/present/screen.ts";
import { evidenceLines } from "../../src/present/solve-text.ts";
import { bold, dim, dotted, green } from "../../src/present/text.ts";
import type { SolveResult } from "../../src/solve/types.ts";
import { Diff } from "../components/diff.tsx";
import { Hanging, Quoted } from "../components/layout.tsx";
import type { Block } from "../display.ts";
import { bind, type Binding } from "../hooks/keys.ts";
import { Store } from "../hooks/store.ts";
import type { Names } from "../names.ts";
import type { Asking } from "../panels/ask.tsx";
import { type Asker, prompterOf } from "./asker.tsx";
import { ContextReviewer } from "./context-review.tsx";
import { escalate } from "./escalation.tsx";
import { takeEvent } from "./finished.tsx";
import { reviewPatch } from "./patch-review.tsx";
import { startedRun } from "./run-state.ts";
import { RunView } from "./run-view.tsx";

export type Visit = Opening & Asking & { readonly project: Project };
export type RequestFor = Parameters<TerminalUi["watch"]>[1];

interface Hosting extends Visit {
  readonly names: Names;
  /** What the context inspector does when no key is pressed. */
  readonly inspection: "waits" | "counts down" | "off";
  /** The command that takes a change back. */
  readonly undo: string;
  onEvent(event: CraEvent): void;
  /** Called where the request asks for an index. */
  indexFirst?(): Promise<void>;
}

/** Prints the task's result. Esc outside a step ends it with an `InterruptedError`. */
export async function host(hosting: Hosting, requestFor: RequestFor): Promise<ExitCode> {
  const { display, names, inspection, project, repo, yes } = hosting;
  const stopping = new AbortController();
  const signal = AbortSignal.any([hosting.signal, stopping.signal]);
  const asker: Asker = { display, signal, names, stop: () => stopping.abort(new InterruptedError()) };
  const prompter = prompterOf(asker);
  const request = requestFor(prompter, signal);
  if (request.prepare) await hosting.indexFirst?.();
  const run = new Store(startedRun("Starting"));
  const steps = new Steps();
  const printOutput = (): void => display.print(<Quoted lines={splitLines(run.get().lastOutput)} wrap="hard" />);
  const keys = (): Binding[] => [
    bind("esc", () => steps.cancel() || asker.stop(), "cancel step"),
    bind("ctrl+x", asker.stop, "stop task"),
    ...run.get().lastOutput ? [bind("ctrl+o", printOutput, "output")] : [],
  ];
  using _live = display.follow(<RunView run={run} keys={() => signal.aborted ? [] : keys()} />);
  using reviewer = new ContextReviewer(asker, inspection === "counts down");
  let reviewed: string | undefined;
  const inTask: AskUser = {
    escalate: (escalation) => escalate(asker, escalation),
    reviewPatch: (review) => (reviewed = review.patch, reviewPatch(asker, review)),
    ...inspection !== "off" && { reviewContext: (review) => reviewer.review(review) },
  };
  const onEvent = (event: CraEvent): void => {
    hosting.onEvent(event);
    // The inspector shows each new retrieval itself.
    takeEvent(display, run, event, !(reviewer.isOpen && event.type === "retrieval.completed"));
  };
  const call = { signal, steps, onEvent, askUser: { ...askThrough(prompter, yes), ...!yes && inTask } };
  try {
    if (request.kind === "plan") {
      const result = await project.plan(request, call);
      display.print("", ...planLines(result, repo));
      return planExitCode(result);
    }
    const result = await project.thread().send(request, call);
    display.print("", ...outcomeOf(result, result.patch === reviewed, hosting));
    return solveExitCode(result, request);
  } catch (error) {
    throw signal.aborted ? new InterruptedError() : error;
  }
}

function outcomeOf(result: SolveResult, seen: boolean, { repo, undo }: Hosting): Block[] {
  const { patch, files, commit, attempts, tokens, task_id } = result;
  if (!seen || !result.applied || result.next_step) {
    return [patch && !seen ? <Diff key="diff" patch={patch} /> : "", "", ...evidenceLines(result, repo)];
  }
  // The evidence stands just above, so this only says what became of the patch.
  const applied = [bold(green("Applied")), ` to ${some(files)}${commit ? `, in commit ${commit.slice(0, 8)}` : ""}`];
  const spent = plural(tokens.prompt + tokens.completion, "token");
  const notes = dotted(plural(attempts, "attempt"), spent, `cra show ${shortId(task_id)}`, `${undo} reverses it`);
  return [<Hanging key="applied" lead={green("✓ ")}>{[applied, "\n", dim(notes)]}</Hanging>];
}
