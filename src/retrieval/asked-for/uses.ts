// Every line that uses a name: all of a rename, and the callers that a change to one function may break.
import type { SourceFile } from "../../knowledge/source-file.ts";
import { foldedNameTerm, foldName, termsOfWord, wordsOf } from "../../knowledge/terms.ts";
import type { Evidence } from "../evidence/gather.ts";
import type { Repository } from "../evidence/repository.ts";
import type { AskedFor } from "../stage.ts";
import { asksForSweep, isOrder } from "../task/intent.ts";
import type { Span } from "../types.ts";

/** A sweep reads this many files. Any other order is shown the uses of a name that no more than these hold. */
const MAX_FILES = { sweep: 40, order: 6 } as const;
const MAX_ORDER_LINES = 12;
const MAX_NAMES = 3;
const KIND_OF_THING =
  /^(?:rename|replace|remove|delete|update|change|function|method|class|type|variable|constant|field|attribute|property|parameter|argument|option|module|name|everywhere|throughout|caller|call|usage|use|reference|doc|test)s?$/i;
/** What follows is the new name. */
const BEFORE_NEW_NAME = /\s(?:to|with|into|as|-+>|=>|→)\s/;

export async function usesOfNames(repository: Repository, evidence: Evidence): Promise<AskedFor[]> {
  const isSweep = asksForSweep(evidence.task);
  if (!isSweep && !isOrder(evidence.task)) return [];
  const found: AskedFor[] = [];
  for (const name of namesToFollow(repository, evidence, isSweep)) {
    const holders = evidence.inFiles.text.documentsWith(wholeTerm(name));
    if (!isSweep && holders.length > MAX_FILES.order) continue;
    const files = inOrderOfNeed(holders, name, repository, evidence).slice(0, MAX_FILES.sweep);
    const sources = await repository.knowledge.sources(
      files.filter((file) => isSweep || repository.isSource(file)).map((file) => repository.paths[file]),
    );
    const uses = linesWith(name, sources);
    if (!isSweep && uses.flat().length > MAX_ORDER_LINES) continue;
    const reason = `uses ${name}, named in the task`;
    found.push(...sources.map((source, i) => ({ source, spans: uses[i], reason, isToChange: isSweep })));
  }
  return found.filter(({ spans }) => spans.length > 0);
}

/** What is written as code goes before what is defined. A sweep may also be of a mere word, such as a parameter. */
function namesToFollow({ isSource }: Repository, { task, inFiles }: Evidence, isSweep: boolean): string[] {
  const holders = (name: string): number => inFiles.text.documentsWith(wholeTerm(name)).length;
  const isDefined = (name: string): boolean => inFiles.names.documentsWith(foldedNameTerm(name)).some(isSource);
  const owners = task.mentions.filter(({ name }) => name.includes(".")).map(({ name }) => name.split(".")[0]);
  const known = task.mentions.filter(({ name, inTitle, asCode }) =>
    inTitle && !name.includes(".") && !owners.includes(name) && (asCode || !KIND_OF_THING.test(name)) &&
    !task.paths.some((path) => path.split(/[/.]/).includes(name)) && holders(name) > 0
  );
  const before = new Set(wordsOf(task.title.split(BEFORE_NEW_NAME)[0]));
  const old = known.filter(({ name }) => before.has(name));
  const mentions = (isSweep && old.length > 0 ? old : known).toSorted((a, b) => holders(a.name) - holders(b.name));
  const choices = [
    mentions.filter(({ name, asCode }) => asCode && (isSweep || isDefined(name))).slice(0, MAX_NAMES),
    mentions.filter(({ name }) => isDefined(name)).slice(0, isSweep ? MAX_NAMES : 1),
    isSweep ? mentions.slice(0, 1) : [],
  ];
  return (choices.find((names) => names.length > 0) ?? []).map(({ name }) => name);
}

/** Where the name is defined, then the code, then the rest. */
function inOrderOfNeed(
  files: readonly number[],
  name: string,
  { kinds }: Repository,
  { inFiles }: Evidence,
): number[] {
  const definers = new Set(inFiles.names.documentsWith(foldedNameTerm(name)));
  const need = (file: number): number =>
    kinds[file] === "source" ? 2 + Number(definers.has(file)) : Number(kinds[file] !== "document");
  return files.toSorted((a, b) => need(b) - need(a));
}

/** For each file, the lines with the name as it was typed; if none has it so, in any case. */
function linesWith(name: string, sources: readonly SourceFile[]): Span[][] {
  const folded = foldName(name);
  const near = sources.map(({ lines }) =>
    lines.flatMap((line, i) => foldName(line).includes(folded) ? [{ line: i + 1, words: wordsOf(line) }] : [])
  );
  const isAsTyped = near.flat().some(({ words }) => words.includes(name));
  const isName = (word: string): boolean => isAsTyped ? word === name : foldName(word) === folded;
  return near.map((lines) => lines.filter(({ words }) => words.some(isName)).map(({ line }) => [line, line]));
}

function wholeTerm(name: string): number {
  return termsOfWord(name).at(-1) ?? 0;
}
