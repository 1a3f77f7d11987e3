// Measures what the sandbox adds to a command: `true` in a small workspace, beside --sandbox off, with this home folder.
// Arguments: the number of rounds, then the names of the project's manifests.
import { join } from "node:path";
import { DEFAULT_LIMITS } from "../src/core/limits.ts";
import { table } from "../src/core/format.ts";
import type { RunContext } from "../src/core/run-context.ts";
import type { SandboxMode } from "../src/core/sandbox-report.ts";
import { removeScratch } from "../src/exec/sandbox/scratch.ts";
import { git } from "../src/git/run.ts";
import { createValidator } from "../src/validation/validator.ts";
import { openWorkspace } from "../src/workspace/workspace.ts";

const ROUNDS = Number(Deno.args[0] ?? 30);
const MANIFESTS = Deno.args.length > 1 ? Deno.args.slice(1) : ["package.json", "uv.lock"];
const WITHOUT = ["", "namespaces", "namespaces,bubblewrap"];

const folder = await Deno.realPath(await Deno.makeTempDir({ prefix: "cra-bench-" }));
await using held = new AsyncDisposableStack();
held.defer(() => removeScratch(folder));
const repo = join(folder, "project");
await git(folder, ["init", "--quiet", repo]);
// Each manifest makes the sandbox provide that toolchain's caches.
for (const name of MANIFESTS) await Deno.writeTextFile(join(repo, name), "");
const run: RunContext = {
  repo,
  taskId: "bench",
  limits: DEFAULT_LIMITS,
  emit(): void {},
  signal: new AbortController().signal,
};

async function contender(mode: SandboxMode, without: string) {
  const workspace = held.adopt(await openWorkspace(run, { home: join(folder, "home") }), (open) => open.close());
  const env = { ...Deno.env.toObject(), CRA_SANDBOX_WITHOUT: without };
  const validator = createValidator(run, workspace, {
    task: "",
    testCommand: undefined,
    env,
    sandbox: { sandbox: mode },
  });
  const started = performance.now();
  const { mechanism } = await validator.sandbox();
  const probeMs = performance.now() - started;
  const options = { policy: { confined: true }, timeout: 60_000, signal: run.signal, onOutput(): void {} };
  const times: number[] = [];
  async function measure(): Promise<void> {
    const started = performance.now();
    const { code } = await validator.executorIn(workspace).run("true", options);
    if (code !== 0) throw new Error(`The command failed under ${mode}, by ${mechanism}.`);
    times.push(performance.now() - started);
  }
  return {
    mode,
    mechanism,
    probeMs,
    measure,
    at: (share: number) => times.toSorted((a, b) => a - b)[Math.floor(share * ROUNDS)],
  };
}

const all = [await contender("off", "")];
for (const without of WITHOUT) for (const mode of ["auto", "strict"] as const) all.push(await contender(mode, without));
// In turns, so that a busy moment costs each the same.
for (let round = 0; round < ROUNDS; round++) for (const { measure } of all) await measure();
const rows = all.map(({ mode, mechanism, probeMs, at }) => [
  mode,
  mechanism,
  ...[at(0.5), at(0.5) - all[0].at(0.5), at(0.9) - all[0].at(0.9), probeMs].map((ms) => ms.toFixed(1)),
]);
console.log(table([["mode", "mechanism", "median ms", "added", "added at p90", "probe, once"], ...rows]).join("\n"));
