// Whether a shell script's quotes, brackets and blocks all close. Where the grammar stumbles, it also loses track of
// what is quoted, so this reads the text by itself.

const CLOSERS: Readonly<Record<string, string>> = {
  "if": "fi",
  "case": "esac",
  "do": "done",
  "{": "}",
  "(": ")",
  "$(": ")",
  "${": "}$",
  '"': '"',
};
const ESCAPED = String.raw`\\[^]|\x60(?:[^\x60\\]|\\[^])*\x60`;
const ARITHMETIC = String.raw`\$?\(\((?:[^()\n]|\([^()\n]*\))*\)\)`;
const EXPANSION = String.raw`${ESCAPED}|(?=\$)${ARITHMETIC}|\$[$#]|\$[({]|"`;
const SINGLE_QUOTED = String.raw`\$'(?:[^'\\]|\\[^])*'|'[^']*'`;
/** A reserved word counts only where a command could start. */
const COMMAND_START = String
  .raw`(?<=(?:^|[\n;&|()]|[{}!]\s|\b(?:then|do|else|(?:el)?if|while|until|time|fi|esac|done|(?:for|function) \S+)\s)[ \t]*)`;
const IN_STRING = new RegExp(EXPANSION, "g");
const IN_BRACES = new RegExp(String.raw`${EXPANSION}|'[^'\n]*'|\}`, "g");
const IN_CODE = new RegExp(
  String
    .raw`${SINGLE_QUOTED}|${ARITHMETIC}|${EXPANSION}|(?<![^\s;&|(])#.*|<<<|<<-?[ \t]*\\?["']?(?<tag>[^\s"';&|<>()]+)["']?|` +
    String.raw`(?=[icdfe{}])${COMMAND_START}(?:if|fi|case|esac|done|do|[{}])(?=[\s;&|)<>]|$)|[()'\n]`,
  "g",
);

export function isLeftOpen(script: string): boolean {
  const text = script.replaceAll("\r", "");
  const expected: string[] = [];
  let documents: string[] = [];
  for (let at = 0;;) {
    const awaited = expected.at(-1);
    const pattern = awaited === '"' ? IN_STRING : awaited === "}$" ? IN_BRACES : IN_CODE;
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (!found) return expected.length > 0;
    const [token] = found;
    at = pattern.lastIndex;
    if (found.groups?.tag) documents.push(found.groups.tag);
    else if (token === "\n") {
      [at, documents] = [documents.reduce((from, tag) => endOfDocument(text, from, tag), at), []];
    } else if (token === awaited || `${token}$` === awaited) expected.pop();
    else if (Object.hasOwn(CLOSERS, token)) expected.push(CLOSERS[token]);
    // In a `case`, a pattern ends in a bracket that nothing opened.
    else if (/^(fi|esac|done|[})'])$/.test(token) && !(token === ")" && awaited === "esac")) return true;
  }
}

function endOfDocument(text: string, start: number, tag: string): number {
  const end = new RegExp(`^\\t*${RegExp.escape(tag)}(?=\\)|$)`, "gm");
  end.lastIndex = start;
  return end.test(text) ? end.lastIndex : text.length;
}
