// The one way from "I lack something" to a wider context or a question for the user, for a quorum and a solve alike.
import type { AskUser } from "../../core/ask-user.ts";
import type { EventOf } from "../../core/events.ts";
import type {
  ContextRequest,
  Escalation,
  EscalationCause,
  RecoveryTrigger,
  RequestOutcome,
} from "../../core/recovery-events.ts";
import type { RunContext } from "../../core/run-context.ts";
import type { Pin } from "../../retrieval/pins.ts";
import { showsSpan } from "../../retrieval/widen.ts";
import type { TaskContext } from "../task-context.ts";
import { describeTries, escalationOf } from "./escalation.ts";
import { Langextract } from "./feedback/langextract.ts";
import { parseProse, proseOf, requestsOf, saysTaskIsUnclear, textsToFind } from "./feedback/parse.ts";
import { gather, type Gathered, type Need, requestOutcome, tokensAdded } from "./gather/gather.ts";
import { isUnseen, locate } from "./gather/locate.ts";
import { Search } from "./gather/search.ts";
import { Ledger } from "./ledger.ts";
import { Lookup } from "./lookup.ts";
import { isRepeat } from "./repeats.ts";
import type { Feedback, RecoverySettings } from "./types.ts";

export interface RecoveryOptions extends RecoverySettings {
  readonly askUser?: AskUser;
  /** A model's few words on a concept that the repository lacks, if it has any. */
  explain?(concept: string): Promise<string | undefined>;
}

export type Recovered =
  /** The prompt has something new. */
  | { readonly kind: "retry" }
  /** The feedback names no file, symbol, test or topic. */
  | { readonly kind: "nothing_asked" }
  | { readonly kind: "escalate"; readonly escalation: Escalation };

/** `retry`: the user has added to the prompt. */
export type Settled = "retry" | "continue" | "stop" | "unanswered";

type Report = EventOf<"recovery.completed">;
type Parsed = Pick<EventOf<"recovery.started">, "requests" | "parser"> & Pick<Report, "parse_ms"> & { lookup: Lookup };

const MAX_TOKENS_EACH = 4_500;
const MAX_TOKENS_IN_ALL = 50_000;
/** Of a context that is full, this much may be displaced. */
const DISPLACED_SHARE = 0.6;
const MAX_HINT_LENGTH = 500;
const CANDIDATES_EACH = 4;

export class Recovery {
  readonly ledger: Ledger = new Ledger();
  readonly #service: Langextract | undefined;
  readonly #earlier: Gathered[] = [];
  readonly #shown: Pin[] = [];
  #round = 0;
  #tokens = 0;
  /** How many of a model's requests have been recovered. */
  #filled = 0;

  constructor(
    private readonly run: RunContext,
    private readonly context: TaskContext,
    private readonly options: RecoveryOptions = {},
  ) {
    this.#service = options.langextractUrl ? new Langextract(run, options.langextractUrl) : undefined;
  }

  /** All that recovery has put into the context. */
  get pins(): readonly Pin[] {
    return this.#shown;
  }

  /** Meets the request that the session holds. With no retry left, it only finds out what to tell the user. */
  async recover(trigger: RecoveryTrigger, mayRetry: boolean): Promise<Recovered> {
    const started = performance.now();
    const byModel = trigger !== "test_failure";
    const feedback = await this.context.session.get<Feedback>("refinement_request") ?? {};
    const hints = await this.#hints(feedback);
    const { requests, parser, lookup, parse_ms } = await this.#parse(feedback, hints, byModel);
    const unclear = saysTaskIsUnclear(feedback);
    if (requests.length === 0 && !unclear) return { kind: "nothing_asked" };
    const round = ++this.#round;
    this.run.emit({ type: "recovery.started", trigger, round, parser, requests });

    const needs = await this.#locate(requests, lookup, hints, feedback);
    const repeats = needs.filter((need) => byModel && isRepeat(need, this.#earlier));
    const halt = unclear ? "unclear_task" : repeats.length > 0 ? "repeated_need" : mayRetry ? null : "retries_used_up";
    const deferred = halt ? needs : byModel ? this.#beyondLimit(needs) : [];
    const { requests: met, tokens_added } = await this.#gather(needs.filter((one) => !deferred.includes(one)), byModel);
    const found = [...met, ...deferred.map((need) => untried(need, repeats))];
    const duration_ms = Math.round(performance.now() - started);
    const outcomes = await this.#explain(found);
    this.ledger.record(outcomes, byModel);

    const recovered = outcomes.some(({ status }) => status === "recovered");
    const hasNews = recovered || outcomes.some(({ status }) => status === "explained");
    const inVain = deferred.length > 0 ? "gaps_used_up" : "nothing_new";
    const cause = byModel ? halt ?? (hasNews ? null : inVain) : null;
    const report = { trigger, round, recovered, requests: outcomes, tokens_added, parse_ms, duration_ms };
    this.run.emit({ type: "recovery.completed", ...report, escalation: cause });
    if (!cause) return { kind: "retry" };
    const candidates = needs.flatMap(({ located }) => located.hits.slice(0, CANDIDATES_EACH));
    const paths = candidates.map(({ source }) => source.path);
    return { kind: "escalate", escalation: this.describe(cause, feedback.reason ?? "", paths, outcomes) };
  }

  /** What to tell the user of an impasse. */
  describe(
    cause: EscalationCause,
    reason: string,
    likely: readonly string[] = [],
    latest: readonly RequestOutcome[] = [],
  ): Escalation {
    const ranked = this.context.current.ranking.slice(0, 2 * CANDIDATES_EACH).map(({ path }) => path);
    const candidates = (likely.length > 0 ? likely : ranked).filter((path) => !this.#isShownWhole(path));
    const missing = [...new Set([...latest.map(({ target }) => target), ...this.ledger.unmet])];
    return escalationOf({ cause, missing, tried: describeTries(this.ledger.history), candidates }, reason);
  }

  /** Puts an escalation to the user, and adds what they give to the context. */
  async escalate(trigger: RecoveryTrigger, escalation: Escalation): Promise<Settled> {
    const { emit } = this.run;
    emit({ type: "escalation.raised", trigger, ...escalation });
    const answer = await this.options.askUser?.escalate?.(escalation) ?? { action: "unanswered" as const };
    emit({ type: "escalation.settled", action: answer.action });
    if (answer.action === "answer") await this.context.addAnswer(answer.text);
    else if (answer.action === "files") {
      const problems = await this.context.change({ pin: answer.files });
      for (const message of problems) emit({ type: "warning", message });
      if (problems.length === answer.files.length) return await this.escalate(trigger, escalation);
      this.#shown.push(...(await this.context.pins()).filter(({ span }) => !span));
    } else return answer.action;
    this.ledger.closeGaps();
    return "retry";
  }

  async #hints(feedback: Feedback): Promise<string> {
    const { failure = "" } = await this.context.session.get<{ failure?: string }>("attempt_summary") ?? {};
    return [feedback.reason ?? "", this.context.request.task, failure].map((text) => text.slice(0, MAX_HINT_LENGTH))
      .join("\n");
  }

  async #parse(feedback: Feedback, hints: string, byModel: boolean): Promise<Parsed> {
    const knowledge = await this.context.knowledge();
    await knowledge.files();
    const started = performance.now();
    const prose = byModel ? proseOf(feedback) : "";
    const served = await this.#service?.analyse(prose, this.context.request.task) ?? [];
    const lookup = await Lookup.of(knowledge, [...textsToFind(feedback), ...served.map(({ target }) => target), hints]);
    const inWords = served.length > 0 ? served : parseProse(feedback, lookup, (path) => this.#isShownWhole(path));
    const requests = requestsOf(feedback, inWords, lookup, this.run.limits.max_gaps_per_run);
    const parser = served.length > 0 ? "langextract" : "built-in";
    return { requests, parser, lookup, parse_ms: Math.round(performance.now() - started) };
  }

  async #locate(
    requests: readonly ContextRequest[],
    lookup: Lookup,
    hints: string,
    { lines }: Feedback,
  ): Promise<Need[]> {
    const { current: shown, dropped: excluded } = this.context;
    const search = await Search.open(lookup, { shown, excluded, hints });
    const earlier = [...new Set(this.#earlier.flatMap(({ pins }) => pins.map(({ path }) => path)))];
    const ground = { lookup, search, shown, lines, earlier, domains: this.options.domains };
    const needs: Need[] = [];
    for (const request of requests) needs.push({ request, located: await locate(request, ground) });
    return needs;
  }

  /** Only a need that would add to the context counts against `max_gaps_per_run`. */
  #beyondLimit(needs: readonly Need[]): Need[] {
    return needs.filter(({ located }) => located.places.some((place) => isUnseen(place, this.context.current)))
      .slice(Math.max(0, this.run.limits.max_gaps_per_run - this.#filled));
  }

  async #gather(needs: readonly Need[], byModel: boolean): Promise<Pick<Report, "requests" | "tokens_added">> {
    const { current: before, room } = this.context;
    const free = Math.max(room - before.used, room * DISPLACED_SHARE);
    const gathered = gather(needs, Math.min(free, MAX_TOKENS_EACH, MAX_TOKENS_IN_ALL - this.#tokens), before);
    const pins = gathered.flatMap((need) => need.pins);
    if (pins.some(({ path, span }) => !showsSpan(before, path, span!))) await this.context.widen(pins);
    const after = this.context.current;
    const tokens_added = tokensAdded(gathered, before, after);
    this.#tokens += tokens_added;
    this.#shown.push(...pins);
    const outcomes = gathered.map((need) => requestOutcome(need, before, after));
    if (byModel) {
      this.#earlier.push(...gathered);
      this.#filled += outcomes.filter(({ status }) => status === "recovered").length;
    }
    return { requests: outcomes, tokens_added };
  }

  async #explain(outcomes: readonly RequestOutcome[]): Promise<RequestOutcome[]> {
    const explained: RequestOutcome[] = [];
    for (const outcome of outcomes) {
      const { kind, status, target } = outcome;
      // What a name or a file of this project holds, a model could only make up.
      const isTopic = kind === "concept" && status === "not_found" && /\s/.test(target);
      const explanation = isTopic && await this.options.explain?.(target);
      explained.push(explanation ? this.ledger.explain(outcome, explanation) : outcome);
    }
    return explained;
  }

  #isShownWhole(mention: string): boolean {
    return this.context.current.files.some(({ path, isWhole }) => isWhole && `/${path}`.endsWith(`/${mention}`));
  }
}

function untried(need: Need, repeats: readonly Need[]): RequestOutcome {
  return repeats.includes(need)
    ? { ...need.request, status: "repeated", files: [], detail: "asked for before" }
    : { ...need.request, status: "not_tried", files: [], detail: "not looked for" };
}
