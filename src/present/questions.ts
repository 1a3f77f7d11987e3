// The questions about settings and downloads in words, for any screen that can take a line or a yes.
import type { AskUser } from "../app/call.ts";
import { describeOffer, offerModels } from "../app/model-offer.ts";
import { SETTINGS } from "../app/settings-table.ts";
import { CONFIG_FILE } from "../config/config-file.ts";
import { flagOf, type SettingName } from "../config/settings.ts";
import { NeedsInputError } from "../core/errors.ts";
import { indented, size } from "../core/format.ts";
import { dim, type Text } from "./text.ts";

export interface TextQuestion {
  readonly message: string;
  /** Stands in the input, to be accepted or edited. */
  readonly offered?: string;
  /** What is wrong with an answer, if anything. */
  check?(answer: string): string | undefined;
}

export interface Prompter {
  text(question: TextQuestion): Promise<string>;
  /** No is the default. */
  yesOrNo(message: string): Promise<boolean>;
  /** Says what the next question is about. */
  note(...lines: readonly Text[]): void;
}

/** `prompter` is undefined with nobody to ask. `yes` answers what it safely can, which a tracked config is not. */
export function askThrough(prompter: Prompter | undefined, yes: boolean = false): AskUser {
  const trustConfig: AskUser["trustConfig"] = prompter && (({ message }) => {
    prompter.note(message);
    return prompter.yesOrNo("Use them, now and from now on?");
  });
  const agree = (): Promise<boolean> => Promise.resolve(true);
  if (yes) return { trustConfig, download: agree, applyPatch: agree };
  return {
    trustConfig,
    download({ description, bytes }): Promise<boolean> {
      const question = `Download ${description} (${size(bytes)})?`;
      if (prompter) return prompter.yesOrNo(question);
      throw new NeedsInputError(`This needs your word, and there is no terminal to ask in: ${question}`, {
        hint: "Add --yes to agree.",
      });
    },
    runCommand: prompter && (({ command, reason }) => {
      prompter.note(reason, ...indented(command, "  $ "));
      return prompter.yesOrNo("Run the model's command all the same?");
    }),
    setting: prompter && (({ name, offered }) => askSetting(prompter, name, offered)),
    tryConfig: prompter && (({ values }) => {
      const lines = Object.entries(values).map(([name, value]) => `  ${name} = ${JSON.stringify(value)}`);
      prompter.note(`${CONFIG_FILE} holds:`, ...lines);
      return prompter.yesOrNo("Try them, as -c would?");
    }),
  };
}

/** Undefined for an empty answer if `optional`, and where no model is named and the embedded one is declined. */
export function askSetting(
  prompter: Prompter,
  name: SettingName,
  offered: unknown,
  optional: boolean = false,
): Promise<unknown> {
  return name === "model" && offered === undefined ? askModel(prompter) : askValue(prompter, name, offered, optional);
}

async function askModel(prompter: Prompter): Promise<unknown> {
  const [best] = await offerModels();
  prompter.note(dim(`With no server, leave the model empty: ${describeOffer(best)}.`));
  const named = await askValue(prompter, "model", undefined, true);
  return named ?? (await prompter.yesOrNo(`Use ${best.model}?`) ? best.model : undefined);
}

async function askValue(prompter: Prompter, name: SettingName, offered: unknown, optional: boolean): Promise<unknown> {
  const { type, help } = SETTINGS[name];
  const answer = await prompter.text({
    message: `${flagOf(name)}: ${help}`,
    offered: offered?.toString(),
    check: (typed) => (optional && !typed) || type.read(typed) !== undefined ? undefined : `Give ${type.expected}.`,
  });
  return type.read(answer);
}
