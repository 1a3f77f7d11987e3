import { languageOf } from "../../languages/registry.ts";
import { isProse } from "../text/block-ends.ts";
import { type Chunk, SCAFFOLDING, sectionsOf } from "../text/chunks.ts";
import { statementOf } from "./declarations.ts";
import { isImport } from "./import-statements.ts";

/** The names that a model gives to the tests and examples it runs on with. */
export const EXAMPLE_NAME: RegExp = /^([Tt]ests?([_A-Z\d]|$)|[Mm]ain$|[Ee]xample|[Dd]emo([_A-Z]|$)|Program$)|Tests?$/;

const KEYWORD_HEAD =
  /^\s*(?:[\w()]+ +)*(?:def|class|function\*?|func(?: *\(.*?\))?|fn|impl|struct|enum|interface|trait|mod|module|type) +(?:self\.)?([\w$]+)/;
const TYPED_HEAD =
  /^\s*(?!(?:if|for|foreach|while|switch|return|new)\b)(?:[\w:<>[\],.?]+[ *&]+)*([\w$:~#]+)(?:<.*>)?\((?:[^()]|\([^()]*\))*\)[^;]*?(?:\{|=>)/;
const ASSIGNED_HEAD =
  /^\s*(?:export +)?(?:(?:const|let|var|static|pub|public|private|protected|readonly) +)*(?:([A-Z][A-Z\d_]+|[A-Z](?= *[=:]))\b.*=|([\w$.]+) *[=:].*(?:=>|function\b))/;
/** The languages, with shell scripts among "text", in which a definition may begin in more ways than those above. */
const HAS_VARIED_HEADS = /^(kotlin|scala|swift|dart|elixir|lua|bash|zig|text)$/;
const VARIED_HEAD =
  /^\s*(?:[\w()]+ +)*(?:fun|defp|defmacrop?|defmodule|object|extension|protocol) +(?:[\w<>]+\.)*(\w+)/;

/**
 * Whether more of the reply would be wasted: a definition has ended, and a fence, prose, an example, a test or a
 * repetition has begun. Helpers and imports keep it going.
 */
export function definitionIsComplete(path: string, replySoFar: string): boolean {
  // The line still being written could turn out to be anything but a fence.
  const lines = replySoFar.replace(/(?<=^|\n)(?![ \t]*```)[^\n]*$/, "").split(/\r?\n/);
  const heads = new Set<string>();
  for (const chunks of sectionsOf(languageOf(path), lines)) {
    if (heads.size > 0) return true;
    for (const [at, chunk] of chunks.entries()) {
      const name = definedName(chunk);
      const head = chunk.masked[0].trim();
      const key = head + chunk.lead.flatMap(({ masked }) => masked).join("").trim();
      if (name === undefined) {
        const isHarmless = SCAFFOLDING.test(head) || (HAS_VARIED_HEADS.test(chunk.language) && !isProse(head)) ||
          (at === chunks.length - 1 && mayGoOn(chunk.language, head));
        if (heads.size > 0 && !isHarmless && !isImport(chunk) && !statementOf(chunk)) return true;
      } else if (heads.size > 0 && (EXAMPLE_NAME.test(name) || heads.has(key))) return true;
      else if (chunk.closed && (heads.size > 0 || chunk.lines.length > 1 || /[{:;>]/.test(head))) heads.add(key);
    }
  }
  return false;
}

function definedName({ language, masked }: Chunk): string | undefined {
  const head = masked.slice(0, 8).join(" ").slice(0, 400).replace(/\bextern \S+ /, "");
  if (/^\s*[A-Z][a-z]* [a-z]+ [a-z]+ /.test(head)) return undefined;
  const match = (HAS_VARIED_HEADS.test(language) ? VARIED_HEAD.exec(head) : null) ?? KEYWORD_HEAD.exec(head) ??
    ASSIGNED_HEAD.exec(masked[0].slice(0, 400)) ?? TYPED_HEAD.exec(head);
  return match?.slice(1).find(Boolean);
}

/** A head whose brace is yet to come, or the opening of a decorator. */
function mayGoOn(language: string, head: string): boolean {
  if (/^(@|#\[|\[)/.test(head)) return true;
  return language !== "python" && language !== "ruby" && /^[\w<][^=.;]*[\w)(,>*&]$/.test(head);
}
