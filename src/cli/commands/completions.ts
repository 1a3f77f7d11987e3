import { flagsOf } from "../../app/form.ts";
import { didYouMean } from "../../config/suggest.ts";
import { UsageError } from "../../core/errors.ts";
import type { Command, CommandList, Outcome } from "../command.ts";
import { bashScript } from "../completions/bash.ts";
import { fishScript } from "../completions/fish.ts";
import { type CommandOutline, type Offer, outlineFlags } from "../completions/outline.ts";
import { zshScript } from "../completions/zsh.ts";
import { QUESTIONS } from "../questions.ts";

const SCRIPTS: Readonly<Record<string, (commands: readonly CommandOutline[]) => string>> = {
  bash: bashScript,
  zsh: zshScript,
  fish: fishScript,
};

const SHELLS = Object.keys(SCRIPTS);

export const command: Command = {
  arguments: { "<shell>": SHELLS.join(", ") },
  flags: {},
  examples: [
    "cra completions bash > ~/.local/share/bash-completion/completions/cra",
    "cra completions zsh > ~/.zfunc/_cra    # a folder on your fpath",
    "cra completions fish > ~/.config/fish/completions/cra.fish",
  ],
  async run({ args: [shell], commands }): Promise<Outcome> {
    if (!SHELLS.includes(shell)) {
      throw new UsageError(`There are no completions for '${shell}'.${didYouMean(shell, SHELLS)}`, {
        hint: `Name one of: ${SHELLS.join(", ")}.`,
      });
    }
    const script = SCRIPTS[shell](await Promise.all(Object.entries(commands).map(outline)));
    return { json: { shell, script }, text: { exactly: script } };
  },
};

async function outline([name, { summary, load }]: [string, CommandList[string]]): Promise<CommandOutline> {
  const { flags, settings = [] } = (await load()).command;
  const offers: Record<string, readonly Offer[]> = {
    query: [Object.keys(QUESTIONS), "files"],
    completions: [SHELLS],
    backup: ["folders"],
  };
  const [first = "nothing", rest = "nothing"] = offers[name] ?? [];
  return { name, summary, flags: outlineFlags(flagsOf({ options: flags, settings })), first, rest };
}
