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

/** Whether a source file differs only in comments, docstrings or spacing. Never so for documents and data. */
export async function isInert({ path, before, after }: FileChange): Promise<boolean> {
  if (!before || !after) return false;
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

const PROSE =
  "(comments?|doc ?strings?|doc[ -]comments?|[jt]sdocs?|javadocs?|godoc|rustdoc|phpdoc|docs|documentation|todos?|" +
  "(licen[cs]e|copyright|spdx)( (headers?|notices?|years?|lines?|banners?))?|whitespace|indentation|spacing|blank lines?)";
const START = String.raw`(?:^|[.!?:;,]\s+|\b(?:please|(?:want|like|need)(?: you)? to|(?:can|could|would) you)\s+)`;
const VERB = "(add|write|put|insert|update|fix|correct|improve|clarify|expand|reword|rewrite|translate|remove|delete|" +
  "drop|clean( up)?|tidy( up)?|normali[sz]e|bump|change|give)";
/** Behind the noun, these make it a thing that the program handles: "comment parsing", "whitespace from the input". */
const AS_DATA =
  String.raw`(?!['’]|\s+(pars|handl|count|support|field|form\b|model|endpoint|button|box|api|generat|strip|` +
  String
    .raw`trim|bug|feature|column|table|(from|in|to|of|on) (the |a |an )?(user|input|output|post|string|name|value|result|quer)))`;
const REQUESTS: readonly RegExp[] = [
  /^(please )?(explain|describe|note|mention|say)\b.*\b(in|with) (a|the|its) (comment|doc ?string)\b|\b(needs|lacks|has no|is missing) (a )?(doc ?string|doc comment|documentation|licen[cs]e header)/i,
  new RegExp(
    String
      .raw`${START}${VERB}\s+((?!(when|that|where|with|for|in|of|on|by|so|if|to)\b)[\w'\x60()-]+\s+){0,3}${PROSE}\b${AS_DATA}`,
    "im",
  ),
  /(?:^|[.!?:]\s+|\bplease\s+)(document (?!(is|was|fails|does|upload)\b)|comment (the|this|each|every|all)\b|re-?(format|indent|wrap)\b)/im,
  /^(format|indent)\s+(the |this |all )?(code|files?|sources?|\S+\.\w+)|\b(run|apply) (black|prettier|gofmt|rustfmt|clang-format)\b/im,
  /\b(typos?|spelling|misspel\w+|grammar)\b.*\b(comments?|doc\w*)\b|^(fix|correct)( \w+)? (typos?|spelling|formatting)\W*$|\bpep ?8\b/im,
  /\b(doc ?strings?|comments?|documentation)\b( (of|for|in|on|above) \S+)? (is|are) (wrong|outdated|stale|misleading|out of date|unclear)\b/i,
];

/** Whether the task itself asks for comments, documentation or formatting. Only its opening counts. */
export function asksForInertEdit(task: string): boolean {
  const opening = task.trim().split(/\n\s*\n|```/)[0];
  return REQUESTS.some((request) => request.test(opening));
}
