// Everything that the index can tell about a task, before any file is read or any weight is applied.
import type { FileMatches } from "../../knowledge/knowledge-base.ts";
import { correctSpelling, withCorrections } from "../task/spelling.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import { analyseTask, type TaskAnalysis } from "../task/analyse.ts";
import { withoutOpeningVerb } from "../task/intent.ts";
import { buildQueries, queryOf, type TaskQueries } from "../task/queries.ts";
import type { RetrievalRequest } from "../types.ts";
import { inverseFrequency } from "../../knowledge/bm25.ts";
import { addCommitWords } from "./commit-words.ts";
import { addNamedModules, addNamesakes, addPathWords } from "./path-words.ts";
import { priorSignals } from "./priors.ts";
import { tellingWords, type TermWorth } from "./telling-words.ts";
import { addHistory, commitLikeness } from "./history.ts";
import { addLexical } from "./lexical.ts";
import { findNamedTests, type NamedTest } from "./named-tests.ts";
import { addDefinedNames, addFrames, addNamedPaths, addSpelledNames, type PlacedFrame, placeFrames } from "./named.ts";
import { relate } from "./relations.ts";
import type { Repository } from "./repository.ts";
import { SignalSheet } from "./sheet.ts";
import { shortlist } from "./shortlist.ts";
import type { Candidate, Signals } from "./types.ts";
import { addViaTests } from "./via-tests.ts";

export interface Evidence {
  /** Empty when the repository has no word of the task. */
  readonly candidates: readonly Candidate[];
  readonly namedTests: readonly NamedTest[];
  readonly task: TaskAnalysis;
  readonly queries: TaskQueries;
  readonly frames: readonly PlacedFrame[];
  /** Which files hold each of the task's terms. */
  readonly inFiles: FileMatches;
  /** How like the task each past commit is, from 0 to about 1. */
  readonly likeness: Float64Array;
  readonly telling: TermWorth;
  /** Whether the task names anything in the repository, or shares more words with a file than chance would. */
  readonly isTied: boolean;
  /** The positions among the candidates of the tests that match the task best. */
  readonly matchingTests: readonly number[];
  readonly scales: Signals;
}

/** With nothing named, some file must hold at least this share of the title's words, or of the prose's. */
const MIN_SHARED_WORDS = 0.3;
const MATCHING_TESTS = 2;
const NAMING_SIGNALS: readonly string[] = [
  "spelledInTitle",
  "definesNamed",
  "definesUsed",
  "pathNamed",
  "inTrace",
  "namedCommit",
];

/** `pinnedPaths` are candidates whatever the task says. */
export async function gatherEvidence(
  repository: Repository,
  question: Pick<RetrievalRequest, "task" | "evidence" | "searchWords">,
  pinnedPaths: readonly string[] = [],
): Promise<Evidence> {
  const { knowledge, paths, positions } = repository;
  const text = [question.task, question.searchWords].filter(Boolean).join("\n");
  const analyse = (words: string, tests?: string): TaskAnalysis => (
    { ...analyseTask(withoutOpeningVerb(words), question.evidence, tests), written: question.task }
  );
  const asWritten = analyse(text);
  const namedTests = await findNamedTests(repository, asWritten);
  const tests = namedTests.map(({ text }) => text).join("\n");
  const search = async (task: TaskAnalysis): Promise<[TaskAnalysis, TaskQueries, FileMatches]> => {
    const queries = buildQueries(task);
    return [task, queries, await knowledge.matchFiles(queries.terms)];
  };
  const first = await search(tests ? analyse(text, tests) : asWritten);
  const typos = await correctSpelling(repository, first[0], first[2]);
  const [task, queries, inFiles] = typos.size === 0
    ? first
    : await search(analyse(withCorrections(text, typos), tests));
  const inMetadata = await knowledge.matchMetadata(queries.terms);
  const inCommits = await knowledge.matchCommits(queries.terms);
  const frames = placeFrames(repository, task);
  const telling = tellingWords(repository, inFiles.text, inCommits);
  const likeness = commitLikeness(repository, task, queries, inCommits);
  const tellingLikeness = commitLikeness(
    repository,
    task,
    queries,
    inCommits,
    (term) => Math.sqrt(telling(term) * inverseFrequency(inCommits, term)),
  );
  const testFiles = namedTests.map(({ path }) => positions.get(path)!);
  const pinned = [...pinnedPaths.map((path) => positions.get(path)!), ...testFiles];

  const sheet = new SignalSheet(paths.length);
  addLexical(sheet, repository, queries, { ...inFiles, metadata: inMetadata, commits: inCommits }, telling);
  addDefinedNames(sheet, repository, task, inFiles.names);
  addSpelledNames(sheet, repository, queries, inFiles.names, telling);
  addNamedPaths(sheet, repository, task);
  addPathWords(sheet, repository, queries);
  addNamesakes(sheet, repository, task, queries, inFiles.text);
  addNamedModules(sheet, repository, task);
  addFrames(sheet, task, frames);
  addHistory(sheet, repository, task, likeness, tellingLikeness);
  addCommitWords(sheet, repository, queries, inCommits);
  const matchingTests = addViaTests(sheet, repository, queries, inFiles, testFiles, telling).slice(0, MATCHING_TESTS);

  const isTied = testFiles.length > 0 || namesAnything(sheet) ||
    [inFiles.text, inMetadata].some((matches) => sharesWords(task, matches));
  const files = shortlist(sheet, repository, pinned, matchingTests);
  const priorSignalsOf = priorSignals(repository);
  const relations = relate(files.map((file) => paths[file]), repository);
  const candidates = files.map((file, i): Candidate => ({
    path: paths[file],
    signals: { ...sheet.signalsOf(file), ...priorSignalsOf(file) },
    details: sheet.detailsOf(file),
    relations: relations[i],
  }));
  return {
    candidates,
    namedTests,
    task,
    queries,
    frames,
    inFiles,
    likeness: tellingLikeness,
    telling,
    isTied,
    matchingTests: matchingTests.map((file) => files.indexOf(file)),
    scales: sheet.scales,
  };
}

function namesAnything(sheet: SignalSheet): boolean {
  return NAMING_SIGNALS.some((signal) => sheet.column(signal).some((value) => value >= Math.log1p(1 / 2)));
}

function sharesWords(task: TaskAnalysis, inFiles: Matches): boolean {
  return [task.title, task.prose, task.code].some((text) => {
    const terms = [...queryOf(text).keys()];
    const held = new Uint32Array(inFiles.lengths.length);
    for (const term of terms) for (const file of inFiles.documentsWith(term)) held[file]++;
    // In a large repository, any one word turns up somewhere by chance.
    const byChance = terms.length > 2 && held.length > 200 ? 1 : 0;
    return held.some((count) => count > byChance && count - byChance >= (terms.length - byChance) * MIN_SHARED_WORDS);
  });
}
