import { editsFromDefinitions } from "../../../edits/from-definitions.ts";
import type { DefinitionRewrite } from "../../../edits/types.ts";
import { type FixedSubject, withOwnTest } from "../own-test/test-step.ts";
import { isGood } from "../past-attempts.ts";
import { codeIn } from "../source-lines.ts";
import { type Attempt, type Proposal, type Strategy, withoutAnswer } from "../strategy.ts";
import { type Candidate, findCandidates } from "./candidates.ts";
import { isOf, proposalOf, settledRewrites } from "./earlier-rewrites.ts";
import { abridge } from "./opening.ts";
import { pickDefinitions } from "./pick.ts";
import { Proofreader } from "./proofreading/proofreader.ts";
import { rewrite } from "./rewrite.ts";

const NOTHING_TO_WRITE =
  "The context shows no whole definition that fits the reserved tokens, so the function format has nothing to write.";

/** Has the model write definitions anew. A tiny model also proofreads them, where its server gives token odds. */
export function createStrategy(): Strategy {
  const proofreader = new Proofreader();
  return {
    async propose(attempt): Promise<Proposal> {
      const ranked = await findCandidates(attempt);
      if (ranked.length === 0) return { outcome: { kind: "malformed", feedback: NOTHING_TO_WRITE } };
      const { size, model, baseline, history } = attempt;
      const proofreads = size === "tiny" && model.capabilities.recite && baseline.targets.length > 0 &&
        !history.some(isGood);
      return (proofreads && await proofreader.propose(attempt, ranked)) || await pickAndRewrite(attempt, ranked);
    },
    // With nothing to rewrite in a step's files, the model would be made to rewrite something else.
    reaches: async (attempt, files) =>
      (await findCandidates(attempt)).some(({ path }) => files.length === 0 || files.includes(path)),
  };
}

/** Builds on the best partial success so far. */
async function pickAndRewrite(attempt: Attempt, ranked: readonly Candidate[]): Promise<Proposal> {
  const pick = await pickDefinitions(attempt, ranked);
  if (pick.kind !== "picked") return { outcome: pick };

  let kept = settledRewrites(attempt.history);
  const written: DefinitionRewrite[] = [];
  for (const candidate of pick.candidates) {
    const { path, definition: { qualifiedName, startLine } } = candidate;
    attempt.run.emit({ type: "definition.chosen", attempt: attempt.history.length + 1, path, name: qualifiedName });
    const reply = await rewrite(attempt, { candidate, ranked, settled: [...kept, ...written] });
    written.push({ path, qualifiedName, startLine, code: reply?.text ?? "", shown: reply?.shown });
    kept = kept.filter((earlier) => !isOf(candidate, earlier));
    const failure = reply
      ? withoutAnswer(reply)
      : { kind: "rejected" as const, feedback: `${qualifiedName} is too long for the prompt.` };
    if (failure) return proposalOf(failure, written);
  }
  const fix = await editsFromDefinitions([...kept, ...written], attempt.scope);
  const subject = subjectOf(attempt, pick.candidates[0], written[0]);
  return proposalOf(fix.kind === "changes" ? await withOwnTest(attempt, fix, subject) : fix, written, kept);
}

/** Shown its fix, a tiny model would write a test that expects whatever the fix does. */
function subjectOf(
  { size }: Attempt,
  candidate: Candidate,
  { path, qualifiedName, code }: DefinitionRewrite,
): FixedSubject {
  return { path, qualifiedName, code: size === "tiny" ? abridge(candidate).head : codeIn(code) };
}
