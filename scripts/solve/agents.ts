import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GenerationError } from "../../src/core/errors.ts";
import type { CraEvent } from "../../src/core/events.ts";
import { parseJson } from "../../src/models/json.ts";
import type { Meter } from "./meter.ts";
import { runTests, shell, type Task, TEST_SECONDS } from "./tasks.ts";

/** The same for every agent. */
export interface Limits {
  readonly model: string;
  readonly contextWindow: number;
  readonly replyCap: number;
  readonly attempts: number;
}

export interface Job extends Limits {
  readonly task: Task;
  readonly checkout: string;
  /** For the agent's own files. */
  readonly scratch: string;
  readonly meter: Meter;
}

export interface Account {
  /** What `cra` says of its run; a peer makes no claim. */
  readonly status?: string;
  readonly outcomes?: readonly string[];
  readonly drafts?: number;
  readonly log: string;
}

export type Agent = (job: Job) => Promise<Account>;

export const MAIN: string = fileURLToPath(new URL("../../main.ts", import.meta.url));
const AGENT_SECONDS = 3_600;
const FAILURE_CHARACTERS = 1_200;

export function cra(extraFlags: readonly string[]): Agent {
  return async ({ task, checkout, scratch, meter, model, contextWindow, replyCap, attempts }) => {
    const flags = Object.entries({
      model,
      "base-url": meter.baseUrl,
      "context-window": contextWindow,
      "reserved-tokens": replyCap,
      "max-attempts": attempts,
      "max-refinement-loops": 1,
      "test-command": task.test_command,
      "test-timeout": TEST_SECONDS,
      seed: 1,
      format: "jsonl",
    }).map(([name, value]) => `--${name}=${value}`);
    const { stdout, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", MAIN, "solve", "--prepare", ...flags, ...extraFlags, "--", task.report],
      cwd: checkout,
      env: { CRA_CACHE_DIR: scratch },
      stdin: "null",
    }).output();
    const [json, log] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    const events = json.split("\n").map((line) => parseJson(line) as CraEvent | undefined);
    const status = events.find((event) => event?.type === "solve.completed")?.status;
    if (!status) throw new GenerationError(`cra could not run ${task.id}:\n${json.slice(-1_000)}${log}`);
    const outcomes = events.flatMap((event) => event?.type === "attempt.completed" ? [event.outcome] : []);
    const drafts = events.filter((event) => event?.type === "definition.chosen").length;
    return { status, outcomes, drafts: Math.max(drafts, outcomes.length), log: log + json };
  };
}

/**
 * Aider is told the report and how the tests fail, and runs the tests after each edit. It retries by itself, up to
 * three times; where it gives up sooner, it is started again until it has had its attempts.
 */
export function aider(command: string): Agent {
  return async ({ task, checkout, scratch, meter, model, contextWindow, replyCap, attempts }) => {
    const [message, metadata] = [join(scratch, "message.txt"), join(scratch, "model.json")];
    const limits = { max_input_tokens: contextWindow, max_output_tokens: replyCap, litellm_provider: "openai" };
    await Deno.writeTextFile(metadata, JSON.stringify({ [`openai/${model}`]: { ...limits, mode: "chat" } }));
    const variables = {
      AIDER_MODEL: `openai/${model}`,
      AIDER_MODEL_METADATA_FILE: metadata,
      AIDER_MESSAGE_FILE: message,
      AIDER_TEST_CMD: `timeout ${TEST_SECONDS} env ${task.test_command}`,
      AIDER_CHAT_HISTORY_FILE: join(scratch, "history.md"),
      OPENAI_API_BASE: `${meter.baseUrl.replace(/\/v1$/, "")}/v1`,
      OPENAI_API_KEY: Deno.env.get("OPENAI_API_KEY") ?? "none",
      LITELLM_LOCAL_MODEL_COST_MAP: "True",
    };
    const flags = "--auto-test --yes-always --no-stream --no-pretty --no-auto-commits --no-gitignore --no-analytics " +
      "--no-check-update --no-show-release-notes --no-show-model-warnings --no-detect-urls " +
      `--no-suggest-shell-commands --timeout ${AGENT_SECONDS} --restore-chat-history`;
    let log = "";
    for (let starts = 0; starts < attempts && meter.calls.length < attempts; starts++) {
      const tests = await runTests(task, checkout);
      if (tests.code === 0) break;
      const failure = tests.output.slice(-FAILURE_CHARACTERS);
      await Deno.writeTextFile(message, `${task.report}\n\nThe tests fail:\n${failure}`);
      log += (await shell(`${command} ${flags}`, checkout, AGENT_SECONDS, variables)).output;
    }
    if (meter.calls.length === 0) throw new GenerationError(`Aider did not call the model for ${task.id}:\n${log}`);
    return { log };
  };
}
