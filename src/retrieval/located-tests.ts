// Finds the source of tests that a runner has named.
import { escapeRegExp } from "../core/text.ts";
import type { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import type { SourceFile } from "../knowledge/source-file.ts";
import { definedNameTerm } from "../knowledge/terms.ts";
import { PathFinder } from "../knowledge/paths.ts";
import { isTestPath } from "../core/path-kinds.ts";
import { findFrames } from "./task/stack-traces.ts";

export interface FailedTest {
  readonly name: string;
  readonly title: string;
  /** Undefined where its name does not say. */
  readonly path: string | undefined;
  /** What the runner printed of it. */
  readonly lines: readonly string[];
}

export interface LocatedTest extends FailedTest {
  /** Empty if it was not found. */
  readonly source: string;
}

const MAX_LINES = 120;

export async function locateTests(knowledge: KnowledgeBase, tests: readonly FailedTest[]): Promise<LocatedTest[]> {
  const paths = (await knowledge.files()).map(({ path }) => path);
  const finder = new PathFinder(paths);
  const unplaced = tests.filter(({ path }) => !path).map(({ title }) => definedNameTerm(title));
  const definers = unplaced.length > 0 ? (await knowledge.matchFiles(unplaced)).names : undefined;
  const places = tests.map(({ path, title, lines }) => {
    if (path) return [path];
    const traced = findFrames(lines.join("\n")).flatMap((frame) => finder.find(frame.path).files);
    return [...traced.filter((file) => isTestPath(paths[file])), ...definers!.documentsWith(definedNameTerm(title))]
      .map((file) => paths[file]);
  });
  const files = new Map((await knowledge.sources([...new Set(places.flat())])).map((file) => [file.path, file]));
  return tests.map((test, at) => {
    const found = places[at].map((path) => ({ path, source: sourceIn(files.get(path), test) }));
    return { ...test, ...found.find(({ source }) => source) ?? found.at(0) ?? { source: "" } };
  });
}

function sourceIn(file: SourceFile | undefined, { name, title }: FailedTest): string {
  if (!file) return "";
  const { definitions, lines } = file;
  const namesakes = definitions.filter((definition) => definition.name === title);
  const defined =
    namesakes.find(({ qualifiedName }) => qualifiedName.split(".").every((part) => name.includes(part))) ??
      namesakes[0];
  if (defined) {
    return lines.slice(defined.startLine - 1, Math.min(defined.endLine, defined.startLine + MAX_LINES)).join("\n");
  }
  // A test that is a call with a title ends where the indentation comes back.
  const quoted = new RegExp(`['"\`]${escapeRegExp(title)}['"\`]`);
  const start = lines.findIndex((line) => quoted.test(line));
  if (start < 0) return "";
  const depth = lines[start].search(/\S/);
  const body = lines.slice(start + 1, start + MAX_LINES);
  const end = body.findIndex((line) => line.trim() !== "" && line.search(/\S/) <= depth);
  return [lines[start], ...end < 0 ? body : body.slice(0, end)].join("\n");
}
