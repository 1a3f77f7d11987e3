// Scope: which files, and how likely each is to need the change.
import { compareText } from "../../core/text.ts";
import { type Evidence, gatherEvidence } from "../evidence/gather.ts";
import type { Candidate } from "../evidence/types.ts";
import type { Pin } from "../pins.ts";
import { reasonsFor } from "../reasons.ts";
import { scoreFiles, scorePieces, type Weights } from "../scoring.ts";
import type { RetrievalState, ScopedFile, Stage, StageContext } from "../stage.ts";

export const scope: Stage = {
  name: "scope",
  needsModel: false,
  async run(state: RetrievalState, { repository, request, pins, weights }: StageContext): Promise<RetrievalState> {
    const pinned = pins.map(({ path }) => path);
    const evidence = await gatherEvidence(repository, { task: request.task, evidence: request.evidence, pinned });
    return { ...state, ranking: rankFiles(evidence, weights, pins), namedTests: evidence.namedTests };
  },
};

export function rankFiles({ candidates }: Evidence, weights: Weights, pins: readonly Pin[] = []): ScopedFile[] {
  const pieces = candidates.map((candidate) => scorePieces(candidate.pieces, weights.piece));
  const { signals, probabilities } = scoreFiles(candidates, weights.file);
  const others = candidates.map(({ source }, i) => ({ path: source.path, probability: probabilities[i] }));
  const pinReasons = new Map(pins.map(({ path, reason }) => [path, reason]));
  const assurances = assure(candidates);
  return candidates
    .map((candidate, i): ScopedFile => {
      const { path } = candidate.source;
      const pinReason = pinReasons.get(path);
      return {
        path,
        score: probabilities[i],
        reasons: [...pinReason ? [pinReason] : [], ...reasonsFor(candidate, signals[i], weights.file, others)],
        source: candidate.source,
        pieces: candidate.pieces.map(({ span, definition, tokens }, p) => (
          { span, definition, tokens, probability: pieces[i].probabilities[p] }
        )),
        assured: assurances.get(candidate),
      };
    })
    .sort((a, b) =>
      Number(pinReasons.has(b.path)) - Number(pinReasons.has(a.path)) || b.score - a.score ||
      compareText(a.path, b.path)
    );
}

/**
 * The weights were fitted on changes to code, so they rank every document last. A task about the docs, a schema or a
 * configuration file must still get its file.
 */
function assure(candidates: readonly Candidate[]): Map<Candidate, string> {
  const matchOf = ({ signals }: Candidate): number => signals.title + signals.text + signals.path;
  const isOtherKind = ({ signals }: Candidate): boolean => signals.document + signals.peripheral > 0;
  const assurances = new Map<Candidate, string>();
  const [best] = candidates.filter(({ signals }) => !signals.test).sort((a, b) => matchOf(b) - matchOf(a));
  if (best && isOtherKind(best)) assurances.set(best, "matches the task's words better than any source file");
  for (const candidate of candidates) {
    if (isOtherKind(candidate) && candidate.signals.pathNamed === 1) {
      assurances.set(candidate, candidate.details.pathNamed);
    }
  }
  return assurances;
}
