import { runDemo } from "../../app/demo/demo.ts";
import { DEMO } from "../../app/requests.ts";
import { table } from "../../core/format.ts";
import { type Command, type Outcome, requestOf } from "../command.ts";
import { solveOutcome } from "../solve-outcome.ts";

export const command: Command = {
  flags: DEMO.options,
  settings: DEMO.settings,
  examples: ["cra demo", "cra demo --seed 7", "cra demo --model qwen3.5:9b --base-url http://localhost:11434"],
  async run(invocation): Promise<Outcome> {
    const result = await runDemo(requestOf(invocation, DEMO), {
      ...invocation.call,
      onCreated: ({ repo, task, testCommand }) =>
        invocation.reporter.note(...table([["Project", repo], ["Task", task], ["Tests", testCommand]]), ""),
    });
    return solveOutcome(invocation, result, { repo: result.repo });
  },
};
