import { type CommandOutline, COMMON, type FlagOutline, type Offer, spellings, VERSION } from "./outline.ts";

/** Needs neither the bash-completion package nor a bash newer than the 3.2 of macOS. */
export function bashScript(commands: readonly CommandOutline[]): string {
  const valued = [...COMMON, ...commands.flatMap(({ flags }) => flags)].filter(({ value }) => value);
  const byOffer = Map.groupBy(valued, ({ value }) => action(value!));
  const pattern = (flags: readonly FlagOutline[]): string => [...new Set(flags.flatMap(spellings))].join("|");
  const words = (flags: readonly FlagOutline[]): string => flags.map(({ long }) => long).join(" ");
  return `# Completions of cra for bash.
_cra_offer() {
  local IFS=$'\\n'
  [[ $1 == -W ]] || compopt -o filenames 2>/dev/null
  COMPREPLY=($(IFS=' ' compgen "$@" -- "$current"))
}

_cra() {
  local current=\${COMP_WORDS[COMP_CWORD]} command='' flag='' arguments=0 flags='' word
  COMPREPLY=()
  # Bash makes three words of --format=json, and of hf:owner/repo.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == = && -n $flag ]]; then continue; fi
    if [[ $word == : ]]; then flag=:; continue; fi
    if [[ -n $flag ]]; then flag=''; continue; fi
    case $word in
      ${pattern(valued)}) flag=$word ;;
      -?*) ;;
      *) if [[ -z $command ]]; then command=$word; else arguments=$((arguments + 1)); fi ;;
    esac
  done
  [[ $current == = ]] && current=''

  if [[ -n $flag ]]; then
    case $flag in
${[...byOffer].map(([offer, flags]) => `      ${pattern(flags)}) ${offer} ;;`).join("\n")}
    esac
  elif [[ $current == -* ]]; then
    case $command in
      '') flags='${VERSION.long}' ;;
${commands.map(({ name, flags }) => `      ${name}) flags='${words(flags)}' ;;`).join("\n")}
    esac
    _cra_offer -W "$flags ${words(COMMON)}"
  else
    case $command:$arguments in
      :0) ${action(commands.map(({ name }) => name))} ;;
${commands.flatMap(argumentCases).join("\n")}
    esac
  fi
}

complete -F _cra cra
`;
}

function argumentCases({ name, first, rest }: CommandOutline): string[] {
  if (first === "nothing") return [];
  return [`      ${name}:0) ${action(first)} ;;`, ...rest === "nothing" ? [] : [`      ${name}:*) ${action(rest)} ;;`]];
}

function action(offer: Offer): string {
  if (typeof offer !== "string") return `_cra_offer -W '${offer.join(" ")}'`;
  return { files: "_cra_offer -f", folders: "_cra_offer -d", nothing: ":" }[offer];
}
