// A scripted model behind the real wire protocols. Its "tokenizer" is o200k_base plus four tokens a message.
import { countTokens } from "../../src/core/tokens.ts";

const encoder = new TextEncoder();

/**
 * Starts a loopback model server. Give its `url` as the base URL; any model name in `models` is served.
 *
 * `replies` is a list, used in order, or a function `(request, index)`, which may be async. A reply is its text, or:
 *   text         what the model writes; it follows the request's prefill, unless it starts with that prefill itself
 *   calls        `[{ name, arguments, id? }]`, after the text. `arguments` is an object, or raw JSON as a string. They
 *                come in the protocol's own fields if the request offers tools there, and otherwise as <tool_call> text
 *   reasoning    sent apart from the text, before it
 *   finish       "stop" (default), "length", "refusal", or "none" for a stream that ends without its terminal marker
 *   status       answers with this HTTP status, `error` (the body) and `headers` instead
 *   streamError  fails with this message after the text, under status 200
 *   delayMs      waits before the first token; `chunkDelayMs` waits between tokens
 *   stall        sends the text, then nothing until the client hangs up
 *   promptTokens reports this prompt size, not the true one
 *
 * `requests` holds each generation request: `{ messages, prompt, prefill, choices, schema, maxTokens, temperature,
 * seed, stop, tools, mustCall, results, body, headers, aborted }`, where `prompt` is every message's content joined,
 * `tools` the names offered in the protocol's field, and `results` the text of each tool's result, however it travelled.
 * `calls` holds all requests.
 *
 * `protocol` is "llama-server" (prefill, constraints, exact counts), "ollama", "vllm", "lm-studio", "openrouter",
 * "openai" (none of the three, and no window) or "anthropic". With `tools: true` the server says that its model takes
 * tools, where its protocol can. Without it, Ollama and vLLM refuse them.
 */
export function modelServer(replies = [], options = {}) {
  const { protocol = "llama-server", contextWindow = 131_072, models = ["test-model"], routes = {} } = options;
  const requests = [];
  const calls = [];
  const closing = new AbortController();
  const state = { protocol, contextWindow, models, loadedWindow: undefined, options };

  async function generate(http, body) {
    const request = { ...describe(protocol, body), body, headers: http.headers, aborted: false };
    if (body.tools && !options.tools && NO_TOOLS[protocol]) return failure(400, NO_TOOLS[protocol]);
    const index = requests.push(request) - 1;
    const promptTokens = sizeOf(body);
    if (promptTokens > (state.loadedWindow ?? contextWindow)) return overflow(state, promptTokens);
    const given = typeof replies === "function" ? await replies(request, index) : replies[index];
    if (given === undefined) return failure(400, `The script has no reply for request ${index + 1}.`);
    const reply = { text: "", finish: "stop", promptTokens, ...(typeof given === "string" ? { text: given } : given) };
    if (reply.status) return failure(reply.status, reply.error ?? "scripted failure", reply.headers);
    return stream(FRAMES[protocol] ?? openAiFrames, protocol, request, withCalls(reply, body, index), closing.signal);
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (http) => {
    const path = new URL(http.url).pathname;
    const body = http.method === "POST" ? await http.json() : undefined;
    calls.push({ path, body, headers: http.headers });
    if (routes[path]) return await routes[path](body, http);
    const key = http.headers.get("x-api-key") ?? http.headers.get("authorization")?.replace("Bearer ", "");
    if (options.apiKey && key !== options.apiKey) return failure(401, `Invalid API key: ${key}`);
    if (protocol === "ollama" && body?.raw) return await generate(http, unrendered(body));
    if (path === (CHAT_PATH[protocol] ?? "/v1/chat/completions") && !body._debug_render_only) {
      return await generate(http, body);
    }
    const answer = discovery(state, body)[path]?.();
    if (answer instanceof Response) return answer;
    if (answer) return Response.json(answer);
    return failure(protocol === "lm-studio" ? 200 : 404, `Unexpected endpoint ${path}`);
  });

  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    model: models[0],
    requests,
    calls,
    async [Symbol.asyncDispose]() {
      closing.abort();
      await server.shutdown();
    },
  };
}

const CHAT_PATH = { ollama: "/api/chat", anthropic: "/v1/messages" };
const FRAMES = { ollama: ollamaFrames, anthropic: anthropicFrames };
const NO_TOOLS = {
  ollama: { error: "test-model does not support tools" },
  vllm: '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
};

function withCalls(reply, body, index) {
  const calls = (reply.calls ?? []).map(({ name, arguments: given = {}, id }, at) => (
    { id: id ?? `call_${index}_${at}`, name, json: typeof given === "string" ? given : JSON.stringify(given) }
  ));
  if (body.tools && body.tool_choice !== "none") return { ...reply, calls };
  const written = calls.map(({ name, json }) => `<tool_call>\n{"name": "${name}", "arguments": ${json}}\n</tool_call>`);
  return { ...reply, text: [reply.text, ...written].filter(Boolean).join("\n"), calls: [] };
}

function failure(status, error, headers = {}) {
  return Response.json(typeof error === "string" ? { error: { message: error } } : error, { status, headers });
}

function overflow({ protocol, contextWindow }, size) {
  if (protocol === "ollama") return failure(400, { error: "the input length exceeds the context length" });
  if (protocol === "anthropic") return failure(400, `prompt is too long: ${size} tokens > ${contextWindow} maximum`);
  if (protocol !== "llama-server") {
    return failure(400, `This model's maximum context length is ${contextWindow} tokens`);
  }
  const message = "request exceeds the available context size";
  return failure(400, {
    error: { type: "exceed_context_size_error", message, n_prompt_tokens: size, n_ctx: contextWindow },
  });
}

/** The chat behind a raw Ollama prompt, which is what the server rendered and then the prefill. */
function unrendered(body) {
  const [, messages, content] = body.prompt.match(/^(.*?)\n(.*)$/s);
  return { ...body, messages: [...JSON.parse(messages), { role: "assistant", content }] };
}

function textOf(content) {
  return typeof content === "string" ? content : content.map((block) => block.text ?? block.content).join("");
}

function messagesOf(body) {
  const system = body.system ? [{ role: "system", content: body.system }] : [];
  return [...system, ...body.messages].map(({ role, content }) => ({ role, content: textOf(content) }));
}

function sizeOf(body) {
  const calls = body.messages.flatMap((message) => message.tool_calls ?? blocksOf(message, "tool_use"));
  const structured = [...body.tools ?? [], ...calls].map((value) => countTokens(JSON.stringify(value)));
  return [...messagesOf(body).map(({ content }) => countTokens(content) + 4), ...structured].reduce((a, b) => a + b, 0);
}

function blocksOf({ content }, type) {
  return Array.isArray(content) ? content.filter((block) => block.type === type) : [];
}

function resultsIn(message) {
  if (message.role === "tool") return [message.content];
  if (message.role !== "user") return [];
  const inText = [...textOf(message.content).matchAll(/^<tool_response>\n(.*?)\n<\/tool_response>$/gms)];
  const blocks = blocksOf(message, "tool_result");
  return blocks.length > 0 ? blocks.map(({ content }) => content) : inText.map(([, content]) => content);
}

function describe(protocol, body) {
  const messages = messagesOf(body);
  const prefill = messages.at(-1).role === "assistant" ? messages.pop().content : undefined;
  const sampling = protocol === "ollama" ? body.options : body;
  const schema = body.format ?? body.response_format?.json_schema?.schema;
  const holdsCalls = body.grammar?.includes("\ncalls ::=");
  const grammarChoices = holdsCalls
    ? undefined
    : body.grammar?.match(/"(?:[^"\\]|\\.)*"/g).map((literal) => JSON.parse(literal));
  return {
    messages,
    prompt: messages.map(({ content }) => content).join("\n\n"),
    prefill,
    choices: grammarChoices ?? body.structured_outputs?.choice ?? schema?.enum,
    schema: schema?.enum ? undefined : schema,
    quotesChoice: schema?.enum !== undefined,
    maxTokens: sampling.num_predict ?? sampling.max_tokens ?? sampling.max_completion_tokens,
    temperature: sampling.temperature,
    seed: sampling.seed,
    stop: sampling.stop ?? sampling.stop_sequences,
    tools: body.tools?.map((tool) => tool.function?.name ?? tool.name),
    mustCall: body.tool_choice === "required" || body.tool_choice?.type === "any" || schema?.anyOf !== undefined ||
      (holdsCalls === true && body.grammar.startsWith('root ::= "<tool_call>"')),
    results: body.messages.flatMap(resultsIn),
  };
}

function discovery(state, body) {
  const { protocol, contextWindow, models, options } = state;
  const list = (extra) => () => ({ object: "list", data: models.map((id) => ({ id, object: "model", ...extra })) });
  const known = (answer) => models.includes(body.model) ? answer : failure(404, { error: "model not found" });
  return {
    "llama-server": {
      "/props": () => ({
        default_generation_settings: { n_ctx: contextWindow },
        model_path: models[0],
        chat_template_caps: options.tools ? { supports_tools: true, supports_tool_calls: true } : undefined,
      }),
      "/v1/models": list({ owned_by: "llamacpp" }),
      "/apply-template": () => ({ prompt: JSON.stringify(body) }),
      "/tokenize": () => ({ tokens: new Array(sizeOf(JSON.parse(body.content))).fill(1) }),
    },
    ollama: {
      "/api/tags": () => ({ models: models.map((name) => ({ name, model: name })) }),
      "/v1/models": list({ owned_by: "library" }),
      "/api/show": () =>
        known({
          capabilities: ["completion", ...options.thinks ? ["thinking"] : [], ...options.tools ? ["tools"] : []],
          model_info: {
            "general.architecture": "llama",
            "llama.context_length": options.trainedWindow ?? contextWindow,
          },
        }),
      "/api/chat": () => ({ _debug_info: { rendered_template: `${JSON.stringify(body.messages)}\n` } }),
      "/api/generate": () => {
        state.loadedWindow = Math.min(body.options.num_ctx, contextWindow);
        return known({ _debug_info: { rendered_template: body.prompt } });
      },
      "/api/ps": () => ({ models: models.map((name) => ({ name, model: name, context_length: state.loadedWindow })) }),
    },
    vllm: {
      "/v1/models": list({ owned_by: "vllm", max_model_len: contextWindow }),
      "/tokenize": () => ({ count: sizeOf(body), tokens: options.tools ? [JSON.stringify(body)] : undefined }),
      "/detokenize": () => ({ prompt: body.tokens[0] }),
    },
    "lm-studio": {
      "/v1/models": list({}),
      "/api/v1/models": () => ({
        models: models.map((key) => ({
          key,
          max_context_length: 1_000_000,
          capabilities: options.tools ? { trained_for_tool_use: true } : undefined,
          loaded_instances: [{ id: key, config: { context_length: contextWindow } }],
        })),
      }),
    },
    openrouter: {
      "/v1/models": list({
        context_length: 1_000_000,
        top_provider: { context_length: contextWindow },
        supported_parameters: options.tools ? ["tools"] : undefined,
      }),
    },
    openai: { "/v1/models": list({ owned_by: "openai" }) },
    anthropic: {
      "/v1/models": () => ({ data: models.map((id) => ({ type: "model", id, max_input_tokens: contextWindow })) }),
      "/v1/messages/count_tokens": () => ({ input_tokens: sizeOf(body) }),
    },
  }[protocol];
}

function stream(frames, protocol, request, reply, closing) {
  const hungUp = new AbortController();
  const over = AbortSignal.any([closing, hungUp.signal]);
  const prefill = request.prefill ?? "";
  let text = reply.text.startsWith(prefill) ? reply.text.slice(prefill.length) : reply.text;
  if (request.quotesChoice) text = JSON.stringify(text);
  const usage = {
    prompt: reply.promptTokens,
    completion: countTokens(text + reply.calls.map(({ json }) => json).join("")),
  };
  // llama-server returns a continued message whole.
  if (protocol === "llama-server") text = prefill + text;
  const { opening, piece, call, error, ending } = frames(reply, usage, request.body);

  async function* lines() {
    if (reply.delayMs) await pause(reply.delayMs, over);
    yield* opening;
    for (const part of piecesOf(text)) {
      if (reply.chunkDelayMs) await pause(reply.chunkDelayMs, over);
      yield piece(part);
    }
    yield* reply.calls.flatMap(call);
    if (reply.stall) await pause(2 ** 30, over);
    else if (reply.streamError) yield error(reply.streamError);
    else if (reply.finish !== "none") yield* ending;
  }
  const source = lines();
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await source.next();
      if (hungUp.signal.aborted) return;
      if (done) controller.close();
      else controller.enqueue(encoder.encode(value));
    },
    cancel() {
      request.aborted = true;
      hungUp.abort();
    },
  });
  return new Response(body, {
    headers: { "content-type": protocol === "ollama" ? "application/x-ndjson" : "text/event-stream" },
  });
}

function piecesOf(text) {
  return text.match(/\s*\S{1,8}|\s+/gu) ?? [];
}

function pause(ms, signal) {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    signal.addEventListener("abort", () => resolve(clearTimeout(timer)));
  });
}

function ollamaFrames({ reasoning, finish }, usage, { raw }) {
  const line = (value) => `${JSON.stringify(value)}\n`;
  const message = (fields) => line({ message: { role: "assistant", content: "", ...fields }, done: false });
  return {
    opening: reasoning ? [message({ thinking: reasoning })] : [],
    piece: (content) => raw ? line({ response: content, done: false }) : message({ content }),
    call: ({ id, name, json }, index) => {
      try {
        return message({ tool_calls: [{ id, function: { index, name, arguments: JSON.parse(json) } }] });
      } catch {
        return finish === "length"
          ? []
          : line({ error: `error parsing tool call: raw='${json}', err=invalid character` });
      }
    },
    error: (error) => line({ error }),
    ending: [line({ done: true, done_reason: finish, prompt_eval_count: usage.prompt, eval_count: usage.completion })],
  };
}

function openAiFrames({ reasoning, finish, calls }, usage) {
  const event = (value) => `data: ${JSON.stringify(value)}\n\n`;
  const choice = (delta, finish_reason = null) => event({ choices: [{ index: 0, delta, finish_reason }] });
  return {
    opening: [
      ": keep-alive\n\n",
      choice({ role: "assistant", content: null }),
      ...reasoning ? [choice({ reasoning_content: reasoning })] : [],
    ],
    piece: (content) => choice({ content }),
    call: ({ id, name, json }, index) => [
      choice({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
      ...piecesOf(json).map((part) => choice({ tool_calls: [{ index, function: { arguments: part } }] })),
    ],
    error: (message) => event({ error: { message } }),
    ending: [
      choice({}, { refusal: "content_filter", stop: calls.length > 0 ? "tool_calls" : "stop" }[finish] ?? finish),
      event({ choices: [], usage: { prompt_tokens: usage.prompt, completion_tokens: usage.completion } }),
      "data: [DONE]\n\n",
    ],
  };
}

function anthropicFrames({ reasoning, finish, calls }, usage) {
  const event = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
  const delta = (index, fields) => event("content_block_delta", { index, delta: fields });
  const block = (index, content_block, deltas) => [
    event("content_block_start", { index, content_block }),
    ...deltas.map((fields) => delta(index, fields)),
    event("content_block_stop", { index }),
  ];
  const thought = [{ type: "thinking_delta", thinking: reasoning }, { type: "signature_delta", signature: "signed" }];
  const cached = Math.floor(usage.prompt / 2);
  const counts = { input_tokens: usage.prompt - cached, cache_read_input_tokens: cached, output_tokens: 1 };
  const stop_reason = { stop: calls.length > 0 ? "tool_use" : "end_turn", length: "max_tokens" }[finish] ?? finish;
  return {
    opening: [
      event("message_start", { message: { usage: counts } }),
      event("ping"),
      ...reasoning ? block(0, { type: "thinking", thinking: "" }, thought) : [],
    ],
    piece: (text) => delta(1, { type: "text_delta", text }),
    call: ({ id, name, json }, at) =>
      block(
        2 + at,
        { type: "tool_use", id, name, input: {} },
        piecesOf(json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ),
    error: (message) => event("error", { error: { type: "overloaded_error", message } }),
    ending: [
      event("message_delta", { delta: { stop_reason }, usage: { output_tokens: usage.completion } }),
      event("message_stop"),
    ],
  };
}
