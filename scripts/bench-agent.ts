// deno task bench:agent --repo DIR --llama-server URL [--steps N] [--cache] [--cra COMMAND]
// What the agent costs apart from its model. Replies are replayed: a walk through the repository's own files. The real
// server renders and counts every prompt, and under --cache also reads it.
import { parseArgs } from "node:util";
import { UsageError } from "../src/core/errors.ts";
import type { CraEvent } from "../src/core/events.ts";
import { isTestPath } from "../src/core/path-kinds.ts";
import { listFiles } from "../src/git/repository.ts";
import { isCode, languageOf } from "../src/languages/registry.ts";
import { numberAt, parseJson } from "../src/models/json.ts";
import { runScript } from "./script.ts";
import { MAIN } from "./solve/agents.ts";

interface Step {
  /** When its request arrived, and when its reply had been sent. */
  readonly asked: number;
  answered: number;
  megabytes: number;
  fresh?: number;
  cached?: number;
}

const OPTIONS = {
  repo: { type: "string" },
  "llama-server": { type: "string" },
  steps: { type: "string", default: "30" },
  cache: { type: "boolean", default: false },
  cra: { type: "string", default: `"${Deno.execPath()}" run -A "${MAIN}"` },
} as const;
/** No model answers sooner, and the first reply is the time in which the agent's copy is made. */
const WRITING_MS = { first: 8_000, later: 50 } as const;

await runScript(async () => {
  const { repo, "llama-server": target, cache, cra, ...values } =
    parseArgs({ args: Deno.args, options: OPTIONS }).values;
  if (!repo || !target || !(Number(values.steps) > 1)) {
    throw new UsageError("Give --repo DIR, --llama-server URL and --steps above 1.");
  }
  const files = (await listFiles(repo)).filter((path) =>
    isCode(languageOf(path)) && !isTestPath(path) && Deno.statSync(`${repo}/${path}`).size > 3_000
  );
  const steps: Step[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const asked = performance.now();
    const url = new URL(new URL(request.url).pathname, target);
    const body = request.method === "POST" ? await request.text() : undefined;
    if (!url.pathname.endsWith("/chat/completions")) return await fetch(url, { method: request.method, body });
    const step: Step = { asked, answered: 0, megabytes: await megabytesOf(child.pid) };
    const call = callAt(steps.push(step) - 1, files);
    if (cache) {
      const oneToken = JSON.stringify({
        ...JSON.parse(body!),
        stream: false,
        stream_options: undefined,
        max_tokens: 1,
        max_completion_tokens: 1,
      });
      const read = await (await fetch(url, { method: "POST", body: oneToken })).json();
      [step.fresh, step.cached] = ["prompt_n", "cache_n"].map((key) => numberAt(read, "timings", key));
    }
    await new Promise((resolve) => setTimeout(resolve, steps.length === 1 ? WRITING_MS.first : WRITING_MS.later));
    const delta = { content: `<tool_call>\n${JSON.stringify(call)}\n</tool_call>` };
    step.answered = performance.now();
    return new Response(
      `data: ${JSON.stringify({ choices: [{ delta, finish_reason: "stop" }] })}\n\ndata: [DONE]\n\n`,
      {
        headers: { "content-type": "text/event-stream" },
      },
    );
  });
  const flags = `--prepare --dry-run --no-test --mode agent --max-steps ${Number(values.steps)} --max-attempts 1 ` +
    `--max-refinement-loops 0 --context-window 16384 --reserved-tokens 2048 --format jsonl --model replay ` +
    `--base-url http://127.0.0.1:${server.addr.port}`;
  const child = new Deno.Command("sh", {
    args: ["-c", `exec ${cra} solve ${flags} "$0"`, `Tidy up ${files[0]} and the code that uses it.`],
    cwd: repo,
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const output = new TextDecoder().decode((await child.output()).stdout);
  await server.shutdown();
  if (steps.length < 2) throw new UsageError(`The agent did not run: ${output.slice(-600)}`);
  console.log(report(steps, output.split("\n").map((line) => Object(parseJson(line)))));
});

function callAt(step: number, files: readonly string[]): object {
  const path = files[step * 37 % files.length];
  const stem = /(\w+)(\/__init__|\/index|\/mod)?\.\w+$/.exec(path)?.[1] ?? path;
  const [name, given] = ([
    ["Read", { file_path: path, limit: 120 }],
    ["Search", { query: stem }],
    ["Write", { file_path: `notes/step_${step}.txt`, content: `Looked at ${path}.\n` }],
    ["Search", { query: `how is ${stem.replaceAll("_", " ")} validated` }],
    ["Bash", { command: `head -n 40 '${path}'` }],
    ["Search", { query: `\\w+\\(.*${stem}` }],
  ] as const)[step % 6];
  return { name, arguments: given };
}

async function megabytesOf(pid: number): Promise<number> {
  const { stdout } = await new Deno.Command("ps", { args: ["-o", "rss=", "-p", String(pid)] }).output();
  return Number(new TextDecoder().decode(stdout)) / 1024;
}

function report(steps: readonly Step[], events: readonly CraEvent[]): string {
  const tools = events.filter((event) => event.type === "tool.completed");
  const spread = (values: readonly number[]): string => {
    const sorted = values.toSorted((a, b) => a - b);
    const [median, high, most] = [0.5, 0.95, 1].map((share) =>
      Math.round(sorted[Math.ceil(share * sorted.length) - 1])
    );
    return `median ${median} ms, 95th percentile ${high}, longest ${most}`;
  };
  const gaps = steps.slice(1).map(({ asked }, at) => asked - steps[at].answered - tools[at].duration_ms);
  const sum = (part: "fresh" | "cached"): number => steps.reduce((all, step) => all + (step[part] ?? 0), 0);
  const total = sum("fresh") + sum("cached");
  const quarters = [0.25, 0.5, 0.75, 1].map((share) =>
    Math.round(steps[Math.ceil(share * steps.length) - 1].megabytes)
  );
  return [
    `${steps.length} steps, ${events.filter(({ type }) => type === "window.rebuilt").length} rebuilt windows`,
    `From a reply to the next request, tools aside: ${spread(gaps)}`,
    ...Array.from(
      Map.groupBy(tools, ({ name }) => name),
      ([name, calls]) => `${name}: ${spread(calls.map((call) => call.duration_ms))}`,
    ),
    `Memory after each quarter of the steps: ${quarters.join(", ")} MB`,
    ...total > 0
      ? [`From the server's cache: ${(100 * sum("cached") / total).toFixed(1)}% of ${total} prompt tokens`]
      : [],
  ].join("\n");
}
