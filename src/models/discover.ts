// Finds the model servers on this machine, and what they hold. It only reads: no model is loaded and no key is sent.
import { listAt, numberAt, textAt, valueAt } from "./json.ts";
import { systemFetch } from "./network.ts";
import { type Address, parseAddress } from "./served/address.ts";
import type { Environment } from "./types.ts";

export interface FoundServer {
  readonly software: "Ollama" | "llama-server" | "LM Studio" | "vLLM" | "OpenAI-compatible";
  readonly baseUrl: string;
  /** Those that can chat. */
  readonly models: readonly FoundModel[];
}

export interface FoundModel {
  readonly name: string;
  /** The most tokens that the server can give it, where the server tells. */
  readonly window?: number;
  readonly bytes?: number;
}

/** Addresses with commas between them, to look at in the place of the usual ones; `none` looks nowhere. */
const SERVERS_VARIABLE: string = "CRA_MODEL_SERVERS";

/** LM Studio, llama-server and vLLM. */
const USUAL_PORTS = [1234, 8080, 8000];
/** A closed port refuses at once, so this is spent only on a server that is busy, or on a loaded machine. */
const ANSWER_MS = 8_000;

export function serverAddresses(env: Environment = Deno.env.get): string[] {
  const named = env(SERVERS_VARIABLE);
  if (named !== undefined) return named.split(/[\s,]+/).filter((address) => address && address !== "none");
  return [env("OLLAMA_HOST")?.trim() || "127.0.0.1", ...USUAL_PORTS.map((port) => `127.0.0.1:${port}`)];
}

/** An address that is malformed, silent or something else's is left out. */
export async function discoverServers(addresses: readonly string[], signal?: AbortSignal): Promise<FoundServer[]> {
  const answers = await Promise.all(addresses.map((address) => probeServer(address, signal).catch(() => undefined)));
  const found = answers.filter((server) => server !== undefined);
  return [...new Map(found.map((server) => [server.baseUrl, server])).values()];
}

/** Undefined when no model server answers there. */
export async function probeServer(baseUrl: string, signal?: AbortSignal): Promise<FoundServer | undefined> {
  const address = parseAddress(baseUrl);
  const ask: Ask = (url, body) => askJson(url, body, signal);
  const [tags, list] = await Promise.all([ask(`${address.root}/api/tags`), ask(`${address.api}/models`)]);
  // llama-server answers on Ollama's route too, with an OpenAI-style list beside Ollama's.
  const pulled = valueAt(tags, "data") ? undefined : listAt(tags, "models");
  const listed = listAt(list, "data");
  const found = pulled ? await ollama(address, pulled, ask) : listed && await compatible(address, listed, ask);
  if (!found) return undefined;
  return {
    ...found,
    baseUrl: address.api === `${address.root}/v1` ? address.root : address.api,
    models: found.models.filter(({ name }) => name && !/embed|rerank/i.test(name)),
  };
}

type Ask = (url: string, body?: object) => Promise<unknown>;
type Holdings = Omit<FoundServer, "baseUrl">;

async function ollama({ root }: Address, tags: readonly unknown[], ask: Ask): Promise<Holdings> {
  const models = await Promise.all(tags.map(async (tag): Promise<FoundModel[]> => {
    const name = textAt(tag, "name") ?? "";
    const details = await ask(`${root}/api/show`, { model: name });
    if (listAt(details, "capabilities")?.includes("completion") === false) return [];
    const architecture = textAt(details, "model_info", "general.architecture");
    const window = numberAt(details, "model_info", `${architecture}.context_length`);
    return [{ name, window, bytes: numberAt(tag, "size") }];
  }));
  return { software: "Ollama", models: models.flat() };
}

async function compatible({ root }: Address, listed: readonly unknown[], ask: Ask): Promise<Holdings> {
  const models = listed.map((entry): FoundModel => ({
    name: textAt(entry, "id") ?? "",
    window: numberAt(entry, "max_model_len") ?? numberAt(entry, "context_length"),
    bytes: numberAt(entry, "meta", "size"),
  }));
  if (textAt(listed, 0, "owned_by") === "vllm") return { software: "vLLM", models };
  const [props, studio] = await Promise.all([ask(`${root}/props`), ask(`${root}/api/v1/models`)]);
  if (valueAt(props, "default_generation_settings")) {
    const window = numberAt(props, "default_generation_settings", "n_ctx") || undefined;
    return { software: "llama-server", models: models.map((model) => ({ ...model, window })) };
  }
  const held = listAt(studio, "models")?.filter((model) => listAt(model, "loaded_instances")) ?? [];
  if (held.length === 0) return { software: "OpenAI-compatible", models };
  return {
    software: "LM Studio",
    models: held.filter((model) => textAt(model, "type") !== "embedding").map((model) => ({
      name: textAt(model, "key") ?? "",
      window: numberAt(model, "loaded_instances", 0, "config", "context_length") ??
        numberAt(model, "max_context_length"),
      bytes: numberAt(model, "size_bytes"),
    })),
  };
}

async function askJson(url: string, body: object | undefined, signal: AbortSignal | undefined): Promise<unknown> {
  try {
    const response = await systemFetch(url, {
      ...body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) },
      redirect: "manual",
      signal: AbortSignal.any([AbortSignal.timeout(ANSWER_MS), ...signal ? [signal] : []]),
    });
    const json: unknown = await response.json();
    return response.ok ? json : undefined;
  } catch {
    return undefined;
  }
}
