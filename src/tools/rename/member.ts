// A method or a field, with all that overrides or implements it.
import { calleeOf } from "../../edits/guard/declarations.ts";
import { ownersAround, segmentsOf } from "../../edits/guard/names/owners.ts";
import { referenceIn } from "../../edits/guard/names/strings.ts";
import type { Tree } from "../../edits/guard/tree.ts";
import { Family, sortsApart } from "./family.ts";
import type { Typing } from "./receivers.ts";
import { type Declaration, declarationsOf, type Place, placesOf } from "./sources.ts";
import { type CodeSymbol, isCommonName, type Surroundings, type Verdict } from "./symbol.ts";

export class MemberSymbol implements CodeSymbol {
  /** Whether nothing else is known to have a member of this name, so that a value of unknown type has this one. */
  #isSole: boolean = false;
  /** The Python constructors whose parameter of this name sets the member, and so is its name to their callers. */
  readonly #constructors: Set<Tree> = new Set();

  private constructor(readonly target: Declaration, readonly family: Family, private readonly around: Surroundings) {}

  static async of(target: Declaration, around: Surroundings): Promise<MemberSymbol> {
    const symbol = new MemberSymbol(target, await Family.of(target, around), around);
    await symbol.#findConstructors();
    symbol.#isSole = await symbol.#hasNoNamesake();
    return symbol;
  }

  async verdictOn(place: Place): Promise<Verdict> {
    const { source, mention } = place;
    const { binding, imported, form, receiver } = mention;
    if (imported) {
      return imported.from && !/^(python|javascript)$/.test(source.family)
        ? await this.#on(place, imported.from, "other")
        : "other";
    }
    if (binding?.level === "member") {
      return this.family.has(mention) ? "same" : binding.isLoose && !binding.owner?.name ? "doubt" : "other";
    }
    if (form === "key") return await this.#key(place);
    if (binding) return this.#setsIn(binding.scope) ? "same" : "other";
    if (form === "member") return this.#isOtherSort(place) ? "other" : await this.#on(place, receiver!);
    if (form !== "string") return await this.#bare(place);
    const { use, receiver: object } = referenceIn(mention) ?? {};
    if (object === undefined) return use ? "other" : "doubt";
    const verdict = await this.#on(place, object);
    if (mention.node.type === "instance_variable") return this.family.hasKind("value") ? verdict : "other";
    return verdict === "same" && use === "looked_up" ? "doubt" : verdict;
  }

  verdictOnQualified(qualifier: string): Verdict | undefined {
    return this.family.verdictOnName(segmentsOf(qualifier).at(-1)!);
  }

  async collidesWith(declaration: Declaration): Promise<boolean> {
    return declaration.binding.level === "member" && this.family.competesWith(declaration) &&
      await this.family.isRelatedTo(declaration);
  }

  #setsIn(scope: Tree | undefined): boolean {
    return scope !== undefined && this.#constructors.has(scope);
  }

  #isOtherSort({ source: { file: { text } }, mention: { start, node } }: Place): boolean {
    if (!sortsApart(this.target) || text.endsWith("::", start) || this.family.hasKind("type")) return false;
    return !this.family.hasKind(/^\s*(\(|::<)/.test(text.slice(node.end, node.end + 9)) ? "function" : "value");
  }

  async #on({ source, mention }: Place, receiver: string, unknown: Verdict = this.#unknown): Promise<Verdict> {
    return await this.family.verdictOn(await this.around.receivers.typeOf(receiver, source, mention.node)) ?? unknown;
  }

  get #unknown(): Verdict {
    return this.#isSole ? "same" : "doubt";
  }

  async #bare(place: Place): Promise<Verdict> {
    const { source, mention } = place;
    const { name, receivers, modules } = this.around;
    const found = source.declarationOf(name, mention.node);
    const level = found?.binding?.level;
    if (level === "local" || level === "member") return await this.verdictOn({ source, mention: found! });
    const hasImplicitSelf = /^(java|csharp|cpp|ruby)$/.test(source.file.language);
    for (const owner of hasImplicitSelf ? ownersAround(mention.node, source.file.language) : []) {
      const verdict = await this.family.verdictOn(await receivers.ownTypes(owner, source.spotOf(mention.node)));
      if (verdict === "same" || verdict === "other") return verdict;
    }
    if (found) return await this.verdictOn({ source, mention: found });
    const isOpened = ({ from }: { from: string }): boolean => this.verdictOnQualified(from) === "same";
    if (source.family !== "python" && modules.wildcardsOf(source.path).some(isOpened)) return "same";
    if (mention.node.parent!.type === "switch_label") return this.#unknown;
    return hasImplicitSelf && this.#isSole ? "doubt" : "other";
  }

  /** A named argument, or a field in a literal or a pattern. */
  async #key({ source, mention: { node } }: Place): Promise<Verdict> {
    const { receivers } = this.around;
    const holder = node.ancestors().find(({ type }) => HOLDER.test(type));
    if (!holder) return "doubt";
    const isArgument = /call|invocation/.test(holder.type);
    const isData = this.family.hasKind("value") || this.#constructors.size > 0;
    const isPattern = holder.type === "object_pattern";
    if (!isData && !isPattern && !/^(object|annotation)$/.test(holder.type)) return "other";
    const declarer = holder.parent!;
    const annotation = (holder.field("type", "name") ?? declarer.field("type"))?.text;
    let typing: Typing = [];
    if (isArgument) {
      typing = await receivers.typeOf(
        `${calleeOf(holder).replace(/\.__init__$/, "")}()`.replace(/\(\)\(\)$/, "()"),
        source,
        node,
      );
    } else if (holder.type === "token_tree") {
      typing = await receivers.typeOf(declarer.parts[declarer.parts.indexOf(holder) - 1]?.text ?? "", source, node);
    } else if (annotation === "Self") typing = await receivers.typeOf(annotation, source, node);
    else if (annotation) {
      typing = await receivers.declared(annotation.replace(/^(\[\w*\]|map\[\w+\])+|\[\]$/, ""), source.spotOf(node));
    } else if (isPattern && declarer.field("value")) {
      typing = await receivers.typeOf(declarer.field("value")!.text, source, node);
    }
    const verdict = await this.family.verdictOn(typing);
    if (verdict) return verdict;
    if (isArgument) return this.#hasOtherParameter() ? "doubt" : this.#unknown;
    // An object literal has the shape of an interface, and never that of a class.
    return holder.type === "object" && !this.family.isShape ? "doubt" : this.#unknown;
  }

  #hasOtherParameter(): boolean {
    return declarationsOf(this.around.sources, this.around.name)
      .some(({ binding }) => binding.isParameter && binding.level === "local" && !this.#setsIn(binding.scope));
  }

  async #findConstructors(): Promise<void> {
    const { sources, name, receivers } = this.around;
    if (this.target.source.family !== "python") return;
    const all = declarationsOf(sources, name);
    const isConstructor = (node: Tree | undefined): boolean => node?.field("name")?.text === "__init__";
    const isSet = all.some(({ source, mention, binding: { declarer } }) => {
      const right = declarer.field("right");
      const used = right &&
        source.mentions(name).find(({ start, form }) => form === "bare" && right.start <= start && start < right.end);
      const parameter = used && source.declarationOf(name, used.node)?.binding;
      return this.family.has(mention) && isConstructor(parameter?.scope);
    });
    for (const { source, binding: { isParameter, scope } } of isSet ? all : []) {
      if (!isParameter || !isConstructor(scope)) continue;
      const types = await receivers.ownTypes(ownersAround(scope!, "python")[0], source.spotOf(scope!));
      if (await this.family.verdictOn(types) === "same") this.#constructors.add(scope!);
    }
  }

  async #hasNoNamesake(): Promise<boolean> {
    const { sources, name, receivers } = this.around;
    const isRival = (each: Declaration): boolean =>
      each.binding.level !== "local" && !this.family.has(each.mention) && this.family.competesWith(each);
    if (isCommonName(name) || declarationsOf(sources, name).some(isRival)) return false;
    for (const { source, mention } of placesOf(sources, name)) {
      if (mention.receiver && await receivers.typeOf(mention.receiver, source, mention.node) === "library") {
        return false;
      }
    }
    return true;
  }
}

const HOLDER =
  /^(call|invocation_expression|\w+_call_expression|object(_pattern|_creation_expression)?|composite_literal|struct_(expression|pattern)|token_tree|annotation|initializer_list|jsx_(opening|self_closing)_element)$/;
