// Where each setting of a call comes from: the request, then the budget file, then the config, then a question.
import { CONFIG_FILE, loadConfig } from "../config/config-file.ts";
import { loosensNothing } from "../config/sandbox.ts";
import { flagOf, pickSettings, type SettingName, type Settings } from "../config/settings.ts";
import { NeedsInputError, UsageError } from "../core/errors.ts";
import { type BudgetConfig, createBudget, createRunLimits, DEFAULT_LIMITS, type RunLimits } from "../core/limits.ts";
import { STATE_FOLDER } from "../core/locations.ts";
import { tracksAny } from "../git/repository.ts";
import { isEmbeddedModel } from "../models/names.ts";
import type { AskUser } from "./call.ts";
import { fillIn, type OptionValues } from "./form.ts";
import { missingModelHint } from "./model-offer.ts";
import type { CONFIG_OPTIONS } from "./requests.ts";
import { SETTINGS } from "./settings-table.ts";

export type SettingsWith<Name extends SettingName> = Settings & Required<Pick<Settings, Name>>;

interface Sources {
  readonly request: Settings & OptionValues<typeof CONFIG_OPTIONS>;
  /** Undefined when there is no config file. */
  readonly config: Settings | undefined;
}

interface Needs<Name extends SettingName> {
  /** Only these are taken. */
  readonly uses: readonly SettingName[];
  /** A served model's `base_url` is required with it. */
  readonly required: readonly Name[];
}

/** Shown in a question when the config has no value; never used unasked. */
const SUGGESTIONS: Settings = { reserved_tokens: 4096, max_attempts: 3, max_refinement_loops: 2 };

export function readConfig(repo: string): Promise<Settings | undefined> {
  return loadConfig(repo, SETTINGS);
}

export async function resolveSettings<Name extends SettingName>(
  { repo, askUser }: { readonly repo: string; readonly askUser: AskUser },
  { request, config }: Sources,
  { uses, required }: Needs<Name>,
): Promise<SettingsWith<Name>> {
  const { use_config, budget_config } = request;
  const fromFile = budget_config && await (await import("../config/budget-file.ts")).loadBudgetFile(budget_config);
  const given = { ...fromFile, ...pickSettings(request, (name) => uses.includes(name)) };
  const offered = pickSettings(applicable(config ?? {}, given), (name) => uses.includes(name) && !(name in given));
  const taken = pickSettings(offered, (name) => use_config || !SETTINGS[name].access || loosensNothing(name, offered));
  let settings: Settings = {
    ...taken,
    ...given,
    ...config?.models && uses.includes("model") && { models: config.models },
  };

  const lacking = (): Promise<UsageError> =>
    missingError(missing(settings, required), { offered, hasConfig: !!config, usesConfig: !!use_config });
  if (missing(settings, required).length > 0 && !askUser.setting) throw await lacking();
  await confirmIfTracked(askUser, repo, guardedAmong(taken));
  for (let name; (name = missing(settings, required)[0]);) {
    const answer = await askUser.setting!({ name, offered: offered[name] ?? SUGGESTIONS[name] });
    if (answer === undefined) throw await lacking();
    settings = { ...settings, ...fillIn({ options: {}, settings: [name] }, { [name]: answer }) };
  }
  return settings as SettingsWith<Name>;
}

/** Those of a config's values that are used only on the user's word. */
export function guardedAmong(values: Settings): Settings {
  return pickSettings(values, (name) => SETTINGS[name]?.access === "guarded" && !loosensNothing(name, values));
}

export function budgetOf(
  config: Settings | undefined,
  given: SettingsWith<"context_window" | "reserved_tokens">,
): BudgetConfig {
  return createBudget(given.context_window, given.reserved_tokens, limitsOf(config));
}

/** The config's limits, in which the call's `reserved_tokens` is `reserved_output_tokens`. */
export function limitsOf(config: Settings = {}, reservedTokens?: number): RunLimits {
  const ceiling = config.max_tokens_per_prompt ?? DEFAULT_LIMITS.max_tokens_per_prompt;
  // A value that is only suggested must not make a low ceiling invalid.
  const suggested = config.reserved_output_tokens ?? Math.min(DEFAULT_LIMITS.reserved_output_tokens, ceiling >> 1);
  return createRunLimits({ ...config, reserved_output_tokens: reservedTokens ?? suggested });
}

/** For a use case whose model is optional, and which would otherwise ignore the server in silence. */
export function refuseServerWithoutModel({ model, base_url, provider }: Settings): void {
  if (model || !(base_url || provider)) return;
  throw new UsageError("A server was named, but no model.", { hint: "Add --model NAME." });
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

async function missingError(
  names: readonly SettingName[],
  config: { offered: Settings; hasConfig: boolean; usesConfig: boolean },
): Promise<UsageError> {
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
  const hasNoServer = names.includes("model") && names.includes("base_url") && !saved.includes("model");
  return new UsageError(
    `Required values are missing; give each as a flag, or from the config with -c:\n${lines.join("\n")}`,
    { hint: hasNoServer ? `${hint}\n${await missingModelHint()}` : hint },
  );
}

/** A config that came with the repository may run any command, open the sandbox, or send the code to any server. */
async function confirmIfTracked(askUser: AskUser, repo: string, guarded: Settings): Promise<void> {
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
  if (!askUser.trustConfig) {
    throw new NeedsInputError(shown, {
      hint: `Confirm them once in a terminal, or pass ${flags}. --yes does not confirm them.`,
    });
  }
  if (!await askUser.trustConfig({ message: shown, values: guarded })) {
    throw new UsageError("The config's values were not confirmed, so nothing was run.", { hint: `Pass ${flags}.` });
  }
  await recordConfirmation(repo, guarded);
}
