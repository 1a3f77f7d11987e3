// A thread's turns and an agent's steps in words.
import type { CraEvent, EventOf } from "../core/events.ts";
import { oneLine, shortId } from "../core/format.ts";
import { plural } from "../core/text.ts";
import { bold, dim, red, type Text, yellow } from "./text.ts";

export function describeAgentEvent(event: CraEvent): Text[] {
  switch (event.type) {
    case "tool.completed":
      return [["  ", describeTool(event)]];
    case "turn.started":
      return event.follows === null
        ? []
        : [dim(`Turn ${event.turn} of thread ${shortId(event.thread_id)}, after: ${event.follows}`)];
    case "agent.steered":
      return [`  You added: ${oneLine(event.text, 200)}`];
    case "window.rebuilt":
      return [dim(`  Made room: ${plural(event.folded_steps, "step")} summed up`)];
    case "agent.stopped":
      return [["  ", yellow(event.message)]];
    default:
      return [];
  }
}

export function describeTool({ name, subject, status, summary }: EventOf<"tool.completed">): Text {
  const words = oneLine(summary, 100);
  return [bold(oneLine(name, 30)), ` ${oneLine(subject, 80)} `, status === "done" ? dim(words) : red(words)];
}
