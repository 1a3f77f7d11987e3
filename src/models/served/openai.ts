import {
  type Backend,
  type BackendRequest,
  BATCHED_REQUESTS,
  type Chunk,
  type OpenOptions,
  withPrefill,
} from "../backend.ts";
import { RejectedError, TransientError } from "../errors.ts";
import { listAt, numberAt, textAt, valueAt } from "../json.ts";
import { profileOf } from "../profile.ts";
import { chatMessages, chatTools } from "../tools/chat-form.ts";
import { isObject } from "../tools/drafts.ts";
import type { ModelCall } from "../types.ts";
import { callsIn, unquoted, withoutEcho } from "./chunks.ts";
import { detectDialect } from "./dialects.ts";
import { DONE, type Server } from "./server.ts";

/** Fields that some models reject by name. The request is then sent without them. */
const DISPENSABLE = ["max_tokens", "temperature", "top_p", "seed", "stop", "stream_options"] as const;
const DISLIKES_A_FIELD = /unknown|unrecogni[sz]ed|unsupported|not (supported|permitted|allowed)|unexpected|template/i;
const BLAMES_AN_AID = /grammar|schema|format|structured|prefill|assistant|continu|template|jinja/i;
const BLAMES_TOOLS = /tool|function|role/i;
const NORMAL_ENDS = ["stop", "tool_calls", "function_call"];
const MOST_STOPS = 4;
/** Some of OpenRouter's providers refuse a lower cap. */
const LEAST_CAP = 16;

export async function openOpenAi(server: Server, options: OpenOptions, entry: unknown): Promise<Backend> {
  const dialect = await detectDialect(server, options, entry);
  const rejected = new Set<string>();

  function bodyOf(request: BackendRequest, without: ReadonlySet<string>, call?: ModelCall): Record<string, unknown> {
    const body: Record<string, unknown> = {
      model: options.settings.name,
      messages: chatMessages(withPrefill(request.messages, request.prefill), {
        assistant: ({ replay }) => isObject(replay) ? replay : undefined,
      }),
      tools: chatTools(request.tools),
      tool_choice: request.tools && request.mustCall ? "required" : undefined,
      stream: true,
      stream_options: { include_usage: true },
      [without.has("max_tokens") ? "max_completion_tokens" : "max_tokens"]: Math.max(LEAST_CAP, request.maxTokens),
      temperature: request.temperature,
      top_p: request.topP,
      seed: request.seed,
      stop: request.stop?.slice(0, MOST_STOPS),
      ...dialect.wishes?.(request),
      ...dialect.fields(request, call),
    };
    for (const field of without) delete body[field];
    return body;
  }

  /** `suspected` are fields that are left out on trial, and for good if the request then works. */
  async function* send(
    request: BackendRequest,
    signal: AbortSignal,
    call?: ModelCall,
    suspected: readonly string[] = [],
  ): AsyncGenerator<Chunk> {
    const body = bodyOf(request, rejected.union(new Set(suspected)), call);
    try {
      for await (
        const chunk of server.stream(
          `${server.api}/chat/completions`,
          body,
          signal,
          eventReader(options.settings.name, server.root),
        )
      ) {
        for (const field of suspected) rejected.add(field);
        yield chunk;
      }
    } catch (error) {
      // An error inside a stream has no status, and may follow part of the reply.
      if (!(error instanceof RejectedError && error.status)) throw error;
      const isSent = (name: string): boolean => body[name] !== undefined;
      const wishes = Object.keys(dialect.wishes?.(request) ?? {}).filter(isSent);
      const named = [...DISPENSABLE, ...wishes].filter(isSent).find((name) =>
        new RegExp(`\\b${name}\\b`, "i").test(error.reason)
      );
      const isAidBlamed = ((request.prefill || request.choices || request.schema || request.heldTo) &&
        BLAMES_AN_AID.test(error.reason)) ||
        (request.tools && BLAMES_TOOLS.test(error.reason));
      const isWishBlamed = DISLIKES_A_FIELD.test(error.reason) ||
        (dialect.guessesWishes && [400, 422].includes(error.status));
      const more = named ? [named] : isWishBlamed && !isAidBlamed ? wishes : [];
      if (more.length === 0) throw error;
      yield* send(request, signal, call, [...suspected, ...more]);
    }
  }

  return {
    provider: "openai",
    capabilities: dialect.capabilities,
    profile: dialect.profile ?? profileOf(options.settings),
    resumes: dialect.resume !== undefined,
    concurrency: dialect.concurrency ?? BATCHED_REQUESTS,
    takesTools: true,
    holdsCalls: dialect.holdsCalls,
    count: dialect.count,
    stream(request, signal, call): AsyncIterable<Chunk> {
      if (request.recite && dialect.recite) return dialect.recite(request, signal, call);
      if (request.thought && dialect.resume) return dialect.resume(request, signal, call);
      const chunks = send(request, signal, call);
      if (request.choices && dialect.quotesChoices) return unquoted(chunks, request.choices);
      return request.prefill && dialect.echoesPrefill ? withoutEcho(chunks, request.prefill) : chunks;
    },
  };
}

function eventReader(model: string, server: string): (event: unknown) => Chunk {
  let reason: string | undefined;
  const details: Record<string, unknown>[] = [];
  return (event) => {
    const choice = valueAt(event, "choices", 0);
    // A server that ignores `stream` sends the whole message at once.
    const whole = valueAt(choice, "delta") ? undefined : valueAt(choice, "message");
    const delta = whole ?? valueAt(choice, "delta");
    reason = textAt(choice, "finish_reason") || reason;
    if (reason === "error") {
      throw new TransientError(`The provider of ${model} at ${server} failed in the middle of its reply`, {
        hint: "Try again later.",
      });
    }
    const end = NORMAL_ENDS.includes(reason ?? "") ? "complete" : reason === "content_filter" ? "refused" : "cut_off";
    for (const detail of listAt(delta, "reasoning_details") ?? []) addDetail(details, detail);
    return {
      calls: callsIn(delta),
      replay: details.length > 0 ? { reasoning_details: details } : undefined,
      cached: numberAt(event, "usage", "prompt_tokens_details", "cached_tokens") ??
        numberAt(event, "timings", "cache_n"),
      text: textAt(delta, "content"),
      reasoning: textAt(delta, "reasoning_content") ?? textAt(delta, "reasoning"),
      usage: {
        prompt: numberAt(event, "usage", "prompt_tokens"),
        completion: numberAt(event, "usage", "completion_tokens") ?? numberAt(event, "timings", "predicted_n"),
      },
      end: event === DONE || whole ? end : undefined,
    };
  };
}

/** OpenRouter streams a block of reasoning in pieces, and wants it back whole. */
function addDetail(details: Record<string, unknown>[], piece: unknown): void {
  if (!isObject(piece)) return;
  const last = details.at(-1);
  const key = piece.type === "reasoning.summary" ? "summary" : "text";
  if (!last || last.type !== piece.type || last.index !== piece.index || "data" in piece) {
    return void details.push({ ...piece });
  }
  const joined = (textAt(last, key) ?? "") + (textAt(piece, key) ?? "");
  Object.assign(last, Object.fromEntries(Object.entries(piece).filter(([, value]) => value)), { [key]: joined });
}
