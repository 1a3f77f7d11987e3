// Evidence by way of the tests that best match the task: they speak the user's words, and lead to the code.
import { bestOf, bm25, type Query } from "../../knowledge/bm25.ts";
import type { FileMatches } from "../../knowledge/knowledge-base.ts";
import { subjectName } from "../../knowledge/test-subjects.ts";
import type { Matches } from "../../knowledge/vectors.ts";
import type { TaskQueries } from "../task/queries.ts";
import type { Repository } from "./repository.ts";
import { relativeToBest, type SignalSheet } from "./sheet.ts";

const MATCHING_TESTS = 15;

/** Returns those tests, best first. */
export function addViaTests(
  sheet: SignalSheet,
  { paths, kinds, positions, graph, history, isSource, sourcesChangedBy, sourcesNamed }: Repository,
  queries: TaskQueries,
  { text, names }: FileMatches,
  namedTests: readonly number[],
): number[] {
  const isTest = (file: number): boolean => kinds[file] === "test";
  const amongTests = (field: Matches, query: Query): Float64Array => relativeToBest(bm25(field, query), isTest);
  const [title, titleInNames] = [amongTests(text, queries.title), amongTests(names, queries.title)];
  const match = amongTests(text, queries.whole).map((score, file) => (score + title[file] + titleInNames[file]) / 3);
  for (const file of namedTests) match[file] += 1;

  const tests = bestOf(match, MATCHING_TESTS, isTest);
  for (const test of tests) {
    const [path, worth] = [paths[test], (match[test] / match[tests[0]]) ** 4];
    const changes = history.changesOf(path);
    for (const files of changes.map(sourcesChangedBy)) {
      const share = worth / files.length / (changes.length + 2);
      for (const file of files) {
        sheet.add("testCochange", file, share, `often changes with ${path}, which matches the task`);
      }
    }
    const words = `is tested by ${path}, which matches the task`;
    const imported = graph.dependenciesOf(path).flatMap((target) => positions.get(target) ?? []).filter(isSource);
    for (const file of imported) {
      sheet.add("tested", file, worth / Math.sqrt(imported.length * graph.dependentsOf(paths[file]).length), words);
    }
    const namesakes = sourcesNamed.get(subjectName(path)) ?? [];
    for (const file of namesakes) sheet.add("tested", file, worth / namesakes.length, words);
  }
  // A file that changes all the time changes with every test.
  const beyondChance = sheet.column("testCochange").map((worth, file) =>
    worth && Math.sqrt(worth / Math.sqrt(history.changesOf(paths[file]).length + 3))
  );
  sheet.setRelative("testCochange", beyondChance, isSource);
  sheet.setRelative("tested", sheet.column("tested"), isSource);
  return tests;
}
