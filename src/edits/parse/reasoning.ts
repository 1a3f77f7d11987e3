import { CLOSING, OPENING } from "../../core/edit-markers.ts";

const TAG = "(?:think|thinking|reasoning|thought)";
const OPENING_TAG = new RegExp(`^(?:<${TAG}>|\\[THINK\\])|^\\p{Lu}[\\p{L} ,']*[.!:] *<${TAG}>`, "u");
const CLOSING_TAG = new RegExp(`(?<!["'\`])(?:</${TAG}>|\\[/THINK\\])`);
/** Prose up to the end of a sentence, as opposed to code, a comment or a line of a diff. */
const SENTENCE = /^(- )?\p{L}[^"]*\p{L}[.!?] *$/u;

/** The reply's lines without its reasoning, or undefined if the reasoning never ends. */
export function answerLines(reply: string): string[] | undefined {
  const lines = reply.replace(/^\s+(?=<\w+>)/, "").split(/\r?\n/);
  const isContent = linesInsideBlocks(lines);
  const isDiff = lines.some((line) => line.startsWith("@@"));
  let answer: string[] = [];
  let reasoning = false;
  for (const [at, line] of lines.entries()) {
    const closing = isContent[at] ? null : CLOSING_TAG.exec(line);
    const rest = closing ? line.slice(closing.index + closing[0].length) : "";
    if (!isContent[at] && OPENING_TAG.test(line)) reasoning = true;
    // Some chat templates put the opening tag in the prompt, so that only the closing one arrives.
    const closesUnopened = closing &&
      (closing.index === 0 || (rest.trim() === "" && /^[^\s+#/-]/.test(line)) ||
        (!isDiff && SENTENCE.test(line.slice(0, closing.index))));
    if (closing && (reasoning || closesUnopened)) {
      answer = [...(reasoning ? answer : []), rest.trimStart()];
      reasoning = false;
    } else if (!reasoning) answer.push(line);
  }
  return reasoning ? undefined : answer;
}

export const UNFINISHED_REASONING: string = "The reply ended while still reasoning. Think briefly, then answer.";

/** A tag inside a complete block belongs to the file. */
function linesInsideBlocks(lines: readonly string[]): boolean[] {
  const inside = lines.map(() => false);
  let opened: number | undefined;
  for (const [at, line] of lines.entries()) {
    if (OPENING.test(line)) opened = at;
    else if (opened !== undefined && CLOSING.test(line.replace(CLOSING_TAG, ""))) {
      inside.fill(true, opened, at);
      opened = undefined;
    }
  }
  return inside;
}
