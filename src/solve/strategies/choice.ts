import type { EditFormat } from "../../core/solve-events.ts";
import type { Brief } from "../attempt.ts";
import { findCandidates } from "./function/candidates.ts";

/** `auto` gives `function` to all but large models, and changes format after a malformed reply. */
export async function chooseFormat(asked: EditFormat | "auto", brief: Brief): Promise<EditFormat> {
  if (asked !== "auto") return asked;
  const preferred = preferredFormat(brief);
  // Only search-replace reaches new files, documents and settings.
  return preferred === "function" && (await findCandidates(brief)).length === 0 ? "search-replace" : preferred;
}

function preferredFormat({ history, size }: Brief): EditFormat {
  const last = history.at(-1);
  if (!last) return size === "large" ? "search-replace" : "function";
  if (last.outcome !== "malformed") return last.format;
  return last.format === "function" ? "search-replace" : "function";
}
