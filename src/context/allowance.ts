import { allocateBudget } from "../core/budget.ts";
import type { BudgetConfig } from "../core/limits.ts";
import { countTokens } from "../core/tokens.ts";
import type { ModelSize } from "./model-size.ts";

/** The most tokens that each part of a prompt takes. */
export interface TokenAllowance {
  readonly sources: number;
  readonly notes: number;
  readonly failure: number;
  /** Other code shown beside a definition that is written anew. */
  readonly related: number;
  /** The part of a test file that a new test is modelled on. With no failing test, it takes a failure's room. */
  readonly test: number;
  /** The sources for a model with tools, which can read more and needs room for its steps. */
  readonly agentSources: number;
  /** One tool's answer. */
  readonly answer: number;
}

/** A small model does better with less, however large its window. */
const APPETITES: Readonly<Record<ModelSize, TokenAllowance>> = {
  tiny: { sources: 2_500, notes: 150, failure: 300, related: 150, test: 240, agentSources: 700, answer: 600 },
  small: { sources: 5_000, notes: 600, failure: 800, related: 1_200, test: 450, agentSources: 4_000, answer: 2_000 },
  large: {
    sources: Infinity,
    notes: 4_000,
    failure: 2_500,
    related: Infinity,
    test: 900,
    agentSources: 10_000,
    answer: 4_000,
  },
};

const FAILURE_SHARE = 0.25;
const AGENT_SOURCES_SHARE = 0.3;
const NOTES_SHARE = 0.15;
/** Headings and the chat template, and a tokenizer that counts more than ours. */
const FRAMING_TOKENS = 60;
const SOURCES_MARGIN = 0.9;

/** Sets aside the instructions, the task, the notes and room for a failure. The sources get what is left. */
export function allowanceFor(
  budget: BudgetConfig,
  size: ModelSize,
  { instructions, task, notes }: Record<"instructions" | "task" | "notes", string>,
): TokenAllowance {
  const { total } = allocateBudget({ instructions, task }, budget.maxTokens - FRAMING_TOKENS, budget.reservedTokens);
  const free = budget.promptTokens - FRAMING_TOKENS - total;
  const appetite = APPETITES[size];
  const failure = Math.min(appetite.failure, Math.floor(free * FAILURE_SHARE));
  const noteTokens = Math.min(appetite.notes, Math.floor(free * NOTES_SHARE), countTokens(notes));
  const sources = Math.min(appetite.sources, Math.floor((free - failure - noteTokens) * SOURCES_MARGIN));
  const [related, test] = [Math.min(appetite.related, sources), Math.min(appetite.test, failure)];
  const agentSources = Math.min(appetite.agentSources, Math.floor(free * AGENT_SOURCES_SHARE), sources);
  return { sources, notes: noteTokens, failure, related, test, agentSources, answer: appetite.answer };
}
