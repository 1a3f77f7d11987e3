// Decides which of a reply's definitions replace one of the file's, which are added, and which are dropped.
import { type Definition, isFunction } from "../../languages/types.ts";
import { checkNoPlaceholder, findPlaceholder } from "../guard/placeholders.ts";
import { Refusal } from "../refusal.ts";
import { bodyOf, type Code } from "../text/chunks.ts";
import { indentOf } from "../text/indentation.ts";
import { familyOf } from "../text/masking.ts";
import { isInObject, isType, lineage, membersOf, mentions, type Placement, type Source } from "../text/source.ts";
import { EXAMPLE_NAME } from "./completion.ts";
import type { Piece } from "./pieces.ts";
import { addedLines, rewrittenLines } from "./reindenting.ts";

/** One for each definition that is kept. The picked one is there even if it is unchanged. */
export function placePieces(source: Source, target: Definition, pieces: readonly Piece[]): Placement[] {
  const versions = Map.groupBy(pieces, (piece) => counterpart(source, target, piece, pieces));
  const placements = [...versions].flatMap(([original, written]) =>
    original ? replacement(source, original, written, original === target) ?? [] : []
  );
  if (placements.length === 0) {
    throw new Refusal(
      `The reply holds no complete definition of ${target.name}. Write it whole, and nothing else.`,
      "malformed",
    );
  }
  const fresh = versions.get(undefined) ?? [];
  const added = new Map<string, Piece>();
  const code = (): string =>
    [...placements, ...[...added.values()].map(({ chunk }) => chunk)].flatMap(({ lines }) => lines).join("\n");
  for (let next; (next = fresh.find((piece) => !added.has(keyOf(piece)) && isWanted(source, piece, code())));) {
    added.set(keyOf(next), next);
  }
  const additions = fresh.filter((piece) => added.get(keyOf(piece)) === piece);
  const surroundings = {
    keptCode: code(),
    showsClass: versions.get(target)?.some(({ wrapper }) => wrapper && isType(wrapper)) ?? false,
    anchor: mustDeclareFirst(source) ? firstUser(target, placements, additions) : target,
  };
  return [...placements, ...additions.map((piece) => addition(source, target, piece, surroundings))];
}

interface Surroundings {
  readonly keptCode: string;
  /** Whether the reply wrote the class around the picked definition, so that what it put outside is no member. */
  readonly showsClass: boolean;
  /** The definition beside which those go that are no members. */
  readonly anchor: Definition;
}

function mustDeclareFirst({ language }: Code): boolean {
  return familyOf(language) === "c" || language === "lua";
}

/** C, C++ and Lua need a name declared above its first use, which may be in another rewritten definition. */
function firstUser(target: Definition, placements: readonly Placement[], additions: readonly Piece[]): Definition {
  return placements
    .filter(({ lines }) => additions.some(({ definition }) => mentions(lines.join("\n"), definition.name)))
    .reduce((first, { original }) => original && original.startLine < first.startLine ? original : first, target);
}

function hasOverloads({ language }: Code): boolean {
  return ["java", "csharp", "cpp", "kotlin", "scala", "swift", "elixir"].includes(language);
}

function keyOf({ definition, chunk }: Piece): string {
  return hasOverloads(chunk) || definition.kind === "impl" ? definition.signature : definition.qualifiedName;
}

/** The file's definition that a piece stands for, sought from the picked one outwards. */
function counterpart(source: Source, target: Definition, piece: Piece, all: readonly Piece[]): Definition | undefined {
  const { definition, wrapper } = piece;
  const scopes = wrapper ? [wrapper] : [...lineage(source, target).slice(isFunction(target) ? 1 : 0), undefined];
  const namesakes = scopes.flatMap((scope) => {
    const qualifiedName = (scope ? `${scope.qualifiedName}.` : "") + definition.qualifiedName;
    return source.facts.definitions.filter((known) =>
      known.qualifiedName === qualifiedName && (known.kind === "impl") === (definition.kind === "impl")
    );
  }).sort((a, b) => Number(b === target) - Number(a === target));
  const isTwin = (known: Definition, other: Piece): boolean =>
    known.signature.replace(/\s/g, "") === other.definition.signature.replace(/\s/g, "");
  const twin = namesakes.find((known) => isTwin(known, piece));
  if (twin) return twin;
  if (source.language === "elixir" && namesakes.includes(target)) {
    // Of a function's clauses with new heads, only the first can stand for the picked one. The others are added.
    const changed = all.find((other) =>
      other.definition.name === target.name && !namesakes.some((it) => isTwin(it, other))
    );
    return changed === piece && !all.some((other) => isTwin(target, other)) ? target : undefined;
  }
  if (definition.kind === "impl" && !namesakes.includes(target)) return undefined;
  return namesakes.find((known) =>
    (isFunction(known) === isFunction(definition) || known.kind === "variable") &&
    !(hasOverloads(source) && all.some((other) => isTwin(known, other)))
  );
}

function replacement(
  source: Source,
  original: Definition,
  written: readonly Piece[],
  isPicked: boolean,
): Placement | undefined {
  const [start, end] = [original.startLine - 1, original.endLine];
  const before = source.lines.slice(start, end);
  const versions = written
    .filter((piece) => isPicked || (!isExample(piece) && !isSketch(piece) && isSetting(piece)))
    .sort((a, b) => Number(b.chunk.closed) - Number(a.chunk.closed))
    .filter(({ chunk }, at) => chunk.closed || (at === 0 && isPicked))
    .map(({ chunk }) => rewrittenLines(source, chunk, original));
  // A reply may quote the old code before it gives the new.
  const lines = versions.find((lines) => lines.join("\n") !== before.join("\n")) ??
    (isPicked ? versions[0] : undefined);
  if (!lines || (!isPicked && findPlaceholder(before, lines))) return undefined;
  checkNoPlaceholder(source.path, before, lines);
  return { start, end, lines, original, name: original.qualifiedName };
}

function isExample({ definition, chunk }: Piece): boolean {
  const isMarked = chunk.lead.some(({ masked }) => /\b(test|Test|Fact|Theory|TestMethod|pytest)\b/.test(masked[0]));
  return isMarked || EXAMPLE_NAME.test(definition.name);
}

/** A neighbour shown with an empty body only to say where the picked definition stands. */
function isSketch({ definition, chunk }: Piece): boolean {
  const body = chunk.lines.length > 1 ? bodyOf(chunk).masked.join("") : /(?:\{|\):)(.*)$/.exec(chunk.masked[0])?.[1];
  return isFunction(definition) && body !== undefined && /^\s*(pass|\.{3})?[\s}]*$/.test(body);
}

/** A variable after the definition is an example's, unless it is named like a constant. */
function isSetting({ definition, place, wrapper }: Piece): boolean {
  return definition.kind !== "variable" || place === "before" || wrapper !== undefined ||
    /^_|^[A-Z][A-Z\d_]*$/.test(definition.name);
}

function isWanted(source: Source, piece: Piece, keptCode: string): boolean {
  const { name, kind } = piece.definition;
  if (piece.groupNames) return piece.groupNames.some((member) => mentions(keptCode, member));
  const isUsed = mentions(keptCode, name);
  if (kind === "variable") return isUsed && isSetting(piece) && !source.facts.references.has(name);
  if (isExample(piece)) return isUsed && !source.facts.references.has(name) && mentions(keptCode, name, "\\(");
  return isUsed || piece.place !== "late";
}

function addition(source: Source, target: Definition, piece: Piece, surroundings: Surroundings): Placement {
  const { anchor } = surroundings;
  const chain = lineage(source, target);
  const owner = piece.wrapper ?? (isMember(piece, surroundings) ? chain.find(isType) : undefined);
  const members = owner ? membersOf(source, owner) : [];
  const outermost = lineage(source, anchor).findLast(({ kind }) => kind !== "module") ?? anchor;
  const isProperty = piece.needsClass && !piece.wrapper && isInObject(source, target);
  const beside = isProperty ? target : members.find((member) => chain.includes(member)) ?? members.at(-1) ?? outermost;
  const neighbour = source.language === "elixir" ? outerClause(source, beside, piece) : beside;
  const lines = addedLines(source, piece.chunk, indentOf(source.lines[neighbour.declarationLine - 1]));
  checkNoPlaceholder(source.path, [], lines);
  // A property goes above the picked one, which may have no comma after it.
  if (isProperty) lines.push(withComma(lines.pop()!, piece.chunk.masked.at(-1)!));
  const gap = source.language === "python" && indentOf(lines[0]) === "" ? ["", ""] : [""];
  const mustPrecede = mustDeclareFirst(source) && !isType(neighbour);
  const goesAbove = piece.place === "before" || piece.definition.kind === "variable" || mustPrecede || isProperty;
  const at = goesAbove ? neighbour.startLine - 1 : neighbour.endLine;
  const spaced = goesAbove ? [...lines, ...gap] : [...gap, ...lines];
  return { start: at, end: at, lines: spaced, original: undefined, name: piece.definition.qualifiedName };
}

/** The clauses of an Elixir function must stay together. */
function outerClause({ facts }: Source, clause: Definition, { definition, place }: Piece): Definition {
  if (definition.name === clause.name) return clause;
  const clauses = facts.definitions.filter(({ qualifiedName }) => qualifiedName === clause.qualifiedName);
  return place === "before" || definition.kind === "variable" ? clauses[0] : clauses.at(-1)!;
}

/** The comma goes before any comment at the end of the line. */
function withComma(line: string, masked: string): string {
  const end = line.length - (masked.length - masked.trimEnd().length);
  return line.slice(0, end).replace(/[,;]?$/, ",") + line.slice(end);
}

function isMember({ definition, chunk, needsClass }: Piece, { keptCode, showsClass }: Surroundings): boolean {
  const { language } = chunk;
  if (/^(kotlin|scala|swift|dart)$/.test(language)) {
    return !showsClass && (isFunction(definition) || (definition.kind === "variable" && language !== "kotlin"));
  }
  if (needsClass || /^(java|csharp|elixir)$/.test(language)) return true;
  if (language === "ruby" || language === "cpp") return isFunction(definition) && !showsClass;
  const takesSelf = /\(\s*(&('\w+ )?)?(mut )?(self|cls)\b/.test(definition.signature);
  const isStatic = chunk.lead.some(({ masked }) => masked[0].includes("@staticmethod"));
  const owned = ["self.", "cls.", "Self::", "self::", "$this->"].some((owner) =>
    mentions(keptCode, owner + definition.name)
  );
  return takesSelf || isStatic || owned;
}
