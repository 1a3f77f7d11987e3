// Each place of the name, sorted into those that change and those that are left in doubt.
import { isTestPath } from "../../core/path-kinds.ts";
import { isFunction } from "../../edits/guard/declarations.ts";
import { type Mention, wordOffsets } from "../../edits/guard/names/mentions.ts";
import type { Tree } from "../../edits/guard/tree.ts";
import { rankOf } from "../search/corpus.ts";
import type { Hit } from "../search/listing.ts";
import { isHistory, Prose, type Reading } from "./prose.ts";
import { declarationsOf, hitAt, type Holders, type Place, placesOf, type Source } from "./sources.ts";
import { type CodeSymbol, isCommonName, type Verdict } from "./symbol.ts";

export interface Change {
  readonly path: string;
  readonly start: number;
  readonly old: string;
  readonly text: string;
  /** Absent in a comment or a document. */
  readonly place?: Place;
}

/** From those that may break the program to those that tell of its past. */
const DOUBTS = ["code", "string", "other_language", "other_file", "comment", "word", "history"] as const;

/** A name that more sentences hold, unmarked, is a word of the language that they are written in. */
const MAX_WORDS: number = 8;

export interface Doubt extends Hit {
  readonly kind: typeof DOUBTS[number];
}

export class Plan {
  readonly changes: Change[] = [];
  readonly #doubts: Map<string, Doubt> = new Map();
  readonly #verdicts: Map<Mention, Verdict> = new Map();

  private constructor(
    private readonly symbol: CodeSymbol,
    private readonly holders: Holders,
    private readonly name: string,
    private readonly newName: string,
  ) {}

  static async of(symbol: CodeSymbol, holders: Holders, name: string, newName: string): Promise<Plan> {
    const plan = new Plan(symbol, holders, name, newName);
    await plan.#readCode();
    plan.#readProse();
    return plan;
  }

  get doubts(): Doubt[] {
    const order = ({ kind }: Doubt): number => DOUBTS.indexOf(kind);
    const all = [...this.#doubts.values()];
    const rest = all.filter(({ kind }) => kind !== "word");
    return (all.length - rest.length > MAX_WORDS ? rest : all).sort((a, b) =>
      order(a) - order(b) || rankOf(a.path) - rankOf(b.path)
    );
  }

  async #readCode(): Promise<void> {
    const { symbol, holders: { sources }, name, newName } = this;
    const declaring = new Set(declarationsOf(sources, name).map(({ source }) => source.family));
    for (const place of placesOf(sources, name).filter(({ mention }) => mention.form !== "comment")) {
      const { source: { path, family, file }, mention } = place;
      const isKin = family === symbol.target.source.family;
      const { verdict, text } = isKin
        ? await spell(symbol, place, name, newName)
        : { verdict: declaring.has(family) ? "other" : "doubt", text: "" } as const;
      this.#verdicts.set(mention, verdict);
      const kind = !isKin ? "other_language" : mention.form === "string" ? "string" : "code";
      if (verdict === "same") this.changes.push({ path, start: mention.start, old: name, text, place });
      if (verdict === "doubt") this.#leave(path, file.text, mention.start, kind);
    }
    this.changes.push(...sources.flatMap((source) => examplesOf(symbol, source, name, newName)));
  }

  #readProse(): void {
    const { symbol, holders: { sources, others }, name, newName } = this;
    const meant = new Map(sources.map((source) => [source, this.#meantIn(source)]));
    const prose = new Prose(
      symbol,
      name,
      !isCommonName(name) && [...meant].every(([{ path }, each]) => isTestPath(path) || !each.has("other")),
    );
    const note = (verdict: Reading, path: string, text: string, start: number, kind: Doubt["kind"]): void => {
      if (verdict === "same") this.changes.push({ path, start, old: name, text: newName });
      else if (verdict !== "other") this.#leave(path, text, start, verdict === "word" ? "word" : kind);
    };
    for (const source of sources) {
      const { path, file: { text } } = source;
      const judge = prose.judgeIn({ path, text, source, meant: meant.get(source)! });
      const variables = source.mentions(name).filter((each) =>
        each.binding?.level === "local" && this.#verdicts.get(each) === "other"
      );
      for (const { start, node } of source.mentions(name).filter(({ form }) => form === "comment")) {
        const isShadowed = variables.some(({ binding }) => describes(node, binding!.scope!));
        note(judge(start, node, isShadowed), path, text, start, "comment");
      }
    }
    for (const [path, text] of others) {
      const judge = prose.judgeIn({ path, text, meant: new Set() });
      const kind = isHistory(path) ? "history" : "other_file";
      for (const start of wordOffsets(text, name)) note(judge(start), path, text, start, kind);
    }
  }

  /** A variable, a key or a library's qualified name says nothing of what the bare name means in a comment. */
  #meantIn(source: Source): Set<Verdict> {
    const isMember = this.symbol.target.binding.level === "member";
    const tells = ({ form, node, binding }: Mention): boolean =>
      form === "member"
        ? isMember || binding !== undefined
        : form !== "key" && form !== "string" && source.declarationOf(this.name, node)?.binding?.level !== "local";
    return new Set(
      source.mentions(this.name).flatMap((mention) => {
        const verdict = this.#verdicts.get(mention);
        return verdict && (verdict === "same" || tells(mention)) ? [verdict] : [];
      }),
    );
  }

  #leave(path: string, text: string, start: number, kind: Doubt["kind"]): void {
    const hit = hitAt(path, text, start);
    const key = `${path}:${hit.line}`;
    if (!this.#doubts.has(key)) this.#doubts.set(key, { ...hit, kind });
  }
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
