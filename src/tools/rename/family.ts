// The declarations that are one member: those of types that inherit from each other, or share an interface.
import type { Binding } from "../../edits/guard/names/bindings.ts";
import type { Mention } from "../../edits/guard/names/mentions.ts";
import { Refusal } from "../../edits/refusal.ts";
import type { Type } from "./hierarchy.ts";
import type { Typing } from "./receivers.ts";
import { type Declaration, declarationsOf } from "./sources.ts";
import type { Surroundings, Verdict } from "./symbol.ts";

interface Owned extends Declaration {
  readonly types: readonly Type[];
}

export class Family {
  private constructor(
    private readonly members: ReadonlySet<Owned>,
    private readonly rivals: readonly Owned[],
    private readonly around: Surroundings,
  ) {}

  static async of(target: Declaration, around: Surroundings): Promise<Family> {
    const all: Owned[] = [];
    for (const declaration of declarationsOf(around.sources, around.name)) {
      if (declaration.binding.level === "member") all.push(await owned(declaration, around));
    }
    const members = new Set(all.filter(({ mention }) => mention === target.mention));
    for (const member of members) {
      for (const other of all) if (!members.has(other) && await areRelated(member, other, around)) members.add(other);
    }
    return new Family(members, all.filter((each) => !members.has(each) && competes(each, members)), around);
  }

  /** Whether a use of the name could be taken for one of this declaration. */
  competesWith(declaration: Declaration): boolean {
    return competes(declaration, this.members);
  }

  has(mention: Mention): boolean {
    return [...this.members].some((member) => member.mention === mention);
  }

  hasKind(kind: Binding["kind"]): boolean {
    return [...this.members].some(({ binding }) => binding.kind === kind);
  }

  /** Whether an interface or a type alias declares it, which a mere literal can satisfy. */
  get isShape(): boolean {
    return [...this.members].some(({ binding }) => binding.declarer.type.endsWith("_signature"));
  }

  /** Undefined where the type is unknown, or has no member of this name that the repository declares. */
  async verdictOn(typing: Typing): Promise<Verdict | undefined> {
    if (typing === "library") return "other";
    const verdicts = new Set(await Promise.all(typing.map((type) => this.#verdictOnType(type))));
    return verdicts.size > 1 ? "doubt" : [...verdicts][0];
  }

  verdictOnName(type: string): Verdict | undefined {
    const owns = ({ binding, types }: Owned): boolean =>
      binding.owner?.name === type || types.some(({ name }) => name === type);
    return [...this.members].some(owns) ? "same" : this.rivals.some(owns) ? "other" : undefined;
  }

  async isRelatedTo(declaration: Declaration): Promise<boolean> {
    const other = await owned(declaration, this.around);
    for (const member of this.members) if (await inherit(member, other, this.around)) return true;
    return false;
  }

  /** Refuses a member whose name a library dictates. */
  async checkIsOurs(): Promise<void> {
    const overrides = ({ binding: { declarer }, mention }: Owned): boolean =>
      /\b[Oo]verride\b/.test(declarer.source.slice(declarer.start, declarer.field("body")?.start ?? mention.start));
    const members = [...this.members];
    const foreign = members.find(({ types }) => types.length === 0)?.binding.owner?.implemented;
    const isOpen = await Promise.all(members.flatMap(({ types }) => types).map(this.around.hierarchy.lineage));
    if (foreign || (members.every(overrides) && (isOpen.some((lineage) => lineage.isOpen) || members.length === 1))) {
      throw new Refusal(
        `${this.around.name} implements a member of ${foreign ?? "a library's type"}, which fixes its name.`,
      );
    }
  }

  async #verdictOnType(type: Type): Promise<Verdict | undefined> {
    const { hierarchy } = this.around;
    const { types, isOpen } = await hierarchy.lineage(type);
    const declares = (all: Iterable<Owned>, each: Type): boolean =>
      [...all].some((owner) => owner.types.includes(each));
    for (const each of types) {
      if (declares(this.members, each)) return "same";
      if (declares(this.rivals, each)) return "other";
    }
    // A base class or a mixin may use what only its heirs declare.
    const isBaseOf = async (all: Iterable<Owned>): Promise<boolean> =>
      (await Promise.all([...all].flatMap((owner) => owner.types).map(hierarchy.lineage))).some((heir) =>
        heir.types.has(type)
      );
    if (await isBaseOf(this.members)) return await isBaseOf(this.rivals) ? "doubt" : "same";
    return isOpen ? "doubt" : undefined;
  }
}

/** Whether a field and a method may have one name. */
export function sortsApart({ source }: Declaration): boolean {
  return /^(java|rust|php)$/.test(source.family);
}

function competes(declaration: Declaration, members: ReadonlySet<Declaration>): boolean {
  return !sortsApart(declaration) || [...members].some(({ binding }) => binding.kind === declaration.binding.kind);
}

async function owned(declaration: Declaration, { hierarchy, receivers }: Surroundings): Promise<Owned> {
  const { source, mention, binding: { owner, isLoose, declarer } } = declaration;
  const spot = source.spotOf(mention.node);
  const annotation = isLoose ? declarer.parent?.parent?.field("type")?.text : undefined;
  const typing = annotation ? await receivers.declared(annotation, spot) : [];
  if (typing !== "library" && typing.length > 0) return { ...declaration, types: typing };
  if (owner?.implemented) return { ...declaration, types: await hierarchy.named(owner.implemented, spot) };
  if (owner?.name && !isLoose) return { ...declaration, types: await receivers.ownTypes(owner, spot) };
  return { ...declaration, types: [hierarchy.unlisted(source.path, owner?.name || `#${declarer.parent?.start}`)] };
}

async function areRelated(a: Owned, b: Owned, around: Surroundings): Promise<boolean> {
  if (await inherit(a, b, around)) return true;
  if (a.source.family !== "go") return false;
  // A Go type implements an interface by having its methods.
  const [shape, type] = a.binding.declarer.type === "method_elem" ? [a, b] : [b, a];
  if (shape.binding.declarer.type !== "method_elem" || type.binding.kind !== "function") return false;
  const needed = shape.binding.declarer.parent!.parts.flatMap((part) => part.field("name")?.text ?? []);
  const { types } = await around.hierarchy.lineage(type.types[0]);
  const methods = (await Promise.all([...types].map((each) => around.hierarchy.methodsOf(each)))).flat();
  const arity = ({ binding }: Owned): number | undefined =>
    binding.declarer.field("parameters")?.text.replace(/\(\s*\)/, "").split(/[(,]/).length;
  return arity(a) === arity(b) && needed.every((name) => methods.includes(name));
}

async function inherit(a: Owned, b: Owned, { hierarchy }: Surroundings): Promise<boolean> {
  // In Go and Rust, two types' members of one name hide each other at most.
  if (/^(go|rust)$/.test(a.source.family)) return a.types.some((type) => b.types.includes(type));
  for (const [heir, base] of [[a, b], [b, a]]) {
    for (const type of heir.types) {
      const { types } = await hierarchy.lineage(type);
      if (base.types.some((each) => types.has(each))) return true;
    }
  }
  return false;
}
