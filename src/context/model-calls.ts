// The model calls of planning and recovery, and what each prompt of a task must be told of both.
import { CraError, InterruptedError } from "../core/errors.ts";
import { paragraphs, section, shorten } from "../core/prompt-text.ts";
import type { RunContext } from "../core/run-context.ts";
import { fitPrompt, type Prompt } from "../models/fit-prompt.ts";
import { parseJson } from "../models/json.ts";
import type { GenerateRequest, Model, Reply, Usage } from "../models/types.ts";
import type { TaskContext } from "./task-context.ts";

type Call = Pick<GenerateRequest, "purpose" | "schema" | "seed" | "temperature"> & { readonly maxTokens?: number };

const EXPLANATION_TOKENS = 120;
const REFUSAL = /UNKNOWN|\b([Ss]orry|I('m| am) (unable|not)|I (can(no|')t|could not|do(n't| not)))\b/;

export class Counsel {
  readonly #run: RunContext;
  readonly #context: TaskContext;
  #usage: Usage = { prompt: 0, completion: 0 };

  constructor(run: RunContext, context: TaskContext) {
    this.#run = run;
    this.#context = context;
  }

  get usage(): Usage {
    return this.#usage;
  }

  /** The object in the model's reply, or undefined if there is none. */
  async askForObject(model: Model, prompt: Prompt, call: Call): Promise<unknown> {
    const answer = withoutReasoning((await this.#ask(model, prompt, call)).text);
    // A reply that was cut off still holds the keys before its last.
    const lastKey = [...answer.matchAll(/,\s*"\w+"\s*:/g)].at(-1)?.index;
    const readings = [answer.slice(0, answer.lastIndexOf("}") + 1), `${answer.slice(0, lastKey)}}`];
    // Without a constraint, a model may put prose with braces of its own before the object.
    for (const { index } of answer.matchAll(/\{\s*"/g)) {
      const object = readings.map((text) => parseJson(text.slice(index))).find(Boolean);
      if (object) return object;
    }
    return undefined;
  }

  async explain(model: Model, concept: string): Promise<string | undefined> {
    const prompt = {
      parts: { instructions: "You explain terms of software engineering in at most three sentences." },
      request: `Explain: ${concept}\nIf only one particular project could tell that, answer with only UNKNOWN.`,
    };
    const reply = await this.#ask(model, prompt, { purpose: "explain", maxTokens: EXPLANATION_TOKENS }).catch(
      ownFailure,
    );
    const text = typeof reply === "string" ? "" : withoutReasoning(reply.text).replace(/\s+/g, " ").trim();
    return text && !REFUSAL.test(text) ? shorten(text, EXPLANATION_TOKENS * 5) : undefined;
  }

  async #ask(model: Model, prompt: Prompt, { maxTokens = Infinity, ...call }: Call): Promise<Reply> {
    const { budget } = this.#context.request;
    const { messages, budget: spent } = await fitPrompt(model, budget, prompt);
    this.#run.emit({ type: "prompt.fitted", purpose: call.purpose, ...spent });
    const reply = await model.generate({ ...call, messages, maxTokens: Math.min(maxTokens, budget.reservedTokens) });
    this.#usage = addUsage(this.#usage, reply.usage);
    return reply;
  }
}

export function addUsage(a: Usage, b: Usage): Usage {
  return { prompt: a.prompt + b.prompt, completion: a.completion + b.completion };
}

/** The message of a failure that concerns one call and need not end the run. */
export function ownFailure(error: unknown): string {
  if (!(error instanceof CraError) || error instanceof InterruptedError) throw error;
  return error.message;
}

export function taskSection({ request, answers }: TaskContext): string {
  return paragraphs(section("Task:", request.task), section("The user adds:", bullets(answers)));
}

export function gapsSection(gaps: readonly string[]): string {
  return section("Open gaps. These were looked for and are not shown, so assume nothing about them:", bullets(gaps));
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

function withoutReasoning(reply: string): string {
  return reply.split("</think>").at(-1)!;
}
