// Sorts a model's reply for one definition into definitions, imports and what is to be dropped.
import { syntaxErrors } from "../../languages/extract.ts";
import { isComponent } from "../../languages/registry.ts";
import { type Definition, isFunction } from "../../languages/types.ts";
import { abridge, Refusal } from "../refusal.ts";
import { bodyOf, bodyStart, type Chunk, chunksOf, type Code, SCAFFOLDING, sectionsOf, slice } from "../text/chunks.ts";
import { withoutIndent } from "../text/indentation.ts";
import { factsOf, isInObject, lineage, membersOf, mentions, type Source } from "../text/source.ts";
import { EXAMPLE_NAME } from "./completion.ts";
import { type Declaration, readDeclaration } from "./declarations.ts";
import { isImport } from "./import-statements.ts";
import type { WrittenImport } from "./imports.ts";

/** What a chunk defines. */
interface Identity {
  /** As parsed on its own, so its lines mean nothing. */
  readonly definition: Definition;
  /** Every name that it declares, where it is a Go group such as `const ( … )`. */
  readonly groupNames?: readonly string[];
  /** Whether it parses only inside a class or an object literal. */
  readonly needsClass?: boolean;
}

/** A definition in the reply. */
export interface Piece extends Identity {
  readonly chunk: Chunk;
  /** The file's definition whose head the reply wrapped it in. */
  readonly wrapper: Definition | undefined;
  /** Before the picked definition, after it, or after the model went on to examples or prose. */
  readonly place: "before" | "after" | "late";
}

export interface Reading {
  readonly pieces: Piece[];
  readonly imports: WrittenImport[];
  readonly declarations: Declaration[];
}

/** Bounds the parsing spent on a reply that never stops. */
const MAX_CHUNKS: number = 200;

export async function readPieces(source: Source, target: Definition, lines: readonly string[]): Promise<Reading> {
  const reading: Reading = { pieces: [], imports: [], declarations: [] };
  let place: Piece["place"] = "before";
  const read = async (chunks: readonly Chunk[], wrapper: Definition | undefined): Promise<void> => {
    for (const chunk of chunks.slice(0, MAX_CHUNKS)) {
      const declaration = readDeclaration(source, target, chunk, wrapper);
      if (declaration) {
        if (place !== "late") reading.declarations.push(declaration);
        continue;
      }
      if (isImport(chunk)) {
        reading.imports.push({ chunk, isLate: place === "late" });
        continue;
      }
      const container = containerOf(source, target, chunk);
      if (container) {
        await read(chunksOf(bodyOf(chunk)), container.owner ?? wrapper);
        continue;
      }
      const parsed = await newGoGroup(source, chunk) ?? await identify(source, chunk, target);
      if (parsed) reading.pieces.push({ ...parsed, chunk, wrapper, place });
      if (parsed?.definition.name === target.name && place === "before") place = "after";
      else if (!parsed && place === "after" && !SCAFFOLDING.test(chunk.masked[0])) {
        checkNotCutOff(chunk, target);
        place = "late";
      }
    }
  };
  for (const chunks of sectionsOf(source.language, lines)) await read(chunks, undefined);
  return reading;
}

function checkNotCutOff({ lines, masked }: Chunk, target: Definition): void {
  if (!/^\s*(return|else|elif|except|yield)\b/.test(masked[0])) return;
  throw new Refusal(
    `This line is outside ${target.name}. Check its indentation and brackets: ${abridge(lines[0].trim())}`,
  );
}

const CONTAINER =
  /^\s*(?:[\w()]+ +)*?(?:(class|struct|interface|trait|enum|record|module|namespace|mod) +([\w.:\\]+)|(impl)\b(?:.* for |(?:<.*?>)? +)([\w:]+))/;
/** In these languages alone, since elsewhere `object` is a type. Each gives the keyword and the name. */
const OTHER_CONTAINERS: Readonly<Record<string, RegExp>> = {
  kotlin: /^\s*(?:\w+ +)*?(?:(companion) +(object)|(class|interface|object) +(?!class\b)(\w+))/,
  scala: /^\s*(?:[\w[\]]+ +)*?(class|trait|object|enum) +(\w+)/,
  swift: /^\s*(?:[\w@]+ +)*?(class|struct|enum|actor|protocol|extension) +(?!(?:func|var|let)\b)([\w.]+)/,
  dart: /^\s*(?:\w+ +)*?(class|mixin|enum|extension) +(?!class\b)(\w+)/,
  elixir: /^\s*(defmodule|defprotocol|defimpl) +([\w.]+(?:, for: [\w.]+)?)/,
  zig: /^\s*(?:pub +)?(const) +(\w+) *= *(?:\w+ +)?(?:struct|union|enum)\b/,
};

/**
 * A class or the like that only surrounds what matters. Its members are placed one by one, since a model leaves out
 * those that it does not change.
 */
function containerOf(source: Source, target: Definition, chunk: Chunk): { owner?: Definition } | undefined {
  const { language, facts } = source;
  const start = bodyStart(chunk);
  const head = chunk.masked.slice(0, start).join(" ");
  const [keyword, path] = (OTHER_CONTAINERS[language] ?? CONTAINER).exec(abridge(head))?.slice(1).filter(Boolean) ?? [];
  const name = path?.split(/\W/).findLast(Boolean);
  const isReturnType = language !== "python" && !OTHER_CONTAINERS[language] && /^[^:=]*\(/.test(head) &&
    ["struct", "enum"].includes(keyword);
  if (!name || start === chunk.lines.length || isReturnType) return undefined;
  const owner = [...lineage(source, target), ...facts.definitions].find((definition) =>
    definition.name === name &&
    ((definition.kind === "impl") === (keyword === "impl") || language in OTHER_CONTAINERS) &&
    (keyword !== "impl" || traitOf(definition.signature) === traitOf(head))
  );
  if (owner === target || (name === target.name && !owner)) return undefined;
  if (owner) {
    const isOwnTests = EXAMPLE_NAME.test(name) && !lineage(source, target).includes(owner);
    const hasCode = owner.kind === "module" || membersOf(source, owner).some(isFunction);
    return hasCode && !isOwnTests ? { owner } : undefined;
  }
  const members = chunksOf(bodyOf(chunk));
  const holdsTarget = members.some(({ masked }) => mentions(masked[0], target.name, " *\\("));
  const isInvented = holdsTarget && /^(Solution|Main|Program)$/.test(name);
  return keyword === "namespace" || keyword === "companion" || isInvented ? {} : undefined;
}

function traitOf(head: string): string | undefined {
  return /(\w+)(<.*>)? for /.exec(head)?.[1];
}

/** A group stays whole for the sake of `iota`, so it can be added only if the file has none of its names. */
async function newGoGroup({ language, facts }: Source, chunk: Chunk): Promise<Identity | undefined> {
  if (language !== "go" || !chunk.closed || !/^\s*(const|var|type) *\(\s*$/.test(chunk.masked[0])) return undefined;
  const declared = (await factsOf(language, chunk.lines)).definitions.filter(({ parent }) => parent < 0);
  const groupNames = declared.map(({ name }) => name);
  const isKnown = facts.definitions.some(({ qualifiedName }) => groupNames.includes(qualifiedName));
  return declared.length === 0 || isKnown ? undefined : { definition: declared[0], groupNames };
}

/** Parses the chunk alone, then as a member. Broken code counts only as the picked definition, to be told so. */
async function identify(source: Source, chunk: Chunk, target: Definition): Promise<Identity | undefined> {
  const { language } = source;
  // Python reads indentation, and a prefilled head may stand right of its own body.
  const lines = language === "python" ? chunk.lines.with(0, withoutIndent(chunk.lines[0])) : chunk.lines;
  const opening = language === "php" ? ["<?php"] : isComponent(language) ? ['<script lang="ts">'] : [];
  // In a class, a call reads as a method's signature.
  const isCall = isBodiless(chunk) && !isBodiless(slice(source, target.declarationLine - 1, target.endLine));
  const isRequirement = language === "swift" && lineage(source, target)[1]?.kind === "interface";
  const [head, closer] = isInObject(source, target)
    ? ["const Wrapper = {", "};"]
    : [`${isRequirement ? "protocol" : "class"} Wrapper {`, language === "cpp" ? "};" : "}"];
  for (const needsClass of readingsOf(chunk)) {
    const text = [...opening, ...(needsClass ? [head, ...lines, closer] : lines)];
    const [first, second] = (await factsOf(language, text)).definitions;
    const found = needsClass ? second : first;
    const headLine = opening.length + (needsClass ? 2 : 1);
    if (!found || found.startLine > headLine || (isCall && isFunction(found))) continue;
    if ((await syntaxErrors(language, `${text.join("\n")}\n`)).length > 0 || !chunk.closed) continue;
    return { definition: { ...found, qualifiedName: found.qualifiedName.replace(/^Wrapper\./, "") }, needsClass };
  }
  return !isCall && looksLikeHeadOf(chunk, target) ? { definition: { ...target, signature: "" } } : undefined;
}

/** Whether to parse it in a class, in the order to try. A constructor outside one may read as something else. */
function readingsOf({ language, masked }: Code): boolean[] {
  if (/^(python|ruby|go|rust|c|elixir|lua|bash|zig|scala)$/.test(language)) return [false];
  if (language === "dart") return [!/^\s*(\w+ +)*(class|mixin|enum|extension|typedef) /.test(masked[0])];
  return language === "kotlin" && /^\s*(\w+ +)?constructor\b/.test(masked[0]) ? [true] : [false, true];
}

function isBodiless({ language, masked }: Code): boolean {
  return !/^(python|ruby|elixir|lua|bash)$/.test(language) && /^[^{=]*[);]\s*$/.test(masked.join(""));
}

function looksLikeHeadOf(chunk: Chunk, { name }: Definition): boolean {
  const head = chunk.masked.slice(0, bodyStart(chunk)).join(" ");
  if (chunk.language === "python" || chunk.language === "ruby") {
    return /^\s*(async )?(def|class|module) /.test(head) && mentions(head, name);
  }
  if (chunk.language === "elixir" || chunk.language === "lua") {
    return /^\s*def\w* |\bfunction\b/.test(head) && mentions(head.split("(")[0], name);
  }
  const beforeBody = head.split("{")[0].replace(/^func \(.*?\)/, "");
  return /\{|=>/.test(head) && mentions(beforeBody.split(/[(=]/)[0], name);
}
