// The flags of `cra acp`: those of `solve` that can hold for every task.
import type { FilledIn, Form } from "../app/form.ts";
import { PROJECT, type ProjectSettings, SOLVE } from "../app/requests.ts";

const OF_ONE_TASK = ["file", "symbol", "answer", "target_test", "no_refresh"] as const;

export const FLAGS = {
  options: pick(SOLVE.options, (name) => !OF_ONE_TASK.some((other) => other === name)) as Omit<
    typeof SOLVE.options,
    typeof OF_ONE_TASK[number]
  >,
  settings: SOLVE.settings,
} as const satisfies Form;

export type Flags = FilledIn<typeof FLAGS>;

/** Those that questions take too. */
export function projectSettingsOf(flags: Flags): ProjectSettings {
  return pick(flags, (name) => name in PROJECT.options || PROJECT.settings.some((other) => other === name));
}

function pick<Values extends object>(values: Values, isKept: (name: string) => boolean): Partial<Values> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => isKept(name))) as Partial<Values>;
}
