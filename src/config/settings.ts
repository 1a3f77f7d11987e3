// Every setting, once: its flag, its place in config.toml and its kind of value all come from this table.
// config.toml is kept for years, so a table or key here is never renamed or removed.
import { PROVIDERS } from "../models/names.ts";
import type { Override } from "../models/traits.ts";
import { LIST, numberBetween, oneOf, SWITCH, TEXT, tokenCount, type ValueType, wholeNumber } from "./values.ts";

export interface Setting<T = unknown> {
  readonly table: string;
  /** Its key in that table, if that is not its name. */
  readonly key?: string;
  readonly type: ValueType<T>;
  /** What stands for its value in help; a switch has none. */
  readonly placeholder?: string;
  readonly help: string;
  /**
   * `required`: read from the config only under --use-config. `guarded`: the same, and since it runs a command or
   * decides where code is sent, the user first confirms it if git tracks the config. Others are always read, as
   * is a value of the sandbox's that loosens nothing.
   */
  readonly access?: "required" | "guarded";
}

const SECONDS = { type: numberBetween(0.1, 86_400, "a number of seconds"), placeholder: "SECONDS" } as const;
const COMMAND = { type: TEXT, placeholder: "CMD", access: "guarded" } as const;
const GRANT = { type: LIST, placeholder: "PATHS", access: "guarded" } as const;
const LIMIT = { type: wholeNumber(1), placeholder: "N", access: "guarded" } as const;

const TABLE = {
  model: {
    table: "model",
    key: "name",
    type: TEXT,
    placeholder: "NAME",
    help: "the model: a name on its server, a GGUF file, or hf:owner/repo[:quant]",
    access: "guarded",
  },
  base_url: {
    table: "model",
    type: TEXT,
    placeholder: "URL",
    help: "the model server, such as http://localhost:11434",
    access: "guarded",
  },
  provider: {
    table: "model",
    type: oneOf(...PROVIDERS),
    placeholder: "NAME",
    help: "ollama, openai, anthropic or embedded (default: detected)",
    access: "guarded",
  },
  temperature: { table: "model", type: numberBetween(0, 2), placeholder: "T", help: "the sampling temperature" },
  seed: { table: "model", type: wholeNumber(0), placeholder: "N", help: "the sampling seed" },
  think: { table: "model", type: SWITCH, help: "let the model reason before it answers" },
  think_budget: {
    table: "model",
    type: tokenCount(1),
    placeholder: "TOKENS",
    help: "the most that it reasons for one reply (default: half of the reserved tokens)",
  },
  idle_timeout: { table: "model", ...SECONDS, help: "how long the model may stay silent" },
  context_window: {
    table: "budget",
    type: tokenCount(1),
    placeholder: "TOKENS",
    help: "the model's window, such as 32768 or 32k",
    access: "required",
  },
  reserved_tokens: {
    table: "budget",
    type: tokenCount(256),
    placeholder: "TOKENS",
    help: "the part of the window kept for the reply, such as 4096",
    access: "required",
  },
  stages: {
    table: "retrieval",
    type: LIST,
    placeholder: "NAMES",
    help: "the retrieval stages, in order (default: scope,precision, with judge for a large model in doubt)",
  },
  max_attempts: {
    table: "solve",
    type: wholeNumber(1),
    placeholder: "N",
    help: "how many edits the model may try",
    access: "required",
  },
  max_refinement_loops: {
    table: "solve",
    type: wholeNumber(0),
    placeholder: "N",
    help: "how often the context may be widened",
    access: "required",
  },
  test_command: { table: "solve", ...COMMAND, help: "the shell command that runs the tests" },
  test_dir: { table: "solve", type: TEXT, placeholder: "DIR", help: "the folder in which the test command runs" },
  test_timeout: { table: "solve", ...SECONDS, help: "how long one test run may take" },
  setup_command: { table: "solve", ...COMMAND, help: "a command that prepares the workspace for the tests" },
  lint_command: { table: "solve", ...COMMAND, help: "a check that each edit must pass too" },
  test_wrapper: { table: "solve", ...COMMAND, help: "a command, such as a sandbox, that the tests run inside" },
  copy_ignored: {
    table: "solve",
    type: LIST,
    placeholder: "PATHS",
    help: "ignored paths that the tests need, besides the usual dependency folders",
    access: "guarded",
  },
  sandbox: {
    table: "solve",
    type: oneOf("auto", "strict", "off"),
    placeholder: "MODE",
    help: "auto, strict or off: how the test, lint and setup commands are confined (default: auto)",
    access: "guarded",
  },
  sandbox_read: { table: "solve", ...GRANT, help: "more paths that sandboxed commands may read" },
  sandbox_write: { table: "solve", ...GRANT, help: "more paths that sandboxed commands may write" },
  sandbox_network: {
    table: "solve",
    type: SWITCH,
    help: "let commands use the network under the strict policy too, the model's own included",
    access: "guarded",
  },
  sandbox_max_processes: { table: "solve", ...LIMIT, help: "how many processes a command may have at once" },
  sandbox_max_memory_mb: { table: "solve", ...LIMIT, help: "how many megabytes of memory a command may use" },
  sandbox_max_file_mb: { table: "solve", ...LIMIT, help: "how many megabytes a file that a command writes may have" },
  edit_format: {
    table: "solve",
    // Its values are the strategies' names, which app/settings-table.ts fills in.
    type: TEXT,
    placeholder: "FORMAT",
    help: "how the model writes its edits",
  },
  mode: {
    table: "solve",
    type: oneOf("auto", "pipeline", "agent"),
    placeholder: "MODE",
    help: "auto, pipeline or agent: whether the model writes one edit or works with tools (default: auto)",
  },
  max_steps: {
    table: "solve",
    type: wholeNumber(1),
    placeholder: "N",
    help: "how many replies the agent gets in all (default: 40)",
  },
  quorum_threshold: {
    table: "recovery",
    key: "threshold",
    type: numberBetween(0, 1),
    placeholder: "CONFIDENCE",
    help: "the voters' mean confidence with which a plan passes (default: 0.75)",
  },
  recovery_max_retries: {
    table: "recovery",
    key: "max_retries",
    type: wholeNumber(0),
    placeholder: "N",
    help: "how often a quorum that failed is asked again (default: 2)",
  },
  max_gaps_per_run: { table: "limits", type: wholeNumber(1), help: "the most gaps that one run fills" },
  max_tokens_per_prompt: { table: "limits", type: tokenCount(1000), help: "a ceiling on any window" },
  reserved_output_tokens: {
    table: "limits",
    type: tokenCount(256),
    help: "another name for reserved_tokens",
    access: "required",
  },
  default_ttl_days: { table: "limits", type: wholeNumber(1), help: "the age at which a model's summary is stale" },
} as const satisfies Record<string, Setting>;

export type SettingName = keyof typeof TABLE;

/** Tables whose keys the user chooses. They have no flags. */
export interface TableSettings {
  /** `[recovery.domains]`: from a topic to globs. */
  readonly domains?: Readonly<Record<string, readonly string[]>>;
  /** `[models."MODEL"]`: what its server does not tell, or tells wrongly. */
  readonly models?: Readonly<Record<string, Override>>;
  /** `[prices."MODEL"]`: for a million tokens. */
  readonly prices?: Readonly<Record<string, { readonly input?: number; readonly output?: number }>>;
}

export type Settings =
  & { readonly [Name in SettingName]?: typeof TABLE[Name]["type"] extends ValueType<infer T> ? T : never }
  & TableSettings;

export type SettingsTable = Readonly<Record<SettingName, Setting>>;

export const BASE_SETTINGS: SettingsTable = TABLE;
export const SETTING_NAMES: readonly SettingName[] = Object.keys(TABLE) as SettingName[];

/** Its table and key in config.toml. */
export function pathOf(name: SettingName): readonly [table: string, key: string] {
  return [BASE_SETTINGS[name].table, BASE_SETTINGS[name].key ?? name];
}

export function flagOf(name: string): string {
  return `--${name.replaceAll("_", "-")}`;
}

export function pickSettings(settings: Settings, keep: (name: SettingName) => boolean): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => keep(name as SettingName)));
}
