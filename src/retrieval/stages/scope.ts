// Scope: which files, and how likely each is to need the change.
import { compareText } from "../../core/text.ts";
import { findAskedFor } from "../asked-for/asked-for.ts";
import { assuredFiles, soleDocument } from "../assured.ts";
import { type Evidence, gatherEvidence } from "../evidence/gather.ts";
import { readCandidates } from "../evidence/reading.ts";
import { gatherHints, type Hints } from "../hints/hints.ts";
import { jointSignals } from "../lending.ts";
import { reasonsFor } from "../reasons.ts";
import {
  confidenceSignals,
  logitsOf,
  probabilitiesOf,
  readingSignals,
  signalsOf,
  softmax,
  worthReading,
} from "../scoring.ts";
import type { RetrievalState, ScopedFile, Stage, StageContext } from "../stage.ts";

/** The most that a failing test's file may score, as a share of the best other file. */
const FAILING_TEST_SHARE = 0.05;
/** The score of a document that is all that the task wants changed. The code keeps the rest, as it may be consulted. */
const SOLE_DOCUMENT_SCORE = 0.9;
/** A few real issues in a hundred score this low. */
const WEAK_CONFIDENCE = 0.35;
const UNTIED_CONFIDENCE = 0.2;

export const scope: Stage = {
  name: "scope",
  needsModel: false,
  async run(state: RetrievalState, context: StageContext): Promise<RetrievalState> {
    const { repository, request, pins } = context;
    const hints = gatherHints(context);
    const found = await gatherEvidence(repository, request, [...pins.map(({ path }) => path), ...hints.paths]);
    const isWanted = ({ path }: { path: string }): boolean => !request.exclude?.includes(path);
    const rankWith = async (paths: readonly string[]): Promise<ScopedFile[]> =>
      (await rankFiles(found, hints, paths, context)).filter(isWanted);
    const ranking = await rankWith([]);
    const isTied = found.isTied || pins.length > 0 || Boolean(request.executed?.length);
    const [fitted] = probabilitiesOf(confidenceSignals(ranking[0]?.score ?? 0), context.weights.confidence);
    // Scores are shares among the candidates, so a lone chance match has them all.
    const confidence = ranking.length === 0 ? 0 : Math.min(fitted, isTied ? 1 : UNTIED_CONFIDENCE);
    const runnersUp = found.candidates.filter(isWanted).map(({ path }) => path).filter((path) =>
      !ranking.some((file) => file.path === path)
    );
    const namedTests = found.namedTests.filter(isWanted);
    return {
      ...state,
      ranking,
      namedTests,
      askedFor: await findAskedFor(context, found, ranking),
      confidence,
      isWeak: confidence <= WEAK_CONFIDENCE,
      isTied,
      runnersUp,
      rankWith,
    };
  },
};

async function rankFiles(
  evidence: Evidence,
  hints: Hints,
  alsoRead: readonly string[],
  { repository, weights, pins }: StageContext,
): Promise<ScopedFile[]> {
  const { candidates, namedTests } = evidence;
  const pinReasons = new Map(pins.map(({ path, reason }) => [path, reason]));
  const assurances = assuredFiles(evidence);
  const needed = new Set([
    ...alsoRead,
    ...pinReasons.keys(),
    ...assurances.keys(),
    ...namedTests.map(({ path }) => path),
  ]);

  const logits = logitsOf(signalsOf(candidates), weights.file);
  const priors = softmax(logits);
  const hinted = softmax(logits.map((logit, i) => logit + hints.ofFile(candidates[i].path)));
  const chosen = [
    ...worthReading(candidates, hinted),
    ...evidence.matchingTests,
    ...candidates.keys().filter((i) => needed.has(candidates[i].path)),
  ];
  const files = await readCandidates(repository, evidence, chosen);
  const pieceLogits = files.map(({ pieces }) => logitsOf(signalsOf(pieces), weights.piece));
  const afterReading = readingSignals(candidates, priors, files, pieceLogits);
  const ofFiles = probabilitiesOf(afterReading, weights.reading);
  const ofPieces = jointSignals(files, ofFiles, pieceLogits).map((rows, i) => {
    const hinted = hints.ofPieces(files[i].source, files[i].pieces, evidence);
    return probabilitiesOf(rows, weights.joint).map((share, p) => ofFiles[i] * share * Math.exp(hinted[p]));
  });
  const totals = ofPieces.map(sum);
  const hasNamedTest = files.map(({ source }) => namedTests.some(({ path }) => path === source.path));
  const sole = soleDocument(evidence);
  const scores = capFailingTests(totals, hasNamedTest).map((score, i) =>
    sole ? score * (1 - SOLE_DOCUMENT_SCORE) + (files[i].source.path === sole ? SOLE_DOCUMENT_SCORE : 0) : score
  );
  return files
    .map(({ candidate, source, pieces }, i): ScopedFile => {
      const { path } = source;
      const reasons = [
        ...hints.reasonsFor(path),
        ...reasonsFor(candidate, candidates, priors, afterReading[i], weights),
      ];
      if (pinReasons.has(path)) reasons.unshift(pinReasons.get(path)!);
      return {
        path,
        score: scores[i],
        reasons: reasons.length > 0 ? reasons : ["is near files that match the task"],
        source,
        pieces: pieces.map(({ span, definition, tokens }, p) => (
          { span, definition, tokens, probability: ofPieces[i][p] / (totals[i] || 1) }
        )),
        assured: assurances.get(path)?.reason,
        isOrdered: assurances.get(path)?.isOrdered,
      };
    })
    .sort((a, b) =>
      Number(pinReasons.has(b.path)) - Number(pinReasons.has(a.path)) || b.score - a.score ||
      compareText(a.path, b.path)
    );
}

/** A failing test matches its own report better than any code does, but it only brings the news. */
function capFailingTests(scores: readonly number[], isTest: readonly boolean[]): number[] {
  const ceiling = FAILING_TEST_SHARE * Math.max(0, ...scores.filter((_, i) => !isTest[i])) || 1;
  const capped = scores.map((score, i) => isTest[i] ? Math.min(score, ceiling) : score);
  const total = sum(capped) || 1;
  return capped.map((score) => score / total);
}

function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
