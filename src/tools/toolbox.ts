// Carries out a model's calls: each is checked, announced, bounded and answered, whatever it asks.
import { InterruptedError } from "../core/errors.ts";
import type { ToolStatus } from "../core/agent-events.ts";
import { oneLine } from "../core/format.ts";
import { clip } from "../core/prompt-text.ts";
import { newId } from "../core/run-context.ts";
import { countTokens } from "../core/tokens.ts";
import { Refusal } from "../edits/refusal.ts";
import type { ToolCall, ToolSpec } from "../models/types.ts";
import { specOf, understand } from "./arguments.ts";
import type { Answer, Site, Tool } from "./tool.ts";

export interface Handled extends Answer {
  readonly call: ToolCall;
  /** Its arguments as they were understood. */
  readonly given: ToolCall["arguments"];
  readonly status: ToolStatus;
  /** The tool and what it was called on, on one line. */
  readonly title: string;
}

// deno-lint-ignore no-explicit-any
export type AnyTool<Where> = Tool<Where, any>;

/** Of the prompt's budget, for one answer and for all those of one reply. */
const SHARES = { answer: 0.16, reply: 0.3 } as const;
const LEAST_ROOM = 150;
const MAX_SUBJECT_CHARS = 120;
export const MAX_CALLS_IN_A_REPLY: number = 64;

const STOPPED = { text: "The user stopped this call.", summary: "stopped", status: "stopped" } as const;

export class Toolbox<Where extends Site & { room: number }> {
  readonly specs: readonly ToolSpec[];
  readonly #room: number;

  /** `appetite` is the most that the model can use of one answer. */
  constructor(
    private readonly tools: readonly AnyTool<Where>[],
    private readonly site: Where,
    private readonly promptTokens: number,
    appetite: number,
  ) {
    this.specs = tools.map(specOf);
    this.#room = Math.min(appetite, Math.floor(promptTokens * SHARES.answer));
  }

  /** In order, each passing `amend` before the next. Once the run's signal has aborted, the remaining calls are answered as stopped. */
  async handleAll(
    calls: readonly ToolCall[],
    callId: string,
    amend = (handled: Handled): Handled => handled,
  ): Promise<Handled[]> {
    const all: Handled[] = [];
    let left = Math.floor(this.promptTokens * SHARES.reply);
    for (const [at, call] of calls.entries()) {
      const needed = LEAST_ROOM * (calls.length - at - 1);
      this.site.room = Math.max(LEAST_ROOM, Math.min(this.#room, left - needed));
      const handled = await this.#handle(call, callId);
      left -= countTokens(handled.text);
      all.push(amend(handled));
    }
    return all;
  }

  async #handle(call: ToolCall, call_id: string): Promise<Handled> {
    const { emit } = this.site.run;
    const understood = understand(call, this.tools);
    const { tool, given = call.arguments } = "tool" in understood ? understood : { tool: undefined };
    const [first] = Object.values(given);
    const subject = typeof first === "string" ? oneLine(first, MAX_SUBJECT_CHARS) : "";
    const about = { tool_id: newId(), name: tool?.name ?? oneLine(call.name, 40), subject };
    emit({ type: "tool.started", ...about, call_id, arguments: given });
    const started = performance.now();
    const answer = "tool" in understood
      ? await this.#run(understood.tool, given)
      : { text: understood.lesson, summary: firstSentence(understood.lesson), status: "invalid" as const };
    const { status, summary } = answer;
    const text = clip(this.site.run.gate?.clean(answer.text) ?? answer.text, this.site.room);
    const duration_ms = Math.round(performance.now() - started);
    emit({ type: "tool.completed", ...about, status, summary, output: text, duration_ms });
    return { ...answer, text, call, given, title: `${about.name} ${subject}`.trim() };
  }

  async #run(tool: AnyTool<Where>, given: unknown): Promise<Answer & { status: ToolStatus }> {
    if (this.site.run.signal.aborted) return STOPPED;
    try {
      const answer = await tool.run(given, this.site);
      for (const { path, line } of answer.quoted ?? []) this.site.noteShown(path, [line, line], Infinity);
      return { ...answer, status: answer.failed ? "failed" : "done" };
    } catch (error) {
      if (error instanceof InterruptedError) return STOPPED;
      // The model's shell may have left a file in any state.
      const isOfFiles = error instanceof Error && "code" in error && /^E[A-Z]+$/.test(String(error.code));
      if (!(error instanceof Refusal) && !isOfFiles) throw error;
      const text = error.message.replaceAll(`${this.site.root}/`, "");
      return { text, summary: firstSentence(text), status: "failed" };
    }
  }
}

function firstSentence(text: string): string {
  return oneLine(text.split(/\n|(?<=\.) (?=[A-Z])/)[0], 100);
}
