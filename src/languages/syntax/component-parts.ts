// Where the code of a Vue, Svelte or Astro file lies.
import type { Extent } from "../source-file.ts";
import { blanked } from "./syntax.ts";

export interface Script extends Extent {
  /** "ts", "tsx", "js"… */
  readonly lang: string;
  /** The file that `src` names, if it is one of the project's. */
  readonly source?: string;
}

const FRONT_MATTER = /^(\uFEFF?\s*(?:<!--[^]*?-->\s*)?---[ \t]*)(\r?\n[^]*?)(?:(?<=\n)---[ \t]*(?=\r?\n|$)|$)/;
const COMMENT = String.raw`<!--[^]*?(?:-->|$)`;
const ATTRIBUTES = String.raw`(?:"[^"]*"|'[^']*'|\{(?:[^{}]|\{[^{}]*\})*\}|[^<>"'{])*`;
const SCRIPT = new RegExp(
  String
    .raw`${COMMENT}|<script(?=[\s>])(?<=(?:^|[\n>(\uFEFF])[ \t]*<script)(${ATTRIBUTES})(?:(?<=/)>|>([^]*?)(?=</script\s*>|$))`,
  "g",
);

/** In order. Data blocks, such as JSON-LD, and languages other than JavaScript's are markup. */
export function scriptsOf(text: string): Script[] {
  const matter = FRONT_MATTER.exec(text);
  const scripts: Script[] = matter
    ? [{ start: matter[1].length, end: matter[1].length + matter[2].length, lang: "ts" }]
    : [];
  SCRIPT.lastIndex = matter?.[0].length ?? 0;
  for (const { 0: whole, 1: attributes, 2: code = "", index } of text.matchAll(SCRIPT)) {
    if (attributes === undefined) continue;
    const value = (name: string): string | undefined => new RegExp(`\\s${name}=["']?([^\\s"']+)`).exec(attributes)?.[1];
    const lang = (value("lang") ?? value("type") ?? "js").replace(/^(text\/)?typescript$/, "ts");
    if (!/^([jt]sx?|module|.*\bjavascript)$/.test(lang)) continue;
    const end = index + whole.length;
    scripts.push({ start: end - code.length, end, lang, source: value("src")?.match(/^(\.|[@~]\/).*/)?.[0] });
  }
  return scripts;
}

/** The scripts alone, at the same offsets. A semicolon keeps one from running into the next. */
export function scriptText(text: string): string {
  let code = "";
  for (const { start, end } of scriptsOf(text)) {
    const gap = blanked(text.slice(code.length, start));
    code += (code ? gap.replace(" ", ";") : gap) + text.slice(start, end);
  }
  return code + blanked(text.slice(code.length));
}

const INERT = new RegExp(String.raw`${COMMENT}|<style\b[^]*?(?:</style>|$)`, "g");
const TAG = /<([A-Z][\w.]*|[a-z]+(?:-[a-z\d]+)+)(?=[\s/>])/g;
const DIRECTIVE = /(?<=\s(?:v-|[:@#])[\w.:[\]-]*=")[^"]*|(?<=\s(?:use|transition|in|out|animate):)\w+/g;

/** The names of components, the values of directives, and what stands in braces, less the strings in it. */
export function codeInMarkup(markup: string): Extent[] {
  const text = markup.replace(INERT, blanked);
  const found = [...text.matchAll(TAG), ...text.matchAll(DIRECTIVE)]
    .map(({ 0: code, index }) => ({ start: index, end: index + code.length }));
  let [depth, start] = [0, 0];
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === "{" && depth++ === 0) start = index;
    else if (brace === "}" && depth > 0 && --depth === 0) found.push({ start, end: index });
  }
  return found.flatMap(({ start, end }) =>
    [...text.slice(start, end).matchAll(/"[^"\n{]*"|'[^'\n]*'|^\{[#:/@]\w+|<\/?[a-z]\w*|([^"'<]+)/g)]
      .filter(([, code]) => code).map(({ 0: code, index }) => ({
        start: start + index,
        end: start + index + code.length,
      }))
  );
}

/** The components that the markup uses, each as `PriceTag`, even if it is written `price-tag`. */
export function tagsIn(text: string): string[] {
  const template = /<template[\s>][^]*<\/template>/.exec(text)?.[0].replace(INERT, "") ?? "";
  const names = [...template.matchAll(TAG)].map(([, tag]) =>
    tag.replace(/(?:^|-)(\w)/g, (_, first) => first.toUpperCase())
  );
  return [...new Set(names)].sort();
}
