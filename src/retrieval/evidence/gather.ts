// Everything that can be measured about a task and a repository, before any weight is applied.
import { analyseTask, type TaskAnalysis } from "../task/analyse.ts";
import { buildQueries, queryOf } from "../task/queries.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import { addBridges, addHistory } from "./bridges.ts";
import { isBarrel, isHeader } from "./file-kinds.ts";
import { addLexical } from "./lexical.ts";
import { findNamedTests, type NamedTest } from "./named-tests.ts";
import { addDefinedNames, addFrames, addNamedPaths, addNamesakes, placeFrames } from "./named.ts";
import { measurePieces } from "./piece-signals.ts";
import { relate } from "./relations.ts";
import type { Repository } from "./repository.ts";
import { SignalSheet } from "./sheet.ts";
import { shortlist } from "./shortlist.ts";
import type { Candidate, MeasuredPiece, Signals } from "./types.ts";

export interface Evidence {
  /** Empty when nothing in the repository matches the task. */
  readonly candidates: readonly Candidate[];
  readonly namedTests: readonly NamedTest[];
}

export interface Question {
  readonly task: string;
  readonly evidence?: string;
  /** Paths that are candidates whatever the task says. */
  readonly pinned?: readonly string[];
}

/** With nothing named, some file must hold at least this share of the title's words, or of the prose's. */
const MIN_SHARED_WORDS = 0.3;
/** The signals of a file's best piece that also speak for the file. */
const FROM_PIECES: Readonly<Record<string, string>> = {
  bestPiece: "text",
  bestPieceTitle: "title",
  bestPieceProse: "prose",
  phrases: "phrases",
  quotes: "quotes",
};

export async function gatherEvidence(repository: Repository, question: Question): Promise<Evidence> {
  const { knowledge, paths, kinds, positions } = repository;
  const asWritten = analyseTask(question.task, question.evidence);
  const namedTests = await findNamedTests(repository, asWritten);
  // What a failing test calls says more about the cause than its name does.
  const task = namedTests.length === 0
    ? asWritten
    : analyseTask(question.task, [question.evidence ?? "", ...namedTests.map(({ text }) => text)].join("\n"));
  const queries = buildQueries(task);
  const matches = await knowledge.matchFiles(queries.terms);
  const frames = placeFrames(repository, task);
  const testFiles = namedTests.map(({ path }) => positions.get(path)!);
  const pinned = [...(question.pinned ?? []).map((path) => positions.get(path)!), ...testFiles];

  const sheet = new SignalSheet(paths.length);
  addLexical(sheet, repository, queries, matches, await knowledge.matchMetadata(queries.terms));
  addDefinedNames(sheet, repository, task, matches.names);
  addNamedPaths(sheet, repository, task);
  addNamesakes(sheet, repository, queries.title, task);
  addFrames(sheet, frames);
  if (pinned.length === 0 && !anythingMatches(sheet, task, matches.text)) return { candidates: [], namedTests };
  addHistory(sheet, repository, queries, await knowledge.matchCommits(queries.terms));
  addBridges(sheet, repository, testFiles);

  const sources = await knowledge.sources(shortlist(sheet, repository, pinned).map((file) => paths[file]));
  const files = sources.map(({ path }) => positions.get(path)!);
  const shortlisted = sources.map((source, i) => ({
    source,
    isProjectCode: kinds[files[i]] === "source",
    frames: frames.filter(({ file }) => file === files[i]),
  }));
  const pieces = measurePieces(shortlisted, task, queries, matches.text);
  const relations = relate(sources, repository);
  const candidates = sources.map((source, i): Candidate => ({
    source,
    signals: { ...sheet.signalsOf(files[i]), ...bestOfPieces(pieces[i]), ...shapeOf(repository, files[i]) },
    details: sheet.detailsOf(files[i]),
    pieces: pieces[i],
    relations: relations[i],
  }));
  return { candidates, namedTests };
}

function anythingMatches(sheet: SignalSheet, task: TaskAnalysis, inFiles: Matches): boolean {
  const isStrong = (value: number): boolean => value >= Math.log1p(1 / 2);
  const named = ["definesNamed", "definesUsed", "pathNamed", "moduleNamed", "inTrace", "namesakeInTitle"];
  if (named.some((signal) => sheet.column(signal).some(isStrong))) return true;
  return [task.title, task.prose, task.code].some((text) => {
    const terms = [...queryOf(text).keys()];
    const held = new Uint32Array(inFiles.lengths.length);
    for (const term of terms) for (const file of inFiles.documentsWith(term)) held[file]++;
    // In a large repository, any one word turns up somewhere by chance.
    const byChance = terms.length > 2 && held.length > 200 ? 1 : 0;
    return held.some((count) => count > byChance && count - byChance >= (terms.length - byChance) * MIN_SHARED_WORDS);
  });
}

function bestOfPieces(pieces: readonly MeasuredPiece[]): Signals {
  return Object.fromEntries(
    Object.entries(FROM_PIECES).map((
      [signal, from],
    ) => [signal, pieces.reduce((best, { signals }) => Math.max(best, signals[from]), 0)]),
  );
}

function shapeOf({ files, kinds, graph }: Repository, file: number): Signals {
  const { path, tokens } = files[file];
  return {
    test: Number(kinds[file] === "test"),
    document: Number(kinds[file] === "document"),
    peripheral: Number(kinds[file] === "peripheral"),
    barrel: Number(isBarrel(path)),
    header: Number(isHeader(path)),
    size: Math.log(tokens + 20),
    importers: Math.log1p(graph.dependentsOf(path).length),
  };
}
