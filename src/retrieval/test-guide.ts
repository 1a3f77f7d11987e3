// What the index tells a solve about tests.
import type { RunContext } from "../core/run-context.ts";
import { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { findTests } from "../knowledge/queries.ts";
import { type FailedTest, locateTests } from "./located-tests.ts";
import { distractions, relatedTests } from "./related-tests.ts";
import type { RetrievalRequest } from "./types.ts";

export class IndexedTests {
  constructor(private readonly run: RunContext, private readonly request: RetrievalRequest) {}

  async relatedAmong(failing: readonly FailedTest[]): Promise<string[]> {
    using knowledge = await KnowledgeBase.open(this.run.repo);
    return await relatedTests(this.run, knowledge, this.request, failing);
  }

  /** The files to keep out of the context. `evidence` is what the targets' failures say. */
  async distractions(unrelated: readonly FailedTest[], evidence: string): Promise<string[]> {
    if (unrelated.length === 0) return [];
    using knowledge = await KnowledgeBase.open(this.run.repo);
    return await distractions(this.run, knowledge, { ...this.request, evidence }, unrelated);
  }

  async sourcesOf(tests: readonly FailedTest[]): Promise<string[]> {
    using knowledge = await KnowledgeBase.open(this.run.repo);
    return (await locateTests(knowledge, tests)).map(({ source }) => source);
  }

  /** Each file's closest test comes before any file's second. */
  async testsOf(paths: readonly string[]): Promise<string[]> {
    using knowledge = await KnowledgeBase.open(this.run.repo);
    const indexed = new Set((await knowledge.files()).map(({ path }) => path));
    const lists = await Promise.all(
      paths.filter((path) => indexed.has(path)).map((path) => findTests(knowledge, path)),
    );
    const ranked = lists.flatMap((tests) => [...tests.entries()]).sort(([a], [b]) => a - b);
    return [...new Set(ranked.map(([, test]) => test))];
  }
}
