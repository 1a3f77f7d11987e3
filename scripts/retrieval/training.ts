// From tasks to weights: measures each task once, then fits the piece model and the file model.
import { gatherEvidence } from "../../src/retrieval/evidence/gather.ts";
import { loadRepository } from "../../src/retrieval/evidence/repository.ts";
import type { Candidate, Signals } from "../../src/retrieval/evidence/types.ts";
import { FITTED_WEIGHTS, scoreFiles, scorePieces, type Weights } from "../../src/retrieval/scoring.ts";
import { type Folders, openSnapshot, prepareSnapshots } from "./snapshots.ts";
import { type Group, SoftmaxFit } from "./softmax-fit.ts";
import type { Task } from "./tasks.ts";

/** A task's evidence without the files' text, which would not fit in memory. */
export interface Example {
  readonly task: Task;
  readonly candidates: readonly (Pick<Candidate, "signals" | "relations"> & {
    readonly path: string;
    /** Only for the files that the fix changed. */
    readonly pieces: Candidate["pieces"];
  })[];
}

export interface Fit {
  readonly overall: Weights;
  /** For each repository, the weights fitted without it. */
  readonly without: ReadonlyMap<string, Weights>;
}

const PENALTY = { file: 1, piece: 1 } as const;

export async function measureAll(tasks: readonly Task[], folders: Folders): Promise<Example[]> {
  await prepareSnapshots(tasks, folders);
  const examples: Example[] = [];
  for (const task of tasks) examples.push(await measure(task, folders));
  return examples;
}

async function measure(task: Task, folders: Folders): Promise<Example> {
  using knowledge = await openSnapshot(task, folders);
  const { candidates } = await gatherEvidence(await loadRepository(knowledge), { task: task.task });
  return {
    task,
    candidates: candidates.map(({ source: { path }, signals, relations, pieces }) => (
      { path, signals, relations, pieces: task.files.includes(path) ? pieces : [] }
    )),
  };
}

/** Fits the signals that `shape` names; its values play no part. */
export function fit(examples: readonly Example[], shape: Weights = FITTED_WEIGHTS): Fit {
  const repos = [...new Set(examples.map(({ task }) => task.repo))];
  const file = fitInTwoRounds(
    repos,
    Object.keys(shape.file),
    PENALTY.file,
    (weightsFor) => examples.map((example) => fileGroup(example, weightsFor(example.task.repo))),
  );
  const piece = fitInTwoRounds(
    repos,
    Object.keys(shape.piece),
    PENALTY.piece,
    (weightsFor) => examples.flatMap((example) => pieceGroups(example, weightsFor(example.task.repo))),
  );
  const weights = (without?: string): Weights => ({ file: file.weights(without), piece: piece.weights(without) });
  return { overall: weights(), without: new Map(repos.map((repo) => [repo, weights(repo)])) };
}

/** The signals that neighbours lend depend on a first fit. Each task gets them from one that has not seen its repository. */
function fitInTwoRounds(
  repos: readonly string[],
  signals: readonly string[],
  penalty: number,
  groupsUnder: (weightsFor: (repo: string) => Signals) => Group[],
): SoftmaxFit {
  const first = new SoftmaxFit(
    groupsUnder(() => ({})),
    signals.filter((signal) => !signal.endsWith("Likely")),
    penalty,
  );
  const firstWeights = new Map(repos.map((repo) => [repo, first.weights(repo)]));
  return new SoftmaxFit(groupsUnder((repo) => firstWeights.get(repo)!), signals, penalty);
}

function fileGroup({ task, candidates }: Example, weights: Signals): Group {
  const targets = candidates.map(({ path }) => task.files.includes(path) ? 1 / task.files.length : 0);
  return { fold: task.repo, rows: scoreFiles(candidates, weights).signals, targets };
}

function pieceGroups({ task, candidates }: Example, weights: Signals): Group[] {
  return candidates.filter(({ pieces }) => pieces.length > 0).map(({ path, pieces }) => {
    const changed = pieces.map(({ span: [start, end] }) =>
      (task.lines[path] ?? []).some(([from, to]) => Math.max(from, 1) <= end && start <= Math.max(to, 1))
    );
    const share = 1 / Math.max(1, changed.filter(Boolean).length) / task.files.length;
    return {
      fold: task.repo,
      rows: scorePieces(pieces, weights).signals,
      targets: changed.map((is) => is ? share : 0),
    };
  });
}
