import type { StageContext } from "../stage.ts";

export interface Notes {
  /** For each file with a promoted summary, the line that goes under its heading. */
  readonly lines: ReadonlyMap<string, string>;
  readonly staleness: ReadonlyMap<string, string>;
}

/** A description from the code only repeats what is shown, so only a model's goes into a context. */
export async function loadNotes({ repository, run }: StageContext, paths: readonly string[]): Promise<Notes> {
  const [lines, staleness] = [new Map<string, string>(), new Map<string, string>()];
  const metadata = await repository.knowledge.metadata(paths, run.limits.default_ttl_days);
  for (const [path, { origin, purpose, stale }] of metadata) {
    if (origin !== "model") continue;
    lines.set(path, `[A model's summary${stale ? `, possibly stale because ${stale}` : ""}: ${purpose}]`);
    if (stale) staleness.set(path, `The summary of ${path} may be stale: ${stale}. Trust the code over it.`);
  }
  return { lines, staleness };
}
