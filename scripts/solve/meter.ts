// Stands between an agent and the model server, so that every agent has the same reply cap and the same count.
import { countTokens } from "../../src/core/tokens.ts";
import { listAt, numberAt, parseJson, textAt, valueAt } from "../../src/models/json.ts";

export interface Call {
  prompt: number;
  completion: number;
  /** The part of the prompt that came from the cache, by llama-server's count. */
  cached?: number;
  readonly request: unknown;
  reply: string;
}

export interface Meter {
  /** The server's address, by way of the meter. */
  readonly baseUrl: string;
  readonly calls: readonly Call[];
  /** Refuses every call after this many. */
  limit(calls: number): void;
  close(): Promise<void>;
}

const GENERATES = /\/(chat\/completions|completion|api\/chat|api\/generate|v1\/messages)$/;

export function openMeter(baseUrl: string, replyCap: number): Meter {
  const target = new URL(baseUrl);
  const calls: Call[] = [];
  let maxCalls = Infinity;
  const closing = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, search } = new URL(request.url);
    const text = request.method === "POST" ? await request.text() : undefined;
    const body = parseJson(text ?? "");
    const generates = GENERATES.test(pathname) && !valueAt(body, "_debug_render_only");
    if (generates && calls.length >= maxCalls) {
      return Response.json({ error: { message: "The attempts are used up." } }, { status: 400 });
    }
    const headers = [...request.headers].filter(([name]) => !/^(host|content-length|accept-encoding)$/.test(name));
    const response = await fetch(new URL(pathname + search, target), {
      method: request.method,
      headers,
      body: generates ? JSON.stringify(capped(body as object, pathname, replyCap)) : text,
      signal: closing.signal,
    }).catch((error: Error) => new Response(error.message, { status: 502 }));
    if (!generates || !response.ok || !response.body) return response;
    const call = { prompt: 0, completion: 0, request: body, reply: "" };
    calls.push(call);
    return new Response(response.body.pipeThrough(counting(call)), response);
  });
  return {
    baseUrl: `http://127.0.0.1:${server.addr.port}${target.pathname.replace(/\/$/, "")}`,
    calls,
    limit: (count) => void (maxCalls = count),
    close(): Promise<void> {
      closing.abort();
      return server.shutdown();
    },
  };
}

function capped(body: object, pathname: string, cap: number): object {
  if (pathname.endsWith("/api/chat") || pathname.endsWith("/api/generate")) {
    const num_predict = Math.min(cap, numberAt(body, "options", "num_predict") ?? cap);
    return { ...body, options: { ...valueAt(body, "options") as object, num_predict } };
  }
  const field = ["max_completion_tokens", "n_predict"].find((name) => name in body) ?? "max_tokens";
  return { ...body, [field]: Math.min(cap, numberAt(body, field) ?? cap) };
}

/** Takes the server's counts, cached tokens included. Where it gives none, the texts are counted. */
function counting(call: Call): TransformStream<Uint8Array, Uint8Array> {
  const decoder = new TextDecoder();
  const texts = listAt(call.request, "messages")?.map((message) => textAt(message, "content") ?? "");
  call.prompt = countTokens(texts?.join("\n") ?? textAt(call.request, "prompt") ?? "");
  let [pending, counted] = ["", false];
  const read = (line: string): void => {
    const event = parseJson(line.replace(/^data:/, ""));
    const choice = valueAt(event, "choices", 0);
    call.reply += textAt(choice, "delta", "content") ?? textAt(choice, "message", "content") ??
      textAt(event, "message", "content") ?? textAt(event, "response") ?? textAt(event, "delta", "text") ??
      textAt(event, "content") ?? "";
    const fresh = numberAt(event, "timings", "prompt_n");
    call.prompt = numberAt(event, "usage", "prompt_tokens") ?? numberAt(event, "prompt_eval_count") ??
      (fresh === undefined ? call.prompt : fresh + (numberAt(event, "timings", "cache_n") ?? 0));
    call.cached = numberAt(event, "timings", "cache_n") ?? call.cached;
    const completion = numberAt(event, "usage", "completion_tokens") ?? numberAt(event, "eval_count") ??
      numberAt(event, "timings", "predicted_n");
    counted ||= completion !== undefined;
    call.completion = completion ?? (counted ? call.completion : countTokens(call.reply));
  };
  return new TransformStream({
    transform(bytes, controller): void {
      const lines = (pending + decoder.decode(bytes, { stream: true })).split("\n");
      pending = lines.pop()!;
      lines.forEach(read);
      controller.enqueue(bytes);
    },
    flush: () => read(pending),
  });
}
