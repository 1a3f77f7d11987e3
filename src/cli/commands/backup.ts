import type { Command, Outcome } from "../command.ts";

export const command: Command = {
  arguments: { "<dir>": "the folder for the copies; it is made if need be" },
  flags: {},
  examples: ["cra backup ~/backups/shop-monday"],
  async run({ project, call, args }): Promise<Outcome> {
    const files = await (await project()).backup(args[0], call);
    return { json: { files }, text: files.map((file) => `Wrote ${file}`) };
  },
};
