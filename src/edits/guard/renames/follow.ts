// A test as it would be had it only followed the source's renames. The guard judges what differs from that.
import { memoize } from "../../../core/maps.ts";
import { languageOf } from "../../../languages/registry.ts";
import { isCall, testsIn } from "../declarations.ts";
import { isExports } from "../names/bindings.ts";
import { declarationFor, type Mention, mentionsOf, wordOffsets } from "../names/mentions.ts";
import { familyOf } from "../names/owners.ts";
import { examplePartIn, referenceIn } from "../names/strings.ts";
import { type ParsedFile, parseFile } from "../tree.ts";
import type { Rename, SourceChange } from "./infer.ts";
import { withoutMovedImports } from "./moves.ts";
import { applyReplacements, type Replacement, replacementsIn } from "./replacements.ts";

export interface Followed {
  /** What to compare in the place of the file's two versions. */
  readonly texts: readonly [before: string, after: string];
  /** Each as in "the rename of `a` to `b`". */
  readonly causes: readonly string[];
}

/** What a test calls to check or to stand aside. */
const TESTING_OBJECT = /^(assert|expect|should|require|pytest|unittest|Assert(ions)?|[tb])\b(?![\w$])(\.|\(|$)/;

export async function followRenames(
  path: string,
  [before, after]: readonly string[],
  source: SourceChange,
): Promise<Followed | undefined> {
  const file = await parseFile(path, before);
  const renames = source.renames.filter(({ family }) => family === (file ? familyOf(languageOf(path)) : "python"));
  const all = replacementsIn(before, after, renames);
  const test = new OldTest(path, before, file, all, source);
  const [kept, causes] = [new Set<Replacement>(), new Set<string>()];
  for (const rename of new Set(all.flatMap((each) => each.renames))) {
    const own = all.filter((each) => each.renames.includes(rename) && test.follows(each, rename));
    if (own.length === 0 || test.captures(rename, own) || await source.mayRedirect(rename, before)) continue;
    for (const each of own) kept.add(each);
    causes.add(`the rename of \`${rename.from}\` to \`${rename.to}\``);
  }
  const renamed = applyReplacements(before, [...kept]);
  const countTests = (parsed: ParsedFile | undefined): number => parsed ? testsIn(parsed.root).length : 0;
  if (kept.size > 0 && countTests(await parseFile(path, renamed)) !== countTests(file)) return undefined;
  const { texts, moves } = await withoutMovedImports(path, [renamed, after], source.moves);
  for (const { name, to } of moves) causes.add(`the move of \`${name}\` to ${to}`);
  return causes.size > 0 ? { texts, causes: [...causes] } : undefined;
}

class OldTest {
  readonly #mentions: (name: string) => Mention[];
  readonly #examplePart: ReturnType<typeof examplePartIn>;
  readonly #replaced: ReadonlyMap<number, Replacement>;

  constructor(
    path: string,
    private readonly text: string,
    private readonly file: ParsedFile | undefined,
    private readonly all: readonly Replacement[],
    private readonly source: SourceChange,
  ) {
    this.#mentions = memoize((name) => file ? mentionsOf(file, name) : []);
    this.#examplePart = examplePartIn(path, text, file);
    this.#replaced = new Map(all.map((each) => [each.start, each]));
  }

  /** Whether the name stands where the renamed definition can be meant. */
  follows(replacement: Replacement, { level, from }: Rename): boolean {
    const { start, old, text, isPart } = replacement;
    const mention = this.#mentionAt(replacement);
    if (!mention || mention.form === "comment") return !isPart && this.#examplePart(start) === "code";
    if (isPart) return mention.form !== "string" && wordOffsets(this.text, text).length === 0 && this.#isOwn(old, text);
    if (mention.form === "shorthand") {
      const keepsKey = text.startsWith(`${from}: `) || level === "member" || isExports(mention.node.parent);
      return keepsKey || mention.binding !== undefined;
    }
    if (text.includes(":") || this.#isOfLibrary(mention)) return false;
    switch (mention.form) {
      case "string":
        return referenceIn(mention) !== undefined || (level === "module" && isSpecifier(mention));
      case "key":
        return level === "member" || mention.node.parent!.type === "pair_pattern" || isInModuleMock(mention);
      case "member":
        return !TESTING_OBJECT.test(mention.receiver!) || this.#isVariable(mention);
      case "import":
        return true;
      default:
        return this.#followsBare(mention, replacement, level);
    }
  }

  /** Whether the new name would run into one that the test has, or into another new name. */
  captures({ to }: Rename, own: readonly Replacement[]): boolean {
    const taken = this.all.filter(({ text, old }) => text === to && own.every((each) => each.old !== old));
    const others = [...this.#mentions(to), ...taken.flatMap((each) => this.#mentionAt(each) ?? [])];
    return own.some((replacement) => {
      const mention = this.#mentionAt(replacement);
      if (!mention || mention.form === "comment") {
        const isMember = (offset: number): boolean => this.text[offset - 1] === ".";
        return [...wordOffsets(this.text, to), ...taken.map(({ start }) => start)].some((offset) =>
          this.#examplePart(offset) === "code" && isMember(offset) === isMember(replacement.start)
        );
      }
      return others.some((other) => {
        if (mention.form === "member") return other.form === "member" && other.receiver === mention.receiver;
        if (mention.form === "key") {
          return other.form === "key" && other.node.parent!.parent === mention.node.parent!.parent;
        }
        if (!isBare(mention) || !isBare(other)) return false;
        const reaches = (a: Mention, b: Mention): boolean => {
          const { scope = this.file!.root, level } = this.#declarationOf(a)?.binding ?? {};
          return level !== "member" && scope.start <= b.start && b.start < scope.end;
        };
        const isMember = (each: Mention): boolean => this.#declarationOf(each)?.binding?.level === "member";
        return isMember(mention) || isMember(other)
          ? this.#declarationOf(mention)?.binding?.scope === this.#declarationOf(other)?.binding?.scope
          : reaches(other, mention) ||
            (reaches(mention, other) && this.#declarationOf(other)?.binding?.level !== "local");
      });
    });
  }

  #followsBare(mention: Mention, { old, text }: Replacement, level: Rename["level"]): boolean {
    const declaration = this.#declarationOf(mention);
    const { language } = this.file!;
    if (!declaration) {
      // Nothing of the source's reaches this name, so it is the language's own.
      const needsImport = language === "python" || familyOf(language) === "javascript";
      return !needsImport || (level !== "member" && (language !== "python" || /\bimport\s+\*/.test(this.text)));
    }
    if (declaration.binding!.level === "import") return level !== "member" || !/^python$/.test(language);
    if (declaration.binding!.level === "member") return true;
    // The test's own variable may take any name, but only in all its places at once.
    return this.#mentions(old).filter((each) =>
      each.form === "bare" && this.#declarationOf(each)?.binding?.scope === declaration.binding!.scope
    )
      .every(({ start }) => this.#replaced.get(start)?.text === text);
  }

  /** Whether the name, or the module whose member it is, comes from a library that has a namesake. */
  #isOfLibrary(mention: Mention): boolean {
    const { language } = this.file!;
    const head = /^[\w$]+(?=$|\.|::)/.exec(mention.receiver ?? mention.node.text)?.[0];
    const isNamed = head !== undefined && (mention.form === "bare" || mention.form === "member");
    const { imported } = (isNamed && declarationFor(mention.node, this.#mentions(head), language)) || mention;
    const module = imported?.statement.field("module_name", "source", "name")?.text.replace(/["']| as .*/g, "");
    const specifier = imported?.from ?? module;
    return specifier !== undefined && this.source.isLibrary(specifier, familyOf(language));
  }

  /** Whether the test file declares the name, and changes it wherever it is code. */
  #isOwn(old: string, text: string): boolean {
    const code = this.#mentions(old).filter(({ form }) => form !== "comment" && form !== "string");
    return code.some(({ binding }) => binding && binding.level !== "import") &&
      code.every(({ start }) => this.#replaced.get(start)?.text === text);
  }

  /** `t` and `b` are Go's handles for testing, and also common names for what is tested. */
  #isVariable({ node, receiver }: Mention): boolean {
    const declaration = declarationFor(node, this.#mentions(receiver![0]), this.file!.language);
    return /^[tb]\b/.test(receiver!) && declaration !== undefined && !declaration.binding!.isParameter;
  }

  #mentionAt({ start, old }: Replacement): Mention | undefined {
    return this.#mentions(old).find((each) => each.start === start);
  }

  readonly #declarationOf = memoize((mention: Mention): Mention | undefined =>
    mention.binding ? mention : declarationFor(mention.node, this.#mentions(mention.node.text), this.file!.language)
  );
}

function isBare({ form, binding }: Mention): boolean {
  return form === "bare" || form === "shorthand" || (form === "import" && binding !== undefined);
}

function isSpecifier({ node }: Mention): boolean {
  const statement = node.ancestors().find(({ type }) => /statement$|declaration$|^call$|include$/.test(type));
  return /^(import|export|#include|require)|\b(require|import|mock)\(/.test(statement?.text ?? "");
}

function isInModuleMock({ node }: Mention): boolean {
  return /^(jest|vi)\.(doM|m)ock\(/.test(node.ancestors().find(isCall)?.text ?? "");
}
