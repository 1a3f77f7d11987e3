// Whether a patch renames something, and whether that is all it does.
import { isCode, languageOf } from "../../../languages/registry.ts";
import type { FileChange } from "../../../workspace/file-change.ts";
import type { EditScope } from "../../types.ts";
import { wordOffsets } from "../names/mentions.ts";
import { originalReader } from "../test-scripts.ts";
import { textOf } from "../tree.ts";
import { SourceChange } from "./infer.ts";
import { applyReplacements, replacementsIn } from "./replacements.ts";

export interface Renaming {
  /** From each old name to its new one. */
  readonly names: ReadonlyMap<string, string>;
  /** Whether the code differs by nothing else. */
  readonly isAll: boolean;
  /** Where that is so, the code files in which an old name still stands. */
  readonly remaining: readonly string[];
}

export async function renamingIn(
  changes: readonly FileChange[],
  { root, paths }: Pick<EditScope, "root" | "paths">,
): Promise<Renaming | undefined> {
  const read = originalReader(changes, root);
  const { renames } = await SourceChange.of(changes, paths, read);
  if (renames.length === 0) return undefined;
  const names = new Map<string, string>();
  let isAll = true;
  for (
    const { path, before, after, renamedFrom } of changes.filter(({ path }) => !/\.(md|rst|txt|adoc)$/i.test(path))
  ) {
    const source = before ?? changes.find((other) => other.path === renamedFrom)?.before;
    if (!after && changes.some((other) => other.renamedFrom === path)) continue;
    const [old, current] = [source, after].map(textOf);
    const replacements = replacementsIn(old, current, renames);
    isAll &&= applyReplacements(old, replacements) === current;
    for (const { old: from, text: to } of replacements) {
      isAll &&= (names.get(from) ?? to) === to;
      names.set(from, to);
    }
  }
  if (names.size === 0) return undefined;
  const patched = new Map(changes.map(({ path, after }) => [path, textOf(after)]));
  const holdsOldName = (path: string): boolean => {
    const text = patched.get(path) ?? read(path);
    return names.keys().some((name) => text.includes(name) && wordOffsets(text, name).length > 0);
  };
  return {
    names,
    isAll,
    remaining: isAll ? paths.filter((path) => isCode(languageOf(path)) && holdsOldName(path)) : [],
  };
}
