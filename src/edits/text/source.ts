import { extractFacts, ParseTimeout } from "../../languages/extract.ts";
import { isCode, languageOf, languageOfScript } from "../../languages/registry.ts";
import type { Definition, FileFacts } from "../../languages/types.ts";
import { Refusal } from "../refusal.ts";
import { type Code, codeOf } from "./chunks.ts";
import { familyOf } from "./masking.ts";
import { type TextFile, textsOf } from "./text-file.ts";

/** A parsed file, as it was before any rewrite. */
export interface Source extends Code {
  readonly path: string;
  readonly facts: FileFacts;
}

/** New lines for those from `start` to `end` (0-based, exclusive) of a `Source`. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

export interface Placement extends Splice {
  readonly name: string;
  /** Undefined for a new definition. */
  readonly original: Definition | undefined;
}

export async function parseSource(file: TextFile, named: string = languageOf(file.path)): Promise<Source> {
  const { path } = file;
  const language = languageOfScript(named, file.lines[0]?.text ?? "");
  if (!isCode(language)) throw new Refusal(`${path} has no definitions to rewrite.`, "malformed");
  const lines = textsOf(file);
  return { ...codeOf(language, lines), path, facts: await factsOf(language, lines) };
}

export async function factsOf(language: string, lines: readonly string[]): Promise<FileFacts> {
  try {
    return await extractFacts(language, `${lines.join("\n")}\n`);
  } catch (error) {
    throw error instanceof ParseTimeout ? new Refusal("The code takes too long to parse.", "malformed") : error;
  }
}

/** The definition and those around it, innermost first. */
export function lineage({ facts }: Source, definition: Definition): Definition[] {
  const chain = [definition];
  while (chain.at(-1)!.parent >= 0) chain.push(facts.definitions[chain.at(-1)!.parent]);
  return chain;
}

export function membersOf({ facts }: Source, owner: Definition): Definition[] {
  return facts.definitions.filter(({ parent }) => facts.definitions[parent] === owner);
}

export function isType({ kind }: Definition): boolean {
  return ["class", "interface", "struct", "enum", "impl"].includes(kind);
}

/** Whether it is a method of a JavaScript object literal. */
export function isInObject({ language, facts }: Source, { kind, parent }: Definition): boolean {
  return familyOf(language) === "javascript" && kind === "method" && (parent < 0 || !isType(facts.definitions[parent]));
}

/** Whether `code` has `name` as a whole word, followed by the pattern `next`. */
export function mentions(code: string, name: string, next: string = ""): boolean {
  return new RegExp(`(?<!\\w)${RegExp.escape(name)}(?!\\w)${next}`).test(code);
}
