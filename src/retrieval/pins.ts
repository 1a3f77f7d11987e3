// Files and symbols that someone knows to matter, which are shown whatever the ranking says.
import { UsageError } from "../core/errors.ts";
import type { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { resolveIndexedPath } from "../knowledge/paths.ts";
import { findSymbol } from "../knowledge/queries.ts";
import { kindOf } from "./evidence/file-kinds.ts";
import type { Span } from "./types.ts";

export interface Pin {
  readonly path: string;
  /** The whole file if absent. */
  readonly span?: Span;
  readonly reason: string;
}

const MAX_NAMESAKES = 5;

export async function pinFile(knowledge: KnowledgeBase, given: string, reason: string): Promise<Pin[]> {
  return [{ path: await resolveIndexedPath(knowledge, given), reason }];
}

export async function pinSymbol(knowledge: KnowledgeBase, name: string, reason: string): Promise<Pin[]> {
  const hits = await findSymbol(knowledge, name);
  if (hits.length === 0) {
    throw new UsageError(`The index has no definition of ${name}.`, {
      hint: "`cra query search` finds similar names.",
    });
  }
  const inSource = hits.filter(({ path }) => kindOf(path) === "source");
  return (inSource.length > 0 ? inSource : hits)
    .slice(0, MAX_NAMESAKES)
    .map(({ path, start_line, end_line }) => ({ path, span: [start_line, end_line], reason }));
}
