import { createDemoRepository, DEMO_TASK, DEMO_TEST_COMMAND, runDemo } from "../../app/demo/demo.ts";
import { table } from "../../core/format.ts";
import type { Command, Invocation, Outcome } from "../command.ts";
import { refuseServerWithoutModel } from "../model.ts";
import { loggedRun } from "../run.ts";
import { solveOutcome } from "../solve-outcome.ts";

export const command: Command = {
  flags: {},
  settings: ["seed", "model", "base_url", "provider"],
  examples: ["cra demo", "cra demo --seed 7", "cra demo --model qwen3.5:9b --base-url http://localhost:11434"],
  run: demo,
};

async function demo(invocation: Invocation): Promise<Outcome> {
  const { seed, model: name, base_url: baseUrl, provider } = invocation.settings;
  refuseServerWithoutModel(invocation.settings);
  const repo = await createDemoRepository();
  invocation.reporter.note(...table([["Project", repo], ["Task", DEMO_TASK], ["Tests", DEMO_TEST_COMMAND]]), "");
  return await loggedRun(invocation, { repo, task: DEMO_TASK }, async (run) => {
    const result = await runDemo(run, { seed, model: name ? { name, baseUrl, provider } : undefined });
    return { ...solveOutcome(invocation, result, { repo }), json: { ...result, repo } };
  });
}
