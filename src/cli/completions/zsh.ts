import { type CommandOutline, COMMON, type FlagOutline, type Offer, spellings, VERSION } from "./outline.ts";

/** Works both as a file `_cra` on `fpath` and when sourced. */
export function zshScript(commands: readonly CommandOutline[]): string {
  return `#compdef cra

_cra() {
  local context state state_descr line
  local -A opt_args
  local -a common=(
${COMMON.flatMap(specs).map((spec) => `    ${spec}`).join("\n")}
  )
  local -a subcommands=(
${commands.map(({ name, summary }) => `    ${literal(`${name}:${summary}`)}`).join("\n")}
  )
  _arguments -s $common ${specs(VERSION).join(" ")} '1: :->command' '*:: :->arguments' && return
  case $state:$words[1] in
    command:*) _describe command subcommands ;;
${commands.map(commandCase).join("\n")}
  esac
}

if [[ $funcstack[1] == _cra ]]; then _cra "$@"; else compdef _cra cra; fi
`;
}

function commandCase({ name, flags, first, rest }: CommandOutline): string {
  const all = [...flags.flatMap(specs), literal(`1:argument:${action(first)}`), literal(`*:argument:${action(rest)}`)];
  return `    arguments:${name}) _arguments -s $common \\\n${all.map((spec) => `      ${spec}`).join(" \\\n")} ;;`;
}

function specs(flag: FlagOutline): string[] {
  const help = flag.help.replace(/[[\]\\]/g, "\\$&");
  // The star lets a flag be offered again, as some may be repeated.
  return spellings(flag).map((name) =>
    literal(flag.value ? `*${name}=[${help}]:value:${action(flag.value)}` : `${name}[${help}]`)
  );
}

function action(offer: Offer): string {
  if (typeof offer !== "string") return `(${offer.join(" ")})`;
  // An empty action would show a message, which keeps Tab from inserting a flag.
  return { files: "_files", folders: "_files -/", nothing: "()" }[offer];
}

function literal(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
