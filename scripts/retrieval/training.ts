// From tasks to weights. Each model's rows depend on the models before it, and a task gets those rows from weights that
// have not seen its repository.
import { deserialize, serialize } from "node:v8";
import { type Evidence, gatherEvidence } from "../../src/retrieval/evidence/gather.ts";
import { readCandidates } from "../../src/retrieval/evidence/reading.ts";
import { loadRepository, type Repository } from "../../src/retrieval/evidence/repository.ts";
import type { Candidate, Piece, Reading, Signals } from "../../src/retrieval/evidence/types.ts";
import {
  FITTED_WEIGHTS,
  jointSignals,
  probabilitiesOf,
  readingSignals,
  signalsOf,
  type Weights,
  worthReading,
} from "../../src/retrieval/scoring.ts";
import { type Folders, openSnapshot, prepareSnapshots } from "./snapshots.ts";
import { type Group, SoftmaxFit } from "./softmax-fit.ts";
import type { Task } from "./tasks.ts";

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

const PENALTY = 0.5;

/** Fits the signals that weights.json names; its values play no part. */
export async function fit(tasks: readonly Task[], folders: Folders): Promise<Fit> {
  await prepareSnapshots(tasks, folders);
  const fitOf = (model: keyof Weights, groups: Iterable<Group>): SoftmaxFit =>
    new SoftmaxFit(groups, Object.keys(FITTED_WEIGHTS[model]), PENALTY);

  const file = fitOf("file", await measureEach(tasks, folders, (task, { candidates }) => fileGroup(task, candidates)));
  // As objects, all tasks' pieces would not fit in the heap.
  const packed = await measureEach(tasks, folders, async (task, evidence, repository) => {
    const { candidates } = evidence;
    const priors = probabilitiesOf(signalsOf(candidates), file.weights(task.repo));
    const files = await readCandidates(repository, evidence, worthReading(candidates, priors));
    const readings = files.map(({ candidate, signals, pieces }) => ({ candidate, signals, pieces }));
    return serialize({ task, candidates, priors, readings } satisfies Example);
  });
  const examples = (): IteratorObject<Example> => packed.values().map((bytes) => deserialize(bytes));
  const reading = fitOf("reading", examples().map(readingGroup));
  const piece = fitOf("piece", examples().flatMap(pieceGroups));
  const joint = fitOf(
    "joint",
    examples().map((example) =>
      jointGroup(example, reading.weights(example.task.repo), piece.weights(example.task.repo))
    ),
  );

  const weights = (without?: string): Weights => ({
    file: file.weights(without),
    reading: reading.weights(without),
    piece: piece.weights(without),
    joint: joint.weights(without),
  });
  return { overall: weights(), without: Object.fromEntries(tasks.map(({ repo }) => [repo, weights(repo)])) };
}

async function measureEach<T>(
  tasks: readonly Task[],
  folders: Folders,
  measure: (task: Task, evidence: Evidence, repository: Repository) => T | Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  for (const task of tasks) {
    using knowledge = await openSnapshot(task, folders);
    const repository = await loadRepository(knowledge);
    results.push(await measure(task, await gatherEvidence(repository, { task: task.task }), repository));
    if (results.length % 100 === 0) console.error(`Measured ${results.length} of ${tasks.length}`);
  }
  return results;
}

function fileGroup(task: Task, candidates: readonly Candidate[], rows: Signals[] = signalsOf(candidates)): Group {
  const targets = candidates.map(({ path }) => task.files.includes(path) ? 1 / task.files.length : 0);
  return { fold: task.repo, rows, targets };
}

function readingGroup({ task, candidates, priors, readings }: Example): Group {
  const read = readings.map(({ candidate }) => candidates[candidate]);
  return fileGroup(task, read, readingSignals(candidates, priors, readings));
}

function pieceGroups({ task, candidates, readings }: Example): Group[] {
  return readings.map(({ candidate, pieces }) => ({
    fold: task.repo,
    rows: signalsOf(pieces),
    targets: shareOut(changedAmong(pieces, task, candidates[candidate].path), 1 / task.files.length),
  }));
}

function jointGroup(example: Example, readingWeights: Signals, pieceWeights: Signals): Group {
  const { task, candidates, readings } = example;
  const files = probabilitiesOf(readingGroup(example).rows, readingWeights);
  const changed = readings.flatMap(({ candidate, pieces }) => changedAmong(pieces, task, candidates[candidate].path));
  return { fold: task.repo, rows: jointSignals(readings, files, pieceWeights), targets: shareOut(changed, 1) };
}

function changedAmong(pieces: readonly Piece[], task: Task, path: string): boolean[] {
  const changes = task.lines[path] ?? [];
  return pieces.map(({ span: [start, end] }) =>
    changes.some(([from, to]) => Math.max(from, 1) <= end && start <= Math.max(to, 1))
  );
}

function shareOut(changed: readonly boolean[], total: number): number[] {
  const count = changed.filter(Boolean).length;
  return changed.map((is) => is ? total / count : 0);
}
