import type { Command, Invocation } from "../command.ts";
import { callOf, projectOf } from "../project.ts";
import type { Outcome } from "../reporter.ts";

export const command: Command = {
  arguments: { "<dir>": "the folder for the copies; it is made if need be" },
  flags: {},
  examples: ["cra backup ~/backups/shop-monday"],
  run: backup,
};

async function backup(invocation: Invocation): Promise<Outcome> {
  const files = await (await projectOf(invocation)).backup(invocation.args[0], callOf(invocation));
  return { json: { files }, text: files.map((file) => `Wrote ${file}`) };
}
