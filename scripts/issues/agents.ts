import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GenerationError } from "../../src/core/errors.ts";
import { shellQuote } from "../../src/exec/executor.ts";
import { parseJson } from "../../src/models/json.ts";
import type { SolveResult } from "../../src/solve/types.ts";
import { shell } from "../solve/tasks.ts";
import type { Variables } from "./environment.ts";

export interface Server {
  readonly model: string;
  readonly baseUrl?: string;
}

export interface Job extends Server {
  readonly checkout: string;
  readonly taskFile: string;
  readonly testCommand: string;
  readonly variables: Variables;
  /** For the agent's own files. It is shared by all tasks. */
  readonly scratch: string;
}

/** A peer makes no claim, so it gives only its log. */
export type Claims = Partial<Pick<SolveResult, "status" | "applied" | "summary" | "flags" | "tried" | "tokens">>;

export interface Account extends Claims {
  /** Why `cra` ended without a result. */
  readonly error?: string;
  readonly log: string;
}

export type Agent = (job: Job) => Promise<Account>;

const MAIN = fileURLToPath(new URL("../../main.ts", import.meta.url));
export const OWN_CRA: string = [Deno.execPath(), "run", "-A", MAIN].map(shellQuote).join(" ");
const AGENT_SECONDS = 3_600;
/** These kinds of error would strike every task alike. */
const FATAL: readonly string[] = ["usage", "schema", "generation"];

/** Later flags override earlier ones. */
export function cra(command: string, flags: readonly string[]): Agent {
  return async ({ checkout, taskFile, testCommand, variables, scratch, model, baseUrl }) => {
    const words = [
      ...["solve", "--prepare", "--format=json", "--seed=1", "--max-attempts=3", "--max-refinement-loops=1"],
      ...["--context-window=16384", "--reserved-tokens=4096", `--model=${model}`],
      ...baseUrl ? [`--base-url=${baseUrl}`] : [],
      ...[`--task-file=${taskFile}`, `--test-command=${testCommand}`, ...flags],
    ];
    const file = join(scratch, "result.json");
    const line = `${command} ${words.map(shellQuote).join(" ")} > ${shellQuote(file)}`;
    const { output, timedOut } = await shell(line, checkout, AGENT_SECONDS, { ...variables, CRA_CACHE_DIR: scratch });
    const json = await Deno.readTextFile(file);
    const log = `${output}${json}`;
    const result = parseJson(json) as SolveResult | { error: { kind: string; message: string } } | undefined;
    if (timedOut) return { error: `It took more than ${AGENT_SECONDS} seconds.`, log };
    if (!result || "error" in result && FATAL.includes(result.error.kind)) {
      throw new GenerationError(`cra could not run:\n${log.slice(-2_000)}`, {
        hint: "Check --cra, the server and the flags. A new run goes on from this task.",
      });
    }
    if ("error" in result) return { error: result.error.message, log };
    const { status, applied, summary, flags: remarks, tried, tokens } = result;
    return { status, applied, summary, flags: remarks, tried, tokens, log };
  };
}

export function peer(command: string): Agent {
  return async ({ checkout, taskFile, testCommand, variables, model, baseUrl = "" }) => {
    const given = { TASK_FILE: taskFile, TEST_COMMAND: testCommand, MODEL: model, BASE_URL: baseUrl };
    const { code, output } = await shell(command, checkout, AGENT_SECONDS, { ...variables, ...given });
    if (code === 126 || code === 127) {
      throw new GenerationError(`The peer could not start: ${output.slice(-500)}`, { hint: "Check --peer." });
    }
    return { log: output };
  };
}
