// What a run's gate learns from the user's own words, and what the user is told of it.
import type { Settings } from "../config/settings.ts";
import type { Emit } from "../core/events.ts";
import { some } from "../core/format.ts";
import { Gate } from "../secrets/gate.ts";
import { secretsInCommand, secretsInTask } from "../secrets/known-values.ts";
import type { LoggedEvent } from "../store/raw-log.ts";
import type { ProjectCall } from "./call.ts";

const NAMED = 5;

export function gateFor({ repo, signal }: ProjectCall, ...settings: readonly (Settings | undefined)[]): Gate {
  const gate = new Gate(repo, Deno.env.toObject(), signal);
  for (
    const { test_command, lint_command, setup_command, test_wrapper, base_url } of settings.map((given) => given ?? {})
  ) {
    const commands = [test_command, lint_command, setup_command, test_wrapper, base_url];
    gate.learn(commands.flatMap((command) => secretsInCommand(command ?? "")));
  }
  return gate;
}

/** The same for a run under way and for one that was stored. */
export function learnFrom(gate: Gate, event: LoggedEvent): void {
  if (event.type === "run.started") gate.learn(secretsInTask(event.task ?? ""));
  else if (event.type === "agent.steered") gate.learn(secretsInTask(event.text));
  else if (event.type === "solve.started") gate.learn(secretsInCommand(event.test_command ?? ""));
  else if (event.type === "check.started") gate.learn(secretsInCommand(event.command));
}

export function tellWithheld(gate: Gate, emit: Emit): void {
  const news = gate.takeNews();
  if (news.length > 0) emit({ type: "notice", message: `Withheld from models and logs: ${some(news, NAMED)}.` });
}
