// A command that works outside keeps working under `auto`: its first run, before any edit, gets what it is shown to need.
import { deed, isRefusal, remedy, setting } from "../exec/sandbox/denial-text.ts";
import { joinGrants } from "../exec/sandbox/grants.ts";
import { NO_GRANTS } from "../exec/sandbox/sandbox.ts";
import type { Grants } from "../exec/sandbox/types.ts";
import { type Check, type CheckedTest, failuresOf } from "./checks.ts";
import type { RunSandbox } from "./confinement.ts";
import {
  findLeast,
  isDenied,
  mayBeDenied,
  type Run,
  type Trial,
  tryMost,
  trySettings,
  tryWith,
} from "./least-needs.ts";

/** Gives a way to run only the failures of a check, if there is one. */
type Narrow = (check: Check) => Run | undefined;

/** With fewer passing tests, a run of the failures alone saves nothing. */
const WORTH_NARROWING = 10;

/** `what` starts the warning, as in "The tests work". What it needs stays granted. */
export async function runMeetingNeeds(box: RunSandbox, what: string, run: Run, narrow?: Narrow): Promise<Check> {
  const { sandbox } = box;
  const before = sandbox.needs;
  let trial: Trial = { needs: before, check: await run() };
  if (box.mayWiden) trial = await trySettings(trial, run, box);
  if (box.mayWiden && mayBeDenied(trial.check)) {
    await box.forgetEarlierRuns();
    trial = await meetNeeds(trial, run, box, narrow);
  }
  const { needs, check } = trial;
  sandbox.needs = needs;
  if (needs.without && await box.settle()) sandbox.needs = joinGrants(before, { without: "sandbox" });
  const warning = !isSame(sandbox.needs, before) && describeNeeds(what, sandbox.needs);
  if (warning) box.warn(warning);
  sandbox.record.note(check.denials ?? []);
  if (check.code === 0) box.dismiss(check.denials ?? []);
  return { ...check, ...!isSame(sandbox.needs, NO_GRANTS) && { hadNeeds: true } };
}

/**
 * It may not bear being run again once it has worked. Nor is the least that it needs worth finding, since that, such as
 * an environment to install into, is not for the model's code.
 */
export async function runSetup(box: RunSandbox, run: Run): Promise<Check> {
  const first = { needs: NO_GRANTS, check: await run() };
  let trial: Trial = box.mayWiden ? await trySettings(first, run, box) : first;
  let needs = `the right to read ${trial.needs.read.join(", ")}`;
  if (box.mayWiden && mayBeDenied(trial.check)) {
    await box.forgetEarlierRuns();
    const most = await tryMost(first, run, box);
    trial = { ...most, check: most.witness };
    needs = trial.needs.without ? "no sandbox" : "your keys, and the right to write anywhere but the checkout";
    await box.sandbox.renewCaches();
  }
  if (trial === first || trial.check.commandFailure) box.sandbox.record.note(trial.check.denials ?? []);
  else {
    const denial = first.check.denials?.find(isRefusal);
    const [cause, key] = denial ? [`was denied ${deed(denial)}`, ` ${remedy(denial)}`] : ["failed in the sandbox", ""];
    box.warn(`The setup command ${cause}, so it ran again with ${needs}. The tests get none of that.${key}`);
  }
  return trial.check;
}

/** A suite may take minutes, so the trials are made on its failures alone, where those fail alone too. */
async function meetNeeds(first: Trial, run: Run, box: RunSandbox, narrow?: Narrow): Promise<Trial> {
  const { check } = first;
  const few = check.passed >= WORTH_NARROWING && !failuresOf(check).some(({ whole }) => whole) && narrow?.(check);
  const sample = few && await tryWith(first.needs, few, box);
  const isAlike = ({ tests }: Check): boolean =>
    failuresOf(check).every(({ name }) => tests.get(name)?.outcome === "failed");
  if (!sample || !isAlike(sample.check) || !mayBeDenied(sample.check)) {
    const { needs, check, witness } = await findLeast(first, run, box);
    return { needs, check: cleared(check, witness, box) };
  }
  const { needs, witness } = await findLeast(sample, few, box);
  if (isSame(needs, first.needs)) return { needs, check: cleared(check, witness, box) };
  const whole = await tryWith(needs, run, box);
  // A suite that stops at its first failure has now got further.
  const isFurther = failuresOf(whole.check).some(({ name, denials }) => denials && !witness.tests.has(name));
  if (isFurther && mayBeDenied(whole.check)) return await meetNeeds(whole, run, box);
  return { needs, check: cleared(whole.check, witness, box) };
}

function isSame(one: Grants, other: Grants): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** What the user is told of the needs that were met. */
function describeNeeds(what: string, { read, write, aliasesCheckout, without }: Grants): string | undefined {
  if (without === "sandbox") {
    return `${what} only without the sandbox, so the run goes on without it. ${setting("sandbox", "off")} settles it.`;
  }
  if (without === "guard") {
    return `${what} only if new files can be made beside the checkout's git state, which Landlock then cannot guard. ` +
      `For this run they can write to the checkout, its .git included. The rest of the sandbox holds, and ` +
      `${setting("sandbox", "off")} gives that up too.`;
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

/** A complaint that is made where nothing is refused only sounded like a denial. */
function cleared(check: Check, witness: Check, box: RunSandbox): Check {
  const stillDenied = (test: CheckedTest): boolean =>
    isDenied(witness.tests.get(test.name) ?? { ...test, denials: [] });
  const tests = new Map(
    Array.from(check.tests, ([name, test]) => [name, stillDenied(test) ? test : { ...test, denials: [] }]),
  );
  const commandFailure = check.commandFailure && tests.get(check.commandFailure.name);
  if (witness.denials?.some(isRefusal)) return { ...check, tests, commandFailure };
  box.dismiss(check.denials ?? []);
  return { ...check, tests, commandFailure, denials: undefined };
}
