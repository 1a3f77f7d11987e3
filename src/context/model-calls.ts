import type { BudgetConfig } from "../core/limits.ts";
import { newId, type RunContext } from "../core/run-context.ts";
import { fitPrompt, type FittedPrompt, type Prompt } from "../models/fit-prompt.ts";
import { lentTo } from "../models/open.ts";
import type { GenerateRequest, Model, Reply, Usage } from "../models/types.ts";

export type CallSettings = Omit<GenerateRequest, "messages" | "prefill" | "tools" | "maxTokens"> & {
  readonly callId?: string;
  /** Lowers the cap on the reply from the reserved tokens. */
  readonly maxTokens?: number;
};

/** Every call that one task makes to a model: within the budget, reported, and counted. */
export class ModelCalls {
  #usage: Usage = { prompt: 0, completion: 0 };

  constructor(private readonly run: RunContext, readonly budget: BudgetConfig) {}

  get usage(): Usage {
    return this.#usage;
  }

  async fitAndSend(model: Model, prompt: Prompt, call: CallSettings): Promise<Reply> {
    return await this.send(model, await fitPrompt(model, this.budget, prompt), call);
  }

  async send(model: Model, fitted: FittedPrompt, { callId = newId(), ...call }: CallSettings): Promise<Reply> {
    const [{ messages, prefill, budget, prompt: { tools } }, { signal, emit }] = [fitted, this.run];
    emit({ type: "prompt.fitted", call_id: callId, purpose: call.purpose, ...budget });
    const maxTokens = Math.min(call.maxTokens ?? Infinity, this.budget.reservedTokens);
    return this.#count(
      await model.generate({ ...call, messages, prefill, tools, maxTokens }, { signal, emit, callId }),
    );
  }

  /** The model for those who fit their own prompts, as retrieval's stages do. Its calls count too. */
  counting(model: Model): Model {
    const lent = lentTo(this.run, model);
    return { ...lent, generate: async (request, call) => this.#count(await lent.generate(request, call)) };
  }

  #count(reply: Reply): Reply {
    const { prompt, completion } = this.#usage;
    this.#usage = { prompt: prompt + reply.usage.prompt, completion: completion + reply.usage.completion };
    return reply;
  }
}
