// What an event leaves in the scrollback.
import type { ReactElement } from "react";
import type { CraEvent, EventOf } from "../../src/core/events.ts";
import { count, oneLine, some } from "../../src/core/format.ts";
import type { RequestOutcome, Vote } from "../../src/core/recovery-events.ts";
import { plural, splitLines } from "../../src/core/text.ts";
import { tokensInAndOut } from "../../src/present/amounts.ts";
import { describeConfidence } from "../../src/present/event-text.ts";
import { withheldLines } from "../../src/present/knowledge-text.ts";
import { bold, cyan, dim, dotted, green, red, type Text, yellow } from "../../src/present/text.ts";
import { barWithTotal, shifts } from "../components/budget-bar.tsx";
import { Growth, patchSummary } from "../components/diff.tsx";
import { Hanging, Quoted } from "../components/layout.tsx";
import { Line } from "../components/line.tsx";
import { detailIndent, few, MARKS, meter, Row, UnderRow } from "../components/row.tsx";
import type { Display } from "../display.ts";
import { useRoom } from "../hooks/room.ts";
import type { Store } from "../hooks/store.ts";
import { CallRow } from "./calls.tsx";
import { speedOf } from "./model-call.ts";
import { type Budget, CHECKS, funnelText, reduce, type RunState } from "./run-state.ts";

const SET_APART: readonly CraEvent["type"][] = ["attempt.started", "plan.started", "subtask.started"];
const MAX_ITEMS = 4;
const MAX_FAILURE_LINES = 7;

/** The live frame is redrawn steadily, so a stream's many events cause no drawing of their own. */
export function takeEvent(display: Display, run: Store<RunState>, event: CraEvent, prints: boolean = true): void {
  const now = Date.now();
  const finished = prints && finishedBy(event, run.get(), now);
  run.updateQuietly(reduce(run.get(), event, now));
  if (finished) display.print(...SET_APART.includes(event.type) ? [""] : [], finished);
}

function finishedBy(event: CraEvent, state: RunState, now: number): ReactElement | undefined {
  const { funnel, activity, budget, step, patch = "" } = state;
  switch (event.type) {
    case "warning":
    case "notice":
      return <Hanging lead={[event.type === "warning" ? MARKS.warning : MARKS.note, " "]}>{event.message}</Hanging>;
    case "index.completed": {
      const { files, definitions, changed, removed, duration_ms } = event.summary;
      if (changed + removed === 0) return undefined;
      const detail = changed === files
        ? `${plural(files, "file")}, ${plural(definitions, "definition")}`
        : `${count(changed + removed)} of ${plural(files, "file")} changed`;
      const withheld = changed === files ? withheldLines(event.summary, false).map(dim) : [];
      return <Row label="Index" ms={duration_ms} items={withheld}>{detail}</Row>;
    }
    case "workspace.opened": {
      const detail = event.in_place ? "edits are tried in your checkout" : "a private copy, where edits are tried";
      return <Row label="Workspace" ms={event.duration_ms}>{dim(detail)}</Row>;
    }
    case "retrieval.completed":
      // A recovery retrieves without stages, and has a row of its own.
      if (funnel.length === 0) return undefined;
      return (
        <Row label="Context" ms={now - activity.since}>
          {dotted(
            funnelText(funnel),
            event.map && "a map",
            plural(event.used, "token"),
            event.confidence !== undefined && (event.weak ? yellow : dim)(describeConfidence(event)),
          )}
        </Row>
      );
    case "model.completed": {
      const { call } = activity;
      const cutOff = event.finish === "cut_off";
      // Such a reply shows as its words and its calls.
      if (!cutOff && (event.purpose === "agent" || event.purpose === "ask")) return undefined;
      return call && (
        <>
          {budget?.kept && <PromptRow {...budget} />}
          <Row mark={cutOff ? MARKS.warning : MARKS.done} label={call.label} ms={event.duration_ms}>
            {dotted(tokensInAndOut(event.usage), speedOf(call), cutOff && yellow("cut off"))}
          </Row>
        </>
      );
    }
    case "tool.completed":
      return <CallRow {...event} />;
    case "agent.edited":
      return <Growth patch={event.patch} earlier={patch} named={state.lastSubject} />;
    case "agent.steered":
      return <Row label="You">{oneLine(event.text, 400)}</Row>;
    case "window.rebuilt":
      return (
        <Row mark={MARKS.note} label="Window">
          {dim(`was full, so ${plural(event.folded_steps, "step")} got summed up`)}
        </Row>
      );
    case "agent.stopped":
      return <Hanging lead={[MARKS.warning, " "]}>{event.message}</Hanging>;
    case "check.completed":
      return <CheckRow {...event} />;
    case "baseline.reused":
      return (
        <Row label="Baseline">{dotted(`${count(event.passed)} passed`, dim("in an earlier run on these files"))}</Row>
      );
    case "baseline.completed":
      return <UnderRow items={few(event.targets, MAX_ITEMS).map(dim)} />;
    case "attempt.started":
      return <Line>{cyan(bold(`Attempt ${event.attempt} of ${event.max_attempts}`))}{dim(` · ${event.format}`)}</Line>;
    case "plan.started":
      return <Line>{cyan(bold(event.round > 1 ? `Plan, round ${event.round}` : "Plan"))}</Line>;
    case "definition.chosen":
      return <Row mark={MARKS.note} label="Focus">{event.name}{dim(` in ${event.path}`)}</Row>;
    case "attempt.edited":
      return <Row label={step ? "Patch" : "Edit"}>{dotted(...patchSummary(event.patch))}</Row>;
    case "attempt.completed":
      return <AttemptResult {...event} />;
    case "refinement.requested":
      return <Row mark={MARKS.warning} label="Needs">{oneLine(event.reason || some(event.missing), 200)}</Row>;
    case "plan.proposed":
      return <PlanSteps {...event} />;
    case "quorum.voted":
      return <VoteRow {...event} />;
    case "quorum.completed": {
      const { pass, confidence, threshold, answered, votes } = event;
      const detail = dotted(
        pass ? green("passes the plan") : red("turns the plan down"),
        `confidence ${confidence.toFixed(2)}, needs ${threshold.toFixed(2)}`,
        answered < votes.length && `${answered} of ${votes.length} voted`,
      );
      return <Row mark={pass ? MARKS.done : MARKS.failed} label="Quorum">{detail}</Row>;
    }
    case "subtask.started":
      return <Hanging lead={cyan(bold(`Step ${event.number} of ${event.total}  `))}>{event.description}</Hanging>;
    case "recovery.completed": {
      const { recovered, requests, tokens_added, duration_ms } = event;
      const detail = recovered ? `added ${plural(tokens_added, "token")} of context` : "found nothing new";
      const mark = recovered ? MARKS.done : MARKS.note;
      const items = few(requests.map(requestLine), MAX_ITEMS);
      return <Row mark={mark} label="Recover" ms={duration_ms} items={items}>{detail}</Row>;
    }
  }
}

function PromptRow({ shares, earlier, pruned }: Budget): ReactElement {
  const { columns, colour } = useRoom();
  const bar = barWithTotal(shares, Math.min(columns - Math.max(detailIndent(columns), 9), 100), colour);
  const moved = earlier ? shifts(shares, earlier) : [];
  return <Row label="Prompt" items={[...moved.length > 0 ? [dotted(...moved)] : [], ...pruned]}>{bar}</Row>;
}

function PlanSteps({ subtasks }: EventOf<"plan.proposed">): ReactElement[] {
  const indent = " ".repeat(detailIndent(useRoom().columns));
  return subtasks.map(({ description, files }, i) => (
    <Hanging key={i} lead={cyan(`${indent}${i + 1}. `)}>{description} {dim(` ${some(files)}`)}</Hanging>
  ));
}

function CheckRow(check: EventOf<"check.completed">): ReactElement {
  const { purpose, passed, failed, exit_code, timed_out, duration_ms } = check;
  const { label, note, control } = CHECKS[purpose];
  const ok = exit_code === 0 && failed === 0 && !timed_out;
  const failure = timed_out ? "timed out" : failed > 0 ? `${count(failed)} failed` : `failed, exit code ${exit_code}`;
  const passes = passed > 0 ? `${count(passed)} passed` : "";
  const result = ok
    ? green(passes || "passed")
    : [control && purpose !== "baseline" ? failure : red(failure), passes && `, ${passes}`];
  const mark = ok || (control && !timed_out) ? MARKS.done : MARKS.failed;
  return <Row mark={mark} label={label} ms={duration_ms}>{dotted(result, note && dim(note))}</Row>;
}

function AttemptResult({ outcome, detail, failure }: EventOf<"attempt.completed">): ReactElement | null {
  if (["solved", "no_regression", "unverified", "declined"].includes(outcome)) return null;
  const byUser = outcome === "cancelled";
  const tested = outcome === "failed" || outcome === "partial";
  const result = [tested || byUser ? "" : red(`${outcome.replace("_", " ")}: `), oneLine(detail, 240)];
  const lines = tested ? splitLines(failure).filter((line) => line.trim() && line !== detail) : [];
  return (
    <>
      <Row mark={byUser ? MARKS.warning : MARKS.failed} label="Result">{result}</Row>
      <Quoted lines={few(lines, MAX_FAILURE_LINES, "more line").map(dim)} />
    </>
  );
}

function VoteRow({ voter, lens, model, judgement, abstention }: Vote): ReactElement {
  const verdict = judgement
    ? [meter(Math.round(10 * judgement.confidence), 10), ` ${judgement.confidence.toFixed(2)}`]
    : yellow("abstained");
  const lacking = judgement?.missing_context ?? [];
  const reason = oneLine(judgement?.reasoning ?? abstention ?? "", 160);
  const items = [...reason ? [dim(reason)] : [], ...lacking.length > 0 ? [`lacks ${oneLine(some(lacking), 160)}`] : []];
  return <Row mark={MARKS.note} label={`Vote ${voter}`} items={items}>{dotted(verdict, lens, dim(model))}</Row>;
}

function requestLine({ target, status, files }: RequestOutcome): Text {
  const elsewhere = files.length > 0 && files.join() !== target ? ` in ${some(files)}` : "";
  const outcome = status === "recovered" ? green(`found${elsewhere}`) : dim(status.replace("_", " "));
  return [oneLine(target, 80), dim(" → "), outcome];
}
