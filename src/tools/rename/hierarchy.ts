// The repository's types, and which of them inherits from which.
import { memoize } from "../../core/maps.ts";
import { splitLines } from "../../core/text.ts";
import { familyOf, plainName, segmentsOf } from "../../edits/guard/names/owners.ts";
import { folderOf } from "../../languages/linkers/linker.ts";
import { languageOf } from "../../languages/registry.ts";
import { type Definition, isFunction } from "../../languages/types.ts";
import type { Corpus } from "../search/corpus.ts";
import type { Modules } from "./modules.ts";
import type { Spot } from "./sources.ts";

/** There is one object for each type, so they compare with `===`. */
export interface Type {
  readonly name: string;
  readonly path: string;
}

export interface Lineage {
  /** The type and all that it inherits from. */
  readonly types: ReadonlySet<Type>;
  /** Whether it also inherits from a library. */
  readonly isOpen: boolean;
}

interface Defined extends Definition {
  readonly path: string;
}

const TYPE_KINDS = /^(class|interface|struct|enum|type|module)$/;
const NO_BASE =
  /^(extends|implements|public|protected|private|virtual|final|object|ABC|abc\.ABC|(typing\.)?(Generic|Protocol)|struct|interface|Object)$/;
/** Bases that are named in the body: Ruby's modules, PHP's traits and Go's embedded types. */
const MIXED_IN: Readonly<Record<string, RegExp>> = {
  ruby: /^\s*(?:include|extend|prepend) ([\w:]+)/,
  php: /^\s*use ([\w\\, ]+)/,
  go: /^\s*\*?([\w.]+)\s*(?:\/\/.*|`.*)?$/,
};

export class Hierarchy {
  readonly #types: Map<string, Type> = new Map();

  constructor(private readonly corpus: Corpus, private readonly modules: Modules, private readonly family: string) {}

  /** A type that the index does not know, such as that of an object literal. */
  unlisted(path: string, name: string): Type {
    return this.#typeOf({ path, name, qualifiedName: name });
  }

  /** The types that can be meant by this name, which may be qualified. */
  async named(written: string, { path: from, line }: Spot, except?: Type): Promise<Type[]> {
    const segments = segmentsOf(written);
    if (segments.length === 0) return [];
    const outline = await this.#outline(from);
    const context = outline.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine)?.qualifiedName ??
      "";
    const usable = (all: readonly Defined[]): Defined[] =>
      all.filter((each) => this.#isType(each) && this.#typeOf(each) !== except);
    const own = nearest(usable(outline.filter(({ name }) => name === segments.at(-1))), segments, context);
    if (own.length > 0) return [this.#typeOf(own[0])];
    if (this.modules.isForeign(from, segments[0]) || /^(std|java)$/.test(segments[0])) return [];
    const { taken } = segments.length === 1 && this.modules.importOf(from, segments[0]) || {};
    const all = usable(await this.#defined(taken && taken !== "default" ? taken : segments.at(-1)!));
    const origins = all.length > 1 ? this.modules.originsOf(from, segments[0], segments[1]) : [];
    const preferences: ((left: Defined[]) => Defined[])[] = [
      (left) => left.filter(({ path }) => origins.includes(path)),
      (left) =>
        left.filter(({ path }) => folderOf(path) === folderOf(from) && !/^(python|javascript)$/.test(this.family)),
      (left) => nearest(left, segments, context),
    ];
    const best = preferences.reduce((left, prefer) => prefer(left).length > 0 ? prefer(left) : left, all);
    return [...new Set(best.map((each) => this.#typeOf(each)))];
  }

  readonly lineage: (type: Type) => Promise<Lineage> = memoize(async (type: Type) => {
    const types = new Set([type]);
    let isOpen = false;
    for (const each of types) {
      for (const { base, spot } of await this.#basesOf(each)) {
        const found = await this.named(base, spot, each);
        isOpen ||= found.length === 0;
        if (found.length === 1) types.add(found[0]);
      }
    }
    return { types, isOpen };
  });

  /** The type that the one function of this name is declared to return, and where that is written. */
  async returnedBy(name: string): Promise<{ written: string; spot: Spot } | undefined> {
    const functions = (await this.#defined(name)).filter(isFunction);
    if (functions.length !== 1) return undefined;
    const [{ signature, path, qualifiedName, declarationLine: line }] = functions;
    const written = /^(java|csharp|c)$/.test(this.family)
      ? /(\S+)[\s*&]+\S*$/.exec(signature.slice(0, signature.indexOf(`${name}(`) + name.length))?.[1]
      : /\)\s*(?:->|:)\s*(.+)$/.exec(signature)?.[1] ??
        (this.family === "go" ? /\) \(?([*\w.]+)[^(]*$/.exec(signature)?.[1] : undefined);
    return written
      ? {
        spot: { path, line },
        written: written.replace(/\b(Self|self|static|this)\b/, qualifiedName.split(".").at(-2) ?? ""),
      }
      : undefined;
  }

  /** Of a Go type, whose methods lie anywhere in its package. */
  async methodsOf({ name, path }: Type): Promise<string[]> {
    const files = this.corpus.paths.filter((other) => folderOf(other) === folderOf(path) && other.endsWith(".go"));
    return (await Promise.all(files.map(this.#outline))).flat()
      .filter((each) => each.qualifiedName === `${name}.${each.name}`).map((each) => each.name);
  }

  /** A Ruby or C# class is one class in all the files that open it. */
  #typeOf({ path, name, qualifiedName }: Pick<Defined, "path" | "name" | "qualifiedName">): Type {
    const { namespace = "" } = this.modules.linkage(path);
    const full = qualifiedName.startsWith(namespace) ? qualifiedName : `${namespace}.${qualifiedName}`;
    const key = /^(ruby|csharp)$/.test(this.family) ? full : `${path}:${qualifiedName}`;
    if (!this.#types.has(key)) this.#types.set(key, { name, path });
    return this.#types.get(key)!;
  }

  #isType({ kind, name }: Defined): boolean {
    return TYPE_KINDS.test(kind) || (this.family === "javascript" && kind === "function" && /^[A-Z]/.test(name));
  }

  readonly #outline = memoize(async (path): Promise<Defined[]> =>
    (await this.corpus.definitions([path])).get(path)!.map((each) => ({ ...each, path }))
  );

  readonly #defined = memoize(async (name): Promise<Defined[]> => {
    const { definers } = await this.corpus.naming(name);
    const paths = definers.filter((path) => familyOf(languageOf(path)) === this.family);
    return (await Promise.all(paths.map(this.#outline))).flat().filter((each) => each.name === name);
  });

  async #basesOf(type: Type): Promise<{ base: string; spot: Spot }[]> {
    const bases: { base: string; spot: Spot }[] = [];
    const isSpread = /^(rust|ruby|csharp)$/.test(this.family);
    for (const each of isSpread ? await this.#defined(type.name) : await this.#outline(type.path)) {
      const { name, kind, path, signature, declarationLine, signatureEndLine, endLine } = each;
      if (name !== type.name) continue;
      const spot = { path, line: declarationLine };
      if (kind === "impl") {
        const trait = /^(?:unsafe )?impl\s*([\w:]+)\s+for\b/.exec(withoutArguments(signature))?.[1];
        const isOwn = trait && (await this.named(name, spot)).includes(type);
        if (isOwn && (await this.named(trait, spot)).length > 0) bases.push({ base: trait, spot });
      }
      if (!TYPE_KINDS.test(kind) || this.#typeOf(each) !== type) continue;
      const mixin = MIXED_IN[this.family];
      const body = mixin ? splitLines(this.corpus.text(path)).slice(signatureEndLine, endLine) : [];
      const head = this.family === "go" ? "" : this.#headOf(signature, type.name);
      const names = [head, ...body.map((line) => mixin.exec(line)?.[1] ?? "")].join(" ").match(
        /[\p{L}\w$]+((\.|::|\\)[\p{L}\w$]+)*/gu,
      );
      bases.push(...(names ?? []).filter((base) => !NO_BASE.test(base)).map((base) => ({ base, spot })));
    }
    return bases;
  }

  /** What follows the type's name, without that which names no base. */
  #headOf(signature: string, name: string): string {
    const rest = signature.slice(
      signature.search(new RegExp(`\\b${plainName(name).replaceAll("$", "\\$")}\\b`)) + name.length,
    );
    if (this.family === "ruby") return rest;
    const head = withoutArguments(rest).replace(/\b(where|permits)\b.*|\{.*/, "");
    return this.family === "python" ? head.replace(/\w+\s*=\s*[\w.]+/g, "") : head.replace(/\([^()]*\)/g, "");
  }
}

/** Those that the written name finds first, looking outwards from the definition that is named `context`. */
function nearest(all: readonly Defined[], written: readonly string[], context: string): Defined[] {
  for (const owners = context.split(".").filter(Boolean);; owners.pop()) {
    const found = all.filter(({ qualifiedName }) => qualifiedName === [...owners, ...written].join("."));
    if (found.length > 0 || owners.length === 0) return found;
  }
}

function withoutArguments(text: string): string {
  const shorter = text.replace(/<[^<>]*>|\[[^[\]]*\]/g, "");
  return shorter === text ? text : withoutArguments(shorter);
}
