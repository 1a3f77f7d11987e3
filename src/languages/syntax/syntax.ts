// What a language's module provides, and the helpers that several of them share.
import type { Node } from "web-tree-sitter";
import type { Usage } from "../references.ts";
import type { Rule, SourceFile, Syntax } from "../source-file.ts";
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
