// Why a new name cannot be taken.
import { Refusal } from "../../edits/refusal.ts";
import { folderOf } from "../../languages/linkers/linker.ts";
import { CODE_LANGUAGES } from "../../languages/registry.ts";
import type { Change } from "./plan.ts";
import { declarationsOf, hitAt, type Place, type Source } from "./sources.ts";
import type { CodeSymbol } from "./symbol.ts";

const IDENTIFIERS: Readonly<Record<string, RegExp>> = {
  javascript: /^#?[\p{L}_$][\p{L}\p{N}_$]*$/u,
  ruby: /^[\p{L}_][\p{L}\p{N}_]*[?!]?$/u,
};
const CALLED_BY_THE_LANGUAGE = /^(__\w+__|__(con|de)struct|constructor|initialize)$/;

export async function checkNames({ target }: CodeSymbol, name: string, newName: string): Promise<void> {
  const { source: { family, file: { language } }, binding: { level } } = target;
  if (
    !(IDENTIFIERS[family] ?? /^[\p{L}_][\p{L}\p{N}_]*$/u).test(newName) || (newName[0] === "#" && level !== "member")
  ) {
    throw new Refusal(`${newName} is not a valid name in ${language}.`);
  }
  const { keywords } = (await CODE_LANGUAGES[language].syntax()).syntax;
  const takesKeywords = level === "member" && /^(javascript|php)$/.test(family);
  if (!takesKeywords && keywords.split(/\s+/).includes(newName)) {
    throw new Refusal(`${newName} is a reserved word in ${language}. Choose another name.`);
  }
  const special = level === "member" && [name, newName].find((each) => CALLED_BY_THE_LANGUAGE.test(each));
  if (special) throw new Refusal(`The language itself calls ${special} by that name.`);
  if (family === "ruby" && /^\p{Lu}/u.test(name) !== /^\p{Lu}/u.test(newName)) {
    throw new Refusal("In Ruby only a constant starts with a capital. Keep the case of the first letter.");
  }
}

/** `rivals` are the other files that may define the new name. */
export async function checkNoClash(
  symbol: CodeSymbol,
  changes: readonly Change[],
  rivals: readonly Source[],
  newName: string,
): Promise<void> {
  const { source: home } = symbol.target;
  const places = changes.flatMap(({ place }) => place ?? []);
  const refuse = ({ source, mention }: Place, what: string): never => {
    const { path, line, text } = hitAt(source.path, source.file.text, mention.start);
    throw new Refusal(`${newName} ${what}. Choose another name.\n${path}:${line}: ${text.trim().slice(0, 120)}`);
  };
  const touched = [...new Set(places.map(({ source }) => source))];
  const sources = [
    ...touched,
    ...rivals.filter(({ path, family }) => family === home.family && touched.every((each) => each.path !== path)),
  ];
  for (const declaration of declarationsOf(sources, newName)) {
    if (await symbol.collidesWith(declaration)) refuse(declaration, "is taken already");
  }
  for (
    const place of places.filter(({ mention }) => /^(bare|shorthand)$/.test(mention.form) || mention.imported?.binding)
  ) {
    const { source, mention } = place;
    const [own, other] = [
      mention.binding ?? source.declarationOf(mention.node.text, mention.node)?.binding,
      source.declarationOf(newName, mention.node),
    ];
    // A member, or a variable, hides an outer name only from those who use that one.
    const isHidden = other && own?.scope && own.scope !== other.binding!.scope &&
      own.scope.ancestors().includes(other.binding!.scope!);
    const isUnseen = mention.binding?.level === "member" && other?.binding?.level !== "member";
    if (other && !isHidden && !isUnseen) {
      refuse({ source, mention: other }, "already means something else where the name is used");
    }
    const scope = mention.binding?.scope;
    if (!scope || (mention.binding.level === "member" && source.family === "python")) continue;
    const captured = source.mentions(newName).find(({ form, binding, node, start }) => {
      const outer = source.declarationOf(newName, node)?.binding?.scope;
      const isOuter = outer === undefined || scope.ancestors().includes(outer);
      return form === "bare" && !binding && scope.start <= start && start < scope.end && isOuter;
    });
    if (captured) refuse({ source, mention: captured }, "would hide what that name means here");
  }
  const isUnexported = home.family === "go" && !/^\p{Lu}/u.test(newName);
  const outsider = isUnexported &&
    places.find(({ source }) => folderOf(source.path) !== folderOf(home.path) || packageOf(source) !== packageOf(home));
  if (outsider) refuse(outsider, "would not be exported, and another package uses it");
}

function packageOf({ file }: Source): string | undefined {
  return file.root.parts.find(({ type }) => type === "package_clause")?.text;
}
