// What a shell can offer, read from the commands' own declarations so that completions never fall behind.
import type { Option as Flag, Options as Flags } from "../../app/form.ts";
import { SETTINGS } from "../../app/settings-table.ts";
import { flagOf } from "../../config/settings.ts";
import { SWITCH } from "../../config/values.ts";
import { COMMON_FLAGS } from "../command.ts";

/** A list of words, the names of files or of folders, or text that only the user knows. */
export type Offer = readonly string[] | "files" | "folders" | "nothing";

export interface FlagOutline {
  /** With its dashes. */
  readonly long: string;
  readonly short?: string;
  readonly help: string;
  /** Absent for a switch. */
  readonly value?: Offer;
}

export interface CommandOutline {
  readonly name: string;
  readonly summary: string;
  /** Without the flags of every command. */
  readonly flags: readonly FlagOutline[];
  /** For the first argument, and for those after it. */
  readonly first: Offer;
  readonly rest: Offer;
}

export const COMMON: readonly FlagOutline[] = outlineFlags({
  ...COMMON_FLAGS,
  help: { type: SWITCH, short: "h", help: "show the help" },
});

export const VERSION: FlagOutline = { long: "--version", short: "-V", help: "print the version" };

export function outlineFlags(flags: Flags): FlagOutline[] {
  return Object.entries(flags).map(([name, flag]) => ({
    long: flagOf(name),
    short: flag.short && `-${flag.short}`,
    help: flag.help,
    value: flag.placeholder === undefined ? undefined : offerFor(flag),
  }));
}

export function spellings({ long, short }: FlagOutline): string[] {
  return short ? [long, short] : [long];
}

function offerFor(flag: Flag): Offer {
  if (flag.type.choices) return flag.type.choices;
  if (flag.placeholder === "DIR") return "folders";
  // A model may be a GGUF file.
  return flag === SETTINGS.model || /^(FILE|PATHS?)$/.test(flag.placeholder!) ? "files" : "nothing";
}
