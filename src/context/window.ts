// A conversation with tools that never outgrows the budget. It only grows at its end, so that a server's cache serves
// each step, until it is full. Then it is rebuilt with room to spare: old steps become a line for each call.
import { UsageError } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import type { BudgetConfig } from "../core/limits.ts";
import { clip, paragraphs, section } from "../core/prompt-text.ts";
import { plural } from "../core/text.ts";
import { countTokens, truncateToTokens } from "../core/tokens.ts";
import { type FittedPrompt, type Prompt, tokensOfMessage } from "../models/fit-prompt.ts";
import type { Message, ToolResult } from "../models/types.ts";

/** What the conversation starts with. All but `files`, `preface` and `standing` always stays whole. */
export interface Opening extends Pick<Prompt, "tools" | "request"> {
  readonly instructions: string;
  readonly notes: string;
  readonly task: string;
  /** The retrieved code, best first. */
  readonly files: NonNullable<Prompt["files"]>;
  readonly filesHeading: string;
  /** What retrieval says above the code. It shrinks as the code does. */
  readonly preface: string;
  /** What must not be lost of the work so far, in about this share of its usual room. */
  standing(scale: number): string;
}

export interface Step {
  readonly reply: Message;
  readonly results: readonly ToolResult[];
  /** A line for each call. */
  readonly stubs: readonly string[];
}

interface Shape {
  /** Of the retrieved code. Its best file stays, unless this is 0. */
  readonly sources: number;
  /** Of the budget, for the steps that stay whole. The last always does, unless this is absent. */
  readonly recent?: number;
  readonly scale: number;
  /** Of the budget, for all of it. */
  readonly limit: number;
}

type Held = Step & { said: string };
type Fit = (prompt: Prompt, limit: number) => Promise<FittedPrompt | undefined>;

/** Tried in order. A full window would be rebuilt again at once, so the first few leave much of it free. */
const SHAPES: readonly Shape[] = [
  { sources: 1, recent: 0.2, scale: 1, limit: 0.7 },
  { sources: 1, recent: 0, scale: 1, limit: 0.7 },
  { sources: 0.5, recent: 0, scale: 1, limit: 0.7 },
  { sources: 0, recent: 0, scale: 1, limit: 0.8 },
  // Where the last reply itself is what takes the room, as with a long `Write`.
  { sources: 1, scale: 1, limit: 0.7 },
  { sources: 0, recent: 0, scale: 0.5, limit: 1 },
  ...[0.5, 0.2, 0.05].map((scale) => ({ sources: 0, scale, limit: 1 })),
];
const FIRST_SHAPES: readonly Shape[] = [
  ...[1, 0.7, 0.4].map((sources) => ({ sources, scale: 1, limit: 0.85 })),
  { sources: 0.4, scale: 1, limit: 1 },
];
const SHARES = { stubs: 0.08, lastAnswer: 0.3 } as const;
const MAX_STUBS = 60;

export class Window {
  #built: Prompt | undefined;
  #steps: Held[] = [];
  #stubs: string[] = [];
  #foldedCalls = 0;
  /** What was said while no step was held. */
  #said = "";

  /** `fit` gives the prompt as it is, if that takes at most `limit` tokens. */
  constructor(private readonly budget: BudgetConfig, private readonly fit: Fit, private readonly emit: Emit) {}

  add(step: Step): void {
    this.#steps.push({ ...step, said: "" });
  }

  /** Adds words of the user's, or ours, at the end. */
  say(text: string): void {
    const last = this.#steps.at(-1);
    if (last) last.said = paragraphs(last.said, text);
    else this.#said = paragraphs(this.#said, text);
  }

  /** Whether the model can still see this text, as an answer or in the opening. */
  shows(text: string): boolean {
    return this.#built?.parts.sources?.includes(text.trimEnd()) ||
      this.#steps.some(({ results, said }) => said.includes(text) || results.some(({ content }) => content === text));
  }

  /** The next prompt. `open` is asked only when the window is built, so what it gives may change at any time. */
  async next(open: () => Opening): Promise<FittedPrompt> {
    const built = this.#built;
    const grown = built && { ...built, request: paragraphs(built.request, this.#said), steps: messagesOf(this.#steps) };
    return (grown && await this.fit(grown, this.budget.promptTokens)) ?? await this.#rebuild(open());
  }

  async #rebuild(opening: Opening): Promise<FittedPrompt> {
    const { promptTokens } = this.budget;
    for (const shape of this.#built ? SHAPES : [...FIRST_SHAPES, ...SHAPES.slice(3)]) {
      const kept = this.#recent(shape);
      const folded = this.#steps.slice(0, this.#steps.length - kept.length);
      const stubs = [...this.#stubs, ...folded.flatMap((step) => step.stubs)];
      const calls = this.#foldedCalls + stubs.length - this.#stubs.length;
      const last = kept.length === 0 ? folded.at(-1) : undefined;
      const unread = paragraphs(...last ? [last.said, ...last.results.map(({ content }) => content)] : [this.#said]);
      const progress = paragraphs(
        section("Your calls so far:", lastLines(stubs, calls, promptTokens * SHARES.stubs * shape.scale)),
        opening.standing(shape.scale),
        kept.length === 0 && clip(unread, promptTokens * SHARES.lastAnswer * shape.scale),
      );
      const prompt = promptOf(opening, shape, progress);
      const fitted = await this.fit({ ...prompt, steps: messagesOf(kept) }, promptTokens * shape.limit);
      if (!fitted) continue;
      if (this.#built) this.emit({ type: "window.rebuilt", folded_steps: folded.length, kept_steps: kept.length });
      [this.#built, this.#steps, this.#said] = [prompt, kept, ""];
      [this.#stubs, this.#foldedCalls] = [stubs.slice(-MAX_STUBS), calls];
      return fitted;
    }
    throw new UsageError(
      `The task, the notes and the tools alone take more than the ${promptTokens} tokens of a prompt.`,
      {
        hint: "Shorten the task, raise --context-window, lower --reserved-tokens, or use --mode pipeline.",
      },
    );
  }

  #recent({ recent }: Shape): Held[] {
    if (recent === undefined) return [];
    let room = this.budget.promptTokens * recent;
    const tokensOf = (step: Held): number => messagesOf([step]).reduce((sum, one) => sum + tokensOfMessage(one), 0);
    const firstOut = this.#steps.findLastIndex((step) => (room -= tokensOf(step)) < 0);
    return this.#steps.slice(Math.min(firstOut + 1, this.#steps.length - 1));
  }
}

function promptOf(opening: Opening, shape: Shape, progress: string): Prompt {
  const { instructions, notes, task, tools, request } = opening;
  const all = opening.files.reduce((sum, { tokens }) => sum + tokens, 0);
  let room = shape.sources && Math.max(all * shape.sources, opening.files[0]?.tokens ?? 0);
  const files = opening.files.filter(({ tokens }) => tokens <= room && (room -= tokens) >= 0);
  const sources = paragraphs(
    truncateToTokens(opening.preface, countTokens(opening.preface) * shape.sources),
    section(opening.filesHeading, files.map(({ text }) => text).join("\n")),
  );
  return {
    parts: { instructions, project_notes: notes, task, sources, previous_attempt: progress },
    files,
    tools,
    request,
  };
}

function messagesOf(steps: readonly Held[]): Message[] {
  return steps.flatMap(({ reply, results, said }): Message[] => [
    reply,
    results.length > 0
      ? { role: "user", content: said, toolResults: results }
      : { role: "user", content: said || "Go on." },
  ]);
}

function lastLines(lines: readonly string[], total: number, tokens: number): string {
  const kept = lines.slice(lines.findLastIndex((line) => (tokens -= countTokens(line) + 1) < 0) + 1).slice(-MAX_STUBS);
  return [...total > kept.length ? [`(${plural(total - kept.length, "earlier call")})`] : [], ...kept].join("\n");
}
