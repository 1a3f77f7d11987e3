// The only module that knows highlight.js. It loads three dozen grammars, so import it only when code is to be shown.
import library from "highlight.js/lib/common";
import { type Style, styled, type Text } from "./text.ts";

/** No yellow and no blue, each of which is hard to read on one of the usual backgrounds. */
const STYLES: Readonly<Record<string, Style>> = {
  keyword: "magenta",
  "selector-tag": "magenta",
  name: "magenta",
  string: "green",
  regexp: "green",
  addition: "green",
  deletion: "red",
  number: "cyan",
  literal: "cyan",
  built_in: "cyan",
  type: "cyan",
  attr: "cyan",
  title: "bold",
  section: "bold",
  comment: "dim",
  meta: "dim",
};
const ESCAPED: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'" };
/** Some grammars take seconds for a minified file. */
const LONGEST = 20_000;

/** Its lines, which are plain if the language is not known. */
export function highlight(code: string, language: string): Text[] {
  if (code.length > LONGEST || !library.getLanguage(language)) return code.split("\n");
  const lines: Text[][] = [[]];
  const open: (Style | undefined)[] = [];
  // Its only public output is HTML, of spans and escaped text.
  const { value } = library.highlight(code, { language, ignoreIllegals: true });
  for (const [piece, scope] of value.matchAll(/<span class="(?:hljs-)?([\w-]+)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
    if (scope) open.push(scope === "subst" ? undefined : STYLES[scope] ?? open.at(-1));
    else if (piece === "</span>") open.pop();
    else if (piece === "\n") lines.push([]);
    else {
      const [text, style] = [piece.replace(/&(amp|lt|gt|quot|#x27);/g, (_, name) => ESCAPED[name]), open.at(-1)];
      lines.at(-1)!.push(style ? styled(style, text) : text);
    }
  }
  return lines;
}
