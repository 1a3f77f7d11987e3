// What a language's module provides, and the helpers that several of them share.
import type { Node } from "web-tree-sitter";
import type { Usage } from "../references.ts";
import type { Rule, SourceFile, Span, Syntax } from "../source-file.ts";
import type { DefinitionKind, Linkage } from "../types.ts";

export type { Rule, Syntax };

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

export function childOfType(node: Node | null | undefined, ...types: string[]): Node | undefined {
  return node?.namedChildren.find((child) => types.includes(child.type));
}

/** A rule for a node that has the fields `name` and `body`. */
export function declares(kind: DefinitionKind, isExported: (node: Node, file: SourceFile) => boolean): Rule {
  return (node, file) =>
    file.define({ node, kind, name: field(node, "name"), body: field(node, "body"), exported: isExported(node, file) });
}

export function unquote(literal: Node): string {
  return literal.text.slice(1, -1);
}

/** For languages where a type is reached by its namespace: the types declared, and the names that may be types. */
export function typeLinkage(file: SourceFile, usage: Usage): Linkage {
  const outermost = file.definitions.filter(({ kind, parent }) =>
    kind !== "module" && (!parent || parent.kind === "module")
  );
  return {
    defines: outermost.map(({ parent, qualifiedName }) =>
      parent || !file.namespace ? qualifiedName : `${file.namespace}.${qualifiedName}`
    ),
    uses: typesUsed(file, usage),
  };
}

/** The capitalised names that a file uses and does not define as types. */
export function typesUsed(file: SourceFile, { references }: Usage): string[] {
  return [...references.keys()].filter((name) => /^\p{Lu}./u.test(name) && !file.definesType(name)).sort();
}

/** For languages whose functions need no import either: the capitalised names, and those that are called. */
export function namesUsed(file: SourceFile, { references }: Usage, call: RegExp): string[] {
  const own = new Set(file.definitions.filter(({ kind }) => kind !== "impl").map(({ name }) => name));
  const called = new Set(
    [...file.text.matchAll(call)].filter(({ index }) => !file.masked[index]).map(([name]) => name),
  );
  return [...references.keys()].filter((name) => !own.has(name) && (/^\p{Lu}./u.test(name) || called.has(name))).sort();
}

/** Where a statement needs no closing mark, its node may take in the comments that belong to the next one. */
export function withoutTrailingComments(node: Node): Span {
  let last = node;
  for (let child = last.lastChild; child; child = last.lastChild) {
    while (child && (child.type.endsWith("comment") || child.startIndex === child.endIndex)) {
      child = child.previousSibling;
    }
    if (!child) break;
    last = child;
    // The grammar may keep a literal's closing quote to itself.
    if (/string|literal/.test(last.type)) break;
  }
  return { startIndex: node.startIndex, endIndex: last.endIndex };
}

/** Spaces in the place of all but the line breaks. */
export function blanked(text: string): string {
  return text.replace(/[^\r\n]+/g, (run) => " ".repeat(run.length));
}

/** Whether a bracket or a double quote lacks its partner. */
export function isUnbalanced(code: string): boolean {
  const open: string[] = [];
  for (const [bracket] of code.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(bracket)) open.push(bracket);
    else if (open.pop() !== "([{"[")]}".indexOf(bracket)]) return true;
  }
  return open.length > 0 || code.split('"').length % 2 === 0;
}
