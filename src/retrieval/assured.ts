// The weights were fitted on changes to code, so they rank every document last. A task about the docs, a schema or a
// configuration file must still get its file.
import { posix } from "node:path";
import type { Evidence } from "./evidence/gather.ts";
import type { Candidate } from "./evidence/types.ts";
import { isOrder, soleObjectOf } from "./task/intent.ts";

export interface Assurance {
  readonly reason: string;
  /** Whether a short task names it, which earns it more room than a report's word in passing does. */
  readonly isOrdered: boolean;
}

export function assuredFiles({ candidates, task }: Evidence): Map<string, Assurance> {
  const matchOf = ({ signals }: Candidate): number => signals.title + signals.text + signals.metadata;
  const isOtherKind = ({ signals }: Candidate): boolean => signals.document + signals.peripheral > 0;
  const assurances = new Map<string, Assurance>();
  const [best] = candidates.filter(({ signals }) => !signals.test).sort((a, b) => matchOf(b) - matchOf(a));
  if (best && isOtherKind(best)) {
    assurances.set(best.path, { reason: "matches the task's words better than any source file", isOrdered: false });
  }
  for (const named of candidates.filter(({ signals }) => signals.pathNamed === 1)) {
    const isOrdered = isOrder(task) && (isOtherKind(named) || task.prose.includes(posix.basename(named.path)));
    if (isOrdered || isOtherKind(named)) assurances.set(named.path, { reason: named.details.pathNamed, isOrdered });
  }
  return assurances;
}

/** The document that is all that a task wants changed, as in "Fix the typo in the README". */
export function soleDocument({ candidates, task }: Evidence): string | undefined {
  const object = soleObjectOf(task)?.toLowerCase();
  const isObject = (path: string): boolean =>
    [path, posix.basename(path), posix.parse(path).name].some((name) => name.toLowerCase() === object);
  return candidates.find(({ path, signals }) => signals.document && signals.pathNamed === 1 && isObject(path))?.path;
}
