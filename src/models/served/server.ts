import { GenerationError, throwIfInterrupted } from "../../core/errors.ts";
import type { Caller } from "../../core/run-context.ts";
import { type Chunk, environmentOf, type OpenOptions } from "../backend.ts";
import { TransientError } from "../errors.ts";
import { parseJson, valueAt } from "../json.ts";
import { DEFAULT_IDLE_TIMEOUT_SECONDS } from "../names.ts";
import { IdleTimer, networkProblem, systemFetch } from "../network.ts";
import { pause, withRetries } from "../retry.ts";
import type { Environment } from "../types.ts";
import type { Address } from "./address.ts";
import { errorFor } from "./failures.ts";
import { firstKey, type Key, keyVariables, selfHostedKeyVariables } from "./keys.ts";

/** What `stream` reads for the `[DONE]` that ends an OpenAI-style stream. */
export const DONE: unique symbol = Symbol("done");

const CONNECT_TRIES = 3;
const LOADING_POLL_MS = 500;
/** In characters. No event of a reply, nor a whole reply, comes near it. */
const LONGEST_LINE = 4_000_000;

export interface Answer {
  /** Undefined unless the server answered with JSON that is no error. */
  readonly json: unknown;
  readonly status: number;
  readonly failure?: GenerationError;
  readonly isLoading?: boolean;
}

/** HTTP to one model server: its key, the idle limit, and errors that are fit to show. */
export class Server {
  readonly root: string;
  readonly api: string;
  /** Anthropic's protocol wants a version, and its key in a header of its own. */
  speaksAnthropic: boolean;
  readonly #model: string;
  readonly #url: URL;
  readonly #opener: Caller;
  readonly #env: Environment;
  readonly #idleSeconds: number;
  #keyVariables: readonly string[];
  #key: Key | undefined;

  constructor({ url, root, api }: Address, { run, settings }: OpenOptions) {
    this.root = root;
    this.api = api;
    this.#model = settings.name;
    this.#url = url;
    this.#opener = run;
    this.#env = environmentOf(settings);
    this.#idleSeconds = settings.idleTimeoutSeconds ?? DEFAULT_IDLE_TIMEOUT_SECONDS;
    this.#keyVariables = keyVariables(url, settings.provider, this.#env);
    this.#key = firstKey(this.#keyVariables, this.#env);
    this.speaksAnthropic = settings.provider === "anthropic" || url.hostname === "api.anthropic.com";
  }

  /** Asks for something that the server may not offer: a GET, or a POST of `body`. Throws only if it is unreachable. */
  async ask(url: string, body?: object, given: Partial<Caller> = {}): Promise<Answer> {
    const { signal = this.#opener.signal, emit = this.#opener.emit } = given;
    const deadline = Date.now() + this.#idleSeconds * 1000;
    for (let waited = false;; waited = true) {
      const answer = await withRetries({ signal, emit }, () => this.#askOnce(url, body, signal), CONNECT_TRIES);
      if (!answer.isLoading) return answer;
      if (Date.now() > deadline) throw answer.failure;
      if (!waited) emit({ type: "warning", message: `Waiting for ${this.root} to load its model.` });
      await pause(LOADING_POLL_MS, signal);
    }
  }

  /** Posts `body` and reads each JSON value of the answer, be it server-sent events, JSON lines or one document. */
  async *stream(
    url: string,
    body: object,
    signal: AbortSignal,
    read: (value: unknown) => Chunk,
  ): AsyncGenerator<Chunk> {
    using idle = new IdleTimer(this.#idleSeconds * 1000);
    const hasTools = valueAt(body, "tools") !== undefined;
    const chunkOf = (value: unknown): Chunk => {
      if (valueAt(value, "error")) throw this.#failure(JSON.stringify(value), undefined, hasTools);
      const chunk = read(value);
      // Keep-alives and empty events are no sign of a model at work.
      if (chunk.text || chunk.reasoning || chunk.calls?.length) idle.touch();
      return chunk;
    };
    let began = false;
    try {
      const response = await this.#send(url, body, AbortSignal.any([signal, idle.signal]));
      if (!response.ok) throw this.#failure(await response.text(), response, hasTools);
      let unread = "";
      for await (const line of linesOf(response)) {
        const data = line.replace(/^data: ?/, "");
        const value = data === "[DONE]" ? DONE : parseJson(data);
        if (value !== DONE && typeof value !== "object") {
          if (!began && !/^(:|event:|id:|retry:)/.test(line)) unread = (unread + line).slice(0, LONGEST_LINE);
          continue;
        }
        began = true;
        yield chunkOf(value);
        if (value === DONE) return;
      }
      if (!began && unread.trim()) {
        yield chunkOf(parseJson(unread) ?? { error: `not a model's reply: ${unread}` });
      }
    } catch (error) {
      const failure = this.#explain(error, idle, signal);
      // A connection lost in mid-reply leaves a stream without its terminal marker: a cut-off reply.
      if (!began || !(failure instanceof TransientError) || failure === error) throw failure;
    }
  }

  async #askOnce(url: string, body: object | undefined, signal: AbortSignal): Promise<Answer> {
    using idle = new IdleTimer(this.#idleSeconds * 1000);
    try {
      const response = await this.#send(url, body, AbortSignal.any([signal, idle.signal]));
      const text = await response.text();
      const json = parseJson(text);
      if (response.ok && !valueAt(json, "error")) return { json, status: response.status };
      const isLoading = response.status === 503 && /loading/i.test(text);
      return { json: undefined, status: response.status, failure: this.#failure(text, response), isLoading };
    } catch (error) {
      throw this.#explain(error, idle, signal);
    }
  }

  async #send(url: string, body: object | undefined, signal: AbortSignal): Promise<Response> {
    const response = await systemFetch(url, {
      method: body ? "POST" : "GET",
      // Half of a surrogate pair, left by cutting a text, makes a server reject the whole request.
      body: body && JSON.stringify(body, (_, value) => typeof value === "string" ? value.toWellFormed() : value),
      headers: this.#headers(),
      // A redirect would take the key and the user's code to an address that they did not name.
      redirect: "manual",
      signal,
    });
    if (response.status !== 401 || this.#key) return response;
    this.#keyVariables = [...new Set([...selfHostedKeyVariables(response.headers), ...this.#keyVariables])];
    this.#key = firstKey(this.#keyVariables, this.#env);
    if (!this.#key) return response;
    await response.body?.cancel();
    return await this.#send(url, body, signal);
  }

  #headers(): Headers {
    const headers = new Headers({ "content-type": "application/json" });
    const { username, password } = this.#url;
    if (username) headers.set("authorization", `Basic ${btoa(unescape(`${username}:${password}`))}`);
    if (this.speaksAnthropic) headers.set("anthropic-version", "2023-06-01");
    if (!this.#key) return headers;
    if (this.speaksAnthropic && this.#key.variable !== "ANTHROPIC_AUTH_TOKEN") {
      headers.set("x-api-key", this.#key.value);
    } else headers.set("authorization", `Bearer ${this.#key.value}`);
    return headers;
  }

  #failure(text: string, response?: Response, hasTools?: boolean): GenerationError {
    const key = this.#key;
    return errorFor({
      server: this.root,
      model: this.#model,
      body: key ? text.replaceAll(key.value, `[${key.variable}]`) : text,
      response,
      hasTools,
      keyHint: key ? `Check the key in ${key.variable}.` : `Put the server's key in ${this.#keyVariables[0]}.`,
    });
  }

  #explain(error: unknown, idle: IdleTimer, signal: AbortSignal): unknown {
    throwIfInterrupted(signal);
    if (idle.signal.aborted) {
      return new GenerationError(
        `For ${this.#model}, the model server at ${this.root} sent nothing for ${this.#idleSeconds} s, ` +
          "the limit set by --idle-timeout.",
        { hint: "Raise --idle-timeout if the model is only slow; otherwise restart the server." },
      );
    }
    if (!(error instanceof TypeError)) return error;
    return new TransientError(`Could not reach the model server at ${this.root}: ${networkProblem(error)}`, {
      hint: `Start the server of ${this.#model}, or correct --base-url.`,
    });
  }
}

async function* linesOf(response: Response): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const bytes of response.body ?? []) {
    const lines = (rest + decoder.decode(bytes, { stream: true })).split(/\r?\n/);
    rest = lines.pop()!.slice(0, LONGEST_LINE);
    yield* lines;
  }
  yield rest;
}
