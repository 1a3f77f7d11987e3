// Tells OpenAI-compatible servers apart, and gives each its dialect.
import { type OpenOptions, requireWindow, withPrefill } from "../backend.ts";
import { booleanAt, listAt, numberAt, textAt, valueAt } from "../json.ts";
import { billionsIn, profileOf, type Render, renderedCalling, variablesFor, withRendered } from "../profile.ts";
import { chatMessages, chatTools } from "../tools/chat-form.ts";
import type { Profile } from "../traits.ts";
import type { Message, ModelCall, ToolSpec } from "../types.ts";
import { choiceSchema } from "./chunks.ts";
import { type Dialect, NO_LLAMA_PENALTIES, NO_PENALTIES, responseFormat } from "./dialect.ts";
import { llamaServer } from "./llama-server.ts";
import type { Server } from "./server.ts";

export type { Dialect };

/** Also refuses a budget above the server's window. `entry` is the model's item in the server's list. */
export async function detectDialect(server: Server, options: OpenOptions, entry: unknown): Promise<Dialect> {
  const owner = textAt(entry, "owned_by");
  if (owner === "vllm") return await vllm(server, options, entry);
  if (valueAt(entry, "top_provider") || new URL(server.root).hostname === "openrouter.ai") {
    return openRouter(options, entry);
  }
  const name = encodeURIComponent(options.settings.name);
  // llama-swap passes on few of llama-server's own routes at its root.
  const upstream = owner === "llama-swap" ? [`${server.root}/upstream/${name.replaceAll("%2F", "/")}`] : [];
  for (const root of [...upstream, server.root]) {
    const props = (await server.ask(`${root}/props?model=${name}`)).json;
    if (valueAt(props, "default_generation_settings")) {
      return await llamaServer(server, options, { root, props, entry });
    }
  }
  const studioModels = listAt((await server.ask(`${server.root}/api/v1/models`)).json, "models");
  if (studioModels?.some((model) => listAt(model, "loaded_instances"))) {
    return await lmStudio(server, options, studioModels);
  }
  requireWindow(options, numberAt(entry, "max_model_len") ?? numberAt(entry, "context_length"));
  const profile = profileOf(options.settings, {
    tools: new URL(server.root).hostname === "api.openai.com" || undefined,
  });
  // A model of a known family runs on an open server, and most of those pass variables to its template.
  const isOpen = profile.markup !== undefined || options.settings.override?.switch !== undefined;
  return {
    capabilities: { prefill: false, constrain: false },
    profile,
    fields: () => ({}),
    wishes: ({ think }) => isOpen ? thinkingFields(profile, think) : {},
    guessesWishes: true,
  };
}

async function vllm(server: Server, options: OpenOptions, entry: unknown): Promise<Dialect> {
  const { settings } = options;
  requireWindow(options, numberAt(entry, "max_model_len"), "start vLLM with a larger --max-model-len");
  const named = profileOf(settings, { origin: textAt(entry, "root") });
  const continuing = (prefill: string | undefined): object =>
    prefill ? { continue_final_message: true, add_generation_prompt: false } : {};
  const tokenize = async (
    messages: readonly Message[],
    think?: boolean,
    prefill?: string,
    call?: ModelCall,
    tools?: readonly ToolSpec[],
  ): Promise<unknown> => {
    const chat = {
      model: settings.name,
      messages: chatMessages(withPrefill(messages, prefill)),
      ...continuing(prefill),
    };
    const body = { ...chat, tools: chatTools(tools), chat_template_kwargs: variablesFor(named, think) };
    return (await server.ask(`${server.root}/tokenize`, body, call)).json;
  };
  const render: Render = async (messages, think, prefill, call, tools) => {
    const tokens = listAt(await tokenize(messages, think, prefill, call, tools), "tokens");
    return tokens &&
      textAt((await server.ask(`${server.root}/detokenize`, { model: settings.name, tokens })).json, "prompt");
  };
  const rendered = await withRendered(named, render);
  const calling = rendered.opens && await renderedCalling(named, render);
  const profile: Profile = calling
    ? { ...rendered, calling, tools: rendered.tools ?? { value: true, source: "template" } }
    : rendered;
  return {
    capabilities: { prefill: true, constrain: true },
    profile,
    fields: ({ prefill, choices, schema }) => ({
      ...continuing(prefill),
      ...choices ? { structured_outputs: { choice: choices } } : responseFormat(schema),
    }),
    wishes: ({ think, topK }) => ({
      ...thinkingFields(profile, think),
      ...NO_PENALTIES,
      repetition_penalty: 1,
      top_k: topK,
      // Without a reasoning parser, the marks around reasoning would be dropped and its text kept.
      skip_special_tokens: false,
      spaces_between_special_tokens: false,
    }),
    count: async (messages, prefill, call, tools) =>
      numberAt(await tokenize(messages, settings.think, prefill, call, tools), "count"),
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
  const levels = listAt(model, "capabilities", "reasoning", "allowed_options");
  const profile = profileOf(options.settings, {
    architecture: textAt(model, "architecture"),
    billions: billionsIn(textAt(model, "params_string")),
    thinking: levels && (levels.includes("off") ? "optional" : "always"),
    tools: booleanAt(model, "capabilities", "trained_for_tool_use"),
  });
  return {
    capabilities: { prefill: false, constrain: true },
    profile,
    quotesChoices: true,
    fields: ({ choices, schema }) => responseFormat(choices ? choiceSchema(choices) : schema),
    wishes: ({ think, topK }) => ({
      reasoning_effort: variablesFor(profile, think).reasoning_effort ?? (think ? undefined : "none"),
      ...NO_LLAMA_PENALTIES,
      top_k: topK,
    }),
  };
}

function openRouter(options: OpenOptions, entry: unknown): Dialect {
  requireWindow(options, numberAt(entry, "top_provider", "context_length") ?? numberAt(entry, "context_length"));
  const supported = listAt(entry, "supported_parameters");
  const canThink = supported?.includes("reasoning");
  const profile = profileOf(options.settings, {
    origin: textAt(entry, "hugging_face_id"),
    thinking: valueAt(entry, "reasoning", "mandatory") ? "always" : supported && (canThink ? "optional" : "never"),
    tools: supported?.includes("tools"),
  });
  const reasoning = (think: boolean | undefined): object | undefined => {
    const effort = variablesFor(profile, think).reasoning_effort ??
      (!think && profile.thinking?.value === "always" ? "low" : undefined);
    return effort ? { effort } : think || canThink ? { enabled: think ?? false } : undefined;
  };
  return {
    capabilities: { prefill: false, constrain: false },
    profile,
    fields: (_request, call) => ({
      // Otherwise it cuts the middle out of prompts for models with small windows.
      plugins: [{ id: "context-compression", enabled: false }],
      // Keeps a run with one provider, and so with its cache.
      session_id: call?.taskId ?? options.run.taskId,
    }),
    wishes: ({ think }) => ({ reasoning: reasoning(think) }),
  };
}

/** Servers that render gpt-oss without its template take its effort as a field. */
function thinkingFields(profile: Profile, think: boolean | undefined): object {
  const variables = variablesFor(profile, think);
  return { chat_template_kwargs: variables, reasoning_effort: variables.reasoning_effort };
}
