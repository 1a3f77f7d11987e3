// From tasks to weights. Each model's rows depend on the models before it, and a task gets those rows from weights that
// have not seen its repository.
import { deserialize, serialize } from "node:v8";
import { type Evidence, gatherEvidence } from "../../src/retrieval/evidence/gather.ts";
import { readCandidates } from "../../src/retrieval/evidence/reading.ts";
import { loadRepository, type Repository } from "../../src/retrieval/evidence/repository.ts";
import type { Candidate, Piece, Reading, Signals } from "../../src/retrieval/evidence/types.ts";
import { jointSignals } from "../../src/retrieval/lending.ts";
import {
  confidenceSignals,
  FITTED_WEIGHTS,
  logitsOf,
  probabilitiesOf,
  readingSignals,
  signalsOf,
  type Weights,
  worthReading,
} from "../../src/retrieval/scoring.ts";
import { type Folders, openSnapshot, prepareSnapshots } from "./snapshots.ts";
import { type Group, SoftmaxFit } from "./softmax-fit.ts";
import { type Task, titleOf } from "./tasks.ts";

export interface Fit {
  readonly overall: Weights;
  /** For each repository, the weights fitted without it. */
  readonly without: Readonly<Record<string, Weights>>;
}

interface Example {
  readonly task: Task;
  readonly candidates: readonly Candidate[];
  readonly priors: readonly number[];
  readonly readings: readonly Reading[];
}

const PENALTY = 1;

/** Fits the signals that weights.json names, on each task and on its title. Its values play no part. */
export async function fit(tasks: readonly Task[], folders: Folders): Promise<Fit> {
  await prepareSnapshots(tasks, folders);
  const fitOf = (model: keyof Weights, groups: Iterable<Group>): SoftmaxFit =>
    new SoftmaxFit(groups, Object.keys(FITTED_WEIGHTS[model]), PENALTY);

  const file = fitOf("file", await measureEach(tasks, folders, (task, { candidates }) => fileGroup(task, candidates)));
  const ofPieces: Group[] = [];
  // As objects, all tasks' pieces would not fit in the heap.
  const packed = await measureEach(tasks, folders, async (task, evidence, repository) => {
    const { candidates, matchingTests } = evidence;
    const priors = probabilitiesOf(signalsOf(candidates), file.weights(task.repo));
    const files = await readCandidates(repository, evidence, [...worthReading(candidates, priors), ...matchingTests]);
    const readings = files.map(({ candidate, signals, pieces }) => ({ candidate, signals, pieces }));
    const example = { task, candidates, priors, readings };
    ofPieces.push(...pieceGroups(example, readings.map(({ pieces }) => signalsOf(pieces))));
    return serialize(example);
  });
  const piece = fitOf("piece", ofPieces.splice(0));
  const examples = (): IteratorObject<Example & { logits: number[][]; group: Group }> =>
    packed.values().map((bytes) => {
      const example: Example = deserialize(bytes);
      const { task, candidates, priors, readings } = example;
      const logits = readings.map(({ pieces }) => logitsOf(signalsOf(pieces), piece.weights(task.repo)));
      const read = readings.map(({ candidate }) => candidates[candidate]);
      return { ...example, logits, group: fileGroup(task, read, readingSignals(candidates, priors, readings, logits)) };
    });
  const ofReadings = examples().map(({ group }) => group).toArray();
  const reading = fitOf("reading", ofReadings);
  const scoresOf = ({ rows, fold }: Group): number[] => probabilitiesOf(rows, reading.weights(fold));
  const joint = fitOf(
    "joint",
    examples().flatMap((one) => pieceGroups(one, jointSignals(one.readings, scoresOf(one.group), one.logits))),
  );
  const confidence = fitOf("confidence", ofReadings.map((group) => confidenceGroup(group, scoresOf(group))));

  const weights = (without?: string): Weights => ({
    file: file.weights(without),
    piece: piece.weights(without),
    reading: reading.weights(without),
    joint: joint.weights(without),
    confidence: confidence.weights(without),
  });
  return { overall: weights(), without: Object.fromEntries(tasks.map(({ repo }) => [repo, weights(repo)])) };
}

async function measureEach<T>(
  tasks: readonly Task[],
  folders: Folders,
  measure: (task: Task, evidence: Evidence, repository: Repository) => T | Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  for (const [done, task] of tasks.entries()) {
    using knowledge = await openSnapshot(task, folders);
    const repository = await loadRepository(knowledge);
    for (const text of [task.task, titleOf(task).task]) {
      results.push(await measure(task, await gatherEvidence(repository, { task: text }), repository));
    }
    if (done % 100 === 99) console.error(`Measured ${done + 1} of ${tasks.length}`);
  }
  return results;
}

function fileGroup(task: Task, candidates: readonly Candidate[], rows: Signals[] = signalsOf(candidates)): Group {
  const targets = candidates.map(({ path }) => task.files.includes(path) ? 1 / task.files.length : 0);
  return { fold: task.repo, rows, targets };
}

/** One for each file that was read and that the fix changes. */
function pieceGroups({ task, candidates, readings }: Example, rows: readonly Signals[][]): Group[] {
  return readings.flatMap(({ candidate, pieces }, i) => {
    const changed = changedAmong(pieces, task, candidates[candidate].path);
    const count = changed.filter(Boolean).length;
    const targets = changed.map((is) => is ? 1 / count / task.files.length : 0);
    return count > 0 ? [{ fold: task.repo, rows: rows[i], targets }] : [];
  });
}

function confidenceGroup({ fold, targets }: Group, scores: readonly number[]): Group {
  const best = Math.max(0, ...scores);
  const isRight = targets[scores.indexOf(best)] > 0;
  return { fold, rows: confidenceSignals(best), targets: [Number(isRight), Number(!isRight)] };
}

function changedAmong(pieces: readonly Piece[], task: Task, path: string): boolean[] {
  const changes = task.lines[path] ?? [];
  return pieces.map(({ span: [start, end] }) =>
    changes.some(([from, to]) => Math.max(from, 1) <= end && start <= Math.max(to, 1))
  );
}
