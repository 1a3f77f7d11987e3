// Ollama's native API. Its OpenAI-compatible one cannot set the window, and cuts long prompts silently.
import { GenerationError } from "../../core/errors.ts";
import { type Backend, type Chunk, type OpenOptions, requireWindow } from "../backend.ts";
import { listAt, numberAt, textAt, valueAt } from "../json.ts";
import type { GenerateRequest, ModelCall } from "../types.ts";
import { choiceSchema, unquoted } from "./chunks.ts";
import { RejectedError } from "./failures.ts";
import type { Server } from "./server.ts";

/** This release leaves cached tokens out of its count, which would look like truncation. */
const UNDERCOUNTING_VERSION = "0.30.0";

export async function openOllama(server: Server, options: OpenOptions): Promise<Backend> {
  const { settings, budget, run } = options;
  const details = await detailsOf(server, settings.name);
  const architecture = textAt(details, "model_info", "general.architecture");
  requireWindow(options, numberAt(details, "model_info", `${architecture}.context_length`));
  const canThink = listAt(details, "capabilities")?.includes("thinking") ?? true;
  if (settings.think && !canThink) {
    run.emit({ type: "warning", message: `${settings.name} cannot think, so --think has no effect.` });
  }
  // Every request holds the same values, since a change reloads the model.
  const common = {
    model: settings.name,
    truncate: false,
    shift: false,
    think: canThink && (settings.think ?? false),
    // Ollama's default penalty on repetition works against copying code faithfully.
    options: { num_ctx: budget.contextWindow, repeat_penalty: 1 },
  };
  const remote = valueAt(details, "remote_host") !== undefined;
  const renders = !remote && await load(server, common);
  requireWindow(options, await loadedWindow(server, settings.name), "free the memory that a larger one needs");
  const countsPrompts = textAt((await server.ask(`${server.root}/api/version`)).json, "version") !==
    UNDERCOUNTING_VERSION;

  async function* stream(request: GenerateRequest, signal: AbortSignal, call?: ModelCall): AsyncGenerator<Chunk> {
    const { messages, prefill, choices, schema, maxTokens: num_predict, temperature, seed, stop } = request;
    const body = {
      ...common,
      stream: true,
      format: choices ? choiceSchema(choices) : schema,
      options: { ...common.options, num_predict, temperature, seed, stop: stop && [...stopsOf(details), ...stop] },
    };
    // Many of Ollama's templates close a last assistant message, so a prefill goes after the rendered prompt.
    const lines = prefill
      ? server.stream(`${server.root}/api/generate`, {
        ...body,
        raw: true,
        prompt: await render(server, { ...common, messages }, call) + prefill,
      }, signal)
      : server.stream(`${server.root}/api/chat`, { ...body, messages }, signal);
    for await (const line of lines) yield chunkOf(line, countsPrompts);
  }

  return {
    provider: "ollama",
    capabilities: { prefill: renders, constrain: !remote },
    stream: (request, ...rest) => request.choices ? unquoted(stream(request, ...rest)) : stream(request, ...rest),
  };
}

async function detailsOf(server: Server, name: string): Promise<unknown> {
  const { json, status, failure } = await server.ask(`${server.root}/api/show`, { model: name });
  if (status === 401) throw failure;
  const isUnknown = status === 404 && failure instanceof RejectedError &&
    /(^|: )model .*not found/.test(failure.reason);
  if (!isUnknown) return json;
  const tags = listAt((await server.ask(`${server.root}/api/tags`)).json, "models") ?? [];
  const names = tags.flatMap((tag) => textAt(tag, "name") ?? []).slice(0, 10).join(", ");
  throw new GenerationError(`Ollama at ${server.root} has no model ${name}.`, {
    hint: `Run \`ollama pull ${name}\`${names && `, or use one that it has: ${names}`}.`,
  });
}

const RENDER_ONLY = { _debug_render_only: true, stream: false };

/** Loads the model, and tells whether this Ollama shows the prompts that it renders. */
async function load(server: Server, common: { readonly options: object }): Promise<boolean> {
  const body = { ...common, ...RENDER_ONLY, prompt: "Hello", options: { ...common.options, num_predict: 1 } };
  const { json } = await server.ask(`${server.root}/api/generate`, body);
  return renderedIn(json) !== undefined;
}

async function render(server: Server, chat: object, call?: ModelCall): Promise<string> {
  const { json, failure } = await server.ask(`${server.root}/api/chat`, { ...chat, ...RENDER_ONLY }, call);
  const prompt = renderedIn(json);
  if (prompt === undefined) throw failure ?? new GenerationError(`Ollama at ${server.root} did not render the prompt.`);
  return prompt;
}

function renderedIn(answer: unknown): string | undefined {
  return textAt(answer, "_debug_info", "rendered_template") || undefined;
}

async function loadedWindow(server: Server, name: string): Promise<number | undefined> {
  const loaded = listAt((await server.ask(`${server.root}/api/ps`)).json, "models");
  const names = [name.toLowerCase(), `${name.toLowerCase()}:latest`];
  const model = loaded?.find((model) => names.includes(textAt(model, "name")?.toLowerCase() ?? ""));
  return numberAt(model, "context_length");
}

/** A request's stop strings replace the model's own, so those are sent along. */
function stopsOf(details: unknown): string[] {
  return [...(textAt(details, "parameters") ?? "").matchAll(/^stop\s+"(.*)"$/gm)].map((match) => match[1]);
}

function chunkOf(line: unknown, countsPrompts: boolean): Chunk {
  const normal = (textAt(line, "done_reason") ?? "stop") === "stop";
  return {
    text: textAt(line, "message", "content") ?? textAt(line, "response"),
    reasoning: textAt(line, "message", "thinking"),
    usage: {
      prompt: countsPrompts ? numberAt(line, "prompt_eval_count") : undefined,
      completion: numberAt(line, "eval_count"),
    },
    end: valueAt(line, "done") !== true ? undefined : normal ? "complete" : "cut_off",
  };
}
