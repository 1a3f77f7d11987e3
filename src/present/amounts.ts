// Figures that every screen words alike.
import type { EventOf } from "../core/events.ts";
import { count, size } from "../core/format.ts";

export function tokensInAndOut({ prompt, completion }: EventOf<"model.completed">["usage"]): string {
  return `${count(prompt)} tokens in, ${count(completion)} out`;
}

export function amountDone({ done, total, unit }: EventOf<"progress">): string {
  return unit === "bytes" ? `${size(done)} of ${size(total)}` : `${count(done)} of ${count(total)} files`;
}
