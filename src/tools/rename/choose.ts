// Which definition the model means.
import { isTestPath } from "../../core/path-kinds.ts";
import { namespaceAt, ownersAround } from "../../edits/guard/names/owners.ts";
import { abridge, Refusal } from "../../edits/refusal.ts";
import { isOwnedBy, nearNames } from "../search/by-name.ts";
import type { Corpus } from "../search/corpus.ts";
import { listHits } from "../search/listing.ts";
import type { Site } from "../tool.ts";
import { Hierarchy } from "./hierarchy.ts";
import { MemberSymbol } from "./member.ts";
import { Modules } from "./modules.ts";
import { Receivers } from "./receivers.ts";
import { type Declaration, declarationsOf, hitAt, type Source } from "./sources.ts";
import type { CodeSymbol } from "./symbol.ts";
import { TopLevelSymbol } from "./top-level.ts";

export interface Wanted {
  readonly name: string;
  readonly qualifiers: readonly string[];
  readonly path?: string;
  readonly line?: number;
}

const MAX_LISTED_TOKENS: number = 300;

export async function chooseSymbol(
  site: Site,
  corpus: Corpus,
  sources: readonly Source[],
  wanted: Wanted,
): Promise<CodeSymbol> {
  const { name } = wanted;
  const candidates = candidatesFor(declarationsOf(sources, name), wanted);
  if (candidates.length === 0) throw notDefined(corpus, sources, wanted);
  const [target] = candidates;
  const { family, file } = target.source;
  const modules = await Modules.open(site, corpus, file.language);
  const hierarchy = new Hierarchy(corpus, modules, family);
  const kin = sources.filter((source) => source.family === family);
  const around = { name, sources: kin, modules, hierarchy, receivers: new Receivers(hierarchy, modules) };
  const symbolOf = (declaration: Declaration): Promise<CodeSymbol> =>
    declaration.binding.level === "member"
      ? MemberSymbol.of(declaration, around)
      : TopLevelSymbol.of(declaration, around);
  const covers = async (symbol: CodeSymbol): Promise<boolean> => {
    for (const each of candidates) {
      if (each.source.family !== family || await symbol.verdictOn(each) !== "same") return false;
    }
    return true;
  };
  // The first may be a mere re-export of the second.
  for (const each of candidates.slice(0, target.binding.level === "top" ? 3 : 1)) {
    const symbol = each.source.family === family ? await symbolOf(each) : undefined;
    if (!symbol || !await covers(symbol)) continue;
    if (symbol instanceof MemberSymbol) await symbol.family.checkIsOurs();
    return symbol;
  }
  throw ambiguous(name, candidates, Math.min(site.room - 60, MAX_LISTED_TOKENS));
}

function candidatesFor(all: readonly Declaration[], { qualifiers, path, line }: Wanted): Declaration[] {
  const isIn = ({ source }: Declaration): boolean => `/${source.path}`.endsWith(`/${path}`);
  const preferences: ((declaration: Declaration) => boolean)[] = [
    isIn,
    (each) => isIn(each) && hitAt(each.source.path, each.source.file.text, each.mention.start).line === line,
    ({ binding }) => binding.level !== "local",
    ({ binding, mention }) => !binding.isLoose && mention.form !== "shorthand",
    ({ source }) => !isTestPath(source.path),
    // Within one file, only the member can be asked for in another way.
    (each) => isIn(each) && qualifiers.length === 0 && each.binding.level === "top",
  ];
  const named = all.filter(({ binding }) => binding.level !== "local" || binding.kind !== "value")
    .filter((each) => isOwnedBy(qualifiers, each.source.path, ownersOf(each)));
  return preferences.reduce((left, prefers) => left.some(prefers) ? left.filter(prefers) : left, named);
}

/** Outermost first. */
function ownersOf({ source: { file }, mention, binding }: Declaration): string[] {
  const types = ownersAround(binding.declarer, file.language).map(({ name }) => name).reverse();
  const owner = binding.owner?.name;
  const names = [...namespaceAt(mention.node, file), ...types, ...owner ? [owner] : []];
  return names.filter((name, at) => names.indexOf(name) === at);
}

function ambiguous(name: string, candidates: readonly Declaration[], room: number): Refusal {
  const distinct = new Map(candidates.toReversed().map((each) => [`${each.source.path} ${ownersOf(each)}`, each]));
  const hits = candidates.filter((each) => [...distinct.values()].includes(each)).map((each) => ({
    ...hitAt(each.source.path, each.source.file.text, each.mention.start),
    text: [...each.binding.owner?.name ? [each.binding.owner.name] : ownersOf(each), name].join("."),
  }));
  const { lines, rest } = listHits(hits, room);
  const more = rest.length > 0 ? [`and ${rest.length} more`] : [];
  const advice = "Call again with its file_path, or with a symbol as written below.";
  return new Refusal([`Several things are named ${name}. ${advice}`, ...lines, ...more].join("\n"));
}

function notDefined(corpus: Corpus, sources: readonly Source[], { name, qualifiers }: Wanted): Refusal {
  const all = declarationsOf(sources, name);
  const shared = all.filter(({ binding }) => binding.level !== "local");
  if (shared.length > 0) {
    const asked = abridge([...qualifiers, name].join("."));
    const others = new Set(
      shared.map((each) => `${[...ownersOf(each).slice(-1), name].join(".")} in ${each.source.path}`),
    );
    return new Refusal(`Nothing defines ${asked}. There is ${[...others].slice(0, 4).join(", ")}.`);
  }
  if (all.length > 0) return new Refusal(`${name} is only a parameter or a local variable. Change it with Edit.`);
  if (sources.some((source) => source.mentions(name).some(({ form }) => form !== "comment" && form !== "string"))) {
    return new Refusal(
      `${name} is used here, but it is no function, type or variable that the repository defines. Change its uses with Edit.`,
    );
  }
  const near = nearNames(corpus, name);
  return new Refusal(
    `Nothing defines ${abridge(name)}. ${
      near.length > 0 ? `Similar names: ${near.join(", ")}.` : "Find it with Search."
    }`,
  );
}
