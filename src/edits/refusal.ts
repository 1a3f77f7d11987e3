/** Ends the work on a reply. Its message is feedback for the model. */
export class Refusal extends Error {
  constructor(message: string, readonly kind: "rejected" | "malformed" = "rejected") {
    super(message);
  }
}

const MAX_QUOTED_CHARACTERS: number = 160;
export const MAX_QUOTED_LINES: number = 10;
const MAX_LISTED: number = 5;

export function abridge(text: string): string {
  return text.length > MAX_QUOTED_CHARACTERS ? `${text.slice(0, MAX_QUOTED_CHARACTERS).toWellFormed()}…` : text;
}

export function listOf(items: readonly (string | number)[]): string {
  const shown = items.slice(0, MAX_LISTED).join(", ");
  return items.length > MAX_LISTED ? `${shown} and ${items.length - MAX_LISTED} more` : shown;
}

/** Lines without numbers beside them, since a model copies what it is shown. */
export function quoteLines(lines: readonly string[]): string {
  return lines.slice(0, MAX_QUOTED_LINES).map(abridge).join("\n");
}
