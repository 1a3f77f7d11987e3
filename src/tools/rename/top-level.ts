// A function, type or variable that belongs to a module or a namespace, or to one function.
import { isCall } from "../../edits/guard/declarations.ts";
import { isExports } from "../../edits/guard/names/bindings.ts";
import { namespaceAt, segmentsOf } from "../../edits/guard/names/owners.ts";
import { referenceIn } from "../../edits/guard/names/strings.ts";
import { moduleOf } from "../../edits/guard/renames/infer.ts";
import { type Reach, reachOf } from "./reach.ts";
import { type Declaration, declarationsOf, type Place, placesOf } from "./sources.ts";
import type { CodeSymbol, Surroundings, Verdict } from "./symbol.ts";

export class TopLevelSymbol implements CodeSymbol {
  /** The files that declare it: with a stub, a fallback or a wrapped re-export, there are several. */
  readonly #homes: Set<string>;
  readonly #reach: Reach;
  readonly #hasMembers: boolean;

  private constructor(readonly target: Declaration, private readonly around: Surroundings) {
    const stem = (path: string): string => path.replace(/(\.d)?\.\w+$/, "");
    const twins = around.sources.filter(({ path }) => stem(path) === stem(target.source.path));
    this.#homes = new Set(twins.map(({ path }) => path));
    this.#reach = reachOf(target, this.#homes, around);
    this.#hasMembers = declarationsOf(around.sources, around.name).some(({ binding }) => binding.level === "member");
  }

  static async of(target: Declaration, around: Surroundings): Promise<TopLevelSymbol> {
    const symbol = new TopLevelSymbol(target, around);
    while (/^(python|javascript)$/.test(target.source.family) && await symbol.#addReexports());
    return symbol;
  }

  async verdictOn(place: Place): Promise<Verdict> {
    const { source, mention } = place;
    const { binding, imported, form } = mention;
    if (imported) return imported.from === undefined || this.#isLocal ? "other" : this.#reach.imported(place);
    if (form === "key" && !binding) return await this.#key(place);
    if (binding) return this.#declared({ source, mention, binding });
    if (form === "member") return await this.#member(place, mention.receiver!);
    if (form !== "string") return await this.#bare(place);
    const reference = referenceIn(mention);
    if (!reference) return "doubt";
    const { use, receiver, isPath } = reference;
    const verdict = receiver === undefined
      ? await this.#bare(place)
      : isPath
      ? this.#reach.imported({ source, mention: { ...mention, imported: { statement: mention.node, from: receiver } } })
      : await this.#member(place, receiver);
    return verdict === "same" && use !== "looked_up"
      ? "same"
      : verdict === "other" && use === "listed"
      ? "other"
      : "doubt";
  }

  verdictOnQualified(qualifier: string): Verdict | undefined {
    const { source, mention } = this.target;
    const folders = [...this.#homes].flatMap((path) => [...path.split("/").slice(0, -1), moduleOf(path)]);
    const spaces = [...folders, ...namespaceAt(mention.node, source.file), "crate", "super"];
    if (spaces.includes(segmentsOf(qualifier).at(-1)!)) return "same";
    // A crate or a package may offer it under a name that is no folder of its file.
    const imported = { statement: mention.node, from: qualifier };
    const isOffered = /^(python|rust)$/.test(source.family) &&
      this.#reach.imported({ source, mention: { ...mention, imported } }) === "same";
    return isOffered ? "same" : undefined;
  }

  collidesWith(declaration: Declaration): Promise<boolean> {
    return Promise.resolve(this.#declared(declaration) === "same");
  }

  get #isLocal(): boolean {
    return this.target.binding.level === "local";
  }

  #declared(declaration: Declaration): Verdict {
    const { level, scope } = declaration.binding;
    if (level !== this.target.binding.level) return "other";
    return (this.#isLocal ? scope === this.target.binding.scope : this.#reach.declares(declaration)) ? "same" : "other";
  }

  async #bare(place: Place): Promise<Verdict> {
    const { source, mention } = place;
    const found = source.declarationOf(this.around.name, mention.node);
    const binding = found?.binding;
    if (!binding) return this.#isLocal ? "other" : this.#reach.undeclared(place);
    if (binding.level === "import") {
      const isFallback = source.family === "python" && this.#homes.has(source.path) &&
        binding.scope === source.file.root;
      return isFallback && !this.#isLocal ? "same" : await this.verdictOn({ source, mention: found });
    }
    const isOpen = binding.level === "top" && !this.#isLocal && this.#reach.byNamespace;
    return isOpen ? this.#reach.undeclared(place) : this.#declared({ source, mention: found, binding });
  }

  async #member(place: Place, receiver: string): Promise<Verdict> {
    const { source, mention } = place;
    if (this.#isLocal) return "other";
    const head = source.declarationOf(segmentsOf(receiver)[0] ?? receiver, mention.node)?.binding;
    const isValue = head !== undefined && head.level !== "import" && head.kind !== "type";
    const isPath = source.file.text.endsWith("::", mention.start);
    const verdict = isValue && !isPath ? undefined : this.#reach.qualified(place, receiver);
    if (verdict) return verdict;
    // In these a module is a value like any other.
    const mayBeModule = /^(python|javascript)$/.test(source.family) && !this.#hasMembers;
    if (!mayBeModule) return "other";
    const typing = await this.around.receivers.typeOf(receiver, source, mention.node);
    return typing === "library" || typing.length > 0 ? "other" : "doubt";
  }

  /** A key names it only among a module's exports: where they are listed, taken apart or mocked. */
  async #key(place: Place): Promise<Verdict> {
    const { source, mention: { node, form } } = place;
    const object = node.ancestors().find(({ type }) => /^object(_pattern)?$/.test(type));
    if (!object || source.family !== "javascript" || this.#isLocal) return "other";
    if (object.type === "object_pattern") {
      const value = object.parent?.field("value")?.text;
      return value && object.role === "name" ? this.#reach.qualified(place, value) ?? "other" : "other";
    }
    if (isExports(object)) {
      const value = node.parent === object
        ? place
        : placesOf([source], this.around.name).find(({ mention }) =>
          mention.node !== node && mention.node.ancestors().includes(node.parent!)
        );
      return value && form === "key"
        ? await this.verdictOn({
          source,
          mention: { ...value.mention, form: value.mention.form === "member" ? "member" : "bare" },
        })
        : "other";
    }
    const mocked = /^(?:jest|vi)\.(?:doM|m)ock\(\s*(["'][^"']+["'])/.exec(object.ancestors().find(isCall)?.text ?? "")
      ?.[1];
    return mocked ? this.#reach.qualified(place, `require(${mocked})`) ?? "other" : "other";
  }

  /** `name = curry(core.name)` and `try: from core import name … except: name = None` offer the same thing again. */
  async #addReexports(): Promise<boolean> {
    const { sources, name } = this.around;
    for (const { source, mention, binding } of declarationsOf(sources, name)) {
      if (binding.level !== "top" || this.#homes.has(source.path) || this.#isLocal) continue;
      const value = binding.kind === "value" ? binding.declarer.field("right", "value") : undefined;
      for (const other of source.mentions(name)) {
        const isInValue = value !== undefined && value.start <= other.start && other.start < value.end;
        const isBeside = source.family === "python" && other.imported?.binding?.scope === source.file.root;
        if (other === mention || other.form === "comment" || !(isInValue || isBeside)) continue;
        if (await this.verdictOn({ source, mention: other }) === "same") return this.#homes.add(source.path).size > 0;
      }
    }
    return false;
  }
}
