// What each OpenAI-compatible server adds to the shared protocol.
import { type Backend, choiceGrammar, type OpenOptions, requireWindow, withPrefill } from "../backend.ts";
import { listAt, numberAt, textAt, valueAt } from "../json.ts";
import type { GenerateRequest, Message, ModelCall } from "../types.ts";
import { choiceSchema } from "./chunks.ts";
import { recite } from "./recitation.ts";
import type { Server } from "./server.ts";

export interface Dialect extends Pick<Backend, "capabilities" | "concurrency" | "count"> {
  /** Request fields beyond the shared ones. */
  fields(request: GenerateRequest, call?: ModelCall): object;
  readonly recite?: Backend["stream"];
  readonly quotesChoices?: boolean;
  readonly echoesPrefill?: boolean;
}

/** Also refuses a budget above the server's window. `entry` is the model's item in the server's list. */
export async function detectDialect(server: Server, options: OpenOptions, entry: unknown): Promise<Dialect> {
  if (textAt(entry, "owned_by") === "vllm") return vllm(server, options, entry);
  if (valueAt(entry, "top_provider") || new URL(server.root).hostname === "openrouter.ai") {
    return openRouter(options, entry);
  }
  const { name } = options.settings;
  const props = (await server.ask(`${server.root}/props?model=${encodeURIComponent(name)}`)).json;
  if (valueAt(props, "default_generation_settings")) return llamaServer(server, options, props);
  const studioModels = listAt((await server.ask(`${server.root}/api/v1/models`)).json, "models");
  if (studioModels?.some((model) => listAt(model, "loaded_instances"))) {
    return await lmStudio(server, options, studioModels);
  }
  requireWindow(options, numberAt(entry, "max_model_len") ?? numberAt(entry, "context_length"));
  return { capabilities: { prefill: false, constrain: false }, fields: () => ({}) };
}

function llamaServer(server: Server, options: OpenOptions, props: unknown): Dialect {
  const { settings: { name: model, think = false }, budget } = options;
  const window = numberAt(props, "default_generation_settings", "n_ctx");
  requireWindow(options, window, `start llama-server with --ctx-size ${budget.contextWindow} --parallel 1`);
  const template = { chat_template_kwargs: { enable_thinking: think } };
  const chatOf = (messages: readonly Message[], prefill: string | undefined): Record<string, unknown> => (
    { model, messages: withPrefill(messages, prefill), ...template }
  );
  const givesOdds = numberAt(props, "default_generation_settings", "params", "n_probs") !== undefined;
  let countsDirectly = true;
  return {
    capabilities: { prefill: true, constrain: true, ...givesOdds && { recite: true } },
    recite: (request, ...rest) => recite(server, chatOf(request.messages, request.prefill), request, ...rest),
    concurrency: numberAt(props, "total_slots") ?? 1,
    echoesPrefill: true,
    fields: ({ choices, schema }) => ({
      ...template,
      // Keeps the count of a reply that is ended early.
      timings_per_token: true,
      ...choices ? { grammar: choiceGrammar(choices) } : responseFormat(schema),
    }),
    async count(messages, prefill, call): Promise<number | undefined> {
      const chat = chatOf(messages, prefill);
      if (countsDirectly) {
        const { json } = await server.ask(`${server.api}/chat/completions/input_tokens`, chat, call);
        countsDirectly = numberAt(json, "input_tokens") !== undefined;
        if (countsDirectly) return numberAt(json, "input_tokens");
      }
      const content = textAt((await server.ask(`${server.root}/apply-template`, chat, call)).json, "prompt");
      if (content === undefined) return undefined;
      const { json } = await server.ask(`${server.root}/tokenize`, { model, content, add_special: true }, call);
      return listAt(json, "tokens")?.length;
    },
  };
}

function vllm(server: Server, options: OpenOptions, entry: unknown): Dialect {
  const { name: model, think = false } = options.settings;
  requireWindow(options, numberAt(entry, "max_model_len"), "start vLLM with a larger --max-model-len");
  const template = (prefill: string | undefined): object => ({
    chat_template_kwargs: { enable_thinking: think },
    ...prefill ? { continue_final_message: true, add_generation_prompt: false } : {},
  });
  return {
    capabilities: { prefill: true, constrain: true },
    fields: ({ prefill, choices, schema }) => ({
      ...template(prefill),
      ...choices ? { structured_outputs: { choice: choices } } : responseFormat(schema),
    }),
    async count(messages, prefill, call): Promise<number | undefined> {
      const chat = { model, messages: withPrefill(messages, prefill), ...template(prefill) };
      return numberAt((await server.ask(`${server.root}/tokenize`, chat, call)).json, "count");
    },
  };
}

/** LM Studio cuts the middle out of a long prompt, so its window must be known before anything is sent. */
async function lmStudio(server: Server, options: OpenOptions, models: readonly unknown[]): Promise<Dialect> {
  const { settings: { name }, budget } = options;
  const model = models.find((model) => textAt(model, "key") === name);
  const instance = models.flatMap((model) => listAt(model, "loaded_instances") ?? [])
    .find((instance) => textAt(instance, "id") === name) ?? valueAt(model, "loaded_instances", 0);
  requireWindow(options, numberAt(model, "max_context_length"));
  requireWindow(options, numberAt(instance, "config", "context_length"), "load the model with a larger context length");
  if (model && !instance) {
    const load = { model: name, context_length: budget.contextWindow };
    const { failure } = await server.ask(`${server.root}/api/v1/models/load`, load);
    if (failure) throw failure;
  }
  return {
    capabilities: { prefill: false, constrain: true },
    quotesChoices: true,
    fields: ({ choices, schema }) => responseFormat(choices ? choiceSchema(choices) : schema),
  };
}

function openRouter(options: OpenOptions, entry: unknown): Dialect {
  requireWindow(options, numberAt(entry, "top_provider", "context_length") ?? numberAt(entry, "context_length"));
  return {
    capabilities: { prefill: false, constrain: false },
    fields: (_request, call) => ({
      // Otherwise it cuts the middle out of prompts for models with small windows.
      plugins: [{ id: "context-compression", enabled: false }],
      // Keeps a run with one provider, and so with its cache.
      session_id: call?.taskId ?? options.run.taskId,
      reasoning: options.settings.think ? { enabled: true } : undefined,
    }),
  };
}

function responseFormat(schema: GenerateRequest["schema"]): object {
  return schema ? { response_format: { type: "json_schema", json_schema: { name: "reply", schema } } } : {};
}
