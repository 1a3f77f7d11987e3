// Files and symbols that someone knows to matter, which are shown whatever the ranking says.
import { UsageError } from "../core/errors.ts";
import type { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import { resolveIndexedPath } from "../knowledge/paths.ts";
import { findSymbol } from "../knowledge/queries.ts";
import { kindOf } from "./evidence/file-kinds.ts";
import type { RetrievalRequest, Span } from "./types.ts";

export interface Pin {
  readonly path: string;
  /** The whole file if absent. */
  readonly span?: Span;
  readonly reason: string;
}

const MAX_NAMESAKES = 5;

export async function pinsOf(knowledge: KnowledgeBase, { files = [], symbols = [] }: RetrievalRequest): Promise<Pin[]> {
  const pins: Pin[] = [];
  for (const file of files) {
    pins.push({ path: await resolveIndexedPath(knowledge, file), reason: "pinned with --file" });
  }
  for (const name of symbols) pins.push(...await pinSymbol(knowledge, name));
  return pins;
}

async function pinSymbol(knowledge: KnowledgeBase, name: string): Promise<Pin[]> {
  const reason = `defines ${name}, pinned with --symbol`;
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
