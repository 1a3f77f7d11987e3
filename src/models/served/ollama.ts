// Ollama's native API. Its OpenAI-compatible one cannot set the window, and cuts long prompts silently.
import { GenerationError } from "../../core/errors.ts";
import { type Backend, type BackendRequest, type Chunk, type OpenOptions, requireWindow } from "../backend.ts";
import { RejectedError, TransientError } from "../errors.ts";
import { listAt, numberAt, textAt, valueAt } from "../json.ts";
import {
  billionsIn,
  billionsOf,
  type Facts,
  profileOf,
  type Render,
  renderedCalling,
  thoughtMarkup,
  variablesFor,
  withRendered,
} from "../profile.ts";
import { chatMessages, chatTools } from "../tools/chat-form.ts";
import type { Conversation } from "../tools/conversation.ts";
import type { ModelCall } from "../types.ts";
import { callsIn, choiceSchema, unquoted } from "./chunks.ts";
import { NO_LLAMA_PENALTIES } from "./dialect.ts";
import type { Server } from "./server.ts";

/** This release leaves cached tokens out of its count, which would look like truncation. */
const UNDERCOUNTING_VERSION = "0.30.0";

export async function openOllama(server: Server, options: OpenOptions): Promise<Backend> {
  const { settings, budget } = options;
  const details = await detailsOf(server, settings.name);
  const facts = factsOf(details);
  requireWindow(options, numberAt(details, "model_info", `${facts.architecture}.context_length`));
  let profile = profileOf(settings, facts);
  // Ollama parts reasoning from the answer only when asked to think, and refuses that of a model that it thinks cannot.
  const thinkOf = (think: boolean | undefined): boolean | string =>
    facts.thinking !== "never" &&
    (variablesFor(profile, think).reasoning_effort?.toString() ?? (think || profile.thinking?.value === "always"));
  // Every request holds the same values, since a change reloads the model.
  const common = {
    model: settings.name,
    truncate: false,
    shift: false,
    options: { num_ctx: budget.contextWindow, ...NO_LLAMA_PENALTIES },
  };
  const remote = valueAt(details, "remote_host") !== undefined;
  const renders = !remote && await load(server, common);
  requireWindow(options, await loadedWindow(server, settings.name), "free the memory that a larger one needs");
  const countsPrompts = textAt((await server.ask(`${server.root}/api/version`)).json, "version") !==
    UNDERCOUNTING_VERSION;
  const render: Render = async (messages, think, prefill = "", call, tools) => {
    const chat = { ...common, ...RENDER_ONLY, ...chatOf({ messages, tools }), think: thinkOf(think) };
    const { json, failure } = await server.ask(`${server.root}/api/chat`, chat, call);
    // In a call it is retried, and must not pass for an Ollama that renders nothing.
    if (call && failure instanceof TransientError) throw failure;
    const prompt = renderedIn(json);
    return prompt && prompt + prefill;
  };
  if (renders) profile = await withRendered(profile, render);
  if (renders && facts.tools) {
    profile = { ...profile, calling: await renderedCalling(profile, render) ?? profile.calling };
  }

  async function* stream(request: BackendRequest, signal: AbortSignal, call?: ModelCall): AsyncGenerator<Chunk> {
    const { messages, think = false, thought, choices, schema, temperature, topP, topK, seed, stop } = request;
    const sampling = { num_predict: request.maxTokens, temperature, top_p: topP, top_k: topK, seed };
    const body = {
      ...common,
      stream: true,
      format: choices ? choiceSchema(choices) : schema,
      options: { ...common.options, ...sampling, stop: stop && [...stopsOf(details), ...stop] },
    };
    const read = (line: unknown): Chunk => chunkOf(line, countsPrompts);
    const start = thought === undefined ? request.prefill : thoughtMarkup(profile, think, thought);
    // Some releases apply a format only once thinking has ended, and so never when it is off.
    const skipsFormat = body.format !== undefined && renders && facts.thinking === "optional" && !thinkOf(think);
    if (!start && !skipsFormat) {
      return yield* server.stream(
        `${server.root}/api/chat`,
        { ...body, ...chatOf(request), think: thinkOf(think) },
        signal,
        read,
      );
    }
    // Many of Ollama's templates close a last assistant message, so a reply's start goes after the rendered prompt.
    const prompt = await render(messages, think, start, call, request.tools);
    if (prompt === undefined) {
      throw new RejectedError(`Ollama at ${server.root} did not render the prompt.`, {}, "no rendered prompt");
    }
    yield* server.stream(`${server.root}/api/generate`, { ...body, raw: true, think: false, prompt }, signal, read);
  }

  return {
    provider: "ollama",
    capabilities: { prefill: renders, constrain: !remote },
    profile,
    takesTools: true,
    resumes: renders && profile.markup !== undefined,
    stream: (request, ...rest) =>
      request.choices ? unquoted(stream(request, ...rest), request.choices) : stream(request, ...rest),
  };
}

function chatOf({ messages, tools }: Conversation): object {
  return { messages: chatMessages(messages, { nameKey: "tool_name" }), tools: chatTools(tools) };
}

function factsOf(details: unknown): Facts {
  const capabilities = listAt(details, "capabilities");
  return {
    template: textAt(details, "template"),
    architecture: textAt(details, "model_info", "general.architecture") ?? textAt(details, "details", "family"),
    origin: textAt(details, "model_info", "general.basename"),
    billions: billionsOf(numberAt(details, "model_info", "general.parameter_count")) ??
      billionsIn(textAt(details, "details", "parameter_size")),
    thinking: capabilities && (capabilities.includes("thinking") ? "optional" : "never"),
    tools: capabilities?.includes("tools"),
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
  const body = {
    ...common,
    ...RENDER_ONLY,
    think: false,
    prompt: "Hello",
    options: { ...common.options, num_predict: 1 },
  };
  const { json } = await server.ask(`${server.root}/api/generate`, body);
  return renderedIn(json) !== undefined;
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
    // Each call comes whole.
    calls: callsIn(valueAt(line, "message")).map((call) => ({ ...call, arguments: call.arguments ?? {} })),
    usage: {
      prompt: countsPrompts ? numberAt(line, "prompt_eval_count") : undefined,
      completion: numberAt(line, "eval_count"),
    },
    end: valueAt(line, "done") !== true ? undefined : normal ? "complete" : "cut_off",
  };
}
