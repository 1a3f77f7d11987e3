import { BASE_SETTINGS, type SettingsTable } from "../config/settings.ts";
import { oneOf } from "../config/values.ts";
import { STRATEGIES } from "../solve/strategies/registry.ts";

const FORMAT = oneOf("auto", ...Object.keys(STRATEGIES));

/** Every setting, completed with what config/ lies too low to know. */
export const SETTINGS: SettingsTable = {
  ...BASE_SETTINGS,
  edit_format: { ...BASE_SETTINGS.edit_format, type: FORMAT, help: `${FORMAT.expected} (default: auto)` },
};
