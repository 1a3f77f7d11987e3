import { SchemaError } from "./errors.ts";

/** Keys are spelt as in the `[limits]` table of config.toml. */
export interface RunLimits {
  readonly max_gaps_per_run: number;
  readonly max_tokens_per_prompt: number;
  readonly reserved_output_tokens: number;
  readonly default_ttl_days: number;
}

export const DEFAULT_LIMITS: RunLimits = Object.freeze({
  max_gaps_per_run: 5,
  max_tokens_per_prompt: 100_000,
  reserved_output_tokens: 4_096,
  default_ttl_days: 30,
});

const MINIMUM: RunLimits = {
  max_gaps_per_run: 1,
  max_tokens_per_prompt: 1_000,
  reserved_output_tokens: 256,
  default_ttl_days: 1,
};

/** The one budget of a command, made when it starts and shared by all its phases. */
export interface BudgetConfig {
  readonly contextWindow: number;
  readonly reservedTokens: number;
  /** The most that a prompt and its reply hold together: the window, or the run limit if that is lower. */
  readonly maxTokens: number;
  /** The most that a prompt holds. */
  readonly promptTokens: number;
}

export function createRunLimits(given: Partial<Record<keyof RunLimits, unknown>> = {}): RunLimits {
  const limits = { ...DEFAULT_LIMITS };
  const problems: string[] = [];
  for (const key of Object.keys(DEFAULT_LIMITS) as (keyof RunLimits)[]) {
    const value = given[key] ?? DEFAULT_LIMITS[key];
    problems.push(...checkWholeNumber(key, value, MINIMUM[key]));
    limits[key] = typeof value === "number" ? value : NaN;
  }
  if (limits.reserved_output_tokens >= limits.max_tokens_per_prompt) {
    problems.push(
      `reserved_output_tokens (${limits.reserved_output_tokens}) must be below ` +
        `max_tokens_per_prompt (${limits.max_tokens_per_prompt})`,
    );
  }
  if (problems.length > 0) throw new SchemaError("Invalid run limits", problems);
  return Object.freeze(limits);
}

export function createBudget(
  contextWindow: number,
  reservedTokens: number,
  limits: RunLimits = DEFAULT_LIMITS,
): BudgetConfig {
  const problems = [
    ...checkWholeNumber("context_window", contextWindow, 1),
    ...checkWholeNumber("reserved_tokens", reservedTokens, MINIMUM.reserved_output_tokens),
  ];
  const maxTokens = Math.min(contextWindow, limits.max_tokens_per_prompt);
  if (reservedTokens >= maxTokens) {
    const ceiling = maxTokens === contextWindow ? "context_window" : "max_tokens_per_prompt";
    problems.push(`reserved_tokens (${reservedTokens}) must be below ${ceiling} (${maxTokens})`);
  }
  if (problems.length > 0) throw new SchemaError("Invalid budget", problems);
  return Object.freeze({ contextWindow, reservedTokens, maxTokens, promptTokens: maxTokens - reservedTokens });
}

function checkWholeNumber(name: string, value: unknown, minimum: number): string[] {
  if (typeof value !== "number" || !Number.isSafeInteger(value)) {
    return [`${name} must be a whole number, not ${typeof value === "number" ? value : JSON.stringify(value)}`];
  }
  return value < minimum ? [`${name} must be at least ${minimum}, not ${value}`] : [];
}
