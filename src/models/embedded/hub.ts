// Lists and downloads a model's files from Hugging Face, or from the mirror that HF_ENDPOINT names.
import { listFiles } from "@huggingface/hub";
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { basename, join } from "node:path";
import { CraError, GenerationError, throwIfInterrupted } from "../../core/errors.ts";
import { exists, ifExists, removeIfExists } from "../../core/files.ts";
import type { RunContext } from "../../core/run-context.ts";
import { TransientError } from "../errors.ts";
import { IdleTimer, networkProblem, systemFetch } from "../network.ts";
import { retryAfter, withRetries } from "../retry.ts";
import type { Environment } from "../types.ts";
import { byteProgress } from "./progress.ts";

/** A mirror may fetch a whole file before it sends the first byte. */
const IDLE_MS = 300_000;

export interface HubFile {
  readonly repo: string;
  readonly path: string;
  readonly size: number;
  /** The hub gives this for large files only. */
  readonly sha256?: string;
}

export class Hub {
  readonly host: string;
  readonly #endpoint: string;
  readonly #headers: Record<string, string>;

  constructor(private readonly run: RunContext, env: Environment) {
    const token = env("HF_TOKEN")?.replace(/[^ -~]/g, "");
    this.#endpoint = (env("HF_ENDPOINT") ?? "https://huggingface.co").replace(/\/+$/, "");
    this.host = URL.parse(this.#endpoint)?.host ?? "HF_ENDPOINT";
    // Byte ranges count stored bytes, so nothing may be compressed on the way.
    this.#headers = { "accept-encoding": "identity", ...token ? { authorization: `Bearer ${token}` } : {} };
  }

  /** Undefined where the repository does not exist or is closed to this user: the hub does not tell which. */
  async list(repo: string): Promise<HubFile[] | undefined> {
    // The token goes with every page, so a link to the next one may change the query, but not the host.
    const fetch = (url: unknown): Promise<Response> =>
      withRetries(this.run, () => this.#get(`api/models/${repo}/tree/main${new URL(`${url}`).search}`, {}, pageOf), 3);
    const entries = await Array.fromAsync(listFiles({ repo: { type: "model", name: repo }, recursive: true, fetch }))
      .catch((error) => error instanceof CraError ? Promise.reject(error) : undefined);
    return entries?.filter(({ type }) => type === "file")
      .map(({ path, size, lfs }) => ({ repo, path, size, sha256: lfs?.oid?.match(/^[0-9a-f]{64}$/)?.[0] }));
  }

  /** Fetches what `folder` lacks of these files, going on from where an earlier run stopped. */
  async download(files: readonly HubFile[], folder: string): Promise<void> {
    for (const file of files) {
      const target = join(folder, basename(file.path));
      if (await exists(target)) continue;
      const partial = partialPath(file, folder);
      // A try that brought some bytes is progress, however often the connection drops.
      while (await sizeOf(partial) < file.size) await withRetries(this.run, () => this.#fetchRest(file, partial));
      if (await sizeOf(partial) > file.size || (file.sha256 && await this.#digest(partial) !== file.sha256)) {
        await removeIfExists(partial);
        throw new GenerationError(`The download of ${file.path} does not match its checksum, and was discarded.`, {
          hint: "Run the command again to download it anew.",
        });
      }
      await Deno.rename(partial, target);
    }
  }

  async #fetchRest(file: HubFile, partial: string): Promise<void> {
    const had = await sizeOf(partial);
    const path = `${file.repo}/resolve/main/${file.path.split("/").map(encodeURIComponent).join("/")}`;
    const failure = await this.#get(path, had ? { range: `bytes=${had}-` } : {}, async (response, idle) => {
      if (!response.ok) {
        await response.body?.cancel();
        throw new GenerationError(`${this.host} answered ${response.status} for ${file.repo}/${file.path}.`, {
          hint: "If the model is gated, accept its terms there and set HF_TOKEN.",
        });
      }
      const resumed = response.status === 206;
      const label = `Downloading ${basename(file.path)}`;
      const advance = byteProgress(this.run.emit, label, file.size, resumed ? had : 0);
      await using output = await open(partial, resumed ? "a" : "w");
      for await (const bytes of response.body ?? []) {
        idle.touch();
        await output.writeFile(bytes);
        if (file.sha256) advance(bytes.length);
      }
    }).catch((error) => error instanceof TransientError ? error : Promise.reject(error));
    if (await sizeOf(partial) <= had) {
      throw failure ?? new TransientError(`${this.host} sent only part of ${file.path}`);
    }
  }

  async #get<T>(path: string, headers: object, use: (response: Response, idle: IdleTimer) => Promise<T>): Promise<T> {
    using idle = new IdleTimer(IDLE_MS);
    const hint = "Check the connection, or HF_ENDPOINT if it is set. A download goes on from where it stopped.";
    try {
      const signal = AbortSignal.any([this.run.signal, idle.signal]);
      const response = await systemFetch(`${this.#endpoint}/${path}`, {
        headers: { ...this.#headers, ...headers },
        signal,
      });
      if (response.status !== 429 && response.status < 500) return await use(response, idle);
      await response.body?.cancel();
      throw new TransientError(`${this.host} answered ${response.status}`, { hint }, retryAfter(response.headers));
    } catch (error) {
      throwIfInterrupted(this.run.signal);
      if (!(error instanceof TypeError) && !idle.signal.aborted) throw error;
      const problem = idle.signal.aborted ? "it sent nothing for five minutes" : networkProblem(error);
      throw new TransientError(`Could not download from ${this.host}: ${problem}`, { hint });
    }
  }

  async #digest(path: string): Promise<string> {
    const hash = createHash("sha256");
    for await (const bytes of createReadStream(path, { highWaterMark: 1 << 22 })) {
      throwIfInterrupted(this.run.signal);
      hash.update(bytes);
    }
    return hash.digest("hex");
  }
}

/** Read while a lost connection can be retried, and without the headers that the library would print as warnings. */
async function pageOf(page: Response): Promise<Response> {
  return new Response(await page.text(), { status: page.status, headers: { link: page.headers.get("link") ?? "" } });
}

/** How many bytes of these files `folder` still lacks. */
export async function missingBytes(files: readonly HubFile[], folder: string): Promise<number> {
  let missing = 0;
  for (const file of files) {
    if (await exists(join(folder, basename(file.path)))) continue;
    missing += file.size - await sizeOf(partialPath(file, folder));
  }
  return missing;
}

/** Named for its content, so that a file which changed on the hub is not joined to the start of the old one. */
function partialPath(file: HubFile, folder: string): string {
  return join(folder, `${basename(file.path)}.${file.sha256?.slice(0, 16) ?? file.size}.part`);
}

async function sizeOf(path: string): Promise<number> {
  return (await ifExists(Deno.stat(path)))?.size ?? 0;
}
