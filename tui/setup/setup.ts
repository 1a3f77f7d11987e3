// The first run: a model, its window and the tests. Each is proposed, and nothing is saved until the user says so.
import { SETTINGS } from "../../src/app/settings-table.ts";
import { CONFIG_FILE } from "../../src/config/config-file.ts";
import { proposeBudget, PROPOSED_LOOPS, proposeReserve, proposeTestCommands } from "../../src/config/proposals.ts";
import { pathOf, pickSettings, SETTING_NAMES, type Settings } from "../../src/config/settings.ts";
import { count } from "../../src/core/format.ts";
import { isEmbeddedModel } from "../../src/models/names.ts";
import { dim } from "../styled.ts";
import { chooseModel } from "./model.ts";
import { choose, type Chosen, type Draft, type Setup, type Step, write } from "./step.ts";

const SMALLEST_WINDOW = 1_024;

export function isComplete(config: Settings): boolean {
  return stepsFor(config).length === 0 && !!config.max_attempts && config.max_refinement_loops !== undefined;
}

function stepsFor(config: Settings): Step[] {
  const { model, base_url, provider, context_window, reserved_tokens, reserved_output_tokens, test_command } = config;
  return [
    ...model && (base_url || isEmbeddedModel(model, provider)) ? [] : [chooseModel],
    ...context_window && (reserved_tokens ?? reserved_output_tokens) ? [] : [chooseWindow],
    ...test_command ? [] : [chooseTests],
  ];
}

/** Asks for what the config lacks, or for everything. Undefined when the user backs out of the first question. */
export async function setUp(setup: Setup, scope: "missing" | "everything"): Promise<Chosen | undefined> {
  const steps = [...stepsFor(scope === "missing" ? setup.config : {}), confirm];
  const loops = pickSettings(PROPOSED_LOOPS, (name) => setup.config[name] === undefined);
  const drafts: Draft[] = [{ settings: loops, noTest: false }];
  while (drafts.length > 0 && drafts.length <= steps.length) {
    const next = await steps[drafts.length - 1](
      { ...setup, place: `set-up, ${drafts.length} of ${steps.length}` },
      drafts.at(-1)!,
    );
    if (next) drafts.push(next);
    else drafts.pop();
  }
  return drafts.at(-1);
}

async function chooseWindow(setup: Setup, draft: Draft): Promise<Draft | undefined> {
  const { window } = draft;
  const read = (typed: string): number => Number(SETTINGS.context_window.type.read(typed));
  const answer = await write(setup, {
    message: "How large a window, in tokens?",
    help: `${window ? `This model holds up to ${count(window)}. ` : ""}A larger one takes more memory.`,
    offered: String(
      window ? proposeBudget(window).context_window : setup.config.context_window ?? proposeBudget().context_window,
    ),
    check: (typed) => {
      if (!(read(typed) >= SMALLEST_WINDOW)) return `Give a number such as 8192 or 32k, at least ${SMALLEST_WINDOW}.`;
      return window && read(typed) > window ? `The server gives this model at most ${count(window)}.` : undefined;
    },
  });
  if (!answer) return undefined;
  const context_window = read(answer);
  const saved = setup.config.reserved_tokens ?? setup.config.reserved_output_tokens;
  const reserved_tokens = saved && saved <= context_window / 2 ? saved : proposeReserve(context_window);
  return { ...draft, settings: { ...draft.settings, context_window, reserved_tokens } };
}

async function chooseTests(setup: Setup, draft: Draft): Promise<Draft | undefined> {
  const saved = setup.config.test_command;
  const found = (await proposeTestCommands(setup.repo)).filter(({ command }) => command !== saved);
  const proposals = [...saved ? [{ command: saved, source: CONFIG_FILE }] : [], ...found];
  for (;;) {
    const answer = await choose<{ command: string } | "other" | "none">(setup, "Which command runs the tests?", [
      ...proposals.map(({ command, source }) => ({ label: command, note: `from ${source}`, value: { command } })),
      { label: proposals.length > 0 ? "Another command…" : "Type it…", value: "other" },
      { label: "No tests", note: "nothing will check the model's edits", value: "none" },
    ]);
    if (answer === undefined) return undefined;
    if (answer === "none") return { ...draft, noTest: true };
    const test_command = answer !== "other" ? answer.command : await write(setup, {
      message: "Which command runs the tests?",
      help: "It runs in a shell, at the top of a private copy of the repository.",
      offered: proposals[0]?.command,
    });
    if (test_command) return { ...draft, settings: { ...draft.settings, test_command } };
  }
}

async function confirm(setup: Setup, draft: Draft): Promise<Draft | undefined> {
  const names = SETTING_NAMES.filter((name) => name in draft.settings);
  if (names.length === 0) return draft;
  const keys = names.map((name) => pathOf(name).join("."));
  const width = Math.max(...keys.map((key) => key.length)) + 2;
  const details = names.map((name, i) => ["  ", dim(keys[i].padEnd(width)), String(draft.settings[name])]);
  const options = [
    { label: "Save", note: `in ${CONFIG_FILE}`, value: true },
    { label: "Use them this once", value: false },
  ];
  const saves = await choose(setup, "Keep these settings?", options, details);
  return saves === undefined ? undefined : { ...draft, saves };
}
