// Rewrites uses of macros, known by their capitals, into something that the C and C++ grammars accept.
// Every rewrite keeps the length of the text and its line breaks.

export const COMMENT_OR_STRING: string = String
  .raw`//.*|/\*[^]*?(?:\*/|$(?![^]))|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'`;
export const DIRECTIVE: string = String.raw`^[ \t]*#(?:.*\\\r?\n)*.*`;

/** Macros that lead a block inside a function. */
const BLOCK_MACRO = /^(SECTION|(AND_)?(GIVEN|WHEN|THEN)|\w+_(TRY|CATCH))$/;
const NAME = String.raw`_*[A-Z][A-Z\d]*(?:_[A-Z\d_]+|API|EXPORT|CALL)|SCENARIO|SECTION|GIVEN|WHEN|THEN|decltype`;
const TOKEN = new RegExp(String.raw`${COMMENT_OR_STRING}|${DIRECTIVE}|\b(${NAME})\b|= \{\}(?=[,)])`, "gm");
const BRACKET = new RegExp(`${COMMENT_OR_STRING}|[()#]`, "gm");
const KEPT_IN_ARGUMENTS = new RegExp(`(${COMMENT_OR_STRING})|[^\\r\\n]`, "gm");
const MAX_ARGUMENTS = 2_000;
const MAX_DEPTH = 12;
const NEARBY = 120;

export function hideMacros(text: string): string {
  const parts: string[] = [];
  let done = 0;
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(text));) {
    const { 0: token, 1: name, index } = match;
    const end = name ? endOfArguments(text, TOKEN.lastIndex) : TOKEN.lastIndex;
    const use = text.slice(index, end);
    const rewritten = name
      ? disguise(use, name, text.slice(Math.max(0, index - NEARBY), index), text.slice(end, end + NEARBY))
      : simplify(token);
    if (rewritten === use) continue;
    parts.push(text.slice(done, index), rewritten);
    TOKEN.lastIndex = done = end;
  }
  return parts.join("") + text.slice(done);
}

export function blank(code: string): string {
  return code.replace(/[^\r\n]+/g, (line) => " ".repeat(line.length));
}

/** `start` itself if no plain list of arguments opens there. */
function endOfArguments(text: string, start: number): number {
  if (text[start] !== "(") return start;
  let depth = 0;
  for (const { 0: token, index } of text.slice(start, start + MAX_ARGUMENTS).matchAll(BRACKET)) {
    if (token === "#") break;
    if (token === "(" && ++depth > MAX_DEPTH) break;
    if (token === ")" && --depth === 0) return start + index + 1;
  }
  return start;
}

/** The grammars reject `= {}` as a default argument, and end a directive at its first comment. */
function simplify(token: string): string {
  if (token === "= {}") return "= 0 ";
  if (!/^\s*#/.test(token)) return token;
  return token.replace(
    /\/\*[^]*?\*\//g,
    (comment, at: number) => /\S/.test(token.slice(at + comment.length)) ? comment.replace(/[^\\\r\n]/g, " ") : comment,
  );
}

function disguise(use: string, name: string, before: string, after: string): string {
  const list = use.slice(name.length + 1, -1);
  // The grammar has no comma operator there.
  if (name === "decltype") return list.includes(",") ? "int".padEnd(name.length + 1) + blank(`${list})`) : use;
  if (list && /^\s*>/.test(after) && /\btemplate\s*<([^;{}]*,)?\s*$/.test(before)) return `int${blank(use.slice(3))}`;
  if (/^\s*\{/.test(after) && BLOCK_MACRO.test(name)) return blank(use);
  // `TEST_CASE("title") { … }` parses as a function once it has no arguments.
  if (/^\s*\{/.test(after) && list.includes('"') && !/\w[ \t]+$/.test(before)) return `${name}(${blank(list)})`;
  if (after[0] === ":" && /_(PRIVATE|PROTECTED|PUBLIC)(_|$)/.test(use) && startsStatement(before)) {
    return "private".padEnd(use.length);
  }
  // Arguments need not be expressions. Strings stay, so that their words are not taken for references.
  if (list && after[0] === ";" && startsStatement(before)) {
    return use.replace(KEPT_IN_ARGUMENTS, (_, kept) => kept ?? " ");
  }
  const standsAlone = /^[ \t]*(\/[/*].*)?(\r?\n|$)/.test(after) && !/^\s*[{;,.)<?|&+=:"-]/.test(after) &&
    startsStatement(before);
  if (standsAlone && (/BEGIN|END|PUSH|POP|WARNING|^Q_/.test(name) || !/^.*\r?\n[ \t]*\w/.test(after))) {
    return blank(use);
  }
  if (!standsAlone && !isQualifier(use, before, after)) return use;
  // As a comment it stays part of the declaration that it qualifies.
  return use.length < 4 || /\n.?$/.test(use) ? blank(use) : `/*${blank(use.slice(2, -2))}*/`;
}

function startsStatement(before: string): boolean {
  const code = before.replace(/\/\/.*|\/\*[^]*?\*\/|^[^]*\*\//g, "");
  return /(^|\n)[ \t]*$/.test(before) && !/[,(=|&+?<*-]\s*$/.test(code);
}

const SPECIFIER = new RegExp(
  String.raw`^\s+(void|int|char|bool|long|unsigned|float|double|auto|static|inline|extern|explicit|virtual|friend|` +
    String.raw`constexpr|template|class|struct|enum|typedef|using|namespace|operator)\b`,
);
const TYPE_THEN_NAME = /^\s+(?!const\s*([*&]|\w+\s*[=;,)[(]))[A-Za-z_][\w:]*(<[^;{}]*>(::\w+)*)?[\s*&]+[A-Za-z_~]/;
const ENDS_IN_TYPE = /(\b(?!static|inline|extern|const|explicit)\w+[ \t]+|\*[ \t]*)$/;

/** Whether the macro stands beside a declaration that is whole without it, rather than for its type or name. */
function isQualifier(use: string, before: string, after: string): boolean {
  if (!/^\s/.test(after) && !/NOEXCEPT|NOTHROW|OVERRIDE|FINAL|ATTR|NONNULL|NORETURN/.test(use)) return false;
  if (/\b(class|struct)\s+$/.test(before)) return /^\s+\w+\s*([{:<]|final\b)/.test(after);
  if (/(\)|\bconst|\bnoexcept)\s+$/.test(before) && /^(\S|\s*(\{|->\s|= (0|default|delete)))/.test(after)) return true;
  if (/^\s+\w+\s*\(/.test(after) && ENDS_IN_TYPE.test(before)) return true;
  if (/^\w*(CONSTEXPR|CONSTEVAL|INLINE|EXPLICIT|API|EXPORT)\d*$/.test(use) && /^\s+[\w~]/.test(after)) return true;
  return SPECIFIER.test(after) || TYPE_THEN_NAME.test(after);
}
