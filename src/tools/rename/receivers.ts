// The type of an expression, where the text around it says so plainly.
import type { Mention } from "../../edits/guard/names/mentions.ts";
import { type Owner, ownersAround, segmentsOf } from "../../edits/guard/names/owners.ts";
import type { Tree } from "../../edits/guard/tree.ts";
import type { Hierarchy, Type } from "./hierarchy.ts";
import type { Modules } from "./modules.ts";
import type { Source, Spot } from "./sources.ts";

/** No types at all where it is unknown. */
export type Typing = readonly Type[] | "library";

const SELF =
  /^(self|this|cls|Self|static|parent|base|super(\([^()]*\))?|type\(self\)|self\.(__class__|class)|this\.constructor)$/;
const LITERAL = /^(\w?["'`]|\[(?!\]\w)|\d|\{\s*["'}])/;
const WRAPPER =
  /\b(?:\w+(?:\.|::))*(?:Optional|Option|Result|Final|ClassVar|[Tt]ype|Readonly|Partial|Promise|Box|Rc|Arc|(?:unique|shared)_ptr)\s*[<[]|\b(?:const|mut|dyn|impl|struct|readonly|final|typeof)\b|&'\w+/g;
const BUILT_IN =
  /^(str|bytes|int|float|list|dict|set|tuple|open|string|number|String|StringBuilder|Array(List)?|Vec(Deque)?|I?List|I?Dictionary|Dict|(Hash|Tree|BTree|Weak)?(Map|Set)|Hash|Date|RegExp|Math|JSON|Object|Promise|Integer|System|Console|console|process|document|window|File|map)$/;
const PATH = String.raw`[\p{L}\w$\\]+(?:(?:\.|::|->)[\p{L}\w$]+)*`;
const CALL = new RegExp(String.raw`^(?:new\s+)?(${PATH})(?:(?:::)?<[^()]*>|\[[^()]*\])?\s*[({]`, "u");
const PLAIN = new RegExp(String.raw`^(?:new\s+)?(${PATH})$`, "u");
/** How many assignments are followed. */
const MAX_STEPS: number = 4;

export class Receivers {
  constructor(private readonly hierarchy: Hierarchy, private readonly modules: Modules) {}

  async typeOf(written: string, source: Source, at: Tree, steps: number = 0): Promise<Typing> {
    let text = written.trim().replace(/^(await\s+|&mut\s+|[&*$])+|(\.prototype|\.unwrap\(\)|[!?])$/g, "");
    if (text.startsWith("(") && closesAtEnd(text, 0)) text = text.slice(1, -1);
    if (SELF.test(text)) return await this.ownTypes(ownersAround(at, source.file.language)[0], source.spotOf(at));
    if (LITERAL.test(text)) return "library";
    const call = CALL.exec(text);
    if (steps > MAX_STEPS || (call && !closesAtEnd(text, call[0].length - 1))) return [];
    const segments = segmentsOf((call ?? PLAIN.exec(text))?.[1].replaceAll("->", ".") ?? "");
    if (segments.length === 0) return [];
    const [head, last] = [segments[0], segments.at(-1)!];
    const variable = this.#variable(segments, source, at);
    if (variable && !call) return await this.#typeOfVariable(variable, source, steps);
    if (call && SELF.test(head) && segments.length === 1) return await this.typeOf(head, source, at);
    const isShadowed = /^(local|member)$/.test(source.declarationOf(head, at)?.binding?.level ?? "");
    // A mock stands for whatever it is given as.
    if (!isShadowed && this.#isLibrary(head, source.path)) {
      return /mock|stub|fake|SimpleNamespace/i.test(text) ? [] : "library";
    }
    const isFactory = /^(new|default)$/.test(last) && segments.length > 1;
    const named = isFactory ? segments.slice(0, -1) : segments;
    const types = /^_*\p{Lu}/u.test(named.at(-1)!) || /^(c|go)$/.test(source.family)
      ? await this.hierarchy.named(named.join("."), source.spotOf(at))
      : [];
    if (types.length > 0 || !call) return types;
    const returned = await this.hierarchy.returnedBy(last);
    return returned ? await this.declared(returned.written, returned.spot) : [];
  }

  /** By an annotation. */
  async declared(written: string, spot: Spot): Promise<Typing> {
    const plain = written.replace(WRAPPER, " ");
    if (/^[\s:*&]*(\[|map\[)|\[\]\s*$/.test(plain)) return "library";
    const name = new RegExp(PATH, "u").exec(plain.replace(/^[\s:]*(None|null|undefined)\s*\|/, ""))?.[0];
    if (!name || /\|(?!\s*(None|null|undefined)\b)/.test(plain)) return [];
    const types = await this.hierarchy.named(name, spot);
    const isVague = /^(Any|Self|T[A-Z]?|Object|object)$/.test(segmentsOf(name).at(-1)!);
    return types.length === 0 && !isVague && this.#isLibrary(segmentsOf(name)[0], spot.path) ? "library" : types;
  }

  /** The type that a block of members belongs to. */
  async ownTypes(owner: Owner | undefined, spot: Spot): Promise<Type[]> {
    if (!owner) return [];
    const types = await this.hierarchy.named(owner.name || (owner.implemented ?? ""), spot);
    return types.length > 0 ? types : [this.hierarchy.unlisted(spot.path, owner.name)];
  }

  #isLibrary(name: string, path: string): boolean {
    return this.modules.isForeign(path, name) || name === "std" ||
      (BUILT_IN.test(name) && !this.modules.importOf(path, name) &&
        !this.modules.linkage(path).defines?.includes(name));
  }

  /** The declaration of `cart`, or of the field in `self.cart`. */
  #variable(segments: readonly string[], source: Source, at: Tree): Mention | undefined {
    const [head, field] = segments;
    if (segments.length === 1) {
      const found = source.mentions(head).filter(({ binding }) => binding?.scope);
      const declaration = source.family === "php"
        ? found.findLast(({ binding, start }) => start < at.start && at.end <= binding!.scope!.end)
        : source.declarationOf(head, at.parent?.parts[0] ?? at);
      return declaration?.binding?.kind === "value" && declaration.binding.level !== "import" ? declaration : undefined;
    }
    const [owner] = ownersAround(at, source.file.language);
    const isOwn = SELF.test(head) ||
      (source.family === "go" && source.declarationOf(head, at)?.binding?.declarer.parent?.role === "receiver");
    if (segments.length > 2 || !isOwn) return undefined;
    const fields = source.mentions(field).filter(({ binding }) =>
      binding?.owner?.name === owner?.name && binding?.kind === "value"
    );
    return fields.find(({ binding }) =>
      !/^(None|null|nil)$/.test(binding!.declarer.field("right", "value")?.text ?? "")
    );
  }

  async #typeOfVariable({ binding, node }: Mention, source: Source, steps: number): Promise<Typing> {
    const { declarer } = binding!;
    const holder = /_declarator$/.test(declarer.type) ? declarer.parent : undefined;
    const type = (declarer.field("type") ?? holder?.field("type"))?.text;
    const isOnePart = !/pattern$/.test(node.parent!.type) || node.parent!.type === "mut_pattern";
    if (!isOnePart || /^(for_|range_)/.test(declarer.type) && !type) return [];
    if (type && !/^(var|auto)$/.test(type)) return await this.declared(type, source.spotOf(node));
    const value = declarer.field("value", "right") ?? node.parent!.field("value") ??
      (/^(as_pattern|variable_declarator)$/.test(declarer.type)
        ? declarer.parts.find((part) => !part.all().includes(node))
        : undefined);
    if (value?.type === "object") return [this.hierarchy.unlisted(source.path, node.text)];
    const isFirst = node.parent!.type !== "expression_list" && node.parent!.type !== "pattern_list" ||
      (source.family === "go" && node.parent!.parts[0] === node);
    return value && isFirst && !binding!.isParameter
      ? await this.typeOf(value.text, source, value.all().at(1) ?? value, steps + 1)
      : [];
  }
}

/** Whether the bracket at `open` is closed by the text's last character. */
function closesAtEnd(text: string, open: number): boolean {
  let depth = 0;
  for (let at = open; at < text.length; at++) {
    if ("({[".includes(text[at])) depth++;
    else if (")}]".includes(text[at]) && --depth === 0) return at === text.length - 1;
  }
  return false;
}
