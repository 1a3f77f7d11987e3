// One command's events on the screen: each stage live while it runs, and a row in the scrollback when it is done.
import type { CraEvent } from "../../src/core/events.ts";
import { count, duration, oneLine } from "../../src/core/format.ts";
import { plural, splitLines } from "../../src/core/text.ts";
import type { Display, Room } from "../display.ts";
import { bold, dim, dotted, type Styled, widthOf, yellow } from "../styled.ts";
import { barWithTotal, budgetLines, type Shares, sharesOfPrompt, shifts } from "../views/budget-bar.ts";
import { detailIndent, MARKS, progressText, quoted, quotedWhole, rowLines, spinner } from "../views/rows.ts";
import { CHECKS, eventLines, itemLines } from "./event-lines.ts";
import { ModelCall } from "./model-call.ts";

type EventOf<Type extends CraEvent["type"]> = Extract<CraEvent, { type: Type }>;

interface Activity {
  readonly label: string;
  readonly since: number;
  detail(room: Room): Styled;
  /** What streams in under its row. */
  tail?(): Styled[];
}

/** The prompts whose bars stay in the scrollback, and are compared from one to the next. */
const MAIN_PURPOSES: readonly string[] = ["solve", "plan", "proofread"];
const NARROWEST_WINDOW = 35;
/** The rows that the key hints gain there. */
const HINT_GROWTH = 1;
const KEPT_OUTPUT_CHARACTERS = 200_000;

export class RunView {
  /** While the user reviews the context, which shows each new retrieval itself. */
  hidesRetrieval = false;
  /** What Ctrl-O prints: the last reply or test output. */
  lastOutput = "";
  readonly #display: Display;
  readonly #clock: () => number;
  readonly #startedAt: number;
  #activity: Activity;
  #call: ModelCall | undefined;
  #funnel: number[] = [];
  #budget: { shares: Shares; earlier?: Shares; pruned: Styled[] } | undefined;
  readonly #earlierShares = new Map<string, Shares>();
  #attempt: string | undefined;
  #isRetry = false;
  #attemptHasBar = false;
  #votes = { cast: 0, voters: 0 };
  #spent = 0;

  constructor(display: Display, clock: () => number = Date.now) {
    this.#display = display;
    this.#clock = clock;
    this.#startedAt = clock();
    this.#activity = { label: "Starting", since: this.#startedAt, detail: () => "" };
  }

  event(event: CraEvent): void {
    this.#follow(event);
    this.#print(eventLines(event, this.#display.room.columns));
  }

  printLastOutput(): void {
    this.#print(quotedWhole(this.lastOutput, this.#display.room.columns));
  }

  view(room: Room): Styled[] {
    const { columns, rows } = room;
    const now = this.#clock();
    const { label, since, detail, tail } = this.#activity;
    const row = rowLines({ mark: spinner(now), label, ms: running(now - since), detail: detail(room) }, columns);
    const status = dotted(
      this.#attempt && bold(this.#attempt),
      dim(duration(now - this.#startedAt)),
      this.#spent > 0 && dim(`${plural(this.#spent, "token")} spent`),
    );
    const { shares, earlier, pruned = [] } = this.#budget ?? {};
    const budget = shares ? [...budgetLines(shares, room, earlier), ...pruned.map((line) => ["  ", line])] : [];
    const footer = ["", ...rows >= 18 && budget.length <= rows >> 2 ? budget : budget.slice(0, 1), ["  ", status]];
    return [...row, ...lastThatFit(tail?.() ?? [], [...row, ...footer], room), ...footer];
  }

  #follow(event: CraEvent): void {
    switch (event.type) {
      case "progress":
        if (event.done >= event.total) return this.#rest();
        return this.#begin(event.unit === "files" ? "Index" : "Model", (room) => progressText(event, room), {
          continues: true,
          tail: () => event.unit === "files" ? [] : this.#tail(event.label),
        });
      case "enrich.completed":
        return this.#begin("Model", () => dim("opening"));
      case "solve.started":
        return this.#begin("Workspace", () => dim("making a private copy"));
      case "stage.started":
        return this.#begin("Context", () => dotted(this.#funnelText(), dim(event.stage)), { continues: true });
      case "stage.completed":
        this.#funnel = [...this.#funnel.length > 0 ? this.#funnel : [event.files_in], event.files_out];
        return;
      case "retrieval.completed":
        return this.#endRetrieval(event);
      case "check.started":
        this.lastOutput = "";
        return this.#begin(CHECKS[event.purpose].label, () => dim(oneLine(event.command, 56)), {
          tail: () => this.#tail(this.lastOutput),
        });
      case "check.output":
        this.lastOutput = (this.lastOutput + event.text).slice(-KEPT_OUTPUT_CHARACTERS);
        return;
      case "check.completed":
        this.lastOutput = event.output;
        return this.#rest();
      case "attempt.started":
        this.#isRetry = event.attempt > 1;
        this.#attemptHasBar = false;
        this.#attempt = `attempt ${event.attempt} of ${event.max_attempts}`;
        return this.#rest();
      case "plan.started":
        this.#isRetry = event.round > 1;
        return;
      case "prompt.fitted":
        return this.#fit(event);
      case "model.started":
        return this.#beginCall(event);
      case "model.delta":
      case "model.reasoning":
        this.#call?.add(event.type === "model.delta" ? "reply" : "reasoning", event.text, this.#clock());
        this.lastOutput = this.#call?.reply ?? this.lastOutput;
        return;
      case "model.completed":
        return this.#endCall(event);
      case "quorum.started":
        this.#votes = { cast: 0, voters: event.voters };
        return this.#begin("Quorum", () => `${this.#votes.cast} of ${plural(this.#votes.voters, "vote")} in`);
      case "quorum.voted":
        this.#votes.cast++;
        return;
      case "recovery.started":
        return this.#begin("Recover", () => `looking for ${plural(event.requests.length, "thing")}`);
      case "index.completed":
      case "workspace.opened":
      case "attempt.completed":
      case "quorum.completed":
      case "recovery.completed":
        return this.#rest();
    }
  }

  #begin(label: string, detail: Activity["detail"], more: { continues?: true; tail?: Activity["tail"] } = {}): void {
    const since = more.continues && this.#activity.label === label ? this.#activity.since : this.#clock();
    this.#activity = { label, since, detail, tail: more.tail };
  }

  #rest(): void {
    this.#begin("Working", () => "");
  }

  #print(lines: readonly Styled[]): void {
    if (lines.length > 0) this.#display.printAll(lines);
  }

  #tail(text: string, style?: (text: Styled) => Styled): Styled[] {
    const { columns, rows } = this.#display.room;
    const lines = splitLines(text.slice(-20_000)).slice(-Math.ceil(rows * 0.4));
    return quoted(lines, columns, style);
  }

  #funnelText(): Styled {
    const [all, ...kept] = this.#funnel;
    return all === undefined ? "" : [plural(all, "file"), kept.map((files) => [dim(" → "), count(files)])];
  }

  #endRetrieval({ used }: EventOf<"retrieval.completed">): void {
    // A recovery retrieves without stages, and has a row of its own.
    if (this.#funnel.length === 0) return;
    const ms = this.#clock() - this.#activity.since;
    const row = { mark: MARKS.done, label: "Context", ms, detail: dotted(this.#funnelText(), plural(used, "token")) };
    if (!this.hidesRetrieval) this.#print(rowLines(row, this.#display.room.columns));
    this.#funnel = [];
    this.#rest();
  }

  #fit(event: EventOf<"prompt.fitted">): void {
    const shares = sharesOfPrompt(event, this.#isRetry);
    const pruned = event.pruned.map(({ name, before, after }) => [
      yellow("pruned "),
      `${name.replaceAll("_", " ")} ${count(before)} → ${count(after)}`,
    ]);
    const isMain = MAIN_PURPOSES.includes(event.purpose);
    this.#budget = { shares, earlier: this.#earlierShares.get(event.purpose), pruned };
    if (isMain) this.#earlierShares.set(event.purpose, shares);
  }

  #beginCall({ purpose, prompt_tokens }: EventOf<"model.started">): void {
    // Voters write at the same time, and their pieces cannot be told apart. A judge is part of a stage.
    const call = this.#call = purpose === "vote" || purpose === "judge"
      ? undefined
      : new ModelCall(purpose, prompt_tokens);
    if (!call) return;
    const tail = (): Styled[] =>
      this.#tail(call.reply || call.reasoning, call.reply && !call.recites ? (text) => text : dim);
    this.#begin(call.label, () => call.progress(this.#clock()), { tail });
  }

  #endCall({ purpose, usage, finish, reply, duration_ms: ms }: EventOf<"model.completed">): void {
    this.#spent += usage.prompt + usage.completion;
    if (!this.#call) return;
    const { columns } = this.#display.room;
    const cutOff = finish === "cut_off";
    const detail = dotted(this.#call.summary(usage), cutOff && yellow("cut off"));
    // An attempt proofreads several definitions, and one bar stands for them all.
    const keepsBar = MAIN_PURPOSES.includes(purpose) && !(this.#call.recites && this.#attemptHasBar);
    this.#attemptHasBar ||= keepsBar;
    this.#print([
      ...keepsBar ? this.#promptLines() : [],
      ...rowLines({ mark: cutOff ? MARKS.warning : MARKS.done, label: this.#call.label, ms, detail }, columns),
    ]);
    [this.lastOutput, this.#call] = [reply, undefined];
    this.#rest();
  }

  #promptLines(): Styled[] {
    if (!this.#budget) return [];
    const { columns, colour } = this.#display.room;
    const { shares, earlier, pruned } = this.#budget;
    const indent = detailIndent(columns).length;
    const bar = barWithTotal(shares, Math.min(columns - Math.max(indent, 9), 100), colour);
    const moved = earlier ? shifts(shares, earlier) : [];
    return [
      ...rowLines({ mark: MARKS.done, label: "Prompt", detail: bar }, columns),
      ...itemLines([...moved.length > 0 ? [dotted(...moved)] : [], ...pruned], columns),
    ];
  }
}

/** A running time is shown from its first second on, so that short stages do not flicker. */
function running(ms: number): number | undefined {
  return ms < 1000 ? undefined : ms;
}

/**
 * A window that narrows rewraps the frame, and what that pushes off the screen can never be erased. So a stream shows
 * only as many lines as would still fit in a much narrower one.
 */
function lastThatFit(lines: readonly Styled[], others: readonly Styled[], { columns, rows }: Room): readonly Styled[] {
  const narrow = Math.min(columns, Math.max(NARROWEST_WINDOW, columns / 3));
  const height = (line: Styled): number => Math.max(1, Math.ceil(widthOf(line) / narrow));
  const left = others.reduce((left: number, line) => left - height(line), rows - HINT_GROWTH);
  // Rows that the stream once filled stay below the frame when it shrinks, so they count in full.
  const most = Math.max(1, Math.floor(left * 0.6));
  const recent = lines.slice(-most);
  let growth = 0;
  const tooMany = recent.findLastIndex((line) => (growth += height(line) - 1) > left - most);
  return recent.slice(Math.min(tooMany + 1, recent.length - 1));
}
