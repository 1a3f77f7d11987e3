// The first run: a model, its window and the tests. Each is proposed, and nothing is saved until the user says so.
import {
  missingFrom,
  proposeBudget,
  PROPOSED_LOOPS,
  proposeTestCommands,
  windowSettings,
} from "../../src/app/first-run.ts";
import { SETTINGS } from "../../src/app/settings-table.ts";
import { CONFIG_FILE } from "../../src/config/config-file.ts";
import { pathOf, pickSettings, SETTING_NAMES } from "../../src/config/settings.ts";
import { count } from "../../src/core/format.ts";
import { choose, write } from "../panels/ask.tsx";
import type { Option } from "../panels/choice.tsx";
import { dim } from "../words.ts";
import { chooseModel } from "./model.ts";
import type { Chosen, Draft, Setup } from "./step.tsx";

const SMALLEST_WINDOW = 1_024;
/** A step that answers with undefined goes back to the one before. */
const STEPS = { model: chooseModel, window: chooseWindow, tests: chooseTests };

/** Asks for what the config lacks, or for everything. Undefined when the user backs out of the first question. */
export async function setUp(setup: Setup, scope: "missing" | "everything"): Promise<Chosen | undefined> {
  const steps = [...missingFrom(scope === "missing" ? setup.config : {}).map((name) => STEPS[name]), confirm];
  const loops = pickSettings(PROPOSED_LOOPS, (name) => setup.config[name] === undefined);
  const drafts: Draft[] = [{ settings: loops, noTest: false }];
  while (drafts.length > 0 && drafts.length <= steps.length) {
    const next = await steps[drafts.length - 1](
      { ...setup, aside: `set-up, ${drafts.length} of ${steps.length}` },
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
  return { ...draft, settings: { ...draft.settings, ...windowSettings(read(answer), setup.config) } };
}

async function chooseTests(setup: Setup, draft: Draft): Promise<Draft | undefined> {
  const saved = setup.config.test_command;
  const found = (await proposeTestCommands(setup.repo)).filter(({ command }) => command !== saved);
  const proposals = [...saved ? [{ command: saved, source: CONFIG_FILE }] : [], ...found];
  for (;;) {
    const options: Option<{ command: string } | "other" | "none">[] = [
      ...proposals.map(({ command, source }) => ({ label: command, note: `from ${source}`, value: { command } })),
      { label: proposals.length > 0 ? "Another command…" : "Type it…", value: "other" },
      { label: "No tests", note: "nothing will check the model's edits", value: "none" },
    ];
    const answer = await choose(setup, { title: "Which command runs the tests?", options });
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
  const saves = await choose(setup, { title: "Keep these settings?", options, details });
  return saves === undefined ? undefined : { ...draft, saves };
}
