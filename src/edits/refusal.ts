import type { EditOutcome } from "./types.ts";

/** Ends the work on a reply. Its message is feedback for the model, and it never leaves this folder. */
export class Refusal extends Error {
  constructor(message: string, readonly kind: "rejected" | "malformed" = "rejected") {
    super(message);
  }
}

/** The edit is sound, and would change tests that it may not. */
export class TestEditRefusal extends Refusal {}

export async function outcomeOf(work: () => Promise<EditOutcome>): Promise<EditOutcome> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof TestEditRefusal) return { kind: "rejected", feedback: error.message, editsTests: true };
    if (error instanceof Refusal) return { kind: error.kind, feedback: error.message };
    throw error;
  }
}

const MAX_QUOTED_CHARACTERS: number = 160;
const MAX_LISTED: number = 5;

export function clip(text: string): string {
  return text.length > MAX_QUOTED_CHARACTERS ? `${text.slice(0, MAX_QUOTED_CHARACTERS).toWellFormed()}…` : text;
}

export function listOf(items: readonly (string | number)[]): string {
  const shown = items.slice(0, MAX_LISTED).join(", ");
  return items.length > MAX_LISTED ? `${shown} and ${items.length - MAX_LISTED} more` : shown;
}

/** Lines without numbers beside them, since a model copies what it is shown. */
export function quote(lines: readonly string[]): string {
  return lines.map(clip).join("\n");
}
