import { join } from "node:path";
import { SchemaError } from "../core/errors.ts";
import { atomicWrite, exists } from "../core/files.ts";
import { ensureStateDir, STATE_FOLDER } from "../core/locations.ts";
import { CONFIG_KEYS, CONFIG_VERSION, InvalidFileError, toSettings } from "./schema.ts";
import { pathOf, SETTING_NAMES, type Settings, type SettingsTable } from "./settings.ts";
import { linesOf, readUserFile } from "./text-file.ts";

/** Relative to the repository. */
export const CONFIG_FILE: string = `${STATE_FOLDER}/config.toml`;

const NEW_FILE = `# Settings of cra. Commands take the model, the budget and the tests from here when you pass -c.
version = ${CONFIG_VERSION}
`;

/** The repository's settings, or undefined when it has no config file. */
export async function loadConfig(repo: string, table: SettingsTable): Promise<Settings | undefined> {
  const text = await readConfigText(repo);
  return text === undefined ? undefined : await parseConfig(linesOf(text), table);
}

/** Writes these values into the config, keeping its comments and other values. Returns all that it then holds. */
export async function updateConfig(repo: string, changes: Settings, table: SettingsTable): Promise<Settings> {
  const { setTomlValue } = await import("./toml-edit.ts");
  const existing = await readConfigText(repo);
  const original = linesOf(existing ?? NEW_FILE);
  let lines = original;
  for (const name of SETTING_NAMES) {
    if (changes[name] !== undefined) lines = setTomlValue(lines, pathOf(name), changes[name]);
  }
  const settings = await parseConfig(lines, table).catch(async (error) => {
    // Nothing is written, so the line numbers to report are those of the file as it stands.
    await parseConfig(original, table);
    if (!(error instanceof InvalidFileError)) throw error;
    throw new SchemaError("Nothing was saved", error.mistakes.map(({ message }) => message));
  });
  if (existing !== undefined && lines === original) return settings;
  const ending = existing?.includes("\r\n") ? "\r\n" : "\n";
  await ensureStateDir(repo);
  await atomicWrite(join(repo, CONFIG_FILE), lines.join(ending) + ending);
  return settings;
}

async function readConfigText(repo: string): Promise<string | undefined> {
  const path = join(repo, CONFIG_FILE);
  return await exists(path) ? await readUserFile(path, "the config") : undefined;
}

async function parseConfig(lines: readonly string[], table: SettingsTable): Promise<Settings> {
  const { readToml } = await import("./toml.ts");
  return toSettings(CONFIG_FILE, readToml(lines), CONFIG_KEYS, table);
}
