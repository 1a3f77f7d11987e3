// Cuts a reply into its outermost statements by brackets and indentation alone, since prose and code mix in it.
import { FENCE } from "../../core/edit-markers.ts";
import { isComponent } from "../../languages/registry.ts";
import { bashEnd, elixirEnd, indentedScalaEnd, luaEnd } from "./block-ends.ts";
import { isBlank, widthOf } from "./indentation.ts";
import { blockEnd, familyOf, maskLines } from "./masking.ts";

/** Lines, and the same lines as `maskLines` leaves them. */
export interface Code {
  readonly language: string;
  readonly lines: readonly string[];
  readonly masked: readonly string[];
}

export interface Chunk extends Code {
  /** The comment lines and decorators directly above, one entry for each. */
  readonly lead: readonly Code[];
  /** Whether its brackets and blocks all end. */
  readonly closed: boolean;
}

/** The end of a class whose head the reply lacks, or the start of one of its sections. */
export const SCAFFOLDING: RegExp = /^\s*(\};?|end|(private|protected|public):?)\s*$/;

/** The chunks of each stretch between fences. */
export function sectionsOf(language: string, replyLines: readonly string[]): Chunk[][] {
  // After a prefilled head, a model may start over with the same line.
  const lines = replyLines
    .filter((line, at) => at > 0 || line.trim() !== replyLines.slice(1).find((next) => !isBlank(next))?.trim())
    .flatMap((line) => /^(.*[^\s`"'])(`{3,})\s*$/.exec(line)?.slice(1) ?? line)
    .filter((line) => !(isComponent(language) && /^(<\/?script\b.*>|---)\s*$/.test(line)));
  const code = codeOf(language, lines);
  const fences = [...lines.keys()].filter((at) => FENCE.test(code.masked[at]));
  return [-1, ...fences].map((fence, at) => chunksOf(slice(code, fence + 1, fences[at])));
}

export function codeOf(language: string, lines: readonly string[]): Code {
  return { language, lines, masked: lines.length > 0 ? maskLines(language, lines) : [] };
}

export function slice({ language, lines, masked }: Code, start: number, end?: number): Code {
  return { language, lines: lines.slice(start, end), masked: masked.slice(start, end) };
}

export function chunksOf(code: Code): Chunk[] {
  const chunks: Chunk[] = [];
  for (let at = 0; at < code.lines.length;) {
    const { lead, next: start } = leadAt(code, at);
    if (start === code.lines.length) break;
    const end = (END_FINDERS[code.language] ?? bracedEnd)(code, start);
    at = end ?? code.lines.length;
    chunks.push({ ...slice(code, start, at), lead, closed: end !== undefined });
  }
  return chunks;
}

/** Skips to the next statement, gathering what belongs above it. */
export function leadAt(code: Code, start: number): { lead: Code[]; next: number } {
  let lead: Code[] = [];
  let at = start;
  for (let inComment = false; at < code.lines.length;) {
    const end = isBlank(code.masked[at]) ? at + 1 : decoratorEnd(code, at);
    if (end === undefined) break;
    const line = code.lines[at];
    if (isBlank(line) && !inComment) lead = lead.some(isDecorator) ? lead : [];
    else lead.push(slice(code, at, end));
    inComment = (inComment || /^\s*\/\*/.test(line)) && !line.includes("*/");
    at = end;
  }
  return { lead, next: at };
}

export function isDecorator(entry: Code): boolean {
  return !isBlank(entry.masked[0]);
}

function decoratorEnd(code: Code, start: number): number | undefined {
  const { language, masked } = code;
  if (language === "elixir") {
    return /^\s*@(doc|spec|impl|tag)\b/.test(masked[start]) ? elixirEnd(code, start) : undefined;
  }
  if (!/^\s*(@\w|#\[|\[[A-Z[])/.test(masked[start])) return undefined;
  const end = blockEnd(masked, start);
  let text = masked.slice(start, end ?? start + 1).join(" ");
  for (let previous = ""; text !== previous;) [previous, text] = [text, text.replace(/\([^()]*\)|\[[^[\]]*\]/g, "")];
  return /^(\s|#|@[\w.]+)*$/.test(text) ? end : undefined;
}

const END_FINDERS: Readonly<Record<string, typeof bracedEnd>> = {
  python: pythonEnd,
  ruby: rubyEnd,
  lua: luaEnd,
  elixir: elixirEnd,
  bash: bashEnd,
  scala: (code, start) => indentedScalaEnd(code, start) ?? bracedEnd(code, start),
};

export function nextFilled(masked: readonly string[], from: number): number {
  while (from < masked.length && isBlank(masked[from])) from++;
  return from;
}

const PYTHON_BLOCK = /^\s*((async )?(def|for|with)|class|if|while|try)\b/;
const PYTHON_DEFINITION = /^\s*((async )?def |class |@)/;

/** The body's own indentation decides, since a prefilled head may not share the margin of what follows. */
function pythonEnd({ lines, masked }: Code, start: number): number | undefined {
  let end = blockEnd(masked, start);
  if (!end || !PYTHON_BLOCK.test(masked[start]) || !masked[end - 1].trimEnd().endsWith(":")) return end;
  const head = widthOf(lines[start]);
  const first = nextFilled(masked, end);
  const body = widthOf(lines[first] ?? "");
  if (body === 0 || (body <= head && PYTHON_DEFINITION.test(masked[first]))) return undefined;
  for (let at = first; at < lines.length; at = nextFilled(masked, end)) {
    const width = widthOf(lines[at]);
    const isSibling = PYTHON_DEFINITION.test(masked[at]) && (width < body || width <= head);
    if (isSibling || (width < body && width <= head)) break;
    end = blockEnd(masked, at);
    if (!end) return undefined;
  }
  for (let at = end; at < lines.length && isBlank(masked[at]) && (isBlank(lines[at]) || widthOf(lines[at]) >= body);) {
    if (!isBlank(lines[at++])) end = at;
  }
  return end;
}

const RUBY_BLOCK = /^\s*(\w+ )?(def|class|module)\s|^\s*(if|unless|while|case|begin)\b|\bdo( *\|.*\|)?\s*$/;
const RUBY_ONE_LINE = /\bend\s*$|\bdef [\w.?!]+(\(.*\))? +=\s/;
const RUBY_OPENING =
  /(^|[=(]|<<|\|\||&&)\s*(if|unless|while|until|case|begin|for)\b|^\s*(\w+ )?(def|class|module)\s|\bdo\b/;

function rubyEnd({ masked }: Code, start: number): number | undefined {
  if (!RUBY_BLOCK.test(masked[start]) || RUBY_ONE_LINE.test(masked[start])) return blockEnd(masked, start);
  for (let at = start, depth = 0; at < masked.length; at++) {
    if (RUBY_OPENING.test(masked[at]) && !RUBY_ONE_LINE.test(masked[at])) depth++;
    if (/^\s*end\b/.test(masked[at]) && --depth === 0) return at + 1;
  }
}

const ENDS_OPEN = /([,=|&+?]|=>|\)(\s*noexcept)?\s*:)\s*$|^\s*template\s*<.*>\s*$/;
const GOES_ON = /^\s*([{.?:|&]|->|=>|(where|throws|extends|implements|else|catch|finally)\b)/;

function bracedEnd({ language, lines, masked }: Code, start: number): number | undefined {
  let end = blockEnd(masked, start);
  while (end !== undefined && !/(;|\},?)\s*$/.test(masked[end - 1])) {
    const next = nextFilled(masked, end);
    if (next === lines.length || (lines.slice(end, next).some(isBlank) && !/^\s*\{/.test(masked[next]))) break;
    const last = masked[end - 1];
    const isIndented = widthOf(lines[next]) > widthOf(lines[start]) && !/[:.]\s*$/.test(last);
    const isReturnType = familyOf(language) === "c" && /^\s*\w[\w\s*&:<>,]*(?<!:)$/.test(last) &&
      /^[\w\s*&:<>~]+\(/.test(masked[next]);
    if (!(ENDS_OPEN.test(last) || GOES_ON.test(masked[next]) || isIndented || isReturnType)) break;
    end = blockEnd(masked, next);
  }
  return end;
}

/** The index of the first line after the head of a block. */
export function bodyStart({ language, masked }: Code): number {
  if (/^(python|ruby|lua)$/.test(language)) return blockEnd(masked, 0) ?? masked.length;
  const opener = language === "elixir" ? /\bdo\s*$/ : language === "scala" ? /[{=:]\s*$/ : /\{\s*$/;
  const opening = masked.findIndex((line) => opener.test(line));
  return opening < 0 ? masked.length : opening + 1;
}

/** What stands between a block's head and its closing line. */
export function bodyOf(chunk: Chunk): Code {
  const hasCloser = chunk.closed && chunk.language !== "python" && /^\s*(\}|end\b)/.test(chunk.masked.at(-1)!);
  return slice(chunk, bodyStart(chunk), hasCloser ? -1 : undefined);
}
