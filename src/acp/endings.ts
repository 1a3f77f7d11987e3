// How a turn ended, as the agent's last words in it.
import type { StopReason } from "@agentclientprotocol/sdk";
import type { AskResult } from "../answer/types.ts";
import { answerNotes } from "../present/answer-text.ts";
import { questionLines } from "../present/recovery-text.ts";
import { evidenceLines } from "../present/solve-text.ts";
import type { SolveResult } from "../solve/types.ts";
import type { Editor } from "./editor.ts";
import type { Questions } from "./questions.ts";

const AFTER_ESCALATION = "Send the message again, with more words or with the files that matter.";
const AFTER_REJECTION = "You rejected the patch. Say what should be different.";

export function tellAnswer(editor: Editor, result: AskResult, questions: Questions): StopReason {
  if (!tellOpenQuestion(editor, questions)) {
    editor.say(...answerNotes({ ...result, ...questions.wasStopped && { next_step: AFTER_ESCALATION } }));
  }
  return result.status === "cut_off" ? "max_tokens" : "end_turn";
}

export function tellSolved(editor: Editor, result: SolveResult, questions: Questions): StopReason {
  const { review, wasStopped } = questions;
  // The permission request stays open until here, since a patch that was allowed may still not apply.
  editor.updateCall(review?.toolCallId, { status: result.applied || review?.isKept ? "completed" : "failed" });
  // The engine's own advice names flags of a single command.
  const advice = review?.isRejected && result.patch ? AFTER_REJECTION : wasStopped && !result.patch && AFTER_ESCALATION;
  if (!questions.openQuestion || result.patch) {
    editor.say(...evidenceLines({ ...result, next_step: advice || result.next_step }));
  }
  tellOpenQuestion(editor, questions);
  return "end_turn";
}

function tellOpenQuestion(editor: Editor, { openQuestion }: Questions): boolean {
  if (!openQuestion) return false;
  editor.say(openQuestion.message, ...questionLines(openQuestion.questions), "Reply, or attach the files that matter.");
  return true;
}
