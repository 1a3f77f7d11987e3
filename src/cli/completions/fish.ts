import { type CommandOutline, COMMON, type FlagOutline, type Offer, spellings, VERSION } from "./outline.ts";

export function fishScript(commands: readonly CommandOutline[]): string {
  const valued = [...COMMON, ...commands.flatMap(({ flags }) => flags)].filter(({ value }) => value);
  const atTop = `-n "__cra_at ''"`;
  const lines = [
    ...COMMON.map(flagOptions),
    `${atTop} ${flagOptions(VERSION)}`,
    ...commands.map(({ name, summary }) => `${atTop} -a ${name} -d ${literal(summary)}`),
    ...commands.flatMap(commandLines),
  ];
  return `# Completions of cra for fish.
# Whether the command, then a + for each of its arguments so far, matches a pattern.
function __cra_at
    set -l place ''
    set -l is_value
    for word in (commandline -opc)[2..]
        if set -q is_value[1]
            set is_value
        else if contains -- $word ${[...new Set(valued.flatMap(spellings))].join(" ")}
            set is_value 1
        else if not string match -qr -- '^-.' $word
            test -z "$place"; and set place "$word:"; or set place "$place+"
        end
    end
    string match -q -- "$argv[1]" "$place"
end

complete -c cra -f
${lines.map((options) => `complete -c cra ${options}`).join("\n")}
`;
}

function commandLines({ name, flags, first, rest }: CommandOutline): string[] {
  const at = (pattern: string): string => `-n "__cra_at '${name}:${pattern}'"`;
  return [
    ...flags.map((flag) => `${at("*")} ${flagOptions(flag)}`),
    ...first === "nothing" ? [] : [`${at("")} ${offerOptions(first)}`],
    ...rest === "nothing" ? [] : [`${at("+*")} ${offerOptions(rest)}`],
  ];
}

function flagOptions({ long, short, help, value }: FlagOutline): string {
  return [`-l ${long.slice(2)}`, short && `-s ${short[1]}`, value && `-r ${offerOptions(value)}`, `-d ${literal(help)}`]
    .filter(Boolean).join(" ");
}

function offerOptions(offer: Offer): string {
  if (typeof offer !== "string") return `-f -a '${offer.join(" ")}'`;
  return { files: "-F", folders: "-f -a '(__fish_complete_directories)'", nothing: "-f" }[offer];
}

function literal(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}
