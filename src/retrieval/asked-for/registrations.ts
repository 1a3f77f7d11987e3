// Where the like of a new thing is registered: a list, a table or a switch that names several of its siblings.
import { posix } from "node:path";
import { rarityAmong } from "../../knowledge/bm25.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import { foldName, wholeTerm, wordsOf } from "../../knowledge/terms.ts";
import { subjectName } from "../../knowledge/test-subjects.ts";
import type { Repository } from "../evidence/repository.ts";
import { type AskedFor, likeliestDefinitions, type ScopedFile } from "../stage.ts";
import type { Span } from "../types.ts";

/** Things of one kind, by their folded names. The first is the one to imitate. */
interface Family {
  readonly label: string;
  readonly names: readonly string[];
}

/** A file or folder of such a name is not one of several of a kind. */
const OF_NO_KIND = /^(?:src|lib|main|app|core|utils?|helpers?|common|base|types|constants?)$/;
const MAX_SIBLINGS = 40;
const MIN_NAME_LENGTH = 3;
const MAX_FILES_READ = 5;
const MAX_PLACES = 2;
/** Entries of one list stand at most this many lines apart. */
const MAX_GAP = 3;
/** Of a long list, this many lines are shown on each side of the sibling. */
const REACH = 5;

export async function registrations(repository: Repository, likeliest: ScopedFile): Promise<AskedFor[]> {
  const { knowledge, paths, kinds, graph } = repository;
  const families = familiesOf(likeliest, repository).filter(({ names }) => names.length > 1);
  if (families.length === 0) return [];
  const { text } = await knowledge.matchFiles(families.flatMap(({ names }) => names.map(wholeTerm)));
  const dependents = new Set(graph.dependentsOf(likeliest.path));
  const scores = new Map<number, number>();
  for (const { names } of families) {
    const withFirst = new Set(text.documentsWith(wholeTerm(names[0])));
    for (const holders of names.slice(1).map((name) => text.documentsWith(wholeTerm(name)))) {
      for (const file of holders.filter((file) => withFirst.has(file) && kinds[file] !== "test")) {
        // A registry is little but its names, while a long file holds many by chance.
        const worth = rarityAmong(paths.length, holders.length) / names.length / text.lengths[file] ** 0.25;
        const standing = dependents.has(paths[file]) ? 3 : kinds[file] === "source" ? 1.5 : 1;
        scores.set(file, (scores.get(file) ?? 0) + worth * standing);
      }
    }
  }
  const others = [...scores].sort(([, a], [, b]) => b - a).map(([file]) => paths[file])
    .filter((path) => path !== likeliest.path).slice(0, MAX_FILES_READ);
  const sources = [likeliest.source, ...await knowledge.sources(others)];
  return sources.flatMap((source): AskedFor[] => {
    const lists = families.map((family) => ({ family, spans: listsOf(family, source) }));
    const { family, spans } = lists.reduce((a, b) => b.spans.length > a.spans.length ? b : a);
    const reason = `lists ${family.label} with its like, as it may have to list a new one`;
    return spans.length > 0 ? [{ source, spans, reason, need: "toSee" }] : [];
  }).slice(0, MAX_PLACES);
}

/** The likeliest definition among those beside it, its owner likewise, and its file among those of its folder. */
function familiesOf(file: ScopedFile, { paths, isSource }: Repository): Family[] {
  const { definitions } = file.source;
  const family = (label: string, others: readonly string[]): Family => ({
    label,
    names: foldName(label).length < MIN_NAME_LENGTH ? [] : [...new Set([label, ...others].map(foldName))]
      .filter((name) => name.length >= MIN_NAME_LENGTH).slice(0, MAX_SIBLINGS),
  });
  const families: Family[] = [];
  const first = likeliestDefinitions(file).find((position) => definitions[position].kind !== "variable") ?? -1;
  for (let own = definitions[first]; own; own = definitions[own.parent]) {
    const { kind, parent } = own;
    const beside = definitions.filter((other) => other.kind === kind && other.parent === parent && other.exported);
    families.push(family(own.name, beside.map(({ name }) => name)));
  }
  const folderOf = (path: string): string =>
    posix.dirname(/\/(?:index|mod|__init__)\.\w+$/.test(path) ? posix.dirname(path) : path);
  if (OF_NO_KIND.test(subjectName(file.path))) return families;
  const folder = folderOf(file.path);
  const neighbours = paths.filter((path, at) => isSource(at) && folderOf(path) === folder);
  return [...families, family(subjectName(file.path), neighbours.map(subjectName))];
}

/** Runs of lines that name the family's first with others of it, leaving out where they are defined. */
function listsOf({ names }: Family, { lines, definitions }: SourceFile): Span[] {
  const members = new Set(names);
  const declarations = new Set(
    definitions.filter(({ name }) => members.has(foldName(name))).map((d) => d.declarationLine),
  );
  const runs: { start: number; end: number; own?: number; named: Set<string> }[] = [];
  lines.forEach((text, i) => {
    const line = i + 1;
    const named = declarations.has(line) ? [] : wordsOf(text).map(foldName).filter((word) => members.has(word));
    if (named.length === 0) return;
    if (line - (runs.at(-1)?.end ?? -Infinity) > MAX_GAP) runs.push({ start: line, end: line, named: new Set() });
    const run = runs.at(-1)!;
    run.end = line;
    for (const name of named) run.named.add(name);
    if (named.includes(names[0])) run.own ??= line;
  });
  return runs.filter(({ own, named }) => own && named.size >= Math.min(3, names.length))
    .sort((a, b) => b.named.size - a.named.size).slice(0, MAX_PLACES)
    .map((
      { start, end, own },
    ) => [Math.max(1, start - 1, own! - REACH), Math.min(lines.length, end + 1, own! + REACH)]);
}
