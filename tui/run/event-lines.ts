// What an event leaves in the scrollback, for those that need no memory of earlier ones.
import type { CraEvent } from "../../src/core/events.ts";
import { count, oneLine, some } from "../../src/core/format.ts";
import type { RequestOutcome, Vote } from "../../src/core/recovery-events.ts";
import { plural, splitLines } from "../../src/core/text.ts";
import type { CheckPurpose } from "../../src/core/validation-events.ts";
import { withheldLines } from "../../src/present/knowledge-text.ts";
import { accent, bold, dim, dotted, green, hang, red, type Styled, yellow } from "../styled.ts";
import { patchSummary } from "../views/diff.ts";
import { detailIndent, MARKS, quoted, type Row, rowLines } from "../views/rows.ts";

type EventOf<Type extends CraEvent["type"]> = Extract<CraEvent, { type: Type }>;

/** A `control` is meant to fail. */
export const CHECKS: Readonly<Record<CheckPurpose, { label: string; note?: string; control?: true }>> = {
  setup: { label: "Setup" },
  baseline: { label: "Baseline", note: "before any edit", control: true },
  lint: { label: "Lint" },
  targets: { label: "Tests", note: "the targets" },
  suite: { label: "Tests", note: "all of them" },
  rerun: { label: "Tests", note: "those that flipped, again" },
  without_edit: { label: "Control", note: "without the edit, where they should fail", control: true },
  broken_on_purpose: { label: "Control", note: "with the edit broken on purpose", control: true },
};

const MAX_ITEMS = 4;
const MAX_FAILURE_LINES = 6;

export function eventLines(event: CraEvent, columns: number): Styled[] {
  const row = (fields: Row, items: readonly Styled[] = []): Styled[] => [
    ...rowLines(fields, columns),
    ...itemLines(items, columns),
  ];
  switch (event.type) {
    case "warning":
      return hang([MARKS.warning, " "], event.message, columns);
    case "notice":
      return hang([MARKS.note, " "], event.message, columns);
    case "index.completed": {
      const { files, definitions, changed, removed, duration_ms: ms } = event.summary;
      if (changed + removed === 0) return [];
      const detail = changed === files
        ? `${plural(files, "file")}, ${plural(definitions, "definition")}`
        : `${count(changed + removed)} of ${plural(files, "file")} changed`;
      const withheld = changed === files ? withheldLines(event.summary, false).map(dim) : [];
      return row({ mark: MARKS.done, label: "Index", ms, detail }, withheld);
    }
    case "workspace.opened": {
      const detail = event.in_place ? "edits are tried in your checkout" : "a private copy, where edits are tried";
      return row({ mark: MARKS.done, label: "Workspace", ms: event.duration_ms, detail: dim(detail) });
    }
    case "check.completed":
      return row(checkRow(event));
    case "baseline.completed":
      return itemLines(few(event.targets).map(dim), columns);
    case "attempt.started":
      return ["", [accent(bold(`Attempt ${event.attempt} of ${event.max_attempts}`)), dim(` · ${event.format}`)]];
    case "definition.chosen":
      return row({ mark: MARKS.note, label: "Focus", detail: [event.name, dim(` in ${event.path}`)] });
    case "attempt.edited":
      return row({ mark: MARKS.done, label: "Edit", detail: dotted(...patchSummary(event.patch)) });
    case "attempt.completed":
      return attemptLines(event, columns);
    case "refinement.requested": {
      const detail = oneLine(event.reason || some(event.missing), 200);
      return row({ mark: MARKS.warning, label: "Needs", detail });
    }
    case "plan.started":
      return ["", accent(bold(event.round > 1 ? `Plan, round ${event.round}` : "Plan"))];
    case "plan.proposed":
      return event.subtasks.flatMap(({ description, files }, i) =>
        hang([detailIndent(columns), accent(`${i + 1}. `)], [
          description,
          dim(files.length > 0 ? `  ${some(files)}` : ""),
        ], columns)
      );
    case "quorum.voted":
      return row(voteRow(event), voteReasons(event));
    case "quorum.completed": {
      const { pass, confidence, threshold, answered, votes } = event;
      const detail = dotted(
        pass ? green("passes the plan") : red("turns the plan down"),
        `confidence ${confidence.toFixed(2)}, needs ${threshold.toFixed(2)}`,
        answered < votes.length && `${answered} of ${votes.length} voted`,
      );
      return row({ mark: pass ? MARKS.done : MARKS.failed, label: "Quorum", detail });
    }
    case "subtask.started":
      return ["", ...hang(accent(bold(`Step ${event.number} of ${event.total}  `)), event.description, columns)];
    case "recovery.completed": {
      const { recovered, requests, tokens_added, duration_ms: ms } = event;
      const detail = recovered ? `added ${plural(tokens_added, "token")} of context` : "found nothing new";
      const mark = recovered ? MARKS.done : MARKS.note;
      return row({ mark, label: "Recover", ms, detail }, few(requests.map(requestLine)));
    }
    default:
      return [];
  }
}

/** Lines that belong to the row above them. */
export function itemLines(items: readonly Styled[], columns: number): Styled[] {
  return items.flatMap((item) => hang(detailIndent(columns), item, columns));
}

function few(items: readonly Styled[]): readonly Styled[] {
  return items.length > MAX_ITEMS
    ? [...items.slice(0, MAX_ITEMS - 1), dim(`and ${count(items.length - MAX_ITEMS + 1)} more`)]
    : items;
}

function checkRow({ purpose, passed, failed, exit_code, timed_out, duration_ms }: EventOf<"check.completed">): Row {
  const { label, note, control } = CHECKS[purpose];
  const ok = exit_code === 0 && failed === 0 && !timed_out;
  const failure = timed_out ? "timed out" : failed > 0 ? `${count(failed)} failed` : `failed, exit code ${exit_code}`;
  const passes = passed > 0 ? `${count(passed)} passed` : "";
  const result = ok
    ? green(passes || "passed")
    : [control && purpose !== "baseline" ? failure : red(failure), passes && `, ${passes}`];
  const mark = ok || (control && !timed_out) ? MARKS.done : MARKS.failed;
  return { mark, label, ms: duration_ms, detail: dotted(result, note && dim(note)) };
}

function attemptLines({ outcome, detail, failure }: EventOf<"attempt.completed">, columns: number): Styled[] {
  if (["solved", "no_regression", "unverified", "declined"].includes(outcome)) return [];
  const byUser = outcome === "cancelled";
  const words = outcome.replace("_", " ");
  const tested = outcome === "failed" || outcome === "partial";
  const result = [tested || byUser ? "" : red(`${words}: `), oneLine(detail, 240)];
  const lines = tested ? splitLines(failure).filter((line) => line.trim() && line !== detail) : [];
  return [
    ...rowLines({ mark: byUser ? MARKS.warning : MARKS.failed, label: "Result", detail: result }, columns),
    ...quoted(lines.slice(0, MAX_FAILURE_LINES), columns),
    ...lines.length > MAX_FAILURE_LINES
      ? quoted([`… ${plural(lines.length - MAX_FAILURE_LINES, "more line")}`], columns)
      : [],
  ];
}

function voteRow({ voter, lens, model, judgement }: Vote): Row {
  const filled = Math.round(10 * (judgement?.confidence ?? 0));
  const verdict = judgement
    ? [accent("█".repeat(filled)), dim("░".repeat(10 - filled)), ` ${judgement.confidence.toFixed(2)}`]
    : yellow("abstained");
  return { mark: MARKS.note, label: `Vote ${voter}`, detail: dotted(verdict, lens, dim(model)) };
}

function voteReasons({ judgement, abstention }: Vote): Styled[] {
  const lacking = judgement?.missing_context ?? [];
  const reason = oneLine(judgement?.reasoning ?? abstention ?? "", 160);
  return [...reason ? [dim(reason)] : [], ...lacking.length > 0 ? [`lacks ${oneLine(some(lacking), 160)}`] : []];
}

function requestLine({ target, status, files }: RequestOutcome): Styled {
  const elsewhere = files.length > 0 && files.join() !== target ? ` in ${some(files)}` : "";
  const outcome = status === "recovered" ? green(`found${elsewhere}`) : dim(status.replace("_", " "));
  return [oneLine(target, 80), dim(" → "), outcome];
}
