import type { CraEvent } from "../core/events.ts";
import { describeEvent, type LogOptions } from "./event-text.ts";
import { StatusLine } from "./status-line.ts";
import type { Channel } from "./stdio.ts";
import type { Text } from "./text.ts";

/** The reader of the event stream that tells a person what is happening, a line at a time. */
export class PlainLog {
  readonly #status: StatusLine;

  constructor(private readonly channel: Channel, public options: LogOptions) {
    this.#status = new StatusLine(channel);
  }

  event(event: CraEvent): void {
    this.channel.print(describeEvent(event, this.options));
    this.#status.follow(event);
  }

  /** Ends the status line, and says something that is no event. */
  note(...lines: readonly Text[]): void {
    this.#status.stop();
    this.channel.print(lines);
  }
}
