import { allocateBudget, type BudgetAllocation, type ComponentName, type Priorities } from "../core/budget.ts";
import { UsageError } from "../core/errors.ts";
import type { PromptBudget, Tier } from "../core/events.ts";
import type { BudgetConfig } from "../core/limits.ts";
import { paragraphs } from "../core/prompt-text.ts";
import { countTokens } from "../core/tokens.ts";
import type { Message, Model, ToolSpec } from "./types.ts";

export interface Prompt {
  readonly parts: Readonly<Partial<Record<ComponentName, string>>>;
  /** The code to write anew, or the plan to judge, which like the task is never cut. */
  readonly subject?: string;
  /** The lines that end the prompt and say what to answer. */
  readonly request: string;
  readonly prefill?: string;
  readonly tools?: readonly ToolSpec[];
  /** The conversation after the request. Only `fitAsIs` takes this and `tools`. */
  readonly steps?: readonly Message[];
  /** The files that `parts.sources` may hold, to count them by tier. */
  readonly files?: readonly { readonly tier: Tier; readonly tokens: number; readonly text: string }[];
}

export interface FittedPrompt {
  /** What it was made from. */
  readonly prompt: Prompt;
  readonly messages: readonly Message[];
  readonly prefill?: string;
  readonly budget: PromptBudget;
}

/** A failure has had its room set aside, so it is the last to be cut. */
const KEEP_FAILURE: Priorities = { previous_attempt: 10 };

/** Fits a prompt to the budget, by our count and by the model's own count of the final text. */
export async function fitPrompt(model: Model, budget: BudgetConfig, prompt: Prompt): Promise<FittedPrompt> {
  const { parts, subject, request, prefill } = prompt;
  const components = { ...parts, task: paragraphs(parts.task, subject, request, prefill) };
  for (let limit = budget.maxTokens;;) {
    const allocation = allocateBudget(components, limit, budget.reservedTokens, KEEP_FAILURE);
    const messages = messagesOf(prompt, allocation);
    const ours = countTokens(paragraphs(...messages.map(({ content }) => content), prefill));
    const size = Math.max(ours, await model.countPrompt(messages, prefill));
    if (size <= budget.promptTokens) {
      return { prompt, messages, prefill, budget: account(prompt, allocation, budget, size) };
    }
    limit = budget.reservedTokens + allocation.total - Math.ceil((size - budget.promptTokens) * ours / size);
  }
}

/** The prompt with nothing cut, if it takes at most `limit` tokens by our count and by the model's own. */
export async function fitAsIs(
  model: Model,
  budget: BudgetConfig,
  prompt: Prompt,
  limit: number,
): Promise<FittedPrompt | undefined> {
  const { parts, request, tools, steps = [] } = prompt;
  const allocation = allocateBudget({ ...parts, task: paragraphs(parts.task, request) }, Infinity, 0);
  const toolTokens = tools ? countTokens(JSON.stringify(tools)) : 0;
  const stepTokens = steps.reduce((sum, message) => sum + tokensOfMessage(message), 0);
  const ours = allocation.total + toolTokens + stepTokens;
  if (ours > limit) return undefined;
  const messages = [...messagesOf(prompt, allocation), ...steps];
  const size = Math.max(ours, await model.countPrompt(messages, undefined, undefined, tools));
  if (size > limit) return undefined;
  const { components: own, ...rest } = account(prompt, allocation, budget, size);
  const components = { ...own, instructions: own.instructions + toolTokens, steps: stepTokens };
  return { prompt, messages, budget: { ...rest, components } };
}

export function tokensOfMessage({ content, toolCalls = [], toolResults = [] }: Message): number {
  const calls = toolCalls.map((call) => call.name + JSON.stringify(call.arguments));
  return [content, ...calls, ...toolResults.map((result) => result.content)]
    .reduce((sum, text) => sum + countTokens(text), 0);
}

/** What changes least comes first, so that a server reuses its cache from one call to the next. */
function messagesOf({ parts, subject, request }: Prompt, { allocations }: BudgetAllocation): Message[] {
  const text = (name: ComponentName): string | undefined => allocations[name]?.text;
  const user = paragraphs(
    parts.task,
    text("sources"),
    text("staleness_notes"),
    text("open_gaps"),
    subject,
    text("previous_attempt"),
    request,
  );
  return [{ role: "system", content: paragraphs(parts.instructions, text("project_notes")) }, {
    role: "user",
    content: user,
  }];
}

/** The first of these ever shorter prompts of which the budget holds the parts that are never cut. */
export async function fitFirst(
  model: Model,
  budget: BudgetConfig,
  prompts: Iterable<Prompt>,
): Promise<FittedPrompt | undefined> {
  for (const prompt of prompts) {
    try {
      return await fitPrompt(model, budget, prompt);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
  }
}

function account(prompt: Prompt, allocation: BudgetAllocation, budget: BudgetConfig, total: number): PromptBudget {
  const { allocations, pruned } = allocation;
  // The subject is budgeted with the task, but what the reader sees in it is source.
  const subject = countTokens(prompt.subject ?? "");
  const moved: Partial<Record<ComponentName, number>> = { task: -subject, sources: subject };
  const tokens = (name: ComponentName): number => (allocations[name]?.tokens ?? 0) + (moved[name] ?? 0);
  const shown = prompt.files?.filter(({ text }) => allocations.sources?.text.includes(text.trimEnd())) ?? [];
  const inTier = (wanted: Tier): number =>
    shown.reduce((sum, file) => sum + (file.tier === wanted ? file.tokens : 0), 0);
  const [supporting, type_context] = [inTier("supporting"), inTier("type_context")];
  return {
    window: budget.maxTokens,
    reserved_output: budget.reservedTokens,
    total,
    components: {
      instructions: tokens("instructions"),
      task: tokens("task"),
      project_notes: tokens("project_notes"),
      sources: tokens("sources"),
      staleness_notes: tokens("staleness_notes"),
      open_gaps: tokens("open_gaps"),
      previous_attempt: tokens("previous_attempt"),
    },
    sources: { primary: Math.max(0, tokens("sources") - supporting - type_context), supporting, type_context },
    pruned,
  };
}
