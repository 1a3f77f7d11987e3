import type { CraEvent, EventOf } from "../core/events.ts";
import { count, duration, oneLine } from "../core/format.ts";
import { amountDone } from "./amounts.ts";
import type { Channel } from "./stdio.ts";

type Progress = EventOf<"progress">;

const REDRAW_MS = 100;
/** A log file gets a line this often, so that a long download or enrichment is seen to be alive. */
const LOG_MS = 10_000;
const BAR_CELLS = 20;

/** The one line that says what is going on now: a progress bar, or an activity with its time so far. */
export class StatusLine {
  #shownAt = Date.now();
  #activity: { label: string; since: number } | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly channel: Channel) {}

  follow(event: CraEvent): void {
    if (event.type === "progress") return this.#showProgress(event);
    if (event.type === "model.delta") return this.#relabel("The model is writing");
    if (event.type === "model.reasoning") return this.#relabel("The model is thinking");
    if (event.type === "warning") return;
    const label = activityOf(event);
    if (label) this.#start(label);
    else if (this.#activity) this.stop();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#activity = undefined;
    this.channel.clearStatus();
  }

  #start(label: string): void {
    this.stop();
    if (!this.channel.canRedraw) return;
    const activity = this.#activity = { label, since: Date.now() };
    this.#timer = setInterval(() => {
      this.channel.showStatus(`${activity.label}… ${duration(Date.now() - activity.since)} (Ctrl-C stops)`);
    }, 2 * REDRAW_MS);
  }

  #relabel(label: string): void {
    if (this.#activity) this.#activity.label = label;
  }

  #showProgress(progress: Progress): void {
    if (this.#activity || progress.done >= progress.total) this.stop();
    const { canRedraw } = this.channel;
    if (progress.done >= progress.total || Date.now() - this.#shownAt < (canRedraw ? REDRAW_MS : LOG_MS)) return;
    this.#shownAt = Date.now();
    if (canRedraw) this.channel.showStatus(`${bar(progress)} ${amounts(progress)}  ${progress.label}`);
    else this.channel.print([`${progress.label}: ${amounts(progress)}`]);
  }
}

function activityOf(event: CraEvent): string | undefined {
  switch (event.type) {
    case "stage.started":
      return `Choosing the context (${event.stage})`;
    case "solve.started":
      return "Preparing the workspace";
    case "tool.started":
      return oneLine(`${event.name} ${event.subject}`, 50);
    case "check.started":
      return `Running ${oneLine(event.command, 40)}`;
    case "model.started":
      // Enrichment has its progress bar.
      return event.purpose === "enrich" ? undefined : `The model is reading ${count(event.prompt_tokens)} tokens`;
    default:
      return undefined;
  }
}

function bar({ done, total }: Progress): string {
  return "█".repeat(Math.floor(BAR_CELLS * done / total)).padEnd(BAR_CELLS, "░");
}

function amounts(progress: Progress): string {
  const left = progress.remaining_ms;
  return `${amountDone(progress)}${left === undefined ? "" : `, about ${duration(left)} left`}`;
}
