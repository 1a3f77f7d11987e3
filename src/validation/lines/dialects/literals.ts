// Paths as string literals in plain ASCII, whatever the encoding of the file that they go into.

/** For Python's bytes, Go, Ruby, PHP and C. */
export function octalLiteral(text: string): string {
  const escaped = Array.from(new TextEncoder().encode(text), (byte) => {
    const character = String.fromCharCode(byte);
    return /[\w./-]/.test(character) ? character : `\\${byte.toString(8).padStart(3, "0")}`;
  });
  return `"${escaped.join("")}"`;
}

/** For JavaScript, Java and C#. */
export function utf16Literal(text: string): string {
  return JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function rustLiteral(text: string): string {
  return `"${text.replace(/[^\w./-]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`)}"`;
}
