// Runs a command that may have been denied something with more, to see whether that helps, and then with less, to find
// the least that does.
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { cachesOf } from "../exec/sandbox/cache-table.ts";
import { isRefusal } from "../exec/sandbox/denial-text.ts";
import type { Denial } from "../exec/sandbox/denials.ts";
import { joinGrants } from "../exec/sandbox/grants.ts";
import { nearestExisting, realOf } from "../exec/sandbox/paths.ts";
import { homesOf, keyHomes, settingsWithKeys } from "../exec/sandbox/places.ts";
import { passagesIn } from "../exec/sandbox/signs.ts";
import { touchedIn } from "../exec/sandbox/touched.ts";
import type { Grants } from "../exec/sandbox/types.ts";
import { type Check, type CheckedTest, failuresOf } from "./checks.ts";
import type { RunSandbox } from "./confinement.ts";

export type Run = () => Promise<Check>;

/** A run, and what it was given. */
export interface Trial {
  readonly needs: Grants;
  readonly check: Check;
}

/** `witness` is the run with the most, in which a complaint that is still made is no denial. */
export interface Finding extends Trial {
  readonly witness: Check;
}

type Step = (last: Check) => Partial<Grants>;

/** One run names only the first thing that it lacks. */
const NAMED_ROUNDS = 3;

export function mayBeDenied({ code, timedOut, denials = [] }: Check): boolean {
  return code !== 0 && !timedOut && !denials.some(({ kind }) => kind === "limit") &&
    denials.some(({ kind }) => kind === "read" || kind === "write" || kind === "unclear");
}

/** Runs it with all that the sandbox can give, and if it still seems denied, without the sandbox. */
export async function tryMost({ needs, check }: Trial, run: Run, box: RunSandbox): Promise<Finding> {
  // Even the widest trial leaves the checkout alone. Tests that write to it get the workspace in its place.
  const all = {
    read: existing(keyHomes(box.env)),
    write: ["/"],
    ...named(check).aliasesCheckout && { aliasesCheckout: true },
  };
  const widest = await tryWith(joinGrants(needs, all), run, box);
  if (!mayBeDenied(widest.check) || pathsOf(widest.check).some(({ isGuarded }) => isGuarded)) {
    return { ...widest, witness: widest.check };
  }
  const bare = await tryWith(joinGrants(needs, { without: "sandbox" }), run, box);
  return { ...isAsGood(widest.check, bare.check) ? widest : bare, witness: bare.check };
}

export async function findLeast(first: Trial, run: Run, box: RunSandbox): Promise<Finding> {
  const started = new Date();
  const most = await tryMost(first, run, box);
  const { check: goal, witness } = most;
  if (isAsGood(first.check, goal)) return { ...first, witness };
  const keys = existing(keyHomes(box.env));
  const home = existing([homesOf(box.env).home]).filter((path) => path !== "/");
  const closed = [...keys, ...existing(await box.sandbox.guarded())];
  const guesses: Partial<Grants>[] = most.needs.without ? [{ without: "mounts" }, { without: "guard" }] : [
    { write: home.flatMap((folder) => touchedIn(folder, started, closed)) },
    { write: existing(cachesOf(box.env).map(({ folder }) => folder)) },
    { read: existing(settingsWithKeys(box.env)) },
    { read: keys.filter((path) => basename(path) === ".ssh") },
    { read: keys },
    { write: home },
    { write: ["/"] },
  ];
  const blind = guesses.map((guess): Step => () => guess);
  const tried = new Set<string>();
  let last = first;
  for (const step of [...Array<Step>(NAMED_ROUNDS).fill(named), around, ...blind]) {
    const needs = joinGrants(last.needs, step(last.check));
    if (tried.has(JSON.stringify(needs))) continue;
    tried.add(JSON.stringify(needs));
    const trial = await tryWith(needs, run, box);
    if (isAsGood(trial.check, goal)) return { ...trial, witness };
    if (!blind.includes(step)) last = trial;
  }
  return most;
}

/** Maven and Gradle pass over settings that are hidden, and then fail to start in words that show nothing of it. */
export async function trySettings(first: Trial, run: Run, box: RunSandbox): Promise<Trial> {
  const { commandFailure, passed, timedOut } = first.check;
  if (!commandFailure || passed > 0 || timedOut) return first;
  for (const file of existing(settingsWithKeys(box.env)).filter((file) => !first.needs.read.includes(file))) {
    await box.forgetEarlierRuns();
    const trial = await tryWith(joinGrants(first.needs, { read: [file] }), run, box);
    if (!trial.check.commandFailure) return trial;
  }
  return first;
}

export async function tryWith(needs: Grants, run: Run, { sandbox }: RunSandbox): Promise<Trial> {
  const before = sandbox.needs;
  sandbox.needs = needs;
  return { needs, check: await run().finally(() => sandbox.needs = before) };
}

function existing(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => realOf(path) ?? []))];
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

export function isDenied({ denials = [] }: CheckedTest): boolean {
  return denials.some(isRefusal);
}
