import { examine } from "../../app/doctor/examine.ts";
import type { Verdict } from "../../app/doctor/finding.ts";
import { DOCTOR } from "../../app/requests.ts";
import type { CraEvent } from "../../core/events.ts";
import { splitLines } from "../../core/text.ts";
import { bold, dim, green, red, type Text, yellow } from "../../present/text.ts";
import { type Command, type Outcome, requestOf } from "../command.ts";

export const command: Command = {
  flags: DOCTOR.options,
  settings: DOCTOR.settings,
  examples: [
    "cra doctor -c",
    "cra doctor --model qwen3.5:9b --base-url http://localhost:11434 --context-window 32k",
    'cra doctor --test-command "pytest -q" --format json',
  ],
  async run(invocation): Promise<Outcome> {
    const { flags: { repo = Deno.cwd(), verbose }, reporter } = invocation;
    // The findings say what came of each step, so only what keeps the user waiting is shown as it happens.
    const onEvent = (event: CraEvent): void => {
      if (verbose || event.type === "progress" || event.type.endsWith(".started")) reporter.event(event);
    };
    const call = { ...invocation.call, onEvent };
    const findings = Object.entries(await examine(repo, requestOf(invocation, DOCTOR), call));
    const failure = findings.find(([, { status }]) => status === "failed")?.[1];
    return {
      json: {
        ok: failure === undefined,
        checks: findings.map(([name, { status, message, fix }]) => ({ name, status, message, fix: fix ?? null })),
      },
      text: findings.flatMap(([name, verdict]) => describe(name, verdict)),
      exitCode: failure?.exitCode,
    };
  },
};

const STYLES: Readonly<Record<Verdict["status"], (text: Text) => Text>> = {
  ok: green,
  warning: yellow,
  failed: red,
  skipped: dim,
};
const COLUMN = 9;

function describe(name: string, { status, message, fix }: Verdict): Text[] {
  const [first, ...rest] = splitLines(message);
  const margin = " ".repeat(2 * COLUMN);
  return [
    [STYLES[status](status.padEnd(COLUMN)), bold(name.padEnd(COLUMN)), first],
    ...rest.map((line) => margin + line),
    ...fix ? [[margin, dim("fix: "), fix]] : [],
  ];
}
