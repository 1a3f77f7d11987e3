import { createBudget } from "../../src/core/limits.ts";
import { lentTo, openModel } from "../../src/models/open.ts";
import { testRun } from "../support/repo.ts";

/** Opens the model of a scripted server. The test's environment holds only `env`. */
export async function open(server, { window = 8192, reserved = 512, env = {}, ...settings } = {}) {
  const run = testRun({ root: "/nowhere" });
  const opened = await openModel(run, {
    name: server.model,
    baseUrl: server.url,
    confirmDownload: () => Promise.resolve(false),
    env: (name) => env[name],
    ...settings,
  }, createBudget(window, reserved));
  const model = { ...lentTo(run, opened), close: () => opened.close() };
  const ask = (content = "Hello", request = {}) =>
    model.generate({ purpose: "solve", messages: [{ role: "user", content }], maxTokens: 100, ...request });
  return { model, run, ask, eventsOf: (type) => run.events.filter((event) => event.type === type) };
}

export const PROTOCOLS = ["llama-server", "ollama", "vllm", "lm-studio", "openrouter", "openai", "anthropic"];
/** One of each wire format. */
export const FORMATS = ["llama-server", "ollama", "anthropic"];

export const words = (count) => " word".repeat(count);
