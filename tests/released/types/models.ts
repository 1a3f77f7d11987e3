// A provider and a dialect as they were written for the release.
import type { Backend } from "../../../src/models/backend.ts";
import type { Dialect } from "../../../src/models/served/dialects.ts";

type Messages = readonly { readonly role: "system" | "user" | "assistant"; readonly content: string }[];

interface Request {
  readonly purpose: string;
  readonly messages: Messages;
  readonly maxTokens: number;
  readonly prefill: string | undefined;
  readonly choices: readonly string[] | undefined;
  readonly schema: Readonly<Record<string, unknown>> | undefined;
  readonly recite: string | undefined;
  readonly stop: readonly string[] | undefined;
  readonly isComplete: ((text: string) => boolean) | undefined;
  readonly temperature: number | undefined;
  readonly seed: number | undefined;
}

/** Names each field, since a type alone would not miss an optional one. */
function read(request: Parameters<Backend["stream"]>[0]): Request {
  const { purpose, messages, maxTokens, prefill, choices, schema, recite, stop, isComplete, temperature, seed } =
    request;
  return { purpose, messages, maxTokens, prefill, choices, schema, recite, stop, isComplete, temperature, seed };
}

function count(messages: Messages, prefill: string | undefined): Promise<number | undefined> {
  return Promise.resolve(prefill === undefined ? undefined : messages.length);
}

type Chunk = ReturnType<Backend["stream"]> extends AsyncIterable<infer Item> ? Item : never;

const CHUNKS: Chunk[] = [
  { text: "a" },
  { text: "b", odds: { logprob: -1, rivals: [{ text: "c", logprob: -2 }] } },
  { reasoning: "d" },
  { usage: { prompt: 1 } },
  { usage: { completion: 1 } },
  { end: "complete" },
  { end: "cut_off" },
  { end: "refused" },
];

export const PROVIDERS: Backend["provider"][] = ["ollama", "openai", "anthropic", "embedded"];

export const leastBackend: Backend = {
  provider: "openai",
  capabilities: { prefill: false, constrain: false },
  async *stream() {
    yield* CHUNKS;
  },
};

export const fullBackend: Backend = {
  provider: "openai",
  capabilities: { prefill: true, constrain: true, recite: true },
  concurrency: 2,
  count: (messages, prefill) => count(messages, prefill),
  async *stream(request, signal) {
    (signal satisfies AbortSignal).throwIfAborted();
    yield { text: read(request).purpose };
  },
  close: () => Promise.resolve(),
};

export const leastDialect: Dialect = { capabilities: { prefill: false, constrain: false }, fields: () => ({}) };

export const fullDialect: Dialect = {
  capabilities: { prefill: true, constrain: true, recite: true },
  concurrency: 2,
  count: (messages, prefill) => count(messages, prefill),
  fields: (request) => read(request),
  recite: (request, signal) => fullBackend.stream(request, signal),
  quotesChoices: true,
  echoesPrefill: true,
};
