// deno task bench:index --repo DIR [--cra COMMAND] [--previous COMMAND] [--map-peer COMMAND] [--answer-peer COMMAND]
//   [--edit PATH] [--task-file FILE] [--runs N] [--copies N]
// Times whole processes in throwaway clones of DIR. Commands are shell lines, run in the clone with the task in $TASK.
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { decodeText } from "../src/core/decode.ts";
import { StateError, UsageError } from "../src/core/errors.ts";
import { removeIfExists } from "../src/core/files.ts";
import { stateDir } from "../src/core/locations.ts";
import { listFiles } from "../src/git/repository.ts";
import { git } from "../src/git/run.ts";
import { runScript } from "./script.ts";

const OPTIONS = {
  repo: { type: "string" },
  cra: { type: "string", default: `"${fileURLToPath(new URL("../dist/cra", import.meta.url))}"` },
  previous: { type: "string" },
  "map-peer": { type: "string" },
  "answer-peer": { type: "string" },
  edit: { type: "string", default: "django/core/paginator.py" },
  "task-file": { type: "string" },
  runs: { type: "string", default: "3" },
  copies: { type: "string", default: "10" },
} as const;
const DEFAULT_TASK = "Paginator.get_page() returns the wrong page when the last page is empty";
const ANSWER = 'retrieve --prepare --context-window 12288 --reserved-tokens 4096 -- "$TASK"';
const WARM_ANSWERS = 7;

interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
}

await runScript(async () => {
  const { values } = parseArgs({ args: Deno.args, options: OPTIONS });
  if (!values.repo) throw new UsageError("Give --repo DIR.", { hint: "docs/benchmarks.md describes the options." });
  const scratch = await Deno.makeTempDir({ prefix: "cra-bench-" });
  try {
    await benchmark({ ...values, repo: resolve(values.repo) }, scratch);
  } finally {
    await removeIfExists(scratch);
  }
});

async function benchmark(
  options: ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>["values"] & { repo: string },
  scratch: string,
): Promise<void> {
  // The previous version has a clone to itself, so that its warm answers can take turns with ours.
  const [clone, previousClone] = [join(scratch, "clone"), join(scratch, "other")];
  for (const folder of options.previous ? [clone, previousClone] : [clone]) {
    await git(scratch, ["clone", "--quiet", "--shared", options.repo, folder]);
  }
  const task = options["task-file"] ? await Deno.readTextFile(options["task-file"]) : DEFAULT_TASK;
  const [index, retrieve] = [`${options.cra} index`, `${options.cra} ${ANSWER}`];
  const costs = new Map<string, Cost[]>();
  const record = async (label: string, command: string | undefined, folder: string = clone): Promise<void> => {
    if (command) costs.set(label, [...costs.get(label) ?? [], await time(command, folder, task)]);
  };
  const makeFresh = (folder: string = clone): Promise<string> => git(folder, ["clean", "-ffdxq"]);
  const recordPrevious = async (label: string, args: string, start?: "fresh"): Promise<void> => {
    if (!options.previous) return;
    if (start) await makeFresh(previousClone);
    await record(`previous: ${label}`, `${options.previous} ${args}`, previousClone);
  };

  // The contenders take turns, so that a machine that slows down slows them alike.
  for (let run = 0; run < Number(options.runs); run++) {
    await makeFresh();
    await record("cold index", index);
    for (let repeat = 0; repeat < 3; repeat++) {
      await record("nothing changed", index);
      await Deno.writeTextFile(join(clone, options.edit), `\n\ndef added_${run}_${repeat}():\n    pass\n`, {
        append: true,
      });
      await record("one file changed", index);
    }
    await git(clone, ["checkout", "--quiet", "--", "."]);
    await recordPrevious("cold index", "index", "fresh");
    await makeFresh();
    await record("peer: cold map", options["map-peer"]);
    await makeFresh();
    await record("first answer", retrieve);
    await recordPrevious("first answer", ANSWER, "fresh");
    for (let repeat = 0; repeat < WARM_ANSWERS; repeat++) {
      await record("warm answer", retrieve);
      await recordPrevious("warm answer", ANSWER);
    }
    await makeFresh();
    await record("peer: first answer", options["answer-peer"]);
    await record("peer: warm answer", options["answer-peer"]);
  }
  const copies = Number(options.copies);
  if (copies > 1) {
    const [label, large] = [`cold index, ${copies} copies`, await multiply(clone, join(scratch, "large"), copies)];
    await record(label, index, large);
    await removeIfExists(stateDir(large));
    await record(`previous: ${label}`, options.previous && `${options.previous} index`, large);
  }
  printTable(costs, copies);
}

function printTable(costs: ReadonlyMap<string, readonly Cost[]>, copies: number): void {
  const against: Record<string, string> = {
    "cold index": "peer: cold map",
    "nothing changed": "cold index",
    "one file changed": "cold index",
    "first answer": "peer: first answer",
    "warm answer": "peer: warm answer",
    [`cold index, ${copies} copies`]: "cold index",
    [`previous: cold index, ${copies} copies`]: "previous: cold index",
  };
  const sorted = (label: string): number[] =>
    (costs.get(label) ?? []).map(({ seconds }) => seconds).sort((a, b) => a - b);
  const median = (label: string): number => sorted(label)[sorted(label).length >> 1];
  console.log("| Case | Median, s | Range, s | Peak MB | Ratio |\n|---|--:|--:|--:|---|");
  for (const [label, runs] of costs) {
    const range = `${sorted(label)[0].toFixed(2)}–${sorted(label).at(-1)!.toFixed(2)}`;
    const peak = Math.round(Math.max(...runs.map(({ megabytes }) => megabytes)));
    const ratio = [against[label], `previous: ${label}`].filter((other) => costs.has(other))
      .map((other) => `${(median(label) / median(other)).toPrecision(2)} of ${other}`).join("; ");
    console.log(`| ${[label, median(label).toFixed(2), range, peak, ratio].join(" | ")} |`);
  }
}

/** Peak memory comes from GNU time. */
async function time(command: string, cwd: string, task: string): Promise<Cost> {
  const args = ["-f", "%M", "sh", "-c", command];
  const started = performance.now();
  const { success, stderr } = await new Deno.Command("time", { args, cwd, env: { TASK: task }, stdout: "null" })
    .output();
  const seconds = (performance.now() - started) / 1000;
  const report = new TextDecoder().decode(stderr).trim();
  if (!success) {
    throw new StateError(`${command} failed:\n${report}`, { hint: "Check that it runs in a clone of --repo." });
  }
  return { seconds, megabytes: Number(report.match(/\d+$/)?.[0]) / 1024 };
}

/** One repository with the clone's history and many copies of its files, no two alike, since content is parsed once. */
async function multiply(clone: string, large: string, copies: number): Promise<string> {
  await git(clone, ["clean", "-ffdxq"]);
  await git(clone, ["clone", "--quiet", "--shared", "--no-checkout", ".", large]);
  for (const path of await listFiles(clone)) {
    if (!(await Deno.lstat(join(clone, path))).isFile) continue;
    const bytes = await Deno.readFile(join(clone, path));
    const isText = decodeText(bytes) !== undefined;
    for (let copy = 0; copy < copies; copy++) {
      const target = join(large, `copy${copy}`, path);
      Deno.mkdirSync(dirname(target), { recursive: true });
      Deno.writeFileSync(target, bytes);
      if (isText) Deno.writeTextFileSync(target, "\n".repeat(copy), { append: true });
    }
  }
  return large;
}
