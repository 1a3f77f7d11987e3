// Hides strings and comments, so that brackets and indentation can be read off text that need not parse.
import { isComponent } from "../../languages/registry.ts";

/** Stands for each character of a string. */
export const STRING_MARK: string = "\u00a7";
const CONTINUED: string = "\u00b6";

const QUOTED = String.raw`"(?:[^"\\\n]|\\[^])*"`;
const SINGLE_QUOTED = String.raw`'(?:[^'\\\n]|\\[^])*'`;
const CHARACTER = String.raw`'(?:[^'\\\n]|\\[^'\n]*'?)'`;
const TRIPLE_QUOTED = String.raw`"""(?:[^\\]|\\[^])*?(?:"""|$)`;
const LONG_QUOTED = String.raw`"(?:[^"\\]|\\[^])*"`;
const SLASH_COMMENT = String.raw`//[^\n]*|/\*[^]*?(?:\*/|$)`;
const PATTERN = String.raw`/(?<=(?:[(,=:[!&|?~]|return|=>) */)(?![*/>])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/`;
const HEREDOC = String.raw`<<[<~-] ?["']?(?<tag>[A-Z_]+)["']?[^]*?\n[ \t]*\k<tag>\b`;
const RAW_TRIPLE_QUOTED = String.raw`"""[^]*?(?:"{3,}|$)`;
/** What is put into such a string may hold quotes of its own. */
const INTERPOLATING = String
  .raw`"(?:[$#]\{[^{}\n]*\}|\\\((?:[^()\n]|\([^()\n]*\))*\)|[^"\\\n$#]|[$#](?!\{[^{}\n]*\})|\\(?!\()[^])*"`;
const longBrackets = (name: string): string => String.raw`\[(?<${name}>=*)\[[^]*?(?:\]\k<${name}>\]|$)`;
const SIGIL = String.raw`~[a-zA-Z]+(?:"""[^]*?"""|/(?:[^/\\\n]|\\.)*/|\([^)]*\)|\[[^\]]*\]|\{[^}]*\}|\|[^|\n]*\|)`;
/** An apostrophe within a word of a model's prose opens no string. */
const SHELL_QUOTED = String
  .raw`'[^'\n]*'|(?<!\w)'[^']*'|\\.|(?<!<)<<-? ?["']?(?<tag>[A-Za-z_]\w*)[^]*?\n\t*\k<tag>(?=\n|$)`;

const SYNTAX: Readonly<Record<string, readonly [comment: string, ...strings: string[]]>> = {
  python: ["#[^\\n]*", TRIPLE_QUOTED, TRIPLE_QUOTED.replaceAll('"', "'"), QUOTED, SINGLE_QUOTED],
  ruby: ["#[^\\n]*", HEREDOC, QUOTED, SINGLE_QUOTED, PATTERN],
  javascript: [SLASH_COMMENT, "`(?:[^`\\\\]|\\\\[^])*(?:`|$)", QUOTED, SINGLE_QUOTED, PATTERN],
  go: [SLASH_COMMENT, "`[^`]*(?:`|$)", QUOTED, CHARACTER],
  rust: [SLASH_COMMENT, String.raw`\bb?r(?<hashes>#*)"[^]*?"\k<hashes>`, LONG_QUOTED, CHARACTER],
  php: [`${SLASH_COMMENT}|#(?!\\[)[^\\n]*`, HEREDOC, LONG_QUOTED, SINGLE_QUOTED],
  c: [SLASH_COMMENT, TRIPLE_QUOTED, '@"(?:[^"]|"")*"', String.raw`R"(?<tag>\w*)\([^]*?\)\k<tag>"`, QUOTED, CHARACTER],
  kotlin: [SLASH_COMMENT, RAW_TRIPLE_QUOTED, INTERPOLATING, QUOTED, CHARACTER],
  scala: [SLASH_COMMENT, RAW_TRIPLE_QUOTED, INTERPOLATING, QUOTED, String.raw`'(?:[^'\\\n]|\\.\w*)'`],
  swift: [SLASH_COMMENT, String.raw`(?<hashes>#+)"[^]*?"\k<hashes>`, TRIPLE_QUOTED, INTERPOLATING, QUOTED],
  dart: [
    SLASH_COMMENT,
    ...[TRIPLE_QUOTED, String.raw`\br"(?!"")[^"\n]*"`, INTERPOLATING, QUOTED].flatMap((
      it,
    ) => [it, it.replaceAll('"', "'")]),
  ],
  zig: ["//[^\\n]*", String.raw`\\\\[^\n]*`, QUOTED, CHARACTER],
  lua: [`--(?:${longBrackets("level")}|[^\\n]*)`, longBrackets("depth"), QUOTED, SINGLE_QUOTED],
  elixir: ["#[^\\n]*", SIGIL, TRIPLE_QUOTED, INTERPOLATING, QUOTED, SINGLE_QUOTED, String.raw`(?<!\w)\?\\?\S`],
  bash: ["(?<![^\\s;])#[^\\n]*", String.raw`"(?:\$\([^()]*\)|[^"\\$]|\$(?!\([^()]*\))|\\[^])*"`, SHELL_QUOTED],
};

/** Each line with its comments blanked and its strings turned into `STRING_MARK`s. Markdown fences stay. */
export function maskLines(language: string, lines: readonly string[]): string[] {
  const [comment, ...strings] = SYNTAX[familyOf(language)] ?? SYNTAX.c;
  const tokens = new RegExp(`(\`{3,})|(${comment})|${strings.join("|")}`, "g");
  return lines.join("\n").replace(tokens, (token: string, fence?: string, comment?: string) => {
    if (fence) return token;
    if (comment) return token.replace(/[^\n]/g, " ");
    return token.replace(/[^\n]/g, STRING_MARK).replaceAll("\n", `\n${CONTINUED}`);
  }).split("\n");
}

/** The same for a whole text, whose offsets it keeps. */
export function maskCode(language: string, code: string): string {
  return maskLines(language, code.split("\n")).map((line) => continuesString(line) ? line.slice(1) : line).join("\n");
}

/** The language whose lexical rules this one shares. */
export function familyOf(language: string): string {
  if (isComponent(language)) return "javascript";
  return { typescript: "javascript", tsx: "javascript", cpp: "c" }[language] ?? language;
}

/** Whether a masked line begins inside a string. */
export function continuesString(masked: string | undefined): boolean {
  return masked?.[0] === CONTINUED;
}

/** Whether a line begins inside a string whose indentation is content, as a Python docstring's is not. */
export function continuesData(language: string, masked: readonly string[], at: number): boolean {
  if (!continuesString(masked[at])) return false;
  while (continuesString(masked[at])) at--;
  const above = masked.slice(0, at).findLast((line) => line.trim() !== "") ?? "";
  return !(language === "python" && new RegExp(`^\\s*r?${STRING_MARK}`).test(masked[at]) && /:\s*$/.test(above));
}

export function depthChange(masked: string): number {
  return (masked.match(/[([{]/g)?.length ?? 0) - (masked.match(/[)\]}]/g)?.length ?? 0);
}

/** The index after the line on which the brackets and strings opened from `start` on are closed. */
export function blockEnd(masked: readonly string[], start: number): number | undefined {
  for (let at = start, depth = 0; at < masked.length; at++) {
    depth += depthChange(masked[at]);
    if (depth <= 0 && !continuesString(masked[at + 1]) && !masked[at].endsWith("\\")) return at + 1;
  }
}
