// What the planner and the voters of one task share.
import type { PreparedTask, TaskOptions } from "../context/prepared-task.ts";
import type { RecoverySettings } from "../context/recovery/types.ts";
import { gapsSection, stalenessSection, taskSection } from "../context/sections.ts";
import type { RunContext } from "../core/run-context.ts";
import type { Prompt } from "../models/fit-prompt.ts";

/** `model` plans, and votes too unless there are `voterModels`. */
export interface Planning extends PreparedTask, RecoverySettings, Omit<TaskOptions, "recovery"> {
  readonly run: RunContext;
  readonly voters: number;
}

export const DEFAULT_THRESHOLD: number = 0.75;

const INSTRUCTIONS = "You plan and review changes to a repository, of which you see a part. You answer in JSON.";
const SEED_LIMIT = 2 ** 31;

export function promptBase({ context, recovery, notesFor }: Planning): Omit<Prompt, "request"> {
  const { context: sources, files } = context.current;
  return {
    files,
    parts: {
      instructions: INSTRUCTIONS,
      project_notes: notesFor(),
      task: taskSection(context),
      sources,
      staleness_notes: stalenessSection(context.current),
      open_gaps: gapsSection(recovery.ledger.openGaps),
    },
  };
}

export function seedOf({ seed = 0 }: Planning, offset: number): number {
  return (seed + offset) % SEED_LIMIT;
}
