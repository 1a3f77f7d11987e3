// Edits that cannot change what a program does.
import type { FileChange } from "../../workspace/file-change.ts";
import { documentationIn } from "./doctests.ts";
import { type ParsedFile, parseFile, textOf } from "./tree.ts";

/** Comments that a compiler, a runner or a linter reads. */
const DIRECTIVE = new RegExp(
  [
    /^#!|coding[:=]|^\/\/(go:|line |export |\s*\+build|\/\s*<reference)|^\/\/\s*(unordered )?output:|#\s*(include|cgo)\b/,
    /\b(type|pyright|mypy|pylint|ruff|fmt|isort|pragma|rubocop|typed|frozen_string_literal|cython|phpcs):/,
    /\b(noqa|nosec|nolint\w*|eslint|(deno-\w+|prettier|biome)-ignore|(istanbul|c8|v8) ignore|sourceMappingURL)\b/,
    /@(ts-|jsx|flow\b|jest-|vitest-|phpstan-|psalm-|(test|dataProvider|depends|requires|group)\b|\w+[\\(])|__PURE__|webpack\w+:/,
  ].map(({ source }) => source).join("|"),
  "i",
);

const SETTINGS = /\.(ya?ml|toml|ini|cfg|properties)$/i;
/** Inside such a string, a line that looks like a comment is none. */
const LONG_STRING = /"""|'''|[:-] +[|>][+-]?\s*$/m;

/** Whether there are changes, and each of them is inert. */
export async function areInert(changes: readonly FileChange[]): Promise<boolean> {
  return changes.length > 0 && (await Promise.all(changes.map(isInert))).every(Boolean);
}

/** Whether a source or settings file differs only in comments, docstrings or spacing. Never so for documents. */
export async function isInert({ path, before, after }: FileChange): Promise<boolean> {
  if (!before || !after) return false;
  if (SETTINGS.test(path)) {
    const [old, current] = [before, after].map((bytes) => textOf(bytes).replace(/^[ \t]*(#.*)?\r?(\n|$)/gm, ""));
    return old === current && !LONG_STRING.test(old);
  }
  const [old, current] = await Promise.all([before, after].map((bytes) => parseFile(path, textOf(bytes))));
  if (!old || !current || old.root.key !== current.root.key) return false;
  return directivesIn(path, old) === directivesIn(path, current);
}

/** Each directive with the code on its line and the next, since moving one changes what it applies to. */
function directivesIn(path: string, file: ParsedFile): string {
  const { text, remarks } = file;
  const directives = remarks.flatMap((remark, at) => {
    if (!remark.type.endsWith("comment")) return [];
    const isOutput = file.language === "go" &&
      remarks.slice(0, at).some((other) =>
        other.parent === remark.parent && /^\/\/\s*(unordered )?output:/i.test(other.text)
      );
    if (!isOutput && !DIRECTIVE.test(remark.text)) return [];
    const beside = text.slice(text.lastIndexOf("\n", remark.start) + 1, remark.start).trim();
    const below = /^\s*(?!#|\/[/*])(\S.*)/m.exec(text.slice(remark.end))?.[1] ?? "";
    return [[remark.text.trim(), (beside || below).replace(/\s/g, "")]];
  });
  const examples = documentationIn(path, text, file).flatMap(({ examples }) => examples.map(({ lines }) => lines));
  return JSON.stringify([directives, examples]);
}
