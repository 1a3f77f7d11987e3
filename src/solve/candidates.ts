// Chooses among several good patches: by evidence, then agreement, then size.
import { plural } from "../core/text.ts";
import type { Job } from "./job.ts";
import type { TestedEdit } from "./strategies/strategy.ts";

interface Candidate {
  readonly number: number;
  readonly tested: TestedEdit;
  /** For each candidate with valid tests, whether this one passes them. */
  readonly results: readonly boolean[];
}

/** Runs each candidate against the others' valid tests, and makes the winner the best attempt. */
export async function compareCandidates({ history, validator, options }: Job): Promise<void> {
  const good = history.attempts.filter(({ outcome }) => outcome === "solved" || outcome === "no_regression");
  if ((options.candidates ?? 1) === 1 || good.length === 0) return;
  const examiners = good.flatMap(({ tested }) => tested?.verdict.ownTests ?? []);
  const candidates: Candidate[] = [];
  for (const { number, tested } of good) {
    const { changes, ownTests } = tested!.verdict;
    const results: boolean[] = [];
    for (const tests of examiners) results.push(tests === ownTests || await validator.passes(changes, tests) === true);
    candidates.push({ number, tested: tested!, results });
  }
  const agreeing = (one: Candidate): number =>
    candidates.filter((other) => other.tested.verdict.essence === one.tested.verdict.essence)
      .reduce((sum, { number }) => sum + history.sameAs(number).length, 0);
  const passed = ({ results }: Candidate): number => results.filter(Boolean).length;
  const merits = (one: Candidate): number[] => {
    const { tailoring, status, dropped, essence } = one.tested.verdict;
    return [
      -tailoring.length,
      passed(one),
      Number(status === "solved"),
      -dropped.length,
      agreeing(one),
      -essence.length,
    ];
  };
  const [winner] = candidates.sort((a, b) => {
    const ofA = merits(a);
    return merits(b).map((merit, at) => merit - ofA[at]).find((difference) => difference !== 0) ?? 0;
  });
  const made = candidates.reduce((sum, { number }) => sum + history.sameAs(number).length, 0);
  const tests = examiners.length > 0
    ? `; it passes the valid tests of ${passed(winner)} of the ${examiners.length} that have some`
    : "";
  history.prefer(
    winner.number,
    `The best of ${plural(made, "good candidate")}: ${agreeing(winner)} made this change${tests}.`,
  );
}
