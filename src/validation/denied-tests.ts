// A test that fails because the sandbox refused it something is never the model's to mend.
import { paragraphs } from "../core/prompt-text.ts";
import { deed, isRefusal, stop, tellModel } from "../exec/sandbox/denial-text.ts";
import type { Denial } from "../exec/sandbox/denials.ts";
import type { Check } from "./checks.ts";
import { deniedError } from "./start-errors.ts";
import { listed, type Targets } from "./targets.ts";
import type { Names, Verdict } from "./types.ts";

export function refusalsOf(name: string, { tests }: Check): Denial[] {
  return tests.get(name)?.denials?.filter(isRefusal) ?? [];
}

/** Throws where nothing is left to go by: the command as a whole is refused, or every test that the user named. */
export function withoutDenied(targets: Targets, baseline: Check): Targets {
  const denied = targets.names.filter((name) => refusalsOf(name, baseline).length > 0);
  const names = targets.names.filter((name) => !denied.includes(name));
  const isHopeless = names.length === 0 && (!targets.isGuessed || baseline.passed === 0);
  if (denied.length === 0 || !isHopeless) return { ...targets, names };
  throw deniedError(`Before any edit, ${listed(denied)} cannot pass`, refusalsOf(denied[0], baseline));
}

/** Says in a verdict what the sandbox did to these tests. `failure` must be that of the others alone. */
export function namingDenials<V extends Pick<Verdict, "summary" | "failure">>(
  verdict: V,
  names: Names,
  check: Check,
): V {
  const denied = names.filter((name) => refusalsOf(name, check).length > 0);
  const refusals = denied.flatMap((name) => refusalsOf(name, check));
  const limit = check.denials?.find((denial) => denial.kind === "limit");
  if (limit) return { ...verdict, summary: `${verdict.summary} ${stop(limit)}.` };
  if (denied.length === 0) return verdict;
  return {
    ...verdict,
    summary: `${verdict.summary} In ${listed(denied)}, the sandbox denied ${deed(refusals[0])}.`,
    failure: paragraphs(
      verdict.failure,
      `${tellModel(refusals.slice(0, 1))} If the task does not need it, make the change without it.`,
    ),
  };
}
