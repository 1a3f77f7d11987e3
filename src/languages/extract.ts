import type { Node } from "web-tree-sitter";
import { memoize } from "../core/maps.ts";
import { readDocument } from "./documents.ts";
import { factsOf } from "./facts.ts";
import { withParser } from "./parser.ts";
import { CODE_LANGUAGES, isCode, languageOfScript, PARSE_DEADLINE_MS } from "./registry.ts";
import { SourceFile, type Syntax } from "./source-file.ts";
import type { FileFacts, SyntaxProblem } from "./types.ts";

export { ParseTimeout } from "./parser.ts";

const MAX_PROBLEMS = 100;
const syntaxOf = memoize(async (language): Promise<Syntax> => (await CODE_LANGUAGES[language].syntax()).syntax);

/** Throws `ParseTimeout` at the deadline, and a `StateError` if the parser is missing or has crashed. */
export async function extractFacts(
  language: string,
  text: string,
  deadlineMs: number = PARSE_DEADLINE_MS,
): Promise<FileFacts> {
  language = languageOfScript(language, text);
  if (!isCode(language)) return readDocument(language, text);
  const syntax = await syntaxOf(language);
  const unparsed = syntax.readUnparsed && new SourceFile(text, new Uint8Array(text.length), syntax);
  if (unparsed && syntax.readUnparsed(unparsed)) return factsOf(unparsed);
  const masked = new Uint8Array(text.length);
  const prepared = syntax.prepare?.(text) ?? text;
  const skimmed = syntax.skim?.(prepared, masked) ?? prepared;
  return await withParser(grammarOf(language, syntax, text), skimmed, deadlineMs, (parse) => {
    const file = new SourceFile(text, masked, syntax, parse);
    file.read();
    return factsOf(file);
  });
}

/** In source order. A grammar also rejects some valid code, so compare with the text before an edit. */
export async function syntaxErrors(language: string, text: string): Promise<SyntaxProblem[]> {
  language = languageOfScript(language, text);
  if (!isCode(language)) return [];
  const syntax = await syntaxOf(language);
  const prepared = (syntax.prepare?.(text) ?? text).replace(/^\uFEFF/, "");
  const problemsIn = (root: Node): SyntaxProblem[] => {
    if (!root.hasError) return syntax.check?.(root) ?? [];
    return syntax.isBroken?.(bareCode(prepared, root, syntax), prepared) === false ? [] : problemsUnder(root);
  };
  const grammar = grammarOf(language, syntax, text);
  return await withParser(grammar, prepared, PARSE_DEADLINE_MS, (parse) => parse(problemsIn));
}

function grammarOf(language: string, { grammarFor }: Syntax, text: string): string {
  return grammarFor?.(text) ?? CODE_LANGUAGES[language].grammar;
}

function bareCode(text: string, root: Node, { comments, literals }: Syntax): string {
  let code = "";
  for (const { startIndex, endIndex } of root.descendantsOfType(`${comments} ${literals}`.split(/\s+/))) {
    if (startIndex >= code.length) code += text.slice(code.length, startIndex) + " ".repeat(endIndex - startIndex);
  }
  return code + text.slice(code.length);
}

function problemsUnder(root: Node): SyntaxProblem[] {
  const problems: SyntaxProblem[] = [];
  const pending = [root];
  while (pending.length > 0 && problems.length < MAX_PROBLEMS) {
    const node = pending.pop()!;
    const faulty = node.children.filter((child) => child.hasError || child.isError);
    // An error may span most of the file, and then those within it say better where to look.
    if (faulty.length === 0) problems.push({ line: node.startPosition.row + 1, message: describeProblem(node) });
    for (const child of faulty.reverse()) pending.push(child);
  }
  return problems;
}

function describeProblem(node: Node): string {
  if (node.isMissing) return `missing ${node.isNamed ? node.type.replaceAll("_", " ") : `\`${node.type}\``}`;
  return `syntax error at \`${node.text.trim().split(/\r?\n/, 1)[0].slice(0, 60)}\``;
}
