// What a repository holds, for a screen that completes names. Nothing here writes, or is logged.
import { listFiles } from "../git/repository.ts";

export { hasIndex } from "../knowledge/readiness.ts";

export interface Name {
  readonly text: string;
  /** For a definition, the file that holds it. */
  readonly definedIn?: string;
}

/** Names come for this many files at a time, so that a screen can read its keys in between. */
const PAGE = 100;

/** Git's list is there at once, long before a first index. */
export async function* namesInGit(repo: string): AsyncGenerator<Name[]> {
  for (const paths of pagesOf(await listFiles(repo))) yield paths.map((text) => ({ text }));
}

/** The indexed files, and their definitions. */
export async function* namesInIndex(repo: string): AsyncGenerator<Name[]> {
  const { KnowledgeBase } = await import("../knowledge/knowledge-base.ts");
  using knowledge = await KnowledgeBase.open(repo);
  for (const paths of pagesOf((await knowledge.files()).map(({ path }) => path))) {
    const definitions = [...await knowledge.outlines(paths)].flatMap(([definedIn, { definitions }]) =>
      [...new Set(definitions.map(({ qualifiedName }) => qualifiedName))]
        .filter((text) => !/\s/.test(text)).map((text) => ({ text, definedIn }))
    );
    yield [...paths.map((text) => ({ text })), ...definitions];
  }
}

function* pagesOf(paths: readonly string[]): Generator<string[]> {
  for (let start = 0; start < paths.length; start += PAGE) yield paths.slice(start, start + PAGE);
}
