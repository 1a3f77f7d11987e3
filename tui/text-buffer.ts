// Text with a caret, and the keys that shells have taught everyone.
import { bind, type Binding } from "./hooks/keys.ts";

export interface TextBuffer {
  readonly before: string;
  readonly after: string;
}

/** Far more than any grapheme takes, and it keeps a key's cost apart from the size of a paste. */
const NEARBY = 64;

export function bufferOf(text: string = ""): TextBuffer {
  return { before: text, after: "" };
}

export function textOf({ before, after }: TextBuffer): string {
  return before + after;
}

export function inserted({ before, after }: TextBuffer, text: string): TextBuffer {
  return { before: before + text, after };
}

/** How far something is from the caret. What lies before it is negative. */
type Reach = (buffer: TextBuffer) => number;

const lastCharacter: Reach = ({ before }) => -(graphemes(before.slice(-NEARBY)).at(-1)?.length ?? 0);
const nextCharacter: Reach = ({ after }) => graphemes(after.slice(0, NEARBY))[0]?.length ?? 0;
const lastWord: Reach = ({ before }) =>
  -/(?:[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+)?\s*$/u.exec(before.slice(-4 * NEARBY))![0].length;
const nextWord: Reach = ({ after }) => /^\s*(?:[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+)?/u.exec(after)![0].length;
const lineStart: Reach = ({ before }) => before.lastIndexOf("\n") + 1 - before.length;
const lineEnd: Reach = ({ after }) => `${after}\n`.indexOf("\n");

export function editingKeys(buffer: TextBuffer, onEdit: (buffer: TextBuffer) => void): Binding[] {
  const move = (keys: string, reach: Reach): Binding => bind(keys, () => onEdit(moved(buffer, reach(buffer))));
  const erase = (keys: string, reach: Reach): Binding => bind(keys, () => onEdit(erased(buffer, reach(buffer))));
  return [
    move("left ctrl+b", lastCharacter),
    move("right ctrl+f", nextCharacter),
    move("ctrl+left alt+left alt+b", lastWord),
    move("ctrl+right alt+right alt+f", nextWord),
    move("home ctrl+a", lineStart),
    move("end ctrl+e", lineEnd),
    erase("backspace", lastCharacter),
    erase("delete ctrl+d", nextCharacter),
    erase("ctrl+w alt+backspace", lastWord),
    erase("alt+d", nextWord),
    erase("ctrl+u", lineStart),
    erase("ctrl+k", lineEnd),
    ...buffer.before.includes("\n") ? [bind("up ctrl+p", () => onEdit(onLineAt(buffer, lineStart(buffer) - 1)))] : [],
    ...buffer.after.includes("\n") ? [bind("down ctrl+n", () => onEdit(onLineAt(buffer, lineEnd(buffer) + 1)))] : [],
  ];
}

/** The caret in the same column of the line that lies `distance` away. */
function onLineAt(buffer: TextBuffer, distance: number): TextBuffer {
  const column = graphemes(buffer.before.slice(buffer.before.length + lineStart(buffer))).length;
  const there = moved(buffer, distance);
  const start = moved(there, lineStart(there));
  return moved(start, graphemes(start.after.slice(0, lineEnd(start))).slice(0, column).join("").length);
}

function moved(buffer: TextBuffer, distance: number): TextBuffer {
  const [text, at] = [textOf(buffer), buffer.before.length + distance];
  return { before: text.slice(0, at), after: text.slice(at) };
}

function erased({ before, after }: TextBuffer, distance: number): TextBuffer {
  return distance < 0 ? { before: before.slice(0, distance), after } : { before, after: after.slice(distance) };
}

function graphemes(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}
