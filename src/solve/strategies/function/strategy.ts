import { editsFromDefinitions } from "../../../edits/from-definitions.ts";
import type { DefinitionRewrite } from "../../../edits/types.ts";
import { type Brief, partialSuccess, type Proposal, rewritesOf } from "../../attempt.ts";
import { findCandidates, isOf } from "./candidates.ts";
import { pickDefinitions } from "./pick.ts";
import { hunt } from "./proofreading/proofreader.ts";
import { rewrite } from "./rewrite.ts";

const NOTHING_TO_WRITE =
  "The context shows no whole definition that fits the reserved tokens, so the function format has nothing to write.";

/** Picks definitions and has each written anew, on top of the best partial success so far. */
export async function proposeRewrites(brief: Brief): Promise<Proposal> {
  const ranked = await findCandidates(brief);
  if (ranked.length === 0) return { outcome: { kind: "malformed", feedback: NOTHING_TO_WRITE } };
  const hunts = brief.size === "tiny" && brief.conversation.capabilities.recite && brief.baseline.targets.length > 0;
  const found = hunts && await hunt(brief, ranked);
  if (found) return found;
  const base = partialSuccess(brief.history);
  const pick = await pickDefinitions(brief, ranked, base);
  if (pick.kind !== "picked") return { outcome: pick };

  let kept = rewritesOf(base);
  const written: DefinitionRewrite[] = [];
  for (const candidate of pick.candidates) {
    const { path, definition: { qualifiedName, startLine } } = candidate;
    brief.run.emit({ type: "definition.chosen", attempt: brief.history.length + 1, path, name: qualifiedName });
    const reply = await rewrite(brief, { candidate, ranked, base, settled: [...kept, ...written] });
    written.push({ path, qualifiedName, startLine, code: reply?.text ?? "" });
    kept = kept.filter((earlier) => !isOf(candidate, earlier));
    if (!reply) {
      return { written, outcome: { kind: "rejected", feedback: `${qualifiedName} is too long for the prompt.` } };
    }
    if (reply.finish === "cut_off") return { written, outcome: { kind: "cut_off" } };
  }
  return { written, kept, outcome: await editsFromDefinitions([...kept, ...written], brief.scope) };
}
