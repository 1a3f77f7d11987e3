// Runs failing tests once more to learn what they execute, and some passing ones to learn what sets them apart.
import { join, relative } from "node:path";
import type { CodePlace, ExecutedFile } from "../../retrieval/types.ts";
import { removeTree } from "../../workspace/tree.ts";
import type { Workspace } from "../../workspace/types.ts";
import { type Check, type Checker, failuresOf } from "../checks.ts";
import { deno } from "../runners/deno.ts";
import { django } from "../runners/django.ts";
import { go } from "../runners/go.ts";
import { jest } from "../runners/jest.ts";
import { mocha } from "../runners/mocha.ts";
import { titleOfTest } from "../runners/names.ts";
import { nodeTest } from "../runners/node-test.ts";
import { pytest } from "../runners/pytest.ts";
import type { Runner } from "../runners/runner.ts";
import { unittest } from "../runners/unittest.ts";
import { vitest } from "../runners/vitest.ts";
import type { Suite } from "../suite.ts";
import type { Names } from "../types.ts";
import { goProfile } from "./go.ts";
import { jestReport, vitestReport } from "./istanbul.ts";
import { python } from "./python.ts";
import type { Tracer, TraceSite } from "./tracer.ts";
import { denoCounts, nodeCounts } from "./v8.ts";

const TRACERS: ReadonlyMap<Runner, Tracer> = new Map([
  [pytest, python],
  [unittest, python],
  [django, python],
  [go, goProfile],
  [nodeTest, nodeCounts],
  [mocha, nodeCounts],
  [deno, denoCounts],
  [jest, jestReport],
  [vitest, vitestReport],
]);

const MAX_TESTS = { failing: 10, passing: 10 } as const;
/** For each run. Between the two it is what the baseline took, which tells how long a build may take. */
const LIMIT_MS = { least: 30_000, most: 120_000 } as const;

interface Trace {
  readonly check: Check;
  readonly places: ReadonlyMap<string, ReadonlySet<CodePlace>>;
}

/** Empty where that cannot be learnt. The workspace must be a copy. */
export async function traceTests(
  checker: Checker,
  workspace: Workspace,
  suite: Suite,
  targets: Names,
): Promise<ExecutedFile[]> {
  const { baseline } = suite;
  // A file that does not load runs no test.
  const names = failuresOf(baseline).filter(({ name, whole }) => !whole && targets.includes(name))
    .flatMap(({ reportedName }) => reportedName ?? []).slice(0, MAX_TESTS.failing);
  const limitMs = Math.min(Math.max(LIMIT_MS.least, baseline.durationMs), LIMIT_MS.most, baseline.limitMs);
  const failing = await trace(checker, workspace, suite, names, limitMs);
  if (!failing || failing.places.size === 0) return [];
  // A limit of its own, as the first run's time may have gone into building with coverage, which is done once.
  const passing = await trace(checker, workspace, suite, passingNear(names, baseline), limitMs);
  const isContrast = passing?.check.passed && passing.places.size > 0 && failuresOf(passing.check).length === 0;
  return Array.from(failing.places, ([path, places]) => ({
    path,
    places: [...places],
    ...isContrast && { distinct: [...places].filter((place) => !passing.places.get(path)?.has(place)) },
  }));
}

async function trace(
  checker: Checker,
  { root, paths }: Workspace,
  { runs }: Suite,
  names: Names,
  timeoutMs: number,
): Promise<Trace | undefined> {
  const { call, runners, select, variables } = runs.command;
  const tracer = call && TRACERS.get(call.runner);
  if (!tracer || select(names) === undefined) return undefined;
  await checker.resetIfUsed();
  // There it is in no patch, and no runner looks for tests in it.
  const site: TraceSite = { root, paths, call, names, folder: join(root, ".git", `cra-${crypto.randomUUID()}`) };
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => quietly(() => removeTree(site.folder)));
  const tracing = quietly(() => {
    Deno.mkdirSync(site.folder);
    return tracer.start(site);
  });
  const command = tracing && select(names, tracing);
  if (!tracing || !command) return undefined;
  const check = await checker.check({
    purpose: "traced",
    command: tracing.rewrite?.(command) ?? command,
    variables: (env) => ({ ...variables(env), ...tracing.variables?.(env) }),
    folder: runs.folder,
    runners,
    timeoutMs,
  });
  const places = check.timedOut ? undefined : quietly(() => placesByPath(tracer, site));
  return places && { check, places };
}

function placesByPath(tracer: Tracer, site: TraceSite): Trace["places"] {
  const own = new Set(site.paths);
  const found = new Map<string, Set<CodePlace>>();
  for (const [file, places] of tracer.read(site)) {
    const path = relative(site.root, file);
    if (!own.has(path)) continue;
    if (!found.has(path)) found.set(path, new Set());
    for (const place of places) found.get(path)!.add(place);
  }
  return found;
}

/** Those whose names start most like a failing test's: of its class, its file or its package. */
function passingNear(failing: Names, baseline: Check): string[] {
  const failingTitles = failuresOf(baseline).map(({ name }) => titleOfTest(name));
  const sharedStart = (a: string, b: string): number => a.split("").findIndex((letter, at) => letter !== b[at]);
  return [...baseline.tests.values()]
    .flatMap(({ outcome, reportedName }) => outcome === "passed" && reportedName ? reportedName : [])
    .map((name) => ({ name, closeness: Math.max(...failing.map((other) => sharedStart(`${name}\0`, other))) }))
    .sort((a, b) => b.closeness - a.closeness).values()
    .map(({ name }) => name)
    // Runners select by parts of titles.
    .filter((name) => !failingTitles.some((title) => title.includes(titleOfTest(name))))
    .take(MAX_TESTS.passing).toArray();
}

/** A report that is missing or garbled costs only the hint. */
function quietly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
