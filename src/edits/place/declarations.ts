// Adds to a class what gives it members without defining them: Ruby's attributes and mixins, and PHP's traits.
import type { Definition } from "../../languages/types.ts";
import { bodyStart, type Chunk, chunksOf, type Code, slice } from "../text/chunks.ts";
import { indentOf } from "../text/indentation.ts";
import { isType, lineage, membersOf, type Placement, type Source } from "../text/source.ts";
import { addedLines } from "./reindenting.ts";

interface Statement {
  readonly keyword: string;
  readonly names: readonly string[];
}

export interface Declaration extends Statement {
  readonly chunk: Chunk;
  readonly owner: Definition;
}

const STATEMENTS: Readonly<Record<string, RegExp>> = {
  ruby: /^\s*(attr_(?:reader|writer|accessor)|include|extend|prepend)[ (]+([\w:,\s]+)\)?\s*$/,
  php: /^\s*(use) +([\w\\,\s]+)[;{]/,
};

export function statementOf({ language, masked }: Code): Statement | undefined {
  const match = STATEMENTS[language]?.exec(masked.join(" "));
  return match ? { keyword: match[1], names: match[2].split(",").map((name) => name.trim()) } : undefined;
}

export function readDeclaration(
  source: Source,
  target: Definition,
  chunk: Chunk,
  wrapper: Definition | undefined,
): Declaration | undefined {
  const statement = statementOf(chunk);
  const owner = wrapper ?? lineage(source, target)[1];
  if (!statement || !owner || !(isType(owner) || (source.language === "ruby" && owner.kind === "module"))) {
    return undefined;
  }
  // Outside a class, the same words import a name or mix a module into everything.
  const isInside = wrapper || statement.keyword.startsWith("attr_") || /^\s+[^\\]*$/.test(chunk.masked[0]);
  return isInside ? { ...statement, chunk, owner } : undefined;
}

/** At the top of the class, with the names that it lacks. */
export function placeDeclaration(source: Source, { keyword, names, chunk, owner }: Declaration): Placement[] {
  const members = membersOf(source, owner);
  const head = owner.declarationLine - 1;
  const at = head + bodyStart(slice(source, head, owner.endLine));
  const declared = chunksOf(slice(source, at, owner.endLine - 1))
    .flatMap((other) => statementOf(other) ?? [])
    .filter((other) => other.keyword === keyword || other.keyword === "attr_accessor")
    .flatMap((other) => other.names);
  const known = [...declared, ...keyword === "attr_reader" ? members.map(({ name }) => `:${name}`) : []];
  const lacking = names.filter((name) => !known.includes(name));
  if (lacking.length === 0 || members.length === 0) return [];
  const margin = indentOf(source.lines[members[0].declarationLine - 1]);
  const name = `${keyword} ${lacking.join(", ")}`;
  const lines = lacking.length === names.length
    ? addedLines(source, chunk, margin)
    : [margin + name + (source.language === "php" ? ";" : "")];
  const gap = members[0].startLine - 1 === at ? [""] : [];
  return [{ start: at, end: at, lines: [...lines, ...gap], original: undefined, name }];
}
