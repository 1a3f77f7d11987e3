// Every line that uses a name, a member, a flag or a file.
import { posix } from "node:path";
import type { SourceFile } from "../../knowledge/source-file.ts";
import { isStopWord } from "../../knowledge/stop-words.ts";
import { foldedNameTerm, foldName, wholeTerm, wordsOf } from "../../knowledge/terms.ts";
import { subjectName } from "../../knowledge/test-subjects.ts";
import type { Repository } from "../evidence/repository.ts";
import type { AskedFor } from "../stage.ts";
import type { Subject } from "../task/sweep.ts";
import type { Span } from "../types.ts";
import { tellsOfThePast } from "./change-logs.ts";

export type Uses = Pick<AskedFor, "source" | "spans" | "reason">;

const MAX_FILES = 40;
const MAX_UNINDEXED_LENGTH = 2;
const LOCK_FILE = /[.-]lock(?:\.\w+)?$|\bgo\.sum$/;
const SIGNED_OR_DASHED = /\$\w+|\w+(?:-\w+)+/g;

/** The file that needs it most comes first. `likely` files are searched for a name that the index does not hold. */
export async function findUses(repository: Repository, subject: Subject, likely: readonly string[]): Promise<Uses[]> {
  const { knowledge, paths, kinds } = repository;
  const file = fileNamed(subject.written, repository);
  if (file !== undefined) return await importsOfFile(paths[file], repository);
  const [name, owner = subject.place] = subject.written.replace(/^--/, "").split(/::|[.#]/).reverse();
  const isLiving = (file: number): boolean =>
    kinds[file] !== "document" || !(tellsOfThePast(paths[file]) || LOCK_FILE.test(paths[file]));
  const files = (await filesToSearch(name, owner, likely, repository)).filter(isLiving).slice(0, MAX_FILES);
  const sources = await knowledge.sources(files.map((file) => paths[file]));
  const lines = linesWith(name, sources, subject.written.includes("-"));
  const reason = `uses ${name}, named in the task`;
  // A member such as `send` is a word of the comments and the documents too.
  const isAlsoWord = owner !== undefined && /^[a-z]+$/.test(name);
  return sources.flatMap((source, i) => {
    const isCode = ([line]: Span): boolean =>
      new RegExp(`(?:[.#\`"']|::|->)${name}\\b|\\b${name}(?:\\(| ?[=:])`, "i").test(source.lines[line - 1]) ||
      source.definitions.some(({ declarationLine }) => declarationLine === line);
    const spans = isAlsoWord ? lines[i].filter(isCode) : lines[i];
    return spans.length > 0 ? { source, spans, reason } : [];
  });
}

function fileNamed(written: string, { finder }: Repository): number | undefined {
  const { files } = /\.\w+$/.test(written) ? finder.find(written) : { files: [] };
  return files.length === 1 ? files[0] : undefined;
}

async function importsOfFile(path: string, { knowledge, graph }: Repository): Promise<Uses[]> {
  const stem = subjectName(path);
  const sources = await knowledge.sources(graph.dependentsOf(path).slice(0, MAX_FILES));
  return sources.flatMap((source) => {
    const isUse = ([line]: Span): boolean =>
      source.imports.some(({ startLine, endLine }) => startLine <= line && line <= endLine) ||
      new RegExp(`(?<![\\w.])${RegExp.escape(posix.parse(path).name)}(?:\\.|::)\\w`).test(source.lines[line - 1]);
    const spans = linesWith(stem, [source], true)[0].filter(isUse);
    return spans.length > 0 ? [{ source, spans, reason: `imports ${path}, named in the task` }] : [];
  });
}

/** The likeliest file, those that know the name's owner, those that define it, the other code, and then the rest. */
async function filesToSearch(
  name: string,
  owner: string | undefined,
  likely: readonly string[],
  repository: Repository,
): Promise<number[]> {
  const { knowledge, paths, positions, kinds, graph } = repository;
  const parts = wordsOf(name).map(wholeTerm);
  const [whole, asName] = [wholeTerm(wordsOf(name).join("_")), foldedNameTerm(name)];
  const ownerTerm = wholeTerm(wordsOf(owner ?? "").at(-1) ?? "");
  const { text, names } = await knowledge.matchFiles([...new Set([whole, asName, ownerTerm, ...parts])]);
  const holding = (term: number): Set<number> => new Set(text.documentsWith(term));
  const withDependents = ([first, ...others]: readonly string[]): Set<number> =>
    new Set((first ? [first, ...others, ...graph.dependentsOf(first)] : []).map((path) => positions.get(path)!));

  const home = owner === undefined ? undefined : fileNamed(owner, repository);
  const owning = home === undefined ? holding(ownerTerm) : withDependents([paths[home]]);
  const [definers, holders] = [new Set(names.documentsWith(asName)), holding(whole)];
  // In `max-depth`, the index sees two words.
  const held = holders.union(parts.map(holding).reduce((a, b) => a.intersection(b), holding(parts[0] ?? whole)));
  const isUnindexed = held.size === 0 && (isStopWord(name) || name.length <= MAX_UNINDEXED_LENGTH);
  const all = !isUnindexed ? held : owning.size > 0 ? owning : withDependents(likely);
  // A member's name is often another class's too.
  const meant = definers.size > 1 && !all.isDisjointFrom(owning) ? all.intersection(owning) : all;
  const need = (file: number): number =>
    16 * Number(paths[file] === likely[0]) + 8 * Number(owning.has(file)) + 4 * Number(holders.has(file)) +
    (kinds[file] === "source" ? 2 + Number(definers.has(file)) : Number(kinds[file] !== "document"));
  return [...meant].sort((a, b) => need(b) - need(a));
}

/** For each file, the lines with the name as it was typed; if none has it so, in any case. */
function linesWith(name: string, sources: readonly SourceFile[], inAnyCase: boolean): Span[][] {
  const folded = foldName(name);
  const near = sources.map(({ lines }) =>
    lines.flatMap((line, i) =>
      foldName(line).includes(folded)
        ? { line: i + 1, words: [...wordsOf(line), ...line.match(SIGNED_OR_DASHED) ?? []] }
        : []
    )
  );
  const isAsTyped = !inAnyCase && near.flat().some(({ words }) => words.includes(name));
  const isName = (word: string): boolean => isAsTyped ? word === name : foldName(word) === folded;
  return near.map((lines) => lines.filter(({ words }) => words.some(isName)).map(({ line }) => [line, line]));
}
