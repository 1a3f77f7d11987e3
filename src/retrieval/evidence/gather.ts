// Everything that the index can tell about a task, before any file is read or any weight is applied.
import type { FileMatches } from "../../knowledge/knowledge-base.ts";
import { analyseTask, type TaskAnalysis } from "../task/analyse.ts";
import { withoutOpeningVerb } from "../task/intent.ts";
import { buildQueries, type TaskQueries } from "../task/queries.ts";
import { correctSpelling, withCorrections } from "../task/spelling.ts";
import type { RetrievalRequest } from "../types.ts";
import { addCommitWords } from "./commit-words.ts";
import { addHistory, commitLikeness } from "./history.ts";
import { addLexical } from "./lexical.ts";
import { findNamedTests, type NamedTest } from "./named-tests.ts";
import { addDefinedNames, addFrames, addNamedPaths, type PlacedFrame, placeFrames } from "./named.ts";
import { addNamesakes } from "./namesakes.ts";
import { priorSignals } from "./priors.ts";
import { relate } from "./relations.ts";
import type { Repository } from "./repository.ts";
import { SignalSheet } from "./sheet.ts";
import { shortlist } from "./shortlist.ts";
import { isTied } from "./ties.ts";
import type { Candidate } from "./types.ts";
import { addViaTests } from "./via-tests.ts";

/** A task with its typos corrected, and where its words are. */
interface Search {
  readonly task: TaskAnalysis;
  readonly queries: TaskQueries;
  readonly inFiles: FileMatches;
  readonly namedTests: readonly NamedTest[];
}

export interface Evidence extends Search {
  /** Empty when the repository has no word of the task. */
  readonly candidates: readonly Candidate[];
  readonly frames: readonly PlacedFrame[];
  /** How like the task each past commit is, from 0 to about 1. */
  readonly likeness: Float64Array;
  /** Whether the task names anything in the repository, or shares more words with a file than chance would. */
  readonly isTied: boolean;
  /** The positions among the candidates of the tests that match the task best. */
  readonly matchingTests: readonly number[];
}

type Question = Pick<RetrievalRequest, "task" | "evidence">;

const MATCHING_TESTS = 2;

/** `pinnedPaths` are candidates whatever the task says. */
export async function gatherEvidence(
  repository: Repository,
  question: Question,
  pinnedPaths: readonly string[] = [],
): Promise<Evidence> {
  const { knowledge, paths, positions } = repository;
  const found = await search(repository, question);
  const { task, queries, inFiles, namedTests } = found;
  const metadata = await knowledge.matchMetadata(queries.terms);
  const commits = await knowledge.matchCommits(queries.terms);
  const frames = placeFrames(repository, task);
  const likeness = commitLikeness(repository, task, queries, commits);
  const testFiles = namedTests.map(({ path }) => positions.get(path)!);

  const sheet = new SignalSheet(paths.length);
  addLexical(sheet, repository, queries, { ...inFiles, metadata, commits });
  addDefinedNames(sheet, repository, task, inFiles.names);
  addNamedPaths(sheet, repository, task);
  addNamesakes(sheet, repository, queries.whole, inFiles.text);
  addFrames(sheet, task, frames);
  addHistory(sheet, repository, task, likeness);
  addCommitWords(sheet, repository, queries.prose, commits);
  const matchingTests = addViaTests(sheet, repository, queries, inFiles, testFiles).slice(0, MATCHING_TESTS);

  const pinned = [...pinnedPaths.map((path) => positions.get(path)!), ...testFiles];
  const files = shortlist(sheet, repository, pinned, matchingTests);
  const relations = relate(files.map((file) => paths[file]), repository);
  const candidates = files.map((file, i): Candidate => ({
    path: paths[file],
    signals: { ...sheet.signalsOf(file), ...priorSignals(repository, file), length: queries.length },
    details: sheet.detailsOf(file),
    relations: relations[i],
  }));
  return {
    ...found,
    candidates,
    frames,
    likeness,
    isTied: testFiles.length > 0 || isTied(sheet, repository, task, { ...inFiles, metadata }),
    matchingTests: matchingTests.map((file) => files.indexOf(file)),
  };
}

async function search(repository: Repository, { task: written, evidence }: Question): Promise<Search> {
  const analyse = (text: string, tests?: string): TaskAnalysis => (
    { ...analyseTask(withoutOpeningVerb(text), evidence, tests), written }
  );
  const alone = analyse(written);
  const namedTests = await findNamedTests(repository, alone);
  const tests = namedTests.map(({ text }) => text).join("\n");
  const lookUp = async (task: TaskAnalysis): Promise<Search> => {
    const queries = buildQueries(task);
    return { task, queries, namedTests, inFiles: await repository.knowledge.matchFiles(queries.terms) };
  };
  const asTyped = await lookUp(tests ? analyse(written, tests) : alone);
  const typos = await correctSpelling(repository, asTyped.task, asTyped.inFiles);
  return typos.size === 0 ? asTyped : await lookUp(analyse(withCorrections(written, typos), tests));
}
