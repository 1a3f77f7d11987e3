import { type Backend, BATCHED_REQUESTS, type Chunk, type OpenOptions, withPrefill } from "../backend.ts";
import { TransientError } from "../errors.ts";
import { numberAt, textAt, valueAt } from "../json.ts";
import type { GenerateRequest, ModelCall } from "../types.ts";
import { unquoted, withoutEcho } from "./chunks.ts";
import { detectDialect } from "./dialects.ts";
import { RejectedError } from "./failures.ts";
import { DONE, type Server } from "./server.ts";

/** Fields that some models reject by name. The request is then sent without them. */
const DISPENSABLE = ["max_tokens", "temperature", "seed", "stop", "stream_options"] as const;
const MOST_STOPS = 4;

export async function openOpenAi(server: Server, options: OpenOptions, entry: unknown): Promise<Backend> {
  const dialect = await detectDialect(server, options, entry);
  const rejected = new Set<string>();

  function bodyOf(request: GenerateRequest, call?: ModelCall): Record<string, unknown> {
    const body: Record<string, unknown> = {
      model: options.settings.name,
      messages: withPrefill(request.messages, request.prefill),
      stream: true,
      stream_options: { include_usage: true },
      [rejected.has("max_tokens") ? "max_completion_tokens" : "max_tokens"]: request.maxTokens,
      temperature: request.temperature,
      seed: request.seed,
      stop: request.stop?.slice(0, MOST_STOPS),
      ...dialect.fields(request, call),
    };
    for (const field of rejected) delete body[field];
    return body;
  }

  async function* send(request: GenerateRequest, signal: AbortSignal, call?: ModelCall): AsyncGenerator<Chunk> {
    const body = bodyOf(request, call);
    try {
      yield* chunksOf(server.stream(`${server.api}/chat/completions`, body, signal));
    } catch (error) {
      const complaint = error instanceof RejectedError && blamesRequest(error) ? error.reason : "";
      const field = DISPENSABLE.find((name) => body[name] !== undefined && new RegExp(`\\b${name}\\b`).test(complaint));
      if (!field) throw error;
      rejected.add(field);
      yield* send(request, signal, call);
    }
  }

  return {
    provider: "openai",
    capabilities: dialect.capabilities,
    concurrency: dialect.concurrency ?? BATCHED_REQUESTS,
    count: dialect.count,
    stream(request, signal, call): AsyncIterable<Chunk> {
      if (request.recite && dialect.recite) return dialect.recite(request, signal, call);
      const chunks = send(request, signal, call);
      if (request.choices && dialect.quotesChoices) return unquoted(chunks);
      return request.prefill && dialect.echoesPrefill ? withoutEcho(chunks, request.prefill) : chunks;
    },
  };
}

function blamesRequest({ status = 0 }: RejectedError): boolean {
  return status >= 400 && status < 500;
}

async function* chunksOf(events: AsyncIterable<unknown>): AsyncGenerator<Chunk> {
  let reason: string | undefined;
  for await (const event of events) {
    const choice = valueAt(event, "choices", 0);
    // A server that ignores `stream` sends the whole message at once.
    const whole = valueAt(choice, "delta") ? undefined : valueAt(choice, "message");
    const delta = whole ?? valueAt(choice, "delta");
    reason = textAt(choice, "finish_reason") || reason;
    if (reason === "error") throw new TransientError("The model's provider failed in the middle of its reply");
    const end = reason === "stop" ? "complete" : reason === "content_filter" ? "refused" : "cut_off";
    yield {
      text: textAt(delta, "content"),
      reasoning: textAt(delta, "reasoning_content") ?? textAt(delta, "reasoning"),
      usage: {
        prompt: numberAt(event, "usage", "prompt_tokens"),
        completion: numberAt(event, "usage", "completion_tokens") ?? numberAt(event, "timings", "predicted_n"),
      },
      end: event === DONE || whole ? end : undefined,
    };
    if (event === DONE) return;
  }
}
