import { definedNameTerm } from "../../knowledge/terms.ts";
import { isFunction } from "../../languages/types.ts";
import type { TaskAnalysis } from "../task/analyse.ts";
import type { Span } from "../types.ts";
import { placeFrames } from "./named.ts";
import type { Repository } from "./repository.ts";

export interface NamedTest {
  readonly path: string;
  readonly name: string;
  readonly span: Span;
  readonly text: string;
}

const MAX_TESTS = 3;
const MAX_TEST_LINES = 60;
/** A name that more files define, like `test_basic`, does not say which test is meant. */
const MAX_DEFINERS = 2;

/** The repository's tests that the task names or that its stack traces pass through. */
export async function findNamedTests(repository: Repository, task: TaskAnalysis): Promise<NamedTest[]> {
  const { knowledge, paths, kinds, finder } = repository;
  const frames = placeFrames(repository, task).filter(({ file }) => kinds[file] === "test");
  if (task.testNames.length + frames.length === 0) return [];
  const { names } = await knowledge.matchFiles(task.testNames.map(definedNameTerm));
  const mentioned = new Set(task.paths.flatMap((path) => finder.find(path).files));
  const definers = task.testNames.flatMap((name) => {
    const all = names.documentsWith(definedNameTerm(name));
    const likely = all.some((file) => mentioned.has(file)) ? all.filter((file) => mentioned.has(file)) : all;
    return likely.length <= MAX_DEFINERS ? likely : [];
  });
  const files = [...new Set([...definers, ...frames.map(({ file }) => file)])].slice(0, MAX_TESTS);

  return (await knowledge.sources(files.map((file) => paths[file]))).flatMap(({ path, definitions, lines }) => {
    const functions = definitions.filter(isFunction).filter(({ startLine, endLine }) =>
      endLine - startLine < MAX_TEST_LINES
    );
    const named = functions.filter(({ name }) => task.testNames.includes(name));
    const traced = frames.filter(({ file }) => paths[file] === path).flatMap(({ line = 0 }) =>
      functions.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine) ?? []
    );
    return [...new Set(named.length > 0 ? named : traced)].map(({ name, startLine, endLine }): NamedTest => ({
      path,
      name,
      span: [startLine, endLine],
      text: lines.slice(startLine - 1, endLine).join("\n"),
    }));
  }).slice(0, MAX_TESTS);
}
