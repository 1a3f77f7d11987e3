import { backUp } from "../../store/backup.ts";
import type { Command, Invocation, Outcome } from "../command.ts";
import { openRepository } from "../run.ts";

export const command: Command = {
  arguments: { "<dir>": "the folder for the copies; it is made if need be" },
  flags: {},
  examples: ["cra backup ~/backups/shop-monday"],
  run: backup,
};

async function backup(invocation: Invocation): Promise<Outcome> {
  const files = await backUp(await openRepository(invocation), invocation.args[0]);
  return { json: { files }, text: files.map((file) => `Wrote ${file}`) };
}
