import { SchemaError } from "../core/errors.ts";
import { readJson } from "./json.ts";
import { CONFIG_KEYS, type Keys, toSettings } from "./schema.ts";
import { BASE_SETTINGS, pickSettings, type SettingName, type Settings } from "./settings.ts";
import { linesOf, readUserFile } from "./text-file.ts";
import { readToml } from "./toml.ts";

const BUDGET: readonly SettingName[] = ["context_window", "reserved_tokens"];
/** The two keys stand at the top or under `budget`, so a whole config.toml serves too. */
const BUDGET_KEYS: Keys = new Map([...BUDGET.map((name) => [name, name] as const), ...CONFIG_KEYS]);

/** Reads the TOML or JSON file of `--budget-config`. */
export async function loadBudgetFile(path: string): Promise<Settings> {
  const text = await readUserFile(path, "the budget file");
  const read = /\.json$/i.test(path) || text.trimStart().startsWith("{") ? readJson : readToml;
  const settings = text.trim() ? toSettings(path, read(linesOf(text)), BUDGET_KEYS, BASE_SETTINGS) : {};
  const missing = BUDGET.filter((name) => settings[name] === undefined);
  if (missing.length > 0) {
    throw new SchemaError(`Could not use ${path}`, missing.map((name) => `${path}: ${name} is missing`));
  }
  return pickSettings(settings, (name) => BUDGET.includes(name));
}
