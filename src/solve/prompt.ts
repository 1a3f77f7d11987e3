import { allocateBudget, type ComponentName, type Priorities } from "../core/budget.ts";
import type { BudgetConfig } from "../core/limits.ts";
import { countTokens, truncateToTokens } from "../core/tokens.ts";
import type { Message, Model } from "../models/types.ts";

export interface Prompt {
  readonly parts: Readonly<Partial<Record<ComponentName, string>>>;
  /** The code to write anew, which like the task is never cut. */
  readonly subject?: string;
  /** The lines that end the prompt and say what to answer. */
  readonly request: string;
  readonly prefill?: string;
}

export interface FittedPrompt {
  readonly messages: readonly Message[];
  readonly prefill?: string;
}

/** A failure has had its room set aside, so it is the last to be cut. */
const KEEP_FAILURE: Priorities = { previous_attempt: 10 };

/** Fits a prompt to the budget, by our count and by the model's own count of the final text. */
export async function fitPrompt(model: Model, budget: BudgetConfig, prompt: Prompt): Promise<FittedPrompt> {
  const { parts, subject, request, prefill } = prompt;
  const components = { ...parts, task: paragraphs(parts.task, subject, request, prefill) };
  for (let limit = budget.maxTokens;;) {
    const { allocations, total } = allocateBudget(components, limit, budget.reservedTokens, KEEP_FAILURE);
    const text = (name: ComponentName): string | undefined => allocations[name]?.text;
    // What changes least comes first, so that a server reuses its cache from one call to the next.
    const system = paragraphs(parts.instructions, text("project_notes"));
    const user = paragraphs(
      parts.task,
      text("sources"),
      text("staleness_notes"),
      subject,
      text("previous_attempt"),
      request,
    );
    const messages: Message[] = [{ role: "system", content: system }, { role: "user", content: user }];
    const ours = countTokens(paragraphs(system, user, prefill));
    const size = Math.max(ours, await model.countPrompt(messages, prefill));
    if (size <= budget.promptTokens) return { messages, prefill };
    limit = budget.reservedTokens + total - Math.ceil((size - budget.promptTokens) * ours / size);
  }
}

export function paragraphs(...texts: readonly (string | false | undefined)[]): string {
  return texts.map((text) => text ? text.trimEnd() : "").filter(Boolean).join("\n\n");
}

/** Text under its heading, or "" when there is no text. */
export function section(heading: string, text: string): string {
  return text.trim() ? `${heading}\n${text}` : "";
}

/** A fence that no run of backticks in `code` can close. */
export function fenceFor(code: string): string {
  return "`".repeat((code.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
}

export function fenced(code: string, language: string = ""): string {
  return `${fenceFor(code)}${language}\n${code.trimEnd()}\n${fenceFor(code)}`;
}

const CUT_MARK = "[… the rest is cut]";
const MAX_LINE_LENGTH = 400;

/** The start of `text` within `maxTokens`, marked where it was cut. */
export function clip(text: string, maxTokens: number): string {
  if (countTokens(text) <= maxTokens) return text;
  // Cutting goes by whole lines, so one endless line would take all the others with it.
  const narrow = text.split("\n").map((line) => shorten(line, Math.min(MAX_LINE_LENGTH, maxTokens))).join("\n");
  if (countTokens(narrow) <= maxTokens) return narrow;
  const kept = truncateToTokens(narrow, maxTokens - countTokens(CUT_MARK));
  return kept && kept + CUT_MARK;
}

export function shorten(line: string, length: number): string {
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}
