// A command that works outside keeps working under `auto`. Where the untouched project's fails with signs of a denial,
// it is run with more, to see whether that helps, and then with less, to find the least that does.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { cachesOf } from "../exec/sandbox/cache-table.ts";
import { isRefusal, setting } from "../exec/sandbox/denial-text.ts";
import type { Denial } from "../exec/sandbox/denials.ts";
import { joinGrants } from "../exec/sandbox/grants.ts";
import { nearestExisting, realOf } from "../exec/sandbox/paths.ts";
import { keyHomes } from "../exec/sandbox/places.ts";
import { NO_GRANTS } from "../exec/sandbox/sandbox.ts";
import { passagesIn } from "../exec/sandbox/signs.ts";
import type { Grants } from "../exec/sandbox/types.ts";
import { type Check, type CheckedTest, failuresOf } from "./checks.ts";
import type { RunSandbox } from "./confinement.ts";

type Step = (last: Check) => Partial<Grants>;

/** One run names only the first thing that it lacks. */
const NAMED_ROUNDS = 3;

/** For a command's first run. `what` starts the warning, as in "The tests work". What it needs stays granted. */
export async function runMeetingNeeds(box: RunSandbox, what: string, run: () => Promise<Check>): Promise<Check> {
  const { sandbox } = box;
  const before = sandbox.needs;
  let check = await run();
  if (box.mayWiden && mayBeDenied(check)) {
    await box.forgetEarlierRuns();
    check = await findLeast(check, run, box);
  }
  if (sandbox.needs.without === "mounts" && await box.settle()) {
    sandbox.needs = joinGrants(before, { without: "sandbox" });
  }
  const warning = JSON.stringify(sandbox.needs) !== JSON.stringify(before) && describeNeeds(what, sandbox.needs);
  if (warning) box.warn(warning);
  sandbox.record.note(check.denials ?? []);
  return { ...check, ...sandbox.needs !== NO_GRANTS && { hadNeeds: true } };
}

/** Leaves in `sandbox.needs` what the returned check ran with. */
async function findLeast(first: Check, again: () => Promise<Check>, { sandbox, env }: RunSandbox): Promise<Check> {
  const existing = (paths: readonly string[]): string[] => [...new Set(paths.flatMap((path) => realOf(path) ?? []))];
  const [keys, caches] = [existing(keyHomes(env)), existing(cachesOf(env).map(({ folder }) => folder))];
  const start = sandbox.needs;
  const runWith = (needs: Grants): Promise<Check> => {
    sandbox.needs = needs;
    return again();
  };
  // Even the widest trial leaves the checkout alone. Tests that write to it get the workspace in its place.
  let most = joinGrants(start, {
    read: keys,
    write: ["/"],
    ...named(first).aliasesCheckout && { aliasesCheckout: true },
  });
  let goal = await runWith(most);
  if (mayBeDenied(goal) && !pathsOf(goal).some(({ isGuarded }) => isGuarded)) {
    const bare = await runWith(joinGrants(start, { without: "sandbox" }));
    if (!isAsGood(goal, bare)) [most, goal] = [sandbox.needs, bare];
  }
  sandbox.needs = start;
  if (isAsGood(first, goal)) return cleared(first, goal);

  let [least, last] = [start, first];
  const tried = new Set<string>();
  const blind: Step[] = most.without
    ? [() => ({ without: "mounts" })]
    : [() => ({ write: caches }), () => ({ read: keys })];
  for (const step of [...Array<Step>(NAMED_ROUNDS).fill(named), around, ...blind]) {
    const needs = joinGrants(least, step(last));
    if (tried.has(JSON.stringify(needs))) continue;
    tried.add(JSON.stringify(needs));
    const check = await runWith(needs);
    if (isAsGood(check, goal)) return cleared(check, goal);
    if (!blind.includes(step)) [least, last] = [needs, check];
  }
  sandbox.needs = most;
  return goal;
}

function mayBeDenied({ code, timedOut, denials = [] }: Check): boolean {
  return code !== 0 && !timedOut && !denials.some(({ kind }) => kind === "limit") &&
    denials.some(({ kind }) => kind === "read" || kind === "write" || kind === "unclear");
}

/** What the user is told of the needs that were met. */
function describeNeeds(what: string, { read, write, aliasesCheckout, without }: Grants): string | undefined {
  if (without === "sandbox") {
    return `${what} only without the sandbox, so the run goes on without it. ${setting("sandbox", "off")} settles it.`;
  }
  const needs = [
    write.length > 0 && [`write to ${write.join(", ")}`, setting("sandbox_write", write.join(","))],
    read.length > 0 && [`read ${read.join(", ")}`, setting("sandbox_read", read.join(","))],
    aliasesCheckout && ["write to the checkout's path, where the workspace now is", "--in-place"],
    without === "mounts" && ["do without the sandbox's mounts", "CRA_SANDBOX_WITHOUT=namespaces,bubblewrap"],
  ].filter((need) => need !== false && need !== undefined);
  if (needs.length === 0) return undefined;
  return `${what} only with the right to ${needs.map(([need]) => need).join(" and to ")}. The sandbox allows that ` +
    `for this run; ${needs.map(([, key]) => key).join(" with ")} settles it.`;
}

function pathsOf({ denials = [] }: Check): (Denial & { kind: "read" | "write" })[] {
  return denials.filter((denial) => "place" in denial);
}

/** By now the trial with more has made what the command creates. */
function named(check: Check): Partial<Grants> {
  const places = (kind: Denial["kind"]): string[] =>
    pathsOf(check).filter((one) => one.kind === kind && !one.isGuarded && existsSync(one.place)).map(({ place }) =>
      place
    );
  const aliasesCheckout = pathsOf(check).some(({ isGuarded }) => isGuarded);
  return { read: places("read"), write: places("write"), ...aliasesCheckout && { aliasesCheckout } };
}

/** For a file that is replaced, or removed again. */
function around(check: Check): Partial<Grants> {
  const written = pathsOf(check).filter(({ kind, isGuarded }) => kind === "write" && !isGuarded);
  return { write: written.map(({ place }) => nearestExisting(dirname(place))) };
}

/** A target may be denied on its way to the bug, and then fails either way, but in other words. */
function isAsGood(check: Check, goal: Check): boolean {
  const complaints = (test: CheckedTest | undefined): string =>
    passagesIn(test?.detail ?? []).map((passage) => passage.at(-1)).join().replace(/\d+/g, "");
  const isWorse = (test: CheckedTest, there: CheckedTest | undefined): boolean =>
    there?.outcome !== "failed" || (isDenied(test) && !isDenied(there) && complaints(test) !== complaints(there));
  return check.passed >= goal.passed && !failuresOf(check).some((test) => isWorse(test, goal.tests.get(test.name)));
}

function isDenied({ denials = [] }: CheckedTest): boolean {
  return denials.some(isRefusal);
}

/** A complaint that is made where nothing is refused only sounded like a denial. */
function cleared(check: Check, goal: Check): Check {
  const stillDenied = (test: CheckedTest): boolean => isDenied(goal.tests.get(test.name) ?? { ...test, denials: [] });
  const tests = new Map(
    Array.from(check.tests, ([name, test]) => [name, stillDenied(test) ? test : { ...test, denials: [] }]),
  );
  const commandFailure = check.commandFailure && tests.get(check.commandFailure.name);
  return { ...check, tests, commandFailure, denials: goal.denials?.some(isRefusal) ? check.denials : undefined };
}
