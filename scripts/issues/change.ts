// The maintainers' commit as data, so that parts of it can be left out.
import { applyPatch, type StructuredPatch, structuredPatch } from "diff";
import { git, tryGit } from "../../src/git/run.ts";
import type { Issue } from "./issues.ts";

/** A side is absent where the file is. */
export interface FileChange {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

export interface Change {
  readonly fix: readonly FileChange[];
  readonly tests: readonly FileChange[];
}

/** `index` counts a file's hunks from 0, with three lines of context as in git. */
export interface HunkId {
  readonly path: string;
  readonly index: number;
}

/** More than this is a merge of branches, not one fix. */
const MAX_FILES = 30;

/** Undefined where the commit is no single fix in text. */
export async function readChange({ clone, base, fix_commit, test_files }: Issue): Promise<Change | undefined> {
  const listed = await git(clone, ["diff", "--name-only", "--no-renames", "-z", base, fix_commit]);
  const paths = listed.split("\0").filter(Boolean);
  if (paths.length > MAX_FILES) return undefined;
  const read = async (commit: string, path: string): Promise<string | undefined> => {
    const { code, stdout } = await tryGit(clone, ["cat-file", "blob", `${commit}:${path}`]);
    return code === 0 ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(stdout) : undefined;
  };
  const files: FileChange[] = [];
  for (const path of paths) files.push({ path, before: await read(base, path), after: await read(fix_commit, path) });
  if (files.some(({ before, after }) => `${before}${after}`.includes("\0"))) return undefined;
  const isTest = ({ path }: FileChange): boolean => test_files.includes(path);
  return { fix: files.filter((file) => !isTest(file)), tests: files.filter(isTest) };
}

export function codeHunks({ fix }: Change): HunkId[] {
  return fix.filter(({ path }) => path.endsWith(".py"))
    .flatMap((file) => patchOf(file).hunks.map((_, index) => ({ path: file.path, index })));
}

export function withoutHunk({ fix, tests }: Change, { path, index }: HunkId): FileChange[] {
  const rest = fix.flatMap((file) => {
    if (file.path !== path) return [file];
    const patch = patchOf(file);
    if (patch.hunks.length === 1) return [];
    return [{
      ...file,
      after: applyPatch(file.before!, { ...patch, hunks: patch.hunks.toSpliced(index, 1) }) as string,
    }];
  });
  return [...rest, ...tests];
}

export function patchOf({ path, before, after }: FileChange, context: number = 3): StructuredPatch {
  const name = (text: string | undefined, side: string): string => text === undefined ? "/dev/null" : `${side}/${path}`;
  return structuredPatch(name(before, "a"), name(after, "b"), before ?? "", after ?? "", "", "", { context });
}

/** Old and new text for each hunk. The context grows until the old fits one place, before and after those above are applied. */
export function blocksOf(file: FileChange, context: number = 3): [string, string][] {
  const side = (lines: readonly string[], sign: string): string =>
    lines.filter((line) => line[0] === " " || line[0] === sign).map((line) => `${line.slice(1)}\n`).join("");
  const blocks = patchOf(file, context).hunks.map((
    { lines },
  ): [string, string] => [side(lines, "-"), side(lines, "+")]);
  const original = `\n${file.before}\n`;
  let text = original;
  for (const [old, fresh] of blocks) {
    const isAmbiguous = [original, text].some((whole) => whole.indexOf(`\n${old}`) !== whole.lastIndexOf(`\n${old}`));
    if (isAmbiguous) return blocksOf(file, context * 2);
    text = text.replace(`\n${old}`, () => `\n${fresh}`);
  }
  return blocks;
}
