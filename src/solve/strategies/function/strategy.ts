import { isTestPath } from "../../../core/path-kinds.ts";
import type { DefinitionRewrite } from "../../../edits/types.ts";
import { readAnswer } from "../files/answer.ts";
import { findLeads, type Leads } from "../files/leads.ts";
import { type FixedSubject, withOwnTest } from "../own-test/test-step.ts";
import { isGood } from "../past-attempts.ts";
import { codeIn } from "../source-lines.ts";
import { type Attempt, type Proposal, type Strategy, withoutAnswer } from "../strategy.ts";
import { type Candidate, findCandidates } from "./candidates.ts";
import { isOf, proposalOf, settledFiles, settledRewrites } from "./earlier-rewrites.ts";
import { writeFilesAndPick } from "./files-first.ts";
import { abridge } from "./opening.ts";
import { Proofreader } from "./proofreading/proofreader.ts";
import { rewrite } from "./rewrite.ts";
import { TextEdits } from "./text-edits.ts";

/**
 * Has the model write definitions anew, and as text the files that are new or hold none. A tiny model also proofreads
 * definitions, where its server gives token odds.
 */
export function createStrategy(): Strategy {
  const proofreader = new Proofreader();
  return {
    async propose(attempt: Attempt): Promise<Proposal> {
      const ranked = await findCandidates(attempt);
      const leads = await findLeads(attempt, ranked);
      const { size, model, baseline, history } = attempt;
      const proofreads = size === "tiny" && model.capabilities.recite && baseline.targets.length > 0 &&
        !history.some(isGood) && ranked.length > 0 && !turnsToFiles(attempt, leads);
      return (proofreads && await proofreader.propose(attempt, ranked)) || await pickAndWrite(attempt, ranked, leads);
    },
    reaches,
  };
}

/** Blocks do in one call what takes several here, so a model that can write them does, until it fails to. */
async function reaches(attempt: Attempt, files: readonly string[]): Promise<boolean> {
  const ranked = await findCandidates(attempt);
  const { due, offered, other, wording } = await findLeads(attempt, ranked);
  // A definition is written anew under its own name, and that reaches no import of it.
  if ((wording.movesFiles || (attempt.context.isSweep && wording.moved.length === 0)) && !attempt.planned) return false;
  const writesText = attempt.size === "tiny" || attempt.history.at(-1)?.outcome === "malformed";
  if (due.length > 0 || other === "due") return writesText && !wording.movesFiles;
  // With nothing to rewrite in a step's files, the model would be made to rewrite something else.
  if (ranked.some(({ path }) => files.length === 0 || files.includes(path))) return true;
  return writesText && files.length === 0 && (offered.length > 0 || other === "offered");
}

/** A file that is merely possible gets every other attempt, so that proofreading goes on. */
function turnsToFiles(attempt: Attempt, { due, offered, other }: Leads): boolean {
  const last = attempt.history.at(-1);
  const hasHadItsTurn = last?.proposals.some((proposal) => "wasPicked" in proposal);
  return due.length > 0 || other === "due" || settledFiles(attempt.history) !== undefined ||
    ((offered.length > 0 || other === "offered") && !hasHadItsTurn);
}

/** Builds on the best partial success so far. */
async function pickAndWrite(attempt: Attempt, ranked: readonly Candidate[], leads: Leads): Promise<Proposal> {
  const texts = new TextEdits(attempt, ranked, settledFiles(attempt.history));
  const written: DefinitionRewrite[] = [];
  const ending = (outcome: Proposal["outcome"], kept: readonly DefinitionRewrite[] = []): Proposal => {
    const proposal = proposalOf(outcome, written, kept);
    const more = { changed: [...texts.paths, ...proposal.changed ?? []], files: texts.edit, wasPicked: true };
    return { ...proposal, ...more };
  };
  const pick = await writeFilesAndPick(attempt, ranked, leads, texts);
  if (pick.kind !== "picked") return texts.paths.length > 0 ? ending(pick) : { outcome: pick };

  let kept = settledRewrites(attempt.history);
  for (const candidate of pick.candidates) {
    if (texts.has(candidate.path)) continue;
    const { path, definition: { qualifiedName, startLine } } = candidate;
    attempt.run.emit({ type: "definition.chosen", attempt: attempt.history.length + 1, path, name: qualifiedName });
    const newFiles = await texts.shownForRewrite();
    const reply = await rewrite(attempt, { candidate, ranked, settled: [...kept, ...written], newFiles });
    const answer = readAnswer(reply?.own ?? "", attempt.scope);
    const code = answer.files.length > 0 ? answer.rest : reply?.text ?? "";
    const isRewritten = !answer.hasBlocks && (answer.files.length === 0 || code.includes("```"));
    if (isRewritten) written.push({ path, qualifiedName, startLine, code, shown: reply?.shown });
    kept = kept.filter((earlier) => !isOf(candidate, earlier));
    if (!reply) return ending({ kind: "rejected", feedback: `${qualifiedName} is too long for the prompt.` });
    const setback = withoutAnswer(reply) ??
      ((answer.hasBlocks || answer.files.length > 0) && await texts.accept(answer));
    if (setback) return ending(setback);
  }
  const fix = await texts.with([...kept, ...written]);
  const subject = subjectOf(attempt, pick.candidates, written, texts);
  return ending(fix.kind === "changes" && subject ? await withOwnTest(attempt, fix, subject) : fix, kept);
}

/** Shown its fix, a tiny model would write a test that expects whatever the fix does. */
function subjectOf(
  { size }: Attempt,
  candidates: readonly Candidate[],
  [first]: readonly DefinitionRewrite[],
  texts: TextEdits,
): FixedSubject | undefined {
  if (!first) return texts.modules.find(({ path }) => !isTestPath(path));
  const { path, qualifiedName, code } = first;
  const candidate = candidates.find((one) => isOf(one, first))!;
  return { path, qualifiedName, code: size === "tiny" ? abridge(candidate).head : codeIn(code) };
}
