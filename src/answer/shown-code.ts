// The code that a question's prompt shows, with the line numbers that citations need.
import type { TaskContext } from "../context/task-context.ts";
import { countTokens } from "../core/tokens.ts";
import type { ContextFile } from "../retrieval/types.ts";
import { numbered } from "../tools/read.ts";

export type NumberedFile = Pick<ContextFile, "path" | "tier" | "tokens" | "text" | "spans">;

const ABOUT_THE_WHOLE =
  /\b(this|the|our|my) (whole )?(project|repo|repository|code ?base|library|package|app|application|tool|program)\b|\b(overview|architecture|get started|where (do|should) I (start|begin))\b|^\W*what('?s| is| does) (all )?this( (do|for|about))?\W*$/i;
const INTRODUCTIONS = [/^readme(\.\w+)?$/i, /^(docs?\/)?(architecture|overview|index)\.(md|rst|txt)$/i];
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.(py|cfg)|Cargo\.toml|go\.mod|pom\.xml|composer\.json|deno\.jsonc?)$/;
const SHARES = { introduction: 0.35, manifest: 0.1 } as const;
const BESIDE_A_GUESS = 0.4;

export async function numberedFiles(context: TaskContext): Promise<NumberedFile[]> {
  const { files } = context.current;
  const sources = await (await context.knowledge()).sources(files.map(({ path }) => path));
  return files.flatMap(({ path, tier, spans }) => {
    const lines = sources.find((source) => source.path === path)?.lines;
    if (!lines) return [];
    const parts = spans.map(([start, end]) => numbered(lines.slice(start - 1, end), start).join("\n"));
    const text = `==> ${path} <==\n${parts.join("\n…\n")}\n`;
    return [{ path, tier, spans, text, tokens: countTokens(text) }];
  });
}

export function isAboutTheWhole(question: string): boolean {
  return ABOUT_THE_WHOLE.test(question.slice(0, 500));
}

/** For a question about the whole, or beside a map and a guess, shows how the project introduces itself. */
export async function showOverview(context: TaskContext, paths: readonly string[]): Promise<void> {
  const { current: { files, hasMap, isWeak }, request } = context;
  if (!(hasMap && (isWeak || files.length === 0)) && !request.isAboutTheWhole) return;
  const knowledge = await context.knowledge();
  const introduction = INTRODUCTIONS.flatMap((name) => paths.filter((path) => name.test(path))).slice(0, 1);
  const graph = await knowledge.graph();
  // With no introduction, the code that most other code uses says most.
  const central = paths.toSorted((a, b) => graph.dependentsOf(b).length - graph.dependentsOf(a).length).slice(0, 3);
  const isFull = request.isAboutTheWhole || files.length === 0;
  const others = isFull ? [...paths.filter((path) => MANIFEST.test(path)).slice(0, 1), ...central] : [];
  const sources = await knowledge.sources([...new Set([...introduction, ...others])]);
  // A map that is all there is must keep most of its room.
  const scale = request.isAboutTheWhole ? 1 : BESIDE_A_GUESS;
  await context.ensure(sources.flatMap(({ path, lineTokens }) => {
    let room = context.room * scale * SHARES[introduction.includes(path) ? "introduction" : "manifest"];
    const end = [...lineTokens].findIndex((tokens) => (room -= tokens) < 0);
    const last = end < 0 ? lineTokens.length : end;
    return last > 0 ? [{ path, span: [1, last] as const, reason: "it introduces the project" }] : [];
  }));
}
