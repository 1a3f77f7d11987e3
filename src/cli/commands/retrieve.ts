import type { Options } from "../../app/form.ts";
import { RETRIEVE } from "../../app/requests.ts";
import { SWITCH } from "../../config/values.ts";
import { table } from "../../core/format.ts";
import { type Command, type Outcome, requestOf } from "../command.ts";
import { readTask, TASK_ARGUMENT, TASK_FLAGS } from "../task.ts";

const FLAGS = {
  ...TASK_FLAGS,
  ...RETRIEVE.options,
  explain: { type: SWITCH, help: "say why each file was included or left out" },
} as const satisfies Options;

export const command: Command<typeof FLAGS> = {
  arguments: TASK_ARGUMENT,
  flags: FLAGS,
  settings: RETRIEVE.settings,
  examples: [
    'cra retrieve --prepare --context-window 12k --reserved-tokens 4k "Cart.total ignores the discount"',
    "cra retrieve -c --explain --task-file issue.md --file shop/cart.py",
    "pytest -q | cra retrieve -c --format json -",
  ],
  async run(invocation): Promise<Outcome> {
    const { flags: { explain }, reporter } = invocation;
    const project = await invocation.project();
    const request = { ...requestOf(invocation, RETRIEVE), task: () => readTask(invocation) };
    const { decisions, ...result } = await project.retrieve(request, invocation.call);
    if (explain) {
      reporter.note(...table(decisions.map(({ stage, tier, path, reason }) => [stage, tier, `${path}: ${reason}`])));
    }
    return { json: { ...result, ...explain && { decisions } }, text: { exactly: result.context } };
  },
};
