import { planExitCode } from "../../app/exit-codes.ts";
import { PLAN, type PlanRequest } from "../../app/requests.ts";
import { planLines } from "../../present/recovery-text.ts";
import { type Command, type CommandLine, type Outcome, requestOf } from "../command.ts";
import { readTask, TASK_ARGUMENT, TASK_FLAGS } from "../task.ts";

export const command: Command = {
  arguments: TASK_ARGUMENT,
  flags: { ...TASK_FLAGS, ...PLAN.options },
  settings: PLAN.settings,
  examples: [
    'cra plan -c "add vouchers to the cart"',
    "cra plan -c --quorum 4 --quorum-model qwen3.5:9b --quorum-model gemma3:12b --task-file issue.md",
    'cra plan -c --answer "a voucher is a fixed amount" --file db/schema.sql "add vouchers to the cart"',
  ],
  request,
  async run(invocation): Promise<Outcome> {
    const project = await invocation.project();
    const result = await project.plan(request(invocation), invocation.call);
    return { json: result, exitCode: planExitCode(result), text: planLines(result, invocation.flags.repo) };
  },
};

function request(line: CommandLine): PlanRequest & { kind: "plan" } {
  return { kind: "plan", task: () => readTask(line), ...requestOf(line, PLAN) };
}
