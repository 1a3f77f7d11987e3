import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GenerationError } from "../../src/core/errors.ts";
import type { CraEvent } from "../../src/core/events.ts";
import { countTokens } from "../../src/core/tokens.ts";
import { parseJson } from "../../src/models/json.ts";
import type { Meter } from "./meter.ts";
import { fileOf, shell, type Task, TEST_SECONDS, testFailure } from "./tasks.ts";

/** The same for every agent. */
export interface Limits {
  readonly model: string;
  readonly contextWindow: number;
  readonly replyCap: number;
  readonly attempts: number;
  /** For an agent that calls tools: how many replies it gets. */
  readonly steps: number;
}

export interface Job extends Limits {
  readonly task: Task;
  readonly checkout: string;
  /** For the agent's own files. */
  readonly scratch: string;
  readonly meter: Meter;
  /** With the tests hidden, an agent has only the report. Otherwise it is also told the file. */
  readonly hidesTests: boolean;
}

export interface Account {
  /** What `cra` says of its run; a peer makes no claim. */
  readonly status?: string;
  readonly outcomes?: readonly string[];
  readonly log: string;
}

export type Agent = (job: Job) => Promise<Account>;

export const MAIN: string = fileURLToPath(new URL("../../main.ts", import.meta.url));
const AGENT_SECONDS = 3_600;
/** Leaves a reply room for its fences, a few words and the fix. */
const REPLY_SHARE = 0.85;

export function fitsReply(text: string, { replyCap }: Limits): boolean {
  return countTokens(text) <= replyCap * REPLY_SHARE;
}

/** `command` is a shell command that starts some version of `cra`; by default this one runs. */
export function cra(extraFlags: readonly string[], command?: string): Agent {
  const [program, ...start] = command
    ? ["sh", "-c", `exec ${command} "$@"`, "sh"]
    : [Deno.execPath(), "run", "-A", MAIN];
  return async ({ task, checkout, scratch, meter, model, contextWindow, replyCap, attempts, hidesTests }) => {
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
      ...!hidesTests && { file: fileOf(task) },
    }).map(([name, value]) => `--${name}=${value}`);
    const { stdout, stderr } = await new Deno.Command(program, {
      args: [...start, "solve", "--prepare", ...flags, ...extraFlags, "--", task.report],
      cwd: checkout,
      env: { CRA_CACHE_DIR: scratch, PYTHONDONTWRITEBYTECODE: "1" },
      stdin: "null",
    }).output();
    const [json, log] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    const events = json.split("\n").map((line) => parseJson(line) as CraEvent | undefined);
    const status = events.find((event) => event?.type === "solve.completed")?.status;
    if (!status) throw new GenerationError(`cra could not run ${task.id}:\n${json.slice(-1_000)}${log}`);
    const outcomes = events.flatMap((event) => event?.type === "attempt.completed" ? [event.outcome] : []);
    return { status, outcomes, log: log + json };
  };
}

/**
 * mini-swe-agent as its manual sets it up for a local model whose server does not parse calls: commands in the text.
 * It is told the test command, as `cra` is.
 */
export function miniSweAgent(command: string): Agent {
  return async ({ task, checkout, scratch, meter, model, steps }) => {
    const variables = {
      TASK: `${task.report}\n\nThe tests run with: ${task.test_command}`,
      MODEL: `openai/${model}`,
      MSWEA_CONFIGURED: "true",
      MSWEA_GLOBAL_CONFIG_DIR: scratch,
      MSWEA_COST_TRACKING: "ignore_errors",
      MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT: "1",
      OPENAI_API_BASE: `${meter.baseUrl.replace(/\/v1$/, "")}/v1`,
      OPENAI_API_KEY: Deno.env.get("OPENAI_API_KEY") ?? "none",
      LITELLM_LOCAL_MODEL_COST_MAP: "True",
    };
    const settings = [
      "mini_textbased.yaml",
      `agent.step_limit=${steps}`,
      `environment.timeout=${TEST_SECONDS}`,
      "model.model_kwargs.temperature=0",
      `model.model_kwargs.timeout=${AGENT_SECONDS}`,
    ].map((setting) => `-c ${setting}`).join(" ");
    const flags = `--agent-class default --model-class litellm_textbased -m "$MODEL" -t "$TASK" ${settings}`;
    const { output: log } = await shell(`${command} ${flags}`, checkout, AGENT_SECONDS * 2, variables);
    if (meter.calls.length === 0) throw new GenerationError(`mini did not call the model for ${task.id}:\n${log}`);
    return { log };
  };
}

/**
 * Aider has the file in its chat, is told the report and how the tests fail, and runs the tests after each edit. It
 * retries by itself; where it gives up sooner, it is started again until it has had a reply for each attempt.
 */
export function aider(command: string): Agent {
  return async (job) => {
    const { task, checkout, scratch, meter, model, contextWindow, replyCap, attempts } = job;
    const [message, metadata] = [join(scratch, "message.txt"), join(scratch, "model.json")];
    const limits = { max_input_tokens: contextWindow, max_output_tokens: replyCap, litellm_provider: "openai" };
    await Deno.writeTextFile(metadata, JSON.stringify({ [`openai/${model}`]: { ...limits, mode: "chat" } }));
    const variables = {
      AIDER_MODEL: `openai/${model}`,
      AIDER_MODEL_METADATA_FILE: metadata,
      AIDER_EDIT_FORMAT: fitsReply(await Deno.readTextFile(join(checkout, fileOf(task))), job) ? "whole" : "diff",
      BUGGY_FILE: fileOf(task),
      AIDER_MESSAGE_FILE: message,
      AIDER_TEST_CMD: `timeout ${TEST_SECONDS} env ${task.test_command}`,
      AIDER_CHAT_HISTORY_FILE: join(scratch, "history.md"),
      OPENAI_API_BASE: `${meter.baseUrl.replace(/\/v1$/, "")}/v1`,
      OPENAI_API_KEY: Deno.env.get("OPENAI_API_KEY") ?? "none",
      LITELLM_LOCAL_MODEL_COST_MAP: "True",
    };
    const flags = "--auto-test --yes-always --no-stream --no-pretty --no-auto-commits --no-gitignore --no-analytics " +
      "--no-check-update --no-show-release-notes --no-show-model-warnings --no-detect-urls " +
      `--no-suggest-shell-commands --timeout ${AGENT_SECONDS} --restore-chat-history --map-tokens 0 ` +
      '--max-chat-history-tokens 100000 --file "$BUGGY_FILE"';
    meter.limit(attempts);
    let log = "";
    for (let starts = 0; starts < attempts && meter.calls.length < attempts; starts++) {
      const failure = await testFailure(task, checkout);
      if (failure === undefined) break;
      await Deno.writeTextFile(message, `${task.report}\n\nThe tests fail:\n${failure}`);
      log += (await shell(`${command} ${flags}`, checkout, AGENT_SECONDS, variables)).output;
    }
    if (meter.calls.length === 0) throw new GenerationError(`Aider did not call the model for ${task.id}:\n${log}`);
    return { log };
  };
}
