// Evidence by way of something else that matches the task: past commits, tests and documents.
import { bestOf, bm25 } from "../../knowledge/bm25.ts";
import { subjectName } from "../../knowledge/test-subjects.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { FileKind } from "./file-kinds.ts";
import type { Repository } from "./repository.ts";
import { relativeToBest, type SignalSheet } from "./sheet.ts";

const SIMILAR_COMMITS = 40;
const BRIDGING_FILES = 6;
/** A commit this far back counts half as much towards recent churn. */
const HALF_LIFE_COMMITS = 150;

export function addHistory(sheet: SignalSheet, repository: Repository, queries: TaskQueries, messages: Matches): void {
  const { history, positions, kinds, paths } = repository;
  const byTitle = relativeToBest(bm25(messages, queries.title));
  const scores = relativeToBest(bm25(messages, queries.whole)).map((score, i) => score + byTitle[i]);
  for (const position of bestOf(scores, SIMILAR_COMMITS)) {
    const { subject, paths: changed } = history.commits[position];
    const files = changed.flatMap((path) => positions.get(path) ?? []);
    const sharing = Math.max(1, files.filter((file) => kinds[file] === "source").length);
    for (const file of files) {
      sheet.add(
        "similarCommits",
        file,
        scores[position] ** 3 / Math.sqrt(sharing),
        `changed by a similar commit, "${subject.slice(0, 80)}"`,
      );
    }
  }
  sheet.setRelative(
    "similarCommits",
    sheet.column("similarCommits").map(Math.sqrt),
    (file) => kinds[file] === "source",
  );
  paths.forEach((path, file) => {
    const changes = history.changesOf(path);
    sheet.add("churn", file, Math.log1p(changes.length));
    sheet.add("recentChurn", file, Math.log1p(changes.reduce((sum, age) => sum + 0.5 ** (age / HALF_LIFE_COMMITS), 0)));
  });
}

/** Credits the source files behind the tests and documents that best match the task. */
export function addBridges(sheet: SignalSheet, repository: Repository, namedTests: readonly number[]): void {
  const { paths, kinds, positions, graph, history } = repository;
  const isSource = (file: number): boolean => kinds[file] === "source";
  const [title, path] = [sheet.column("title"), sheet.column("path")];
  const match = sheet.column("text").map((score, i) => score + title[i] + path[i] / 2);
  for (const file of namedTests) match[file] += 2;
  const namesakes = Map.groupBy([...paths.keys()].filter(isSource), (file) => subjectName(paths[file]));
  const best = (kind: FileKind): [number, number][] => {
    const files = bestOf(match, BRIDGING_FILES, (file) => kinds[file] === kind);
    return files.map((file) => [file, (match[file] / match[files[0]]) ** 4]);
  };
  const creditCochanges = (signal: string, bridge: number, worth: number): void => {
    const changes = history.changesOf(paths[bridge]).length;
    for (const [other, together] of history.cochanges(paths[bridge])) {
      const file = positions.get(other);
      if (file === undefined || !isSource(file)) continue;
      sheet.add(
        signal,
        file,
        worth * together / (changes + 2),
        `often changes with ${paths[bridge]}, which matches the task`,
      );
    }
  };

  for (const [test, worth] of best("test")) {
    creditCochanges("testCochange", test, worth);
    const words = `is tested by ${paths[test]}, which matches the task`;
    const imported = graph.dependenciesOf(paths[test]).flatMap((target) => positions.get(target) ?? []).filter(
      isSource,
    );
    for (const file of imported) {
      const ubiquity = Math.sqrt(graph.dependentsOf(paths[file]).length);
      sheet.add("testImport", file, worth / Math.sqrt(imported.length) / ubiquity, words);
    }
    const named = namesakes.get(subjectName(paths[test])) ?? [];
    for (const file of named) sheet.add("testNamesake", file, worth / named.length, words);
  }
  for (const [document, worth] of best("document")) creditCochanges("documentCochange", document, worth);
  for (const signal of ["testCochange", "testImport", "documentCochange"]) {
    sheet.setRelative(signal, sheet.column(signal), isSource);
  }
}
