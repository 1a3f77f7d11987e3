// Turns the entries of a file into settings, or into one error that lists every problem with its line.
import { type LineProblem, SchemaError } from "../core/errors.ts";
import type { Entry, ParsedFile } from "./entries.ts";
import { isInOpenTable, readOpenTables } from "./open-tables.ts";
import { pathOf, SETTING_NAMES, type SettingName, type Settings, type SettingsTable } from "./settings.ts";
import { closest } from "./suggest.ts";
import { complaint, wholeNumber } from "./values.ts";

/** The format of config.toml that this program writes. A file without a version is version 1. */
export const CONFIG_VERSION: number = 1;

/** Which setting each dotted key of a file stands for. */
export type Keys = ReadonlyMap<string, SettingName>;

export const CONFIG_KEYS: Keys = new Map(SETTING_NAMES.map((name) => [pathOf(name).join("."), name]));

const VERSION = wholeNumber(1);

export class InvalidFileError extends SchemaError {
  constructor(file: string, readonly mistakes: readonly LineProblem[], hint?: string) {
    super(`Could not use ${file}`, mistakes.map(({ line, message }) => `${file}:${line}: ${message}`), { hint });
  }
}

export function toSettings(file: string, parsed: ParsedFile, keys: Keys, table: SettingsTable): Settings {
  const problems: LineProblem[] = [...parsed.problems];
  const settings: Partial<Record<SettingName, unknown>> = {};
  const lines: Partial<Record<SettingName, number>> = {};
  const tables = keys === CONFIG_KEYS ? parsed.entries.filter(isInOpenTable) : [];
  const tableSettings = readOpenTables(tables, problems);
  for (const entry of parsed.entries.filter((one) => !tables.includes(one))) {
    const { line, value } = entry;
    const key = entry.path.join(".");
    const name = keys.get(key);
    if (key === "version") problems.push(...checkVersion(file, entry));
    else if (!name) problems.push({ line, message: explainUnknown(entry.path, keys) });
    else if (lines[name]) problems.push({ line, message: `${key} is set already, on line ${lines[name]}` });
    else {
      lines[name] = line;
      settings[name] = table[name].type.read(value);
      if (settings[name] === undefined) problems.push({ line, message: complaint(key, table[name].type, value) });
    }
  }
  for (const [lower, upper] of MUST_BE_BELOW) {
    if (Number(settings[lower]) >= Number(settings[upper])) {
      const message = `${lower} (${settings[lower]}) must be below ${upper} (${settings[upper]})`;
      problems.push({ line: lines[lower]!, message });
    }
  }
  if (problems.length > 0) throw new InvalidFileError(file, problems.sort((a, b) => a.line - b.line));
  return { ...settings, ...tableSettings } as Settings;
}

const MUST_BE_BELOW: readonly (readonly [SettingName, SettingName])[] = [
  ["reserved_tokens", "context_window"],
  ["reserved_tokens", "max_tokens_per_prompt"],
  ["reserved_output_tokens", "max_tokens_per_prompt"],
];

function checkVersion(file: string, { value, line }: Entry): LineProblem[] {
  const version = VERSION.read(value);
  if (version === undefined) return [{ line, message: complaint("version", VERSION, value) }];
  if (version <= CONFIG_VERSION) return [];
  // The other keys of a newer format would be misjudged, so this is the only problem to report.
  const message = `the file has format version ${version}, and this cra reads up to ${CONFIG_VERSION}`;
  throw new InvalidFileError(file, [{ line, message }], "Install a newer cra.");
}

function explainUnknown(path: readonly string[], keys: Keys): string {
  const unknown = `${path.join(".")} is not a setting`;
  const last = path.at(-1)!;
  if (/api_?key|secret|password/i.test(last)) return `${unknown}: keys are read from the environment`;
  const known = [...keys.keys()];
  const nameMeant = closest(last, [...keys.values()]);
  const meant = closest(path.join("."), known) ?? known.find((key) => keys.get(key) === nameMeant);
  if (!meant) return unknown;
  const [key, table] = meant.split(".").reverse();
  return `${unknown}; did you mean ${key}${table ? ` under [${table}]` : ""}?`;
}
