// Each place of the name, sorted into those that change and those that are left in doubt.
import { isFunction } from "../../edits/guard/declarations.ts";
import { type Mention, wordOffsets } from "../../edits/guard/names/mentions.ts";
import type { Tree } from "../../edits/guard/tree.ts";
import { rankOf } from "../search/corpus.ts";
import type { Hit } from "../search/listing.ts";
import { isHistory, Prose } from "./prose.ts";
import { declarationsOf, hitAt, type Holders, type Place, type Source } from "./sources.ts";
import { type CodeSymbol, isCommonName, type Verdict } from "./symbol.ts";

export interface Change {
  readonly path: string;
  readonly start: number;
  readonly old: string;
  readonly text: string;
  /** Absent in a comment or a document. */
  readonly place?: Place;
}

export interface Plan {
  readonly changes: readonly Change[];
  /** Those that may break the program first. */
  readonly doubts: readonly Hit[];
}

export async function planRename(symbol: CodeSymbol, holders: Holders, name: string, newName: string): Promise<Plan> {
  const { family } = symbol.target.source;
  const changes: Change[] = [];
  const doubts: (Hit & { readonly weight: number })[] = [];
  const note = (verdict: Verdict, path: string, text: string, start: number, weight: number): void => {
    if (verdict === "same") changes.push({ path, start, old: name, text: newName });
    if (verdict === "doubt") doubts.push({ ...hitAt(path, text, start), weight: isHistory(path) ? 9 : weight });
  };
  const verdicts = new Map<Mention, Verdict>();
  const declaring = new Set(declarationsOf(holders.sources, name).map(({ source }) => source.family));
  for (const source of holders.sources) {
    for (const mention of source.mentions(name).filter(({ form }) => form !== "comment")) {
      const [place, { start, form }] = [{ source, mention }, mention];
      const foreign = declaring.has(source.family) || mention.binding ? "other" : "doubt";
      const { verdict, text } = source.family === family
        ? await spell(symbol, place, name, newName)
        : { verdict: foreign, text: "" } as const;
      verdicts.set(mention, verdict);
      if (verdict === "same") changes.push({ path: source.path, start, old: name, text, place });
      else {note(
          verdict,
          source.path,
          source.file.text,
          start,
          source.family !== family ? 2 : form === "string" ? 1 : 0,
        );}
    }
  }
  /** A variable of the same name says nothing of what the rest of the file means. */
  const meantIn = (source: Source): Set<Verdict> =>
    new Set(
      source.mentions(name).flatMap((mention) => {
        const isLocal = mention.form === "key" ||
          (mention.form !== "member" && source.declarationOf(name, mention.node)?.binding?.level === "local");
        return verdicts.get(mention) === "same" || (!isLocal && mention.form !== "string")
          ? verdicts.get(mention) ?? []
          : [];
      }),
    );
  const meant = new Map(holders.sources.map((source) => [source, meantIn(source)]));
  const isSole = !isCommonName(name) && [...meant.values()].every((each) => !each.has("other"));
  const prose = new Prose(symbol, name, isSole);
  for (const source of holders.sources) {
    const { path, file: { text } } = source;
    const judge = prose.judgeIn({ path, text, source, meant: meant.get(source)! });
    for (const { start, node } of source.mentions(name).filter(({ form }) => form === "comment")) {
      const isShadowed = source.mentions(name).some((mention) =>
        mention.binding?.level === "local" && verdicts.get(mention) === "other" &&
        describes(node, mention.binding.scope!)
      );
      note(judge(start, node, isShadowed), path, text, start, 4);
    }
    changes.push(...examplesOf(symbol, source, name, newName));
  }
  for (const [path, text] of holders.others) {
    const judge = prose.judgeIn({ path, text, meant: new Set() });
    for (const start of wordOffsets(text, name)) note(judge(start), path, text, start, 3);
  }
  const distinct = new Map(doubts.map((hit) => [`${hit.path}:${hit.line}`, hit]));
  return {
    changes,
    doubts: [...distinct.values()].sort((a, b) => a.weight - b.weight || rankOf(a.path) - rankOf(b.path)),
  };
}

/** A shorthand or an import stands for two things, of which only one may be the symbol. */
async function spell(
  symbol: CodeSymbol,
  place: Place,
  name: string,
  newName: string,
): Promise<{ verdict: Verdict; text: string }> {
  const { source, mention } = place;
  const as = (form: Mention["form"], binding?: Mention["binding"]): Promise<Verdict> =>
    symbol.verdictOn({ source, mention: { ...mention, form, binding, imported: undefined } });
  if (mention.form === "shorthand") {
    const [key, value] = [await as("key"), await as("bare", mention.binding)];
    if (key === "same") return { verdict: key, text: value === "same" ? newName : `${newName}: ${name}` };
    return value === "same" ? { verdict: value, text: `${name}: ${newName}` } : { verdict: key, text: "" };
  }
  const verdict = await symbol.verdictOn(place);
  const isFallback = verdict === "other" && source.family === "python" && mention.imported?.from && mention.binding &&
    mention.node.parent!.type === "dotted_name" && await as("bare") === "same";
  return isFallback ? { verdict: "same", text: `${name} as ${newName}` } : { verdict, text: newName };
}

/** Whether a comment lies in a function, or is the doc comment above it. */
function describes(comment: Tree, scope: Tree): boolean {
  const inside = scope.start <= comment.start && comment.start < scope.end;
  return inside ||
    (isFunction(scope) && /^\s*[\w ]*$/.test(comment.source.slice(comment.end, Math.max(comment.end, scope.start))) &&
      comment.end <= scope.start);
}

/** `go vet`, which `go test` runs, wants each example to be named after something that exists. */
function examplesOf({ target }: CodeSymbol, { path, file }: Source, name: string, newName: string): Change[] {
  if (!path.endsWith("_test.go") || path.replace(/[^/]*$/, "") !== target.source.path.replace(/[^/]*$/, "")) return [];
  const prefix = `Example${target.binding.owner ? `${target.binding.owner.name}_` : ""}`;
  return [...file.text.matchAll(new RegExp(`(?<=^func ${prefix})${name}(?=[_(])`, "gm"))]
    .map(({ index }) => ({ path, start: index, old: name, text: newName }));
}
