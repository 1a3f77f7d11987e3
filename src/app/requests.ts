// What each use case takes. Keys are the names of its command's flags, and are never renamed.
import { CONFIG_FILE } from "../config/config-file.ts";
import { SANDBOX_SETTINGS } from "../config/sandbox.ts";
import { SETTING_NAMES } from "../config/settings.ts";
import { oneOf, SWITCH, TEXT, wholeNumber } from "../config/values.ts";
import type { RunLimits } from "../core/limits.ts";
import type { FilledIn, Form, Options } from "./form.ts";
import { SETTINGS } from "./settings-table.ts";

export const BUDGET_SETTINGS = ["context_window", "reserved_tokens"] as const;
export const MODEL_SETTINGS = [
  "model",
  "base_url",
  "provider",
  "temperature",
  "seed",
  "think",
  "think_budget",
  "idle_timeout",
] as const;
export const DEFAULT_QUORUM: number = 3;

export const CONFIG_OPTIONS = {
  use_config: { type: SWITCH, short: "c", help: `take missing values from ${CONFIG_FILE}` },
  budget_config: {
    type: TEXT,
    placeholder: "FILE",
    help: "a TOML or JSON file with context_window and reserved_tokens",
  },
} as const satisfies Options;

const INDEX_OPTIONS = {
  prepare: { type: SWITCH, help: "run index and enrich first" },
  no_refresh: { type: SWITCH, help: "do not index the changed files first" },
} as const satisfies Options;

export const PROJECT = {
  options: {
    ...CONFIG_OPTIONS,
    ...INDEX_OPTIONS,
    no_repair: { type: SWITCH, help: "do not first roll back what a killed solve left in the user's files" },
  },
  settings: SETTING_NAMES.filter((name) => SETTINGS[name].table !== "limits"),
} as const satisfies Form;

/** They hold for every request that does not say otherwise. */
export type ProjectSettings = Omit<FilledIn<typeof PROJECT>, keyof RunLimits>;

export const ENRICH = {
  options: {
    concurrency: { type: wholeNumber(1), placeholder: "N", help: "how many requests run at once (default: 1)" },
    promote: { type: SWITCH, help: "copy the model's summaries that pass the checks into the knowledge base" },
    ...CONFIG_OPTIONS,
  },
  settings: [...MODEL_SETTINGS, ...BUDGET_SETTINGS],
  fields: ["with_model"],
} as const satisfies Form;

export type EnrichRequest = FilledIn<typeof ENRICH> & { readonly with_model?: boolean };

/** What each question of a query is about. */
export const QUESTIONS = {
  symbol: "NAME",
  refs: "NAME",
  deps: "PATH",
  dependents: "PATH",
  cochange: "PATH",
  tests: "PATH",
  outline: "PATH",
  search: "TEXT",
  unresolved: undefined,
} as const;

export type Question = keyof typeof QUESTIONS;

export const QUERY = {
  options: {
    limit: { type: wholeNumber(1), placeholder: "N", help: "at most N results (default: 20 for search, else all)" },
    no_refresh: INDEX_OPTIONS.no_refresh,
  },
  settings: [],
  fields: ["question", "subject"],
} as const satisfies Form;

export type QueryRequest<Q extends Question = Question> = FilledIn<typeof QUERY> & {
  readonly question: Q;
  readonly subject?: string;
};

/** A function is called once the settings have been checked, so that nobody types a task in vain. */
export type TaskSource = string | (() => Promise<string>);

export const RETRIEVE = {
  options: {
    ...CONFIG_OPTIONS,
    ...INDEX_OPTIONS,
    file: { type: TEXT, placeholder: "PATH", repeats: true, help: "a file that matters; may be repeated" },
    symbol: { type: TEXT, placeholder: "NAME", repeats: true, help: "a definition that matters; may be repeated" },
  },
  settings: [...BUDGET_SETTINGS, "stages", ...MODEL_SETTINGS],
  fields: ["task", "max_tokens"],
} as const satisfies Form;

export type RetrieveRequest = FilledIn<typeof RETRIEVE> & {
  readonly task: TaskSource;
  /** The size of the context, for a caller with a model of its own. It takes the place of every setting. */
  readonly max_tokens?: number;
};

export const PLAN = {
  options: {
    ...RETRIEVE.options,
    answer: {
      type: TEXT,
      placeholder: "TEXT",
      repeats: true,
      help: "answers an earlier run's question; may be repeated",
    },
    quorum: {
      type: wholeNumber(1),
      placeholder: "N",
      help: `how many voters judge the plan (default: ${DEFAULT_QUORUM})`,
    },
    quorum_model: {
      type: TEXT,
      placeholder: "NAME",
      repeats: true,
      help: "a model that votes in the place of --model; may be repeated",
    },
  },
  settings: [...MODEL_SETTINGS, ...BUDGET_SETTINGS, "stages", "quorum_threshold"],
  fields: ["kind", "task"],
} as const satisfies Form;

export type PlanRequest = FilledIn<typeof PLAN> & { readonly task: TaskSource };

export const SOLVE = {
  options: {
    ...PLAN.options,
    quorum: { ...PLAN.options.quorum, help: "plan first, and have this many voters judge the plan" },
    no_test: { type: SWITCH, help: "run no tests, and apply the edit unverified" },
    target_test: { type: TEXT, placeholder: "NAME", repeats: true, help: "a test that must pass; may be repeated" },
    targets: {
      type: oneOf("related", "all"),
      placeholder: "WHICH",
      help: "related or all: which failing tests must pass (default: related)",
    },
    candidates: {
      type: wholeNumber(1),
      placeholder: "N",
      help: "make N patches, and keep the best by evidence (default: 1)",
    },
    allow_test_edits: { type: SWITCH, help: "let the model change existing tests and their configuration" },
    require_fix: { type: SWITCH, help: "apply only a change that makes a failing test pass" },
    dry_run: { type: SWITCH, help: "print the patch and change nothing" },
    commit: { type: SWITCH, help: "commit the changed files" },
    in_place: { type: SWITCH, help: "try edits in the checkout, for a project that cannot run from a copy" },
  },
  settings: [
    ...PLAN.settings,
    "max_attempts",
    "max_refinement_loops",
    "edit_format",
    "mode",
    "max_steps",
    "test_command",
    "test_dir",
    "test_timeout",
    "setup_command",
    "lint_command",
    "test_wrapper",
    "copy_ignored",
    ...SANDBOX_SETTINGS,
  ],
  fields: PLAN.fields,
} as const satisfies Form;

export type SolveRequest = FilledIn<typeof SOLVE> & { readonly kind: "solve"; readonly task: TaskSource };

/** What a screen that shows tasks may be handed. */
export type TaskRequest = SolveRequest | PlanRequest & { readonly kind: "plan" };

/** Whatever names a model, a server or a command, and how long each may take. */
export const DOCTOR = {
  options: CONFIG_OPTIONS,
  settings: [
    ...SETTING_NAMES.filter((name) => SETTINGS[name].access === "guarded"),
    ...BUDGET_SETTINGS,
    "think",
    "think_budget",
    "idle_timeout",
    "edit_format",
    "mode",
    "test_dir",
    "test_timeout",
  ],
} as const satisfies Form;

export type DoctorRequest = FilledIn<typeof DOCTOR>;

export const DEMO = {
  options: {},
  settings: ["seed", "model", "base_url", "provider", "think", "think_budget"],
} as const satisfies Form;

export type DemoRequest = FilledIn<typeof DEMO>;
