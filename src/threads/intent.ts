// Whether a message asks about the code or for a change of it. It goes by the wording, since it is judged at every key.
import type { TurnKind } from "../core/thread-events.ts";
import * as english from "./wording/english.ts";
import * as others from "./wording/other-languages.ts";

/** What is asked of us stands at the start or the end. The middle of a long message is a paste. */
const ENDS_CHARS = 600;
const QUESTION_MARK = /[?？؟][\s!"')]*$|^¿/;
const SENTENCE_END = /\n|(?<=[.!?;])\s+|(?<=[。！？；])/u;
/** Code, quotations, and the headings of an issue's form. */
const NOT_SAID = /^(```|~~~)[^]*?(^\1|$(?![^]))|^ *(>|#+ ).*/gm;
const QUOTED = /`[^`\n]*`|"[^"\n]*"|“[^”\n]*”/g;

/** What only states something, as a bug report does, is a task. */
export function intentOf(message: string): TurnKind {
  const isLong = message.length > 2 * ENDS_CHARS;
  const ends = isLong ? `${message.slice(0, ENDS_CHARS)}\n${message.slice(-ENDS_CHARS)}` : message;
  const sentences = ends.replace(NOT_SAID, "").replace(QUOTED, "X").replaceAll("’", "'").split(SENTENCE_END)
    .map((sentence) => sentence.trim().toLowerCase()).filter(Boolean);
  if (sentences.some((sentence) => english.NO_CHANGES.test(sentence))) return "ask";
  const intents = sentences.map(ofSentence);
  if (intents.includes("solve")) return "solve";
  return (sentences.length > 4 ? [intents[0], intents.at(-1)] : intents).includes("ask") ? "ask" : "solve";
}

/** Undefined for one that only states something. */
function ofSentence(whole: string): TurnKind | undefined {
  const sentence = whole.replace(english.FILLERS, "").replace(others.FILLERS, "");
  const isMarked = QUESTION_MARK.test(whole);
  const wish = sentence.replace(english.REQUEST, "");
  if (english.THEN_CHANGE.test(sentence)) return "solve";
  if (english.TELL.test(wish)) return english.AND_CHANGE.test(wish) ? "solve" : "ask";
  if (english.CHANGE.test(wish) && !english.VERB_AS_SUBJECT.test(wish)) return "solve";
  if (wish !== sentence) return english.PROPOSAL.test(sentence) && isMarked ? "ask" : "solve";
  if (english.QUESTION.test(sentence)) return "ask";
  if (others.TELL.test(sentence) || others.QUESTION.test(sentence)) return "ask";
  if (others.REQUEST.test(sentence) || (!isMarked && others.CHANGE.test(sentence))) return "solve";
  return isMarked || english.LATE_QUESTION.test(sentence) || others.QUESTION_ENDING.test(sentence) ? "ask" : undefined;
}
