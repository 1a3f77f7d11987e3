import { posix } from "node:path";
import { shorten } from "../../core/prompt-text.ts";
import { foldName } from "../../knowledge/terms.ts";
import { type Definition, type DefinitionKind, isFunction } from "../../languages/types.ts";

const CONTAINERS: readonly DefinitionKind[] = ["window", "module", "impl"];
/** Names that any class may have. */
const CUSTOMARY = /^(__\w+__|__construct|constructor|initialize|new|init|fmt|toString|equals|hashCode)$/;
const SHARES = { member: 0.2, private: 0.2, variable: 0.2 } as const;
const MAX_NAME_LENGTH = 48;

/** What a file defines, the most telling first: public before private, outer before inner, and long before short. */
export function topNames(path: string, definitions: readonly Definition[]): string[] {
  const stem = foldName(posix.parse(path).name);
  const ownerOf = ({ parent }: Definition): Definition | undefined => definitions[parent];
  // The path already says `Cart` of Cart.java, so its members say more.
  const isNamesake = (definition: Definition): boolean => foldName(definition.name) === stem;
  const weightOf = (definition: Definition): number => {
    const { kind, exported, startLine, endLine } = definition;
    const owner = ownerOf(definition);
    const isMember = owner !== undefined && owner.kind !== "module" && !isNamesake(owner);
    return Math.sqrt(endLine - startLine + 1) * (isMember ? SHARES.member : 1) * (exported ? 1 : SHARES.private) *
      (kind === "variable" || kind === "macro" ? SHARES.variable : 1);
  };
  const named = definitions
    .filter((one) => one.name && !CONTAINERS.includes(one.kind) && !CUSTOMARY.test(one.name))
    .filter((one) => !isFunction(ownerOf(one)))
    .map((one) => ({ name: one.name, weight: isNamesake(one) ? 0 : weightOf(one) }))
    .sort((a, b) => b.weight - a.weight);
  return [...new Set(named.map(({ name }) => shorten(name.replace(/[\s\p{Cc}]+/gu, " "), MAX_NAME_LENGTH)))];
}
