// deno task bench:solve --clones DIR --model NAME --base-url URL [--hide-tests] [--aider COMMAND] [--mini COMMAND]
//   [--cra NAME=COMMAND]... [--mode NAME]... [--agent NAME]... [--tasks FILE] [--first N] [--only ID]... [--work DIR]
//   [--context-window N] [--reply-cap N] [--attempts N] [--steps N] [-- FLAGS OF CRA SOLVE]
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { UsageError } from "../../src/core/errors.ts";
import { atomicWrite, ifExists } from "../../src/core/files.ts";
import { cacheDir } from "../../src/core/locations.ts";
import { runScript } from "../script.ts";
import { type Agent, aider, cra, miniSweAgent } from "./agents.ts";
import { bareLoop } from "./bare-loop.ts";
import { type Result, tabulate } from "./results.ts";
import { runTask } from "./run-task.ts";
import { readJsonLines, type Task } from "./tasks.ts";

const OPTIONS = {
  clones: { type: "string" },
  model: { type: "string" },
  "base-url": { type: "string" },
  "hide-tests": { type: "boolean", default: false },
  aider: { type: "string" },
  mini: { type: "string" },
  mode: { type: "string", multiple: true },
  cra: { type: "string", multiple: true },
  agent: { type: "string", multiple: true },
  only: { type: "string", multiple: true },
  first: { type: "string" },
  tasks: { type: "string" },
  work: { type: "string" },
  "context-window": { type: "string", default: "8192" },
  "reply-cap": { type: "string", default: "1024" },
  attempts: { type: "string", default: "3" },
  steps: { type: "string", default: "30" },
} as const;

await runScript(async () => {
  const { values, positionals } = parseArgs({ args: Deno.args, options: OPTIONS, allowPositionals: true });
  const { clones, model, "base-url": baseUrl, "hide-tests": hidesTests, only } = values;
  if (!clones || !model || !baseUrl || !URL.canParse(baseUrl)) {
    throw new UsageError("Give --clones DIR, --model NAME and --base-url URL.", {
      hint: "docs/benchmarks.md describes them.",
    });
  }
  const counts = ["context-window", "reply-cap", "attempts", "steps", "first"] as const;
  const [contextWindow, replyCap, attempts, steps, first] = counts.map((flag) => countOf(flag, values[flag]));
  const folder = values.work ?? join(cacheDir(), "bench-solve", encodeURIComponent(model));
  const work = resolve(folder, hidesTests ? "tests-hidden" : "tests-shown");
  const setting = { model, baseUrl, clones, work, contextWindow, replyCap, attempts, steps, hidesTests };
  if (hidesTests && values.aider) {
    throw new UsageError("--hide-tests compares versions of cra, so it takes no --aider.");
  }
  const agents = new Map<string, Agent>([
    ...values.mode?.map(inMode) ?? [["cra", cra(positionals)]],
    ...(values.cra ?? []).map(otherVersion),
  ]);
  if (values.mini) agents.set("mini", miniSweAgent(values.mini));
  if (!hidesTests) agents.set("loop", bareLoop);
  if (values.aider) agents.set("aider", aider(values.aider));
  const unknown = values.agent?.find((name) => !agents.has(name));
  if (unknown) throw new UsageError(`There is no agent ${unknown}.`, { hint: `Use ${[...agents.keys()].join(", ")}.` });

  const list = values.tasks ?? new URL(hidesTests ? "tasks.jsonl" : "mixed-tasks.jsonl", import.meta.url);
  const results: Result[] = [];
  for (const task of (await readJsonLines<Task>(list)).slice(0, first)) {
    for (const [name, agent] of agents) {
      const file = join(work, name, `${task.id}.json`);
      const saved = await ifExists(Deno.readTextFile(file));
      if (saved) results.push(JSON.parse(saved));
      if (saved || values.agent?.includes(name) === false || only?.includes(task.id) === false) continue;
      const result = await runTask(task, name, agent, setting);
      await atomicWrite(file, JSON.stringify(result));
      console.error(JSON.stringify(result));
      results.push(result);
    }
  }
  console.log(tabulate(results));
  console.error(`Results and transcripts are in ${work}. Delete a result to run it again.`);

  function inMode(mode: string): [string, Agent] {
    return [mode, cra([`--mode=${mode}`, `--max-steps=${steps}`, ...positionals])];
  }

  function otherVersion(given: string): [string, Agent] {
    const [, name, command] = /^(\w[\w.-]*)=(.+)$/s.exec(given) ?? [];
    if (!name) throw new UsageError(`--cra takes NAME=COMMAND, not ${given}.`, { hint: "For example: released=cra" });
    return [name, cra(positionals, command)];
  }
});

function countOf(flag: string, given: string | undefined): number {
  if (given === undefined) return Infinity;
  if (!/^[1-9]\d*$/.test(given)) throw new UsageError(`--${flag} takes a whole number above 0, not ${given}.`);
  return Number(given);
}
