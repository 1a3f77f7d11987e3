// Conditionals and macros may stand anywhere in C and C++, and the grammars know them only in a few places.
// Hiding them leaves code that parses, at the same offsets.

export function hidePreprocessor(text: string): string {
  return hideConditionals(hideMacros(text));
}

const COMMENT_OR_STRING = String.raw`//.*|/\*[^]*?(?:\*/|$(?![^]))|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'`;
const DIRECTIVE = String.raw`^[ \t]*#(?:.*\\\r?\n)*.*`;
const NOT_CODE = new RegExp(`${COMMENT_OR_STRING}|${DIRECTIVE}`, "gm");
const CONDITIONAL = new RegExp(
  String.raw`${COMMENT_OR_STRING}|^[ \t]*#[ \t]*(if|el|endif)(?:\\\r?\n|/(?![/*])|/\*.*?\*/(?=[ \t]*\S)|[^/\r\n])*`,
  "gm",
);

/** Keeps every branch, except those that cannot follow the one before, such as two heads of one function. */
function hideConditionals(text: string): string {
  const open: { branchStart: number; isHidden: boolean; isDead: boolean }[] = [];
  const hidden: [number, number][] = [];
  for (const { 0: directive, 1: word, index } of text.matchAll(CONDITIONAL)) {
    if (!word) continue;
    const end = index + directive.length;
    const current = word === "if" ? undefined : open.pop();
    if (current?.isHidden || current?.isDead) hidden.push([current.branchStart, index]);
    hidden.push([index, end]);
    if (word === "endif") continue;
    const isHidden = !!current && !current.isDead &&
      (current.isHidden || !standsAlone(text.slice(current.branchStart, index)));
    open.push({ branchStart: end, isHidden, isDead: /if\s+0\s*$/.test(directive) });
  }
  const parts: string[] = [];
  let done = 0;
  for (const [start, end] of hidden.sort(([a], [b]) => a - b)) {
    if (end <= done) continue;
    parts.push(text.slice(done, Math.max(start, done)), blank(text.slice(Math.max(start, done), end)));
    done = end;
  }
  return parts.join("") + text.slice(done);
}

function standsAlone(branch: string): boolean {
  const code = branch.replace(NOT_CODE, "").trim();
  const count = (character: string): number => code.split(character).length;
  return ";},".includes(code.slice(-1)) && count("{") === count("}") && count("(") === count(")");
}

/** Catch2's blocks within a test. */
const TEST_PART = "SECTION|GIVEN|WHEN|THEN|AND_GIVEN|AND_WHEN|AND_THEN";
const IS_TEST_PART = new RegExp(`^(${TEST_PART})$`);
const MACRO = new RegExp(
  String
    .raw`${COMMENT_OR_STRING}|${DIRECTIVE}|(\b_*[A-Z][A-Z\d]*(?:_[A-Z\d_]+|API|EXPORT|CALL)\b|\b(?:${TEST_PART}|SCENARIO)\b)(\((?:"[^"\n]*"|[^(){};"]|\([^(){};]*\))*\))?`,
  "gm",
);
const NEARBY = 120;
const SPECIFIER =
  /^\s+(void|int|char|bool|long|unsigned|float|double|auto|static|inline|extern|explicit|virtual|friend|constexpr|template|class|struct|enum|typedef|using|namespace|operator)\b/;
const TYPE_THEN_NAME = /^\s+(?!const\s*([*&]|\w+\s*[=;,)[(]))[A-Za-z_][\w:]*(<[^;{}]*>(::\w+)*)?[\s*&]+[A-Za-z_~]/;

function hideMacros(text: string): string {
  return text.replace(MACRO, (whole: string, name: string | undefined, _arguments: string | undefined, at: number) => {
    if (!name) return /^\s*#/.test(whole) ? withoutInnerComments(whole) : whole;
    const end = at + whole.length;
    return disguise(whole, name, text.slice(Math.max(0, at - NEARBY), at), text.slice(end, end + NEARBY));
  });
}

/** The grammars end a directive at its first comment. */
function withoutInnerComments(directive: string): string {
  return directive.replace(
    /\/\*[^]*?\*\//g,
    (comment, at: number) =>
      /\S/.test(directive.slice(at + comment.length)) ? comment.replace(/[^\\\r\n]/g, " ") : comment,
  );
}

/** A macro that qualifies a declaration becomes a comment, so that it stays part of it. One that stands alone goes. */
function disguise(use: string, name: string, before: string, after: string): string {
  if (use !== name && /^\s*>/.test(after) && /\btemplate\s*<([^;{}]*,)?\s*$/.test(before)) {
    return `int${blank(use.slice(3))}`;
  }
  // `TEST_CASE("title") { … }` parses as a function once it has no arguments.
  if (use.includes('"') && /^\s*\{/.test(after)) {
    return IS_TEST_PART.test(name) ? blank(use) : `${name}(${blank(use.slice(name.length + 1, -1))})`;
  }
  const ownsLine = /(^|\n)[ \t]*$/.test(before) && /^[ \t]*(\/[/*].*)?(\r?\n|$)/.test(after);
  const isStatement = ownsLine && !/[,(=|&+?<*-]\s*$/.test(before.replace(/\/\/.*/g, "")) &&
    !/^\s*[{;,.)<?|&+=:"-]/.test(after);
  if (isStatement && (/BEGIN|END|PUSH|POP|WARNING|^Q_/.test(name) || !/^.*\r?\n[ \t]*\w/.test(after))) {
    return blank(use);
  }
  if (!isStatement && !isQualifier(use, before, after)) return use;
  return use.length < 4 || use.endsWith("\n)") ? blank(use) : `/*${blank(use.slice(2, -2))}*/`;
}

function isQualifier(use: string, before: string, after: string): boolean {
  if (/\b(class|struct)\s+$/.test(before)) return /^\s+\w+\s*([{:<]|final\b)/.test(after);
  if (/(\)|\bconst|\bnoexcept)\s+$/.test(before)) {
    if (/^\s*(\{|->\s)/.test(after) || /NOEXCEPT|NOTHROW|OVERRIDE|FINAL|ATTR|NONNULL|NORETURN/.test(use)) return true;
  }
  if (/^\s+\w+\s*\(/.test(after) && /(\b(?!static|inline|extern|const|explicit)\w+[ \t]+|\*[ \t]*)$/.test(before)) {
    return true;
  }
  if (/^\w*(CONSTEXPR|CONSTEVAL|INLINE|EXPLICIT|API|EXPORT)\d*$/.test(use) && /^\s+[\w~]/.test(after)) return true;
  return SPECIFIER.test(after) || TYPE_THEN_NAME.test(after);
}

function blank(code: string): string {
  return code.replace(/[^\r\n]+/g, (line) => " ".repeat(line.length));
}
