import { ownFailure } from "../core/errors.ts";
import { shorten } from "../core/prompt-text.ts";
import type { Model } from "../models/types.ts";
import type { ModelCalls } from "./model-calls.ts";

const EXPLANATION_TOKENS = 120;
const REFUSAL = /UNKNOWN|\b([Ss]orry|I('m| am) (unable|not)|I (can(no|')t|could not|do(n't| not)))\b/;

/** A model's few words on a concept that the repository lacks, if it has any. */
export async function explainConcept(calls: ModelCalls, model: Model, concept: string): Promise<string | undefined> {
  const prompt = {
    parts: { instructions: "You explain terms of software engineering in at most three sentences." },
    request: `Explain: ${concept}\nIf only one particular project could tell that, answer with only UNKNOWN.`,
  };
  const call = { purpose: "explain", maxTokens: EXPLANATION_TOKENS };
  const reply = await calls.fitAndSend(model, prompt, call).catch(ownFailure);
  const text = typeof reply === "string" ? "" : reply.text.replace(/\s+/g, " ").trim();
  return text && !REFUSAL.test(text) ? shorten(text, EXPLANATION_TOKENS * 5) : undefined;
}
