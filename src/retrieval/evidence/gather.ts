// Everything that the index can tell about a task, before any file is read or any weight is applied.
import type { Matches } from "../../knowledge/vectors.ts";
import { analyseTask, type TaskAnalysis } from "../task/analyse.ts";
import { buildQueries, queryOf, type TaskQueries } from "../task/queries.ts";
import type { RetrievalRequest } from "../types.ts";
import { isBarrel } from "./file-kinds.ts";
import { addHistory, commitLikeness } from "./history.ts";
import { addLexical } from "./lexical.ts";
import { findNamedTests, type NamedTest } from "./named-tests.ts";
import { addDefinedNames, addFrames, addNamedPaths, addNamesakes, type PlacedFrame, placeFrames } from "./named.ts";
import { relate } from "./relations.ts";
import type { Repository } from "./repository.ts";
import { SignalSheet } from "./sheet.ts";
import { shortlist } from "./shortlist.ts";
import type { Candidate, Signals } from "./types.ts";
import { addViaTests } from "./via-tests.ts";

export interface Evidence {
  /** Empty when nothing in the repository matches the task. */
  readonly candidates: readonly Candidate[];
  readonly namedTests: readonly NamedTest[];
  readonly task: TaskAnalysis;
  readonly queries: TaskQueries;
  readonly frames: readonly PlacedFrame[];
  /** Which files hold each of the task's terms. */
  readonly inFiles: Matches;
  /** How like the task each past commit is, from 0 to about 1. */
  readonly likeness: Float64Array;
}

/** With nothing named, some file must hold at least this share of the title's words, or of the prose's. */
const MIN_SHARED_WORDS = 0.3;
const NAMING_SIGNALS: readonly string[] = ["definesNamed", "definesUsed", "pathNamed", "inTrace", "namedCommit"];

/** `pinnedPaths` are candidates whatever the task says. */
export async function gatherEvidence(
  repository: Repository,
  question: Pick<RetrievalRequest, "task" | "evidence" | "searchWords">,
  pinnedPaths: readonly string[] = [],
): Promise<Evidence> {
  const { knowledge, paths, positions } = repository;
  const text = [question.task, question.searchWords].filter(Boolean).join("\n");
  const asWritten = analyseTask(text, question.evidence);
  const namedTests = await findNamedTests(repository, asWritten);
  const task = namedTests.length === 0
    ? asWritten
    : analyseTask(text, question.evidence, namedTests.map(({ text }) => text).join("\n"));
  const queries = buildQueries(task);
  const inFiles = await knowledge.matchFiles(queries.terms);
  const inMetadata = await knowledge.matchMetadata(queries.terms);
  const inCommits = await knowledge.matchCommits(queries.terms);
  const frames = placeFrames(repository, task);
  const likeness = commitLikeness(repository, task, queries, inCommits);
  const testFiles = namedTests.map(({ path }) => positions.get(path)!);
  const pinned = [...pinnedPaths.map((path) => positions.get(path)!), ...testFiles];

  const sheet = new SignalSheet(paths.length);
  addLexical(sheet, repository, queries, { ...inFiles, metadata: inMetadata, commits: inCommits });
  addDefinedNames(sheet, repository, task, inFiles.names);
  addNamedPaths(sheet, repository, task);
  addNamesakes(sheet, repository, queries.whole, inFiles.text);
  addFrames(sheet, task, frames);
  addHistory(sheet, repository, task, likeness);
  addViaTests(sheet, repository, queries, inFiles, testFiles);

  const anythingMatches = pinned.length > 0 || namesAnything(sheet) ||
    [inFiles.text, inMetadata].some((matches) => sharesWords(task, matches));
  const files = anythingMatches ? shortlist(sheet, repository, pinned) : [];
  const relations = relate(files.map((file) => paths[file]), repository);
  const candidates = files.map((file, i): Candidate => ({
    path: paths[file],
    signals: { ...sheet.signalsOf(file), ...priorSignalsOf(repository, file) },
    details: sheet.detailsOf(file),
    relations: relations[i],
  }));
  return { candidates, namedTests, task, queries, frames, inFiles: inFiles.text, likeness };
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

/** A commit this far back counts half as much towards recent churn. */
const HALF_LIFE_COMMITS = 300;

/** What makes a file likely to change, whatever the task. */
function priorSignalsOf({ paths, kinds, graph, history, sourcesChangedBy }: Repository, file: number): Signals {
  const changes = history.changesOf(paths[file]);
  const recent = changes.map((age) => 0.5 ** (age / HALF_LIFE_COMMITS) / Math.max(1, sourcesChangedBy(age).length));
  return {
    test: Number(kinds[file] === "test"),
    document: Number(kinds[file] === "document"),
    peripheral: Number(kinds[file] === "peripheral"),
    barrel: Number(isBarrel(paths[file])),
    imports: Math.log1p(graph.dependenciesOf(paths[file]).length),
    churn: Math.log1p(changes.length),
    recentChurn: Math.log1p(recent.reduce((a, b) => a + b, 0)),
    age: Math.log1p(changes[0] ?? history.commits.length),
  };
}
