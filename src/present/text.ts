// What the command line prints. Colour is structure, never part of a string, so every string can be made harmless
// on its way out, whether it came from a file, a test or a model.

const CODES = { bold: 1, dim: 2, inverse: 7, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35, cyan: 36 } as const;

export type Style = keyof typeof CODES;
export type Text = string | { readonly style: Style; readonly text: Text } | readonly Text[];

export const bold = (text: Text): Text => ({ style: "bold", text });
export const dim = (text: Text): Text => ({ style: "dim", text });
export const red = (text: Text): Text => ({ style: "red", text });
export const green = (text: Text): Text => ({ style: "green", text });
export const yellow = (text: Text): Text => ({ style: "yellow", text });
export const cyan = (text: Text): Text => ({ style: "cyan", text });
export const styled = (style: Style, text: Text): Text => ({ style, text });

export const DOT: Text = dim(" · ");

/** The parts that are there, with a dot between them. */
export function dotted(...parts: readonly (Text | false | undefined)[]): Text {
  return parts.filter((part): part is Text => !!part).flatMap((part, i) => i === 0 ? [part] : [DOT, part]);
}

export function render(text: Text, colour: boolean): string {
  if (typeof text === "string") return printable(text);
  if (!("style" in text)) return text.map((part) => render(part, colour)).join("");
  const inner = render(text.text, colour);
  return colour && inner ? `\x1b[${CODES[text.style]}m${inner}\x1b[0m` : inner;
}

/** Control codes but tab and newline, and the marks that reorder a line as it is shown. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Spells control codes out instead of dropping them, so that a diff hides nothing from its reader. */
export function printable(text: string): string {
  return text.replace(/\r(?=\n|$)/g, "").replace(
    UNPRINTABLE,
    (code) => code < "\u0100" ? `\\x${hex(code, 2)}` : `\\u${hex(code, 4)}`,
  );
}

/** JSON of the same value that is safe on a terminal too: JSON.stringify leaves DEL and the C1 codes as they are. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNPRINTABLE, (code) => `\\u${hex(code, 4)}`);
}

function hex(character: string, digits: number): string {
  return character.charCodeAt(0).toString(16).padStart(digits, "0");
}
