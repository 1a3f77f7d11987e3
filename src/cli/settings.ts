// Where each setting of a command comes from: flags, then the budget file, then the config, then a question.
import { CONFIG_FILE } from "../config/config-file.ts";
import { flagOf, pickSettings, type SettingName, SETTINGS, type Settings } from "../config/settings.ts";
import { SWITCH, TEXT } from "../config/values.ts";
import { NeedsInputError, UsageError } from "../core/errors.ts";
import { STATE_FOLDER } from "../core/locations.ts";
import { tracksAny } from "../git/tracked.ts";
import { isEmbeddedModel } from "../models/names.ts";
import type { Flags, Invocation } from "./command.ts";
import { askText, askYesOrNo } from "./prompts.ts";
import type { Project } from "./run.ts";

export const SETTING_FLAGS = {
  use_config: { type: SWITCH, short: "c", help: `take missing values from ${CONFIG_FILE}` },
  budget_config: {
    type: TEXT,
    placeholder: "FILE",
    help: "a TOML or JSON file with context_window and reserved_tokens",
  },
} as const satisfies Flags;

export const BUDGET_SETTINGS = ["context_window", "reserved_tokens"] as const;
export const MODEL_SETTINGS = [
  "model",
  "base_url",
  "provider",
  "temperature",
  "seed",
  "think",
  "idle_timeout",
] as const;

export type SettingsWith<Name extends SettingName> = Settings & Required<Pick<Settings, Name>>;

interface Needs<Name extends SettingName> {
  /** Only these are taken from the config. */
  readonly uses: readonly SettingName[];
  /** A served model's `base_url` is required with it. */
  readonly required: readonly Name[];
}

export async function resolveSettings<Name extends SettingName>(
  invocation: Invocation<typeof SETTING_FLAGS>,
  { repo, config }: Project,
  { uses, required }: Needs<Name>,
): Promise<SettingsWith<Name>> {
  const { use_config, budget_config, yes } = invocation.flags;
  const fromFile = budget_config && await (await import("../config/budget-file.ts")).loadBudgetFile(budget_config);
  const given = { ...fromFile, ...invocation.settings };
  const offered = pickSettings(applicable(config ?? {}, given), (name) => uses.includes(name) && !(name in given));
  const taken = pickSettings(offered, (name) => use_config || !SETTINGS[name].access);
  let settings = { ...taken, ...given };

  if (missing(settings, required).length > 0 && (!invocation.screen.canAsk || yes)) {
    throw missingError(missing(settings, required), { offered, hasConfig: !!config, usesConfig: !!use_config });
  }
  await confirmIfTracked(invocation, repo, pickSettings(taken, (name) => SETTINGS[name].access === "guarded"));
  for (let name; (name = missing(settings, required)[0]);) {
    settings = { ...settings, [name]: await askSetting(invocation, name, offered[name] ?? SUGGESTIONS[name]) };
  }
  return settings as SettingsWith<Name>;
}

/** Shown in a question when the config has no value; never used unasked. */
const SUGGESTIONS: Settings = { reserved_tokens: 4096, max_attempts: 3, max_refinement_loops: 2 };

/** Undefined only if `optional`, for an empty answer. */
export async function askSetting(
  invocation: Invocation,
  name: SettingName,
  offered: unknown,
  optional: boolean = false,
): Promise<unknown> {
  const { type, help } = SETTINGS[name];
  const answer = await askText(invocation, {
    message: `${flagOf(name)}: ${help}`,
    offered: offered?.toString(),
    check: (typed) => (optional && !typed) || type.read(typed) !== undefined ? undefined : `Give ${type.expected}.`,
  });
  return type.read(answer);
}

/** The config without what describes another model or server than the one that the flags name. */
function applicable(config: Settings, given: Settings): Settings {
  const differs = (name: SettingName): boolean => name in given && given[name] !== config[name];
  const nowEmbedded = differs("model") && isEmbeddedModel(given.model!, given.provider);
  const reserved = config.reserved_tokens ?? config.reserved_output_tokens;
  return pickSettings(
    { ...config, ...reserved && { reserved_tokens: reserved } },
    (name) => name === "base_url" ? !nowEmbedded : name !== "provider" || !(nowEmbedded || differs("base_url")),
  );
}

function missing(settings: Settings, required: readonly SettingName[]): SettingName[] {
  const served = !isEmbeddedModel(settings.model ?? "", settings.provider);
  return required.flatMap((name): SettingName[] => name === "model" && served ? [name, "base_url"] : [name])
    .filter((name) => settings[name] === undefined);
}

function missingError(
  names: readonly SettingName[],
  config: { offered: Settings; hasConfig: boolean; usesConfig: boolean },
): UsageError {
  const alternatives: Partial<Record<SettingName, string>> = {
    base_url: names.includes("model") ? " (unless the model is embedded)" : "",
    context_window: " (or --budget-config FILE)",
    test_command: " (or --no-test)",
  };
  const lines = names.map((name) => `  ${flagOf(name)} ${SETTINGS[name].placeholder}${alternatives[name] ?? ""}`);
  const saved = names.filter((name) => name in config.offered);
  const hint = config.usesConfig
    ? `-c did not find them: ${CONFIG_FILE} ${config.hasConfig ? "lacks them" : "does not exist"}. ` +
      "Pass them as flags, or save them with `cra init`."
    : saved.length === 0
    ? "Pass them as flags, or save them once with `cra init` and then add -c."
    : `Add -c to take ${saved.length === names.length ? "them" : saved.map(flagOf).join(", ")} from ${CONFIG_FILE}.`;
  return new UsageError(
    `Required values are missing; give each as a flag, or from the config with -c:\n${lines.join("\n")}`,
    { hint },
  );
}

/** A config that came with the repository may run any command, or send the code to any server. */
async function confirmIfTracked(invocation: Invocation, repo: string, guarded: Settings): Promise<void> {
  // A tracked link or submodule in the folder's place brings a config with it too.
  if (Object.keys(guarded).length === 0 || !await tracksAny(repo, [STATE_FOLDER, CONFIG_FILE])) return;
  const { recordConfirmation, unconfirmed } = await import("../config/trust.ts");
  const names = await unconfirmed(repo, guarded);
  if (names.length === 0) return;
  const shown = [
    `${CONFIG_FILE} is tracked by git, so someone else may have written these values:`,
    ...names.map((name) => `  ${name} = ${JSON.stringify(guarded[name])}`),
  ].join("\n");
  const flags = `${names.map(flagOf).join(", ")} as ${names.length === 1 ? "a flag" : "flags"}`;
  if (!invocation.screen.canAsk) {
    throw new NeedsInputError(shown, {
      hint: `Confirm them once in a terminal, or pass ${flags}. --yes does not confirm them.`,
    });
  }
  invocation.reporter.note(shown);
  if (!await askYesOrNo(invocation, "Use them, now and from now on?")) {
    throw new UsageError("The config's values were not confirmed, so nothing was run.", { hint: `Pass ${flags}.` });
  }
  await recordConfirmation(repo, guarded);
}
