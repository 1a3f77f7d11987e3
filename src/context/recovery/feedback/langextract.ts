// The client of the optional langextract service. Whatever goes wrong with it, the built-in parser takes over.
import { messageOf, throwIfInterrupted } from "../../../core/errors.ts";
import type { ContextRequest } from "../../../core/recovery-events.ts";
import type { RunContext } from "../../../core/run-context.ts";
import { numberAt, textAt, valueAt } from "../../../models/json.ts";
import { networkProblem, systemFetch } from "../../../models/network.ts";
import { isPathLike } from "../words.ts";
import { MIN_CONFIDENCE } from "./parse.ts";

const HEALTH_TIMEOUT_MS = 2_000;
const ANALYSIS_TIMEOUT_MS = 10_000;
/** How long the circuit stays open after a failure. */
const COOLDOWN_MS = 60_000;

/** The reply's lists. Each item's name and score have two spellings. */
const LISTS = [
  { list: "concepts", names: ["concept", "text"], score: "score", kind: "concept", priority: "high" },
  { list: "themes", names: ["theme", "name"], score: "weight", kind: "concept", priority: "medium" },
  { list: "domains", names: ["domain", "name"], score: "confidence", kind: "concept", priority: "medium" },
  { list: "patterns", names: ["description", "pattern_type"], score: "strength", kind: "example", priority: "low" },
] as const;

export class Langextract {
  readonly #url: string;
  #healthy = false;
  #failedAt: number | undefined;

  constructor(private readonly run: RunContext, url: string, private readonly now: () => number = Date.now) {
    this.#url = url.replace(/\/+$/, "");
  }

  /** Empty where the service finds nothing, fails, or failed a short while ago. */
  async analyse(content: string, context: string): Promise<ContextRequest[]> {
    if (!content || this.now() < (this.#failedAt ?? -Infinity) + COOLDOWN_MS) return [];
    try {
      if (!this.#healthy) await this.#send("/health", HEALTH_TIMEOUT_MS);
      this.#healthy = true;
      const texts = { content, context };
      const body = JSON.stringify({
        ...this.run.gate?.cleanAll(texts) ?? texts,
        language: "en",
        min_confidence: MIN_CONFIDENCE,
      });
      return readAnalysis(JSON.parse(await this.#send("/analyze/semantic", ANALYSIS_TIMEOUT_MS, body)), content);
    } catch (error) {
      throwIfInterrupted(this.run.signal);
      this.#trip(error instanceof TypeError ? networkProblem(error) : messageOf(error));
      return [];
    }
  }

  #trip(problem: string): void {
    const message = `The service at LANGEXTRACT_SERVICE_URL failed (${problem}), so the built-in parser is used.`;
    if (this.#failedAt === undefined) this.run.emit({ type: "warning", message });
    this.#healthy = false;
    this.#failedAt = this.now();
  }

  async #send(path: string, timeoutMs: number, body?: string): Promise<string> {
    const response = await systemFetch(this.#url + path, {
      ...body && { method: "POST", body, headers: { "content-type": "application/json" } },
      redirect: "error",
      signal: AbortSignal.any([this.run.signal, AbortSignal.timeout(timeoutMs)]),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} answered with status ${response.status}`);
    return text;
  }
}

function readAnalysis(reply: unknown, quote: string): ContextRequest[] {
  if (typeof reply !== "object" || reply === null || Array.isArray(reply)) throw new Error("its reply is no object");
  return LISTS.flatMap(({ list, names, score, kind, priority }) => {
    const items = valueAt(reply, list) ?? [];
    if (!Array.isArray(items)) throw new Error(`its ${list} are no list`);
    return items.map((item): ContextRequest => {
      const target = (textAt(item, names[0]) ?? textAt(item, names[1]))?.trim();
      const confidence = numberAt(item, score) ?? numberAt(item, "confidence") ?? NaN;
      if (!target || !(confidence >= 0 && confidence <= 1)) throw new Error(`one of its ${list} lacks a name or score`);
      return { kind: isPathLike(target) ? "file" : kind, target, priority, confidence, quote };
    });
  }).filter(({ confidence }) => confidence >= MIN_CONFIDENCE);
}
