import { CONFIG_FILE, loadConfig, updateConfig } from "../../config/config-file.ts";
import { proposeBudget, proposeTestCommands } from "../../config/proposals.ts";
import { pathOf, SETTING_NAMES, type SettingName, SETTINGS, type Settings } from "../../config/settings.ts";
import { table } from "../../core/format.ts";
import { probeServer } from "../../models/discover.ts";
import { isEmbeddedModel } from "../../models/names.ts";
import { parseAddress } from "../../models/served/address.ts";
import { dim } from "../../present/text.ts";
import type { Command, Invocation, Outcome } from "../command.ts";
import { openRepository } from "../run.ts";
import { askSetting } from "../settings.ts";

export const command: Command = {
  flags: {},
  settings: SETTING_NAMES.filter((name) => SETTINGS[name].table !== "limits"),
  examples: [
    "cra init",
    "cra init --model qwen3.5:9b --base-url http://localhost:11434 --context-window 32k --reserved-tokens 4k",
    'cra init --max-attempts 3 --max-refinement-loops 2 --test-command "pytest -q"',
  ],
  run: init,
};

const ASKED: readonly SettingName[] = [
  "model",
  "base_url",
  "context_window",
  "reserved_tokens",
  "max_attempts",
  "max_refinement_loops",
  "test_command",
];

async function init(invocation: Invocation): Promise<Outcome> {
  const repo = await openRepository(invocation);
  const asks = Object.keys(invocation.settings).length === 0 && invocation.screen.canAsk && !invocation.flags.yes;
  if (invocation.settings.base_url) parseAddress(invocation.settings.base_url);
  if (invocation.settings.stages) (await import("../../retrieval/retrieve.ts")).checkStages(invocation.settings.stages);
  const changes = asks ? await askAll(invocation, repo) : invocation.settings;
  const saved = await updateConfig(repo, changes);

  const names = SETTING_NAMES.filter((name) => name in saved);
  const config: Record<string, Record<string, unknown>> = {};
  for (const name of names) (config[pathOf(name)[0]] ??= {})[pathOf(name)[1]] = saved[name];
  return {
    json: { path: CONFIG_FILE, config },
    text: names.length === 0 ? [`${CONFIG_FILE} holds no settings yet.`, dim("`cra init --help` lists them.")] : [
      `${CONFIG_FILE} holds:`,
      ...table(names.map((name) => [pathOf(name).join("."), JSON.stringify(saved[name])]), "  "),
      dim('Check them with `cra doctor -c`, and use them with `cra solve -c --prepare "what to do"`.'),
    ],
  };
}

async function askAll(invocation: Invocation, repo: string): Promise<Settings> {
  const current = await loadConfig(repo) ?? {};
  invocation.reporter.note(dim("An empty answer leaves a setting as it is."));
  let changes: Settings = {};
  for (const name of ASKED) {
    const known = { ...current, ...changes };
    if (name === "base_url" && isEmbeddedModel(known.model ?? "", known.provider)) continue;
    const value = await askSetting(invocation, name, current[name] ?? await propose(name, known, repo), true);
    if (value !== undefined && value !== current[name]) changes = { ...changes, [name]: value };
  }
  return changes;
}

/** What the repository, or the server that the user has just named, can tell. */
async function propose(name: SettingName, { model, base_url }: Settings, repo: string): Promise<unknown> {
  if (name === "test_command") return (await proposeTestCommands(repo))[0]?.command;
  if (name !== "context_window" || !base_url) return undefined;
  const window = (await probeServer(base_url).catch(() => undefined))?.models.find(({ name }) => name === model)
    ?.window;
  return window && proposeBudget(window).context_window;
}
