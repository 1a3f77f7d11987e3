import { SETTING_NAMES, type SettingName, SETTINGS } from "../../config/settings.ts";
import { splitLines } from "../../core/text.ts";
import { bold, dim, green, red, type Text, yellow } from "../../present/text.ts";
import type { Command, Invocation, Outcome } from "../command.ts";
import { examine } from "../doctor/examine.ts";
import type { Verdict } from "../doctor/finding.ts";
import { BUDGET_SETTINGS, SETTING_FLAGS } from "../settings.ts";

/** Whatever names a model, a server or a command, and how long each may take. */
const USES: readonly SettingName[] = [
  ...SETTING_NAMES.filter((name) => SETTINGS[name].access === "guarded"),
  ...BUDGET_SETTINGS,
  "idle_timeout",
  "test_timeout",
];

export const command: Command<typeof SETTING_FLAGS> = {
  flags: SETTING_FLAGS,
  settings: USES,
  examples: [
    "cra doctor -c",
    "cra doctor --model qwen3.5:9b --base-url http://localhost:11434 --context-window 32k",
    'cra doctor --test-command "pytest -q" --format json',
  ],
  run: doctor,
};

const STYLES: Readonly<Record<Verdict["status"], (text: Text) => Text>> = {
  ok: green,
  warning: yellow,
  failed: red,
  skipped: dim,
};
const COLUMN = 9;

async function doctor(invocation: Invocation<typeof SETTING_FLAGS>): Promise<Outcome> {
  const findings = Object.entries(await examine(invocation, USES));
  const failure = findings.find(([, { status }]) => status === "failed")?.[1];
  return {
    json: {
      ok: failure === undefined,
      checks: findings.map(([name, { status, message, fix }]) => ({ name, status, message, fix: fix ?? null })),
    },
    text: findings.flatMap(([name, verdict]) => describe(name, verdict)),
    exitCode: failure?.exitCode,
  };
}

function describe(name: string, { status, message, fix }: Verdict): Text[] {
  const [first, ...rest] = splitLines(message);
  const margin = " ".repeat(2 * COLUMN);
  return [
    [STYLES[status](status.padEnd(COLUMN)), bold(name.padEnd(COLUMN)), first],
    ...rest.map((line) => margin + line),
    ...fix ? [[margin, dim("fix: "), fix]] : [],
  ];
}
