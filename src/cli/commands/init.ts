import type { Project } from "../../app/project.ts";
import { PROJECT } from "../../app/requests.ts";
import { isNeeded, proposeSetting } from "../../app/use-cases/configure.ts";
import { CONFIG_FILE } from "../../config/config-file.ts";
import { pathOf, SETTING_NAMES, type SettingName, type Settings } from "../../config/settings.ts";
import { table } from "../../core/format.ts";
import { askSetting, type Prompter } from "../../present/questions.ts";
import { dim } from "../../present/text.ts";
import type { Command, Outcome } from "../command.ts";

export const command: Command = {
  flags: {},
  settings: PROJECT.settings,
  examples: [
    "cra init",
    "cra init --model qwen3.5:9b --base-url http://localhost:11434 --context-window 32k --reserved-tokens 4k",
    'cra init --max-attempts 3 --max-refinement-loops 2 --test-command "pytest -q"',
  ],
  async run(invocation): Promise<Outcome> {
    const { settings, flags, prompter } = invocation;
    const project = await invocation.project();
    const asks = Object.keys(settings).length === 0 && prompter && !flags.yes;
    const saved = await project.configure(asks ? await askAll(prompter, project) : settings, invocation.call);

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
  },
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

async function askAll(prompter: Prompter, project: Project): Promise<Settings> {
  const current = await project.config() ?? {};
  prompter.note(dim("An empty answer leaves a setting as it is."));
  let changes: Settings = {};
  for (const name of ASKED) {
    const known = { ...current, ...changes };
    if (!isNeeded(name, known)) continue;
    const offered = current[name] ?? await proposeSetting(name, known, project.repo);
    const value = await askSetting(prompter, name, offered, true);
    if (value !== undefined && value !== current[name]) changes = { ...changes, [name]: value };
  }
  return changes;
}
