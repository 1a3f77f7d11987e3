// Imports that follow a definition to another file.
import { mentionsOf } from "../names/mentions.ts";
import { type ParsedFile, parseFile, type Tree } from "../tree.ts";
import { moduleOf, type Move } from "./infer.ts";

/** Both texts without the imports of names that are now taken from the file that they moved to. */
export async function withoutMovedImports(
  path: string,
  [before, after]: readonly [string, string],
  all: readonly Move[],
): Promise<{ texts: [string, string]; moves: Move[] }> {
  const texts: [string, string] = [before, after];
  const moves: Move[] = [];
  for (const move of all.filter(({ name }) => before.includes(name))) {
    const files = await Promise.all(texts.map((text) => parseFile(path, text)));
    const [old, current] = files.map((file) => file && soleImport(file, move.name));
    if (!old || !current || old.from === current.from || old.item.text !== current.item.text) continue;
    // The last word of the specifier has to be the new file's, or that of its folder where packages are imported.
    const last = /([\w-]+)(\/index)?(\.[cm]?[jt]sx?)?$/.exec(current.from)?.[1];
    if (last !== moduleOf(move.to) && !(move.to.endsWith(".java") && last === move.to.split("/").at(-2))) continue;
    [texts[0], texts[1]] = [old, current].map(without);
    moves.push(move);
  }
  return { texts, moves };
}

interface Import {
  readonly statement: Tree;
  readonly item: Tree;
  readonly from: string;
}

/** Undefined unless one import, and nothing else, gives the file this name. */
function soleImport(file: ParsedFile, name: string): Import | undefined {
  const mentions = mentionsOf(file, name).filter(({ imported, binding }) => imported || binding?.level === "top");
  const [{ node, imported } = { node: undefined, imported: undefined }] = mentions;
  if (mentions.length !== 1 || !imported?.from) return undefined;
  const item = /^(import_specifier|aliased_import|use_as_clause|pair_pattern)$/;
  const found = [node!.parent!, node!.parent!.parent!].find((around) => item.test(around?.type)) ?? node!;
  return { statement: imported.statement, item: found, from: imported.from };
}

function without({ statement, item }: Import): string {
  const { source } = statement;
  const [head, tail] = [source.slice(0, item.start), source.slice(item.end)];
  const rest = source.slice(statement.start, item.start) + source.slice(item.end, statement.end);
  const isAlone = !/,\s*$/.test(head.slice(-200)) && !/^\s*,\s*[\w$]/.test(tail) && !/,\s*\{/.test(rest);
  if (!isAlone) return /^\s*,/.test(tail) ? head + tail.replace(/^\s*,/, "") : head.trimEnd().slice(0, -1) + tail;
  const whole = statement.type === "variable_declarator" ? statement.parent! : statement;
  return source.slice(0, whole.start) + source.slice(whole.end);
}
