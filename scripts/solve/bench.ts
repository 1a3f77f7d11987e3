// deno task bench:solve --clones DIR --model NAME --base-url URL [--aider COMMAND] [--agent cra|aider] [--only ID]...
//   [--tasks FILE] [--work DIR] [--context-window N] [--reply-cap N] [--attempts N] [-- FLAGS OF CRA SOLVE]
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { UsageError } from "../../src/core/errors.ts";
import { atomicWrite, ifExists } from "../../src/core/files.ts";
import { cacheDir } from "../../src/core/locations.ts";
import { isTestPath } from "../../src/core/path-kinds.ts";
import { git } from "../../src/git/run.ts";
import { runScript } from "../script.ts";
import { type Agent, aider, cra, type Limits } from "./agents.ts";
import { openMeter } from "./meter.ts";
import { type Result, tabulate } from "./results.ts";
import { checkOut, readJsonLines, runTests, type Task } from "./tasks.ts";

const OPTIONS = {
  clones: { type: "string" },
  model: { type: "string" },
  "base-url": { type: "string" },
  aider: { type: "string" },
  agent: { type: "string" },
  only: { type: "string", multiple: true },
  tasks: { type: "string" },
  work: { type: "string" },
  "context-window": { type: "string", default: "8192" },
  "reply-cap": { type: "string", default: "1024" },
  attempts: { type: "string", default: "3" },
} as const;

/** Long, so that a busy machine does not turn a fix into a failure. */
const CONFIRMING_SECONDS = 180;

interface Setting extends Limits {
  readonly baseUrl: string;
  readonly clones: string;
  readonly work: string;
}

await runScript(async () => {
  const { values, positionals } = parseArgs({ args: Deno.args, options: OPTIONS, allowPositionals: true });
  const { clones, model, "base-url": baseUrl, only } = values;
  if (!clones || !model || !baseUrl || !URL.canParse(baseUrl)) {
    throw new UsageError("Give --clones DIR, --model NAME and --base-url URL.", {
      hint: "docs/benchmarks.md describes them.",
    });
  }
  const [contextWindow, replyCap, attempts] = [values["context-window"], values["reply-cap"], values.attempts]
    .map(Number);
  const work = resolve(values.work ?? join(cacheDir(), "bench-solve", encodeURIComponent(model)));
  const setting = { model, baseUrl, clones, work, contextWindow, replyCap, attempts };
  const agents = Object.entries({ cra: cra(positionals), ...values.aider && { aider: aider(values.aider) } });
  const results: Result[] = [];
  for (const task of await readJsonLines<Task>(values.tasks ?? new URL("tasks.jsonl", import.meta.url))) {
    for (const [name, agent] of agents) {
      const file = join(work, name, `${task.id}.json`);
      const saved = await ifExists(Deno.readTextFile(file));
      if (saved) results.push(JSON.parse(saved));
      if (saved || (values.agent ?? name) !== name || (only && !only.includes(task.id))) continue;
      const result = await runTask(task, name, agent, setting);
      await atomicWrite(file, JSON.stringify(result));
      console.error(JSON.stringify(result));
      results.push(result);
    }
  }
  console.log(tabulate(results));
  console.error(`Results and transcripts are in ${work}. Delete a result to run it again.`);
});

async function runTask(task: Task, name: string, agent: Agent, setting: Setting): Promise<Result> {
  const folder = join(setting.work, name, task.id);
  const [checkout, scratch] = [join(folder, "checkout"), join(folder, "scratch")];
  await ifExists(Deno.remove(folder, { recursive: true }));
  await checkOut(task, setting.clones, checkout);
  await Deno.mkdir(scratch);
  const meter = openMeter(setting.baseUrl, setting.replyCap);
  const started = performance.now();
  const { log, ...claims } = await agent({ ...setting, task, checkout, scratch, meter }).finally(() => meter.close());
  const seconds = Math.round((performance.now() - started) / 1_000);
  await Deno.remove(scratch, { recursive: true });
  await Deno.writeTextFile(join(folder, "log.txt"), log);
  await Deno.writeTextFile(join(folder, "calls.json"), JSON.stringify(meter.calls));
  const sum = (part: "prompt" | "completion"): number => meter.calls.reduce((total, call) => total + call[part], 0);
  const tokens = { prompt: sum("prompt"), completion: sum("completion") };
  const solved = await passesOwnTests(task, checkout);
  return { id: task.id, agent: name, solved, ...claims, tokens, calls: meter.calls.length, seconds };
}

/** An agent's changes to the tests are taken back first. */
async function passesOwnTests(task: Task, checkout: string): Promise<boolean> {
  const changed = (await git(checkout, ["diff", "--name-only", "-z", "HEAD", "--diff-filter=MD"])).split("\0");
  if (changed.every((path) => !path)) return false;
  const tests = changed.filter((path) => isTestPath(path) || path.includes("_testcases/"));
  if (tests.length > 0) await git(checkout, ["checkout", "HEAD", "--", ...tests]);
  return (await runTests(task, checkout, CONFIRMING_SECONDS)).code === 0;
}
