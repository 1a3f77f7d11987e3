import { UsageError } from "./errors.ts";
import { countTokens, truncateToTokens } from "./tokens.ts";

export type ComponentName =
  | "instructions"
  | "task"
  | "sources"
  | "project_notes"
  | "open_gaps"
  | "previous_attempt"
  | "staleness_notes";

/** The lowest number is cut first. */
export type Priorities = Readonly<Partial<Record<ComponentName, number>>>;

const DEFAULT_PRIORITIES: Priorities = {
  staleness_notes: 1,
  previous_attempt: 2,
  open_gaps: 3,
  project_notes: 4,
  sources: 5,
};
const NEVER_CUT: readonly ComponentName[] = ["instructions", "task"];

/** Less than this of a component misleads more than it helps. */
export const MIN_COMPONENT_TOKENS: number = 100;

export interface Allocation {
  readonly text: string;
  readonly tokens: number;
}

export interface Pruned {
  readonly name: ComponentName;
  readonly before: number;
  /** 0 when the component went entirely. */
  readonly after: number;
}

export interface BudgetAllocation {
  readonly allocations: Readonly<Partial<Record<ComponentName, Allocation>>>;
  /** In the order of cutting. */
  readonly pruned: readonly Pruned[];
  /** At most `maxTokens - reservedOutput`. */
  readonly total: number;
}

/** Fits the parts of a prompt to a budget by cutting whole lines from the end of the least important ones. */
export function allocateBudget(
  components: Readonly<Partial<Record<ComponentName, string>>>,
  maxTokens: number,
  reservedOutput: number,
  priorities: Priorities = {},
): BudgetAllocation {
  const available = maxTokens - reservedOutput;
  const allocations: Partial<Record<ComponentName, Allocation>> = {};
  const names = Object.keys(components) as ComponentName[];
  for (const name of names) allocations[name] = measure(components[name] ?? "");
  const tokensOf = (chosen: readonly ComponentName[]): number =>
    chosen.reduce((sum, name) => sum + (allocations[name]?.tokens ?? 0), 0);

  if (tokensOf(NEVER_CUT) > available) {
    throw new UsageError(
      `The instructions and the task alone take ${tokensOf(NEVER_CUT)} tokens, and a prompt may hold ${available}.`,
      { hint: "Shorten the task, raise --context-window or lower --reserved-tokens." },
    );
  }

  const rank = { ...DEFAULT_PRIORITIES, ...priorities };
  const cutOrder = names.filter((name) => !NEVER_CUT.includes(name)).sort((a, b) => (rank[a] ?? 0) - (rank[b] ?? 0));
  const pruned: Pruned[] = [];
  for (const name of cutOrder) {
    const excess = tokensOf(names) - available;
    if (excess <= 0) break;
    const { text, tokens: before } = allocations[name]!;
    if (before === 0) continue;
    const cut = measure(truncateToTokens(text, before - excess));
    const kept = cut.tokens >= MIN_COMPONENT_TOKENS ? cut : measure("");
    allocations[name] = kept;
    pruned.push({ name, before, after: kept.tokens });
  }
  return { allocations, pruned, total: tokensOf(names) };
}

function measure(text: string): Allocation {
  return { text, tokens: countTokens(text) };
}
