// Runs a command as the command line would, with the display for its log and its questions.
import type { Command, Invocation, Outcome } from "../../src/cli/command.ts";
import { solveOutcome } from "../../src/cli/solve-outcome.ts";
import type { AskUser } from "../../src/core/ask-user.ts";
import { InterruptedError } from "../../src/core/errors.ts";
import type { CraEvent } from "../../src/core/events.ts";
import { shortId, some } from "../../src/core/format.ts";
import { Steps } from "../../src/core/steps.ts";
import { plural } from "../../src/core/text.ts";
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

export interface Hosting {
  readonly display: Display;
  readonly names: Names;
  /** What the context inspector does when no key is pressed. */
  readonly inspection: "waits" | "counts down" | "off";
  /** The command that takes a change back. */
  readonly undo: string;
  onEvent?(event: CraEvent): void;
}

/** Prints the command's result, and returns it. Esc outside a step ends it with an `InterruptedError`. */
export async function host(hosting: Hosting, command: Command, given: Omit<Invocation, "reporter">): Promise<Outcome> {
  const { display, names, inspection } = hosting;
  const stopping = new AbortController();
  const signal = AbortSignal.any([given.signal, stopping.signal]);
  const asker: Asker = { display, signal, names, stop: () => stopping.abort(new InterruptedError()) };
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
  const event = (event: CraEvent): void => (hosting.onEvent?.(event), view.event(event));
  const invocation: Invocation = {
    ...given,
    signal,
    steps,
    askUser: given.flags.yes ? undefined : askUser,
    prompter: prompterOf(asker),
    reporter: {
      format: "text",
      event,
      warn: (message) => event({ type: "warning", message }),
      note: (...lines) => display.printAll(lines),
    },
  };
  try {
    const outcome = await command.run(invocation);
    display.printAll(resultLines(hosting, invocation, outcome, reviewed));
    return outcome;
  } catch (error) {
    throw signal.aborted ? new InterruptedError() : error;
  }
}

function resultLines(hosting: Hosting, invocation: Invocation, { json, text }: Outcome, reviewed?: string): Styled[] {
  if (invocation.command !== "solve") return "exactly" in text ? [text.exactly] : ["", ...text];
  const result = json as SolveResult;
  const { columns } = hosting.display.room;
  const seen = result.patch === reviewed;
  if (seen && result.applied && !result.next_step) return ["", ...appliedLines(result, hosting.undo, columns)];
  const evidence = solveOutcome(invocation, { ...result, patch: "" }, invocation.flags).text as readonly Styled[];
  return [...seen || !result.patch ? [] : patchLines(result.patch, columns), ...evidence];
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
