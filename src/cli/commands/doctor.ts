import type { SettingName } from "../../config/settings.ts";
import { splitLines } from "../../core/text.ts";
import type { Command, Invocation, Outcome } from "../command.ts";
import { examine } from "../doctor/examine.ts";
import type { Verdict } from "../doctor/finding.ts";
import { BUDGET_SETTINGS, SETTING_FLAGS } from "../settings.ts";
import { bold, dim, green, red, type Text, yellow } from "../text.ts";

const USES: readonly SettingName[] = [
  "model",
  "base_url",
  "provider",
  "idle_timeout",
  ...BUDGET_SETTINGS,
  "test_command",
  "test_timeout",
  "setup_command",
  "lint_command",
  "test_wrapper",
  "copy_ignored",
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
