import { SOLVE, type SolveRequest } from "../../app/requests.ts";
import { THREAD_OPTIONS } from "../../app/thread-requests.ts";
import { type Command, type CommandLine, type Outcome, requestOf } from "../command.ts";
import { solveOutcome } from "../solve-outcome.ts";
import { readTask, TASK_ARGUMENT, TASK_FLAGS } from "../task.ts";

const FORM = { ...SOLVE, options: { ...SOLVE.options, ...THREAD_OPTIONS } };

export const command: Command = {
  arguments: TASK_ARGUMENT,
  flags: { ...TASK_FLAGS, ...FORM.options },
  settings: SOLVE.settings,
  examples: [
    'cra solve --prepare "Cart.total ignores the discount" \\',
    "  --model qwen3.5:9b --base-url http://localhost:11434 \\",
    "  --context-window 32k --reserved-tokens 4k \\",
    '  --max-attempts 3 --max-refinement-loops 2 --test-command "pytest -q"',
    'cra solve -c "make the tests pass"',
    'cra solve -c --continue "now round that to two places"',
    "cra solve -c --dry-run --task-file issue.md > fix.patch",
  ],
  request,
  async run(invocation): Promise<Outcome> {
    const project = await invocation.project();
    const asked = request(invocation);
    const result = await project.thread().send(asked, invocation.call);
    return solveOutcome(invocation, result, { ...asked, repo: invocation.flags.repo });
  },
};

function request(line: CommandLine): SolveRequest {
  return { kind: "solve", task: () => readTask(line), ...requestOf(line, FORM) };
}
