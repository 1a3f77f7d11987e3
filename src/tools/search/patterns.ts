// The ways to read a query as a pattern, with what lets most files go unread.
import { escapeRegExp } from "../../core/text.ts";
import type { Pattern } from "./scan.ts";

const MEANT_AS_REGEX = /\\|\||\.[*+]|^\^|\$$|\][*+?{]|^\(\?/;

/** The likelier reading first. A text that is no valid regular expression has only its literal one. */
export function readingsOf(query: string): Pattern[] {
  const literal = literalPattern(query);
  const regex = /[\\^$.*+?()[\]{}|]/.test(query) ? regexPattern(query) : undefined;
  return !regex
    ? [literal]
    : MEANT_AS_REGEX.test(query) || /^\/.+\/i?$/.test(query)
    ? [regex, literal]
    : [literal, regex];
}

export function literalPattern(text: string): Pattern {
  return { regex: new RegExp(escapeRegExp(text)), anchors: anchorsOf([[text]]), words: innerWords(text) };
}

export function namePattern(name: string): Pattern {
  const regex = new RegExp(`(?<![\\p{L}\\p{N}_])${escapeRegExp(name)}(?![\\p{L}\\p{N}_])`, "u");
  return { ...literalPattern(name), regex };
}

export function anyCase({ regex, anchors }: Pattern): Pattern {
  return { regex: new RegExp(regex, `${regex.flags.replace("i", "")}i`), anchors, words: [] };
}

const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alpha: "A-Za-z",
  alnum: "A-Za-z0-9",
  digit: "0-9",
  lower: "a-z",
  upper: "A-Z",
  space: "\\s",
  blank: " \\t",
};

/** Also takes the spellings of grep, Python and JavaScript, since models write them all. */
function regexPattern(query: string): Pattern | undefined {
  const [, slashed, flag] = /^\/(.+)\/(i?)$/.exec(query) ?? [];
  const written = slashed ?? query;
  const source = written.replace(/^\(\?i\)/, "").replaceAll("(?P<", "(?<")
    .replace(/\[:(\w+):\]/g, (all, name) => Object.hasOwn(POSIX_CLASSES, name) ? POSIX_CLASSES[name] : all)
    .replace(/(?<=[^\s|\\])\\\|(?![\s|]|\\[|s]|$)/g, "|").replace(/\\<(?=\w)|(?<=\w)\\>/g, "\\b");
  try {
    const branches = requiredTexts(source);
    const words = branches.length === 1 ? branches[0].flatMap(innerWords) : [];
    const pattern = { regex: new RegExp(source), anchors: anchorsOf(branches), words };
    return flag || written.startsWith("(?i)") ? anyCase(pattern) : pattern;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

const TOKEN = /\\(?:x\w\w|u\w{4}|c\w|k<\w+>|\d+|.)|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[^]/g;

/** For each outermost alternative, the texts that its every match holds. */
function requiredTexts(source: string): string[][] {
  const branches = [[""]];
  let depth = 0;
  for (const [token] of source.matchAll(TOKEN)) {
    const texts = branches.at(-1)!;
    const isLiteral = /^\\[^A-Za-z0-9]$|^[^\\^$.*+?()[|]$/.test(token);
    if (token === "(" || token === ")") depth += token === "(" ? 1 : -1;
    if (depth > 0) texts.push("");
    else if (token === "|") branches.push([""]);
    else if (isLiteral) texts.push(texts.pop() + token.at(-1)!);
    else texts.push(/^[*?{]/.test(token) ? texts.pop()!.slice(0, -1) : "", "");
  }
  return branches;
}

function anchorsOf(branches: readonly (readonly string[])[]): string[] {
  const longest = branches.map((texts) =>
    texts.flatMap((text) => text.split(/[^ -~]+/)).reduce((best, text) => text.length > best.length ? text : best, "")
  );
  return longest.every((text) => text.trim() !== "") ? longest : [];
}

/** A word at either end of the text may be only a piece of one in the file. */
function innerWords(text: string): string[] {
  return text.match(/(?<=[ -/:-@[-`{-~])[A-Z]?[a-z]+(?=[ -/:-@[-`{-~])/g) ?? [];
}
