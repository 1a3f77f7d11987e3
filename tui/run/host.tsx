// Runs a turn, with the display for its log and its questions.
import type { AskUser } from "../../src/app/call.ts";
import { askExitCode, planExitCode, solveExitCode } from "../../src/app/exit-codes.ts";
import type { Project } from "../../src/app/project.ts";
import type { Thread } from "../../src/app/thread.ts";
import type { TurnOptions } from "../../src/app/thread-requests.ts";
import type { MessageRequest } from "../../src/app/use-cases/message.ts";
import { type ExitCode, InterruptedError } from "../../src/core/errors.ts";
import type { CraEvent } from "../../src/core/events.ts";
import { Steps } from "../../src/core/steps.ts";
import { splitLines } from "../../src/core/text.ts";
import { askThrough, type Prompter } from "../../src/present/questions.ts";
import { planLines } from "../../src/present/recovery-text.ts";
import type { Opening } from "../../src/present/screen.ts";
import { Attention } from "../attention.ts";
import { Diff } from "../components/diff.tsx";
import { Quoted } from "../components/layout.tsx";
import { bind, type Binding } from "../hooks/keys.ts";
import { Store } from "../hooks/store.ts";
import type { Names } from "../names.ts";
import type { Asking } from "../panels/ask.tsx";
import type { TaskDraft } from "../panels/task-draft.ts";
import { afterStop, commandQuestion } from "./agent-questions.tsx";
import { AnswerFlow } from "./answer.tsx";
import { type Asker, prompterOf } from "./asker.tsx";
import type { Calls } from "./calls.tsx";
import { ContextReviewer } from "./context-review.tsx";
import { escalate } from "./escalation.tsx";
import { takeEvent } from "./finished.tsx";
import { answerOutcome, type Setting, taskOutcome } from "./outcome.tsx";
import { reviewPatch } from "./patch-review.tsx";
import { type RunState, startedRun } from "./run-state.ts";
import { RunView } from "./run-view.tsx";
import { Steering } from "./steering.tsx";

export type Visit = Opening & Asking & { readonly project: Project };
export type RequestFor = (prompter: Prompter, signal: AbortSignal) => MessageRequest & TurnOptions;

interface Hosting extends Visit, Setting {
  readonly thread: Thread;
  readonly names: Names;
  readonly draft: TaskDraft;
  readonly calls: Calls;
  /** What the context inspector does when no key is pressed. */
  readonly inspection: "waits" | "counts down" | "off";
  /** Earlier work, which the turn waits for. */
  readonly after?: Promise<void>;
  onEvent(event: CraEvent): void;
  /** Gets the corrections that the model was never given, however the turn ends. */
  onLate(text: string): void;
  /** Called where the request asks for an index. */
  indexFirst?(): Promise<void>;
}

export function attentionOf({ stdio }: Visit): Attention {
  return new Attention(() => stdio.out.draw("\x07"));
}

/** Prints the turn's result. Esc outside a step ends it with an `InterruptedError`. */
export async function host(hosting: Hosting, requestFor: RequestFor): Promise<ExitCode> {
  const { display, names, inspection, project, thread, calls, repo, yes, stdio } = hosting;
  const stopping = new AbortController();
  const signal = AbortSignal.any([hosting.signal, stopping.signal]);
  const asker: Asker = { display, signal, names, stop: () => stopping.abort(new InterruptedError()) };
  const prompter = prompterOf(asker);
  const request = requestFor(prompter, signal);
  if (request.prepare) await hosting.indexFirst?.();
  const run = new Store(startedRun("Starting"));
  const [steps, attention, answer] = [new Steps(), attentionOf(hosting), new AnswerFlow(display, stdio.out.colour)];
  const steering = new Steering(hosting.draft, steps, attention);
  // The list of calls closes with the turn.
  const ended = new AbortController();
  const controls = { asker: { ...asker, signal: ended.signal }, steps, calls, attention, request };
  const keys = (): Binding[] => signal.aborted ? [] : [...steering.keys(), ...keysOf(run.get(), controls)];
  using _live = display.follow(<RunView run={run} keys={keys} steering={steering} answer={answer.view} />);
  using reviewer = new ContextReviewer(asker, inspection === "counts down");
  let reviewed: string | undefined;
  const askUser = patiently(attention, signal, {
    ...askThrough(prompter, yes),
    // Only the user's own key leads to this one.
    afterStop: () => afterStop(asker, steering.takeTyped()),
    ...!yes && {
      escalate: (escalation) => escalate(asker, escalation),
      reviewPatch: (
        review,
      ) => (reviewed = review.patch,
        reviewPatch(asker, review, { steering, ...run.get().lastSubject !== undefined && { calls } })),
      runCommand: commandQuestion(asker),
      ...inspection !== "off" && { reviewContext: (review) => reviewer.review(review) },
    },
  });
  const onEvent = (event: CraEvent): void => {
    hosting.onEvent(event);
    calls.hear(event);
    answer.hear(event);
    // The inspector shows each new retrieval itself.
    takeEvent(display, run, event, !(reviewer.isOpen && event.type === "retrieval.completed"));
  };
  const call = { signal, steps, onEvent, askUser };
  try {
    await hosting.after;
    if (request.kind === "plan") {
      const result = await project.plan(request, call);
      display.print("", ...planLines(result, repo));
      return planExitCode(result);
    }
    if (request.kind === "ask") {
      const result = await thread.send(request, call);
      await answer.end(result);
      display.print("", ...answerOutcome(result));
      return askExitCode(result);
    }
    const result = await thread.send(request, call);
    display.print("", ...taskOutcome(result, result.patch === reviewed, hosting));
    return solveExitCode(result, request);
  } catch (error) {
    await answer.end();
    throw signal.aborted ? new InterruptedError() : error;
  } finally {
    if (!signal.aborted) attention.call();
    ended.abort();
    if (steps.hasCorrections) hosting.onLate(steering.withdraw());
  }
}

interface Controls {
  readonly asker: Asker;
  readonly steps: Steps;
  readonly calls: Calls;
  readonly attention: Attention;
  readonly request: MessageRequest;
}

function keysOf({ lastOutput, patch, lastSubject }: RunState, controls: Controls): Binding[] {
  const { asker, asker: { display, stop }, steps, calls, attention, request } = controls;
  const printOutput = (): void => display.print(<Quoted lines={splitLines(lastOutput)} wrap="hard" />);
  const last = { name: "Output", subject: "the last reply or test run", status: "done", summary: "" } as const;
  const browse = (): void =>
    attention.heldBy(calls.browse(asker, ...lastOutput ? [{ ...last, output: lastOutput }] : []));
  const [isQuestion, hasCalls] = [request.kind === "ask", lastSubject !== undefined];
  return [
    bind("esc", () => (attention.keyPressed(), steps.cancel() || stop()), isQuestion ? "stop" : "cancel step"),
    bind("ctrl+x", stop, isQuestion ? undefined : "stop task"),
    ...hasCalls ? [bind("ctrl+o", browse, "calls")] : [],
    ...!hasCalls && lastOutput ? [bind("ctrl+o", printOutput, isQuestion ? undefined : "output")] : [],
    ...patch ? [bind("ctrl+g", () => display.print("", <Diff patch={patch} />, ""), "diff")] : [],
  ];
}

/** The same questions, each of which calls the user back and lets them finish what they are doing. */
function patiently(attention: Attention, signal: AbortSignal, askUser: AskUser): AskUser {
  const put = Object.entries(askUser).filter(([, ask]) => ask);
  return Object.fromEntries(
    put.map(([name, ask]) => [name, (about: unknown) => attention.ask(signal, () => ask(about))]),
  );
}
