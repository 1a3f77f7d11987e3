// Vue, Svelte and Astro. The scripts are read as TypeScript, in their own places, with the markup around them blanked.
import { commentSummary, isLicence } from "../prose.ts";
import type { Extent, SourceFile } from "../source-file.ts";
import { codeInMarkup, scriptsOf, scriptText, tagsIn } from "./component-parts.ts";
import { syntax as javascript } from "./javascript.ts";
import type { Syntax } from "./syntax.ts";

export const syntax: Syntax = {
  ...javascript,
  prepare: scriptText,
  // Only TypeScript proper has casts such as `<T>x`, which would read as JSX.
  grammarFor: (text) =>
    scriptsOf(text).findLast(({ lang }) => lang.startsWith("ts"))?.lang === "ts" ? "typescript" : "tsx",
  readRest(file): void {
    const scripts = scriptsOf(file.text);
    for (const { start, source } of scripts) {
      if (source) file.depend({ startIndex: start - 1, endIndex: start }, { from: source });
    }
    for (const markup of around(scripts, file.text.length)) maskMarkup(file, markup);
    const comment = /^\s*<!--([^]*?)-->/.exec(file.text)?.[1] ?? /<!--\s*@component\b([^]*?)-->/.exec(file.text)?.[1];
    if (comment && !isLicence(comment)) file.doc = commentSummary(comment.replace("@component", ""));
  },
  linkage(file, usage) {
    const imported = new Set(file.imports.flatMap(({ dependency: { names = [], as = names } }) => as));
    return { ...javascript.linkage!(file, usage), uses: tagsIn(file.text).filter((name) => !imported.has(name)) };
  },
};

function around(scripts: readonly Extent[], length: number): Extent[] {
  return [...scripts, { start: length }].map(({ start }, at) => ({ start: scripts[at - 1]?.end ?? 0, end: start }));
}

function maskMarkup({ text, masked }: SourceFile, markup: Extent): void {
  masked.fill(1, markup.start, markup.end);
  for (const { start, end } of codeInMarkup(text.slice(markup.start, markup.end))) {
    masked.fill(0, markup.start + start, markup.start + end);
  }
}
