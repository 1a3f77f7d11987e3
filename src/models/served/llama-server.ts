import { choiceGrammar, type Chunk, type OpenOptions, requireWindow, withPrefill } from "../backend.ts";
import { RejectedError } from "../errors.ts";
import { booleanAt, listAt, numberAt, textAt, valueAt } from "../json.ts";
import {
  billionsOf,
  profileOf,
  type Render,
  renderedCalling,
  thoughtMarkup,
  variablesFor,
  withRendered,
} from "../profile.ts";
import { chatMessages, chatTools } from "../tools/chat-form.ts";
import { replyGrammar } from "../tools/grammar.ts";
import { CALL_TOKENS } from "../tools/spans.ts";
import { type Message, type ModelCall, type Odds, RIVALS, type ToolSpec } from "../types.ts";
import { type Dialect, NO_LLAMA_PENALTIES, responseFormat } from "./dialect.ts";
import { RunningCount } from "./running-count.ts";
import type { Server } from "./server.ts";

interface Found {
  /** Where its own routes are. */
  readonly root: string;
  readonly props: unknown;
  /** The model's item in the list at the base URL. */
  readonly entry: unknown;
}

export async function llamaServer(
  server: Server,
  options: OpenOptions,
  { root, props, entry }: Found,
): Promise<Dialect> {
  const { settings, budget } = options;
  const { name: model } = settings;
  const window = numberAt(props, "default_generation_settings", "n_ctx");
  requireWindow(options, window, `start llama-server with --ctx-size ${budget.contextWindow} --parallel 1`);
  // A server with one model answers to any name.
  const listed = valueAt(entry, "meta") ? [entry] : listAt((await server.ask(`${root}/v1/models`)).json, "data");
  const described = profileOf(settings, {
    template: textAt(props, "chat_template"),
    origin: textAt(props, "model_path"),
    billions: listed?.length === 1 ? billionsOf(numberAt(listed, 0, "meta", "n_params")) : undefined,
    tools: booleanAt(props, "chat_template_caps", "supports_tools"),
    showsCalls: booleanAt(props, "chat_template_caps", "supports_tool_calls"),
  });
  const chatOf = (
    messages: readonly Message[],
    think: boolean | undefined,
    prefill?: string,
    tools?: readonly ToolSpec[],
  ): object => ({
    model,
    messages: chatMessages(withPrefill(messages, prefill)),
    tools: chatTools(tools),
    chat_template_kwargs: variablesFor(described, think),
  });
  const missingRoutes = new Set<string>();
  const ask = async (route: string, body: object, call?: ModelCall): Promise<unknown> => {
    if (missingRoutes.has(route)) return undefined;
    const { json, status } = await server.ask(root + route, body, call);
    if (status === 404 || status === 405) missingRoutes.add(route);
    return json;
  };
  const render: Render = async (messages, think, prefill, call, tools) =>
    textAt(await ask("/apply-template", chatOf(messages, think, prefill, tools), call), "prompt");
  const calling = described.tools && await renderedCalling(described, render) || described.calling;
  const profile = { ...await withRendered(described, render), calling };
  const takesSeveral = booleanAt(props, "chat_template_caps", "supports_parallel_tool_calls") ?? true;
  const renders = profile.opens !== undefined;
  const givesOdds = renders && numberAt(props, "default_generation_settings", "params", "n_probs") !== undefined;
  const complete = (body: object, signal: AbortSignal): AsyncGenerator<Chunk> =>
    server.stream(
      `${root}/completion`,
      { model, stream: true, ...NO_LLAMA_PENALTIES, ...body },
      signal,
      completionChunk,
    );
  const running = new RunningCount();
  const unrendered = (): RejectedError =>
    new RejectedError(`llama-server at ${root} did not render the prompt for ${model}.`, {}, "no rendered prompt");

  return {
    capabilities: { prefill: true, constrain: true, ...givesOdds && { recite: true } },
    profile,
    concurrency: numberAt(props, "total_slots") ?? 1,
    echoesPrefill: true,
    // It holds the calls that it parses by a grammar of its own.
    holdsCalls: ({ way, spelling = "json" }) => (way === "text" || way === "listed") && spelling === "json",
    fields: ({ choices, schema, tools, heldTo, mustCall, oneCall }) => ({
      // Keeps the count of a reply that is ended early.
      timings_per_token: true,
      ...choices ? { grammar: choiceGrammar(choices) } : responseFormat(schema),
      // It takes a grammar beside tools only if it is to parse no calls itself. The prompt stays the same.
      ...heldTo && { grammar: replyGrammar(heldTo, mustCall, oneCall), tool_choice: tools && "none" },
    }),
    wishes: ({ think, topK, tools, oneCall }) => ({
      parallel_tool_calls: tools && takesSeveral && !oneCall,
      chat_template_kwargs: variablesFor(profile, think),
      ...NO_LLAMA_PENALTIES,
      top_k: topK,
    }),
    async count(messages, prefill, call, tools): Promise<number | undefined> {
      const tokenize = async (content: string): Promise<number | undefined> =>
        listAt(await ask("/tokenize", { model, content, add_special: true }, call), "tokens")?.length;
      const byRendering = async (): Promise<number | undefined> => {
        const prompt = await render(messages, settings.think ?? false, prefill, call, tools);
        return prompt ? await running.of(prompt, tokenize) : undefined;
      };
      const chat = chatOf(messages, settings.think, prefill, tools);
      const whole = async (): Promise<number | undefined> =>
        numberAt(await ask("/v1/chat/completions/input_tokens", chat, call), "input_tokens");
      // A conversation comes back a little longer at each step, and tokenizing all of it takes the server a while.
      const isConversation = messages.some(({ role }) => role === "assistant");
      return isConversation ? await byRendering() ?? await whole() : await whole() ?? await byRendering();
    },
    // It gives odds only for tokens that it generates, so a grammar makes it generate the given ones.
    async *recite({ messages, prefill, recite: content, maxTokens }, signal, call): AsyncGenerator<Chunk> {
      const prompt = await render(messages, false, prefill, call);
      const tokens = listAt(await ask("/tokenize", { model, content, parse_special: false }, call), "tokens")
        ?.slice(0, maxTokens);
      if (prompt === undefined || !tokens?.length) throw unrendered();
      const grammar = `root ::= ${tokens.map((token) => `<[${token}]>`).join(" ")}`;
      const body = { prompt, grammar, n_predict: tokens.length, n_probs: RIVALS, temperature: 0 };
      for await (const chunk of complete(body, signal)) yield { ...chunk, end: chunk.end && "complete" };
    },
    resume: !renders || !profile.markup ? undefined : async function* (request, signal, call): AsyncGenerator<Chunk> {
      const { messages, tools, think = false, thought = "", maxTokens, temperature, topP, topK, seed } = request;
      const rendered = await render(messages, think, undefined, call, tools);
      if (rendered === undefined) throw unrendered();
      const prompt = rendered + thoughtMarkup(profile, think, thought);
      const sampling = { n_predict: maxTokens, temperature, top_p: topP, top_k: topK, seed };
      yield* complete({ prompt, ...sampling, preserved_tokens: tools && CALL_TOKENS }, signal);
    },
  };
}

function completionChunk(event: unknown): Chunk {
  const isOver = valueAt(event, "stop") === true;
  return {
    text: textAt(event, "content"),
    odds: oddsOf(valueAt(event, "completion_probabilities", 0)),
    usage: { prompt: numberAt(event, "tokens_evaluated"), completion: numberAt(event, "tokens_predicted") },
    cached: numberAt(event, "timings", "cache_n"),
    end: !isOver ? undefined : textAt(event, "stop_type") === "limit" ? "cut_off" : "complete",
  };
}

function oddsOf(token: unknown): Odds | undefined {
  const logprob = numberAt(token, "logprob");
  const rivals = listAt(token, "top_logprobs")?.map((rival) => (
    { text: textAt(rival, "token") ?? "", logprob: numberAt(rival, "logprob") ?? -Infinity }
  ));
  return logprob === undefined || !rivals ? undefined : { logprob, rivals };
}
