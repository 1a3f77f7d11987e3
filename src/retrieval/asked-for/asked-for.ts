import type { Evidence } from "../evidence/gather.ts";
import type { AskedFor, ScopedFile, StageContext } from "../stage.ts";
import { asksForFeature } from "../task/intent.ts";
import { changeLogs } from "./change-logs.ts";
import { documents } from "./documents.ts";
import { registrations } from "./registrations.ts";
import { usesOfNames } from "./uses.ts";

/** The models know where fixes fall. These are the lines that other kinds of task need, the most needed first. */
export async function findAskedFor(
  { repository, request }: StageContext,
  evidence: Evidence,
  ranking: readonly ScopedFile[],
): Promise<AskedFor[]> {
  const likeliest = ranking.find(({ path }) => repository.isSource(repository.positions.get(path)!));
  return [
    ...await changeLogs(repository, evidence),
    ...await usesOfNames(repository, evidence, ranking),
    ...await documents(repository, evidence),
    ...likeliest && asksForFeature(evidence.task) ? await registrations(repository, likeliest) : [],
  ].filter(({ source }) => !request.exclude?.includes(source.path));
}
