// The questions of `cra query`. Their results are its JSON, so keys are snake_case and never renamed.
import { isCode, languageOf } from "../languages/registry.ts";
import type { Definition, DefinitionKind } from "../languages/types.ts";
import { bestOf, bm25, inverseFrequency } from "./bm25.ts";
import type { KnowledgeBase } from "./knowledge-base.ts";
import type { FileMetadata } from "./metadata.ts";
import { resolveIndexedPath } from "./paths.ts";
import { countTerms, definedNameTerm, termsOfWord } from "./terms.ts";
import { testsOf } from "./test-subjects.ts";

export interface SymbolHit {
  readonly path: string;
  readonly name: string;
  readonly qualified_name: string;
  readonly kind: DefinitionKind;
  readonly start_line: number;
  readonly end_line: number;
  readonly signature: string;
  readonly doc: string;
}

export interface LineHit {
  readonly path: string;
  readonly line: number;
  readonly text: string;
  /** The qualified name of the innermost definition around the line. */
  readonly within: string | null;
}

export interface Dependencies {
  readonly path: string;
  readonly dependencies: readonly string[];
  readonly external: number;
  readonly unresolved: readonly string[];
}

export interface Cochanges {
  readonly path: string;
  /** How many indexed commits changed the file. */
  readonly commits: number;
  readonly files: readonly { readonly path: string; readonly together: number }[];
}

export interface FileOutline {
  readonly path: string;
  readonly language: string;
  readonly metadata: FileMetadata | null;
  readonly definitions: readonly SymbolHit[];
}

const MAX_LINE_SHOWN = 200;

/** The definitions called `name`, which may be qualified: `total`, `Cart.total` or `Cart::total`. */
export async function findSymbol(knowledge: KnowledgeBase, name: string): Promise<SymbolHit[]> {
  const wanted = name.replace(/::|#/g, ".").replace(/\(\)$/, "");
  const terms = [name, wanted.split(".").slice(-2).join(".")].map(definedNameTerm);
  const [files, { names }] = [await knowledge.files(), await knowledge.matchFiles(terms)];
  const outlines = await knowledge.outlines(
    terms.flatMap((term) => names.documentsWith(term)).map((i) => files[i].path),
  );
  return [...outlines].flatMap(([path, { definitions }]) =>
    definitions
      .filter((definition) => definition.name === name || `.${definition.qualifiedName}`.endsWith(`.${wanted}`))
      .map((definition) => symbolHit(path, definition))
  );
}

/** The lines of code that use a name. Names are matched by spelling, so `Cart.total` finds every `total`. */
export async function findReferences(knowledge: KnowledgeBase, name: string): Promise<LineHit[]> {
  const bare = name.replace(/\(\)$/, "").split(/\.|::|#/).at(-1)!;
  const files = await knowledge.files();
  const term = /^\w+$/.test(bare) ? termsOfWord(bare).at(-1) : undefined;
  const holders = term === undefined
    ? files
    : (await knowledge.matchFiles([term])).text.documentsWith(term).map((i) => files[i]);
  const lines = await knowledge.references(bare, holders.map(({ path }) => path));
  return (await knowledge.sources([...lines.keys()])).flatMap(({ path, lines: text, definitions }) =>
    lines.get(path)!
      .filter((line) => text[line - 1]?.includes(bare))
      .map((line) => lineHit(path, line, text[line - 1], definitions))
  );
}

export async function findDependencies(knowledge: KnowledgeBase, given: string): Promise<Dependencies> {
  const path = await resolveIndexedPath(knowledge, given);
  const { targets, external, unresolved } = (await knowledge.graph()).linksOf(path);
  return { path, dependencies: targets, external, unresolved };
}

export async function findDependents(knowledge: KnowledgeBase, given: string): Promise<readonly string[]> {
  return (await knowledge.graph()).dependentsOf(await resolveIndexedPath(knowledge, given));
}

/** Every import that should lead into the repository and does not. */
export async function findUnresolved(knowledge: KnowledgeBase): Promise<{ path: string; specifier: string }[]> {
  const { links } = await knowledge.graph();
  return [...links].flatMap(([path, { unresolved }]) => unresolved.map((specifier) => ({ path, specifier })));
}

export async function findCochanges(knowledge: KnowledgeBase, given: string): Promise<Cochanges> {
  const path = await resolveIndexedPath(knowledge, given);
  const history = await knowledge.history();
  const counts = history.cochanges(path);
  const files = (await knowledge.files())
    .flatMap((file) => counts.has(file.path) ? [{ path: file.path, together: counts.get(file.path)! }] : [])
    .sort((a, b) => b.together - a.together);
  return { path, commits: history.changesOf(path).length, files };
}

/** The tests that exercise a file, closest first. */
export async function findTests(knowledge: KnowledgeBase, given: string): Promise<string[]> {
  const path = await resolveIndexedPath(knowledge, given);
  const code = (await knowledge.files()).map((file) => file.path).filter((other) => isCode(languageOf(other)));
  return testsOf(path, code, await knowledge.graph(), await knowledge.history());
}

export async function findOutline(knowledge: KnowledgeBase, given: string, ttlDays: number): Promise<FileOutline> {
  const path = await resolveIndexedPath(knowledge, given);
  return {
    path,
    language: languageOf(path),
    metadata: (await knowledge.metadata([path], ttlDays)).get(path) ?? null,
    definitions: (await knowledge.outlines([path])).get(path)!.definitions.map((found) => symbolHit(path, found)),
  };
}

/** The files that best match some words, each with its best line. Any text is a valid query. */
export async function search(
  knowledge: KnowledgeBase,
  text: string,
  limit: number = 20,
): Promise<(LineHit & { score: number })[]> {
  const query = countTerms(text);
  const [files, matches] = [await knowledge.files(), await knowledge.matchFiles([...query.keys()])];
  const nameScores = bm25(matches.names, query);
  const scores = bm25(matches.text, query).map((score, i) => score + nameScores[i] / 2);
  const scoreOf = new Map(bestOf(scores, limit).map((i) => [files[i].path, scores[i]]));
  const worthOf = (line: string): number =>
    [...countTerms(line).keys()].reduce(
      (sum, term) => query.has(term) ? sum + inverseFrequency(matches.text, term) : sum,
      0,
    );
  return (await knowledge.sources([...scoreOf.keys()])).flatMap(({ path, lines, definitions }) =>
    bestOf(lines.map(worthOf), 1).map((i) => ({
      ...lineHit(path, i + 1, lines[i], definitions),
      score: Number(scoreOf.get(path)!.toFixed(3)),
    }))
  );
}

function symbolHit(
  path: string,
  { name, qualifiedName, kind, startLine, endLine, signature, doc }: Definition,
): SymbolHit {
  return { path, name, qualified_name: qualifiedName, kind, start_line: startLine, end_line: endLine, signature, doc };
}

function lineHit(path: string, line: number, text: string, definitions: readonly Definition[]): LineHit {
  const around = definitions.findLast(({ kind, startLine, endLine }) =>
    kind !== "window" && startLine <= line && line <= endLine
  );
  return { path, line, text: text.trim().slice(0, MAX_LINE_SHOWN), within: around?.qualifiedName ?? null };
}
