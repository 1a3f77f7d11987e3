// Finds an old syntax tree within a new one.
import { diffArrays } from "diff";
import { calleeOf, isCall } from "../declarations.ts";
import type { Tree } from "../tree.ts";
import { importsOf } from "./names.ts";

export interface Addition {
  /** In the new tree. */
  readonly node: Tree;
  /** The list of the old tree that it joins. */
  readonly into: Tree;
}

export type Alignment = { readonly additions: Addition[] } | { readonly lost: Tree };

const STATEMENTS =
  /^(module|program|source_file|translation_unit|compilation_unit|(statement_|constructor_)?block|statement_list|compound_statement|class_body|(field_)?declaration_list|body_statement|block_body|preproc_ifdef)$/;
const ROWS =
  /^(list|tuple|set|dictionary|array|object|hash|literal_value|(element_value_)?array_initializer|initializer_(list|expression)|array_(creation_)?expression|collection_expression|expression_list)$/;
const ROW_MARK = /^(#?\[|@)(InlineData|TestCase|DataRow|TestWith|case|test_case)\b/;

export function holdsRows(node: Tree): boolean {
  if (node.type === "token_tree") return node.text.startsWith("[");
  if (node.role !== "arguments") return ROWS.test(node.type);
  return isCall(node.parent!) && /^(Stream|List|Set)\.of$|^Arrays\.asList$/.test(calleeOf(node.parent!));
}

/** An attribute that gives a test one more set of arguments. */
export function isRowMark(node: Tree): boolean {
  return /^attribute_(list|item|group)$/.test(node.type) && ROW_MARK.test(node.text);
}

/** What was added to lists of statements, members or rows; or else the first old node that changed or went. */
export function align(old: Tree, current: Tree): Alignment {
  if (old.key === current.key) return { additions: [] };
  if (old.type !== current.type || current.children.length === 0) return { lost: old };
  const isList = (old.isNamed && STATEMENTS.test(old.type)) || holdsRows(old);
  if (isList) return alignLists(old, current);
  if (old.type === "template_string" && old.role === "arguments" && /\.each$/.test(calleeOf(old.parent!))) {
    const rows = diffArrays(old.text.split("\n"), current.text.split("\n"));
    return rows.some(({ removed }) => removed) ? { lost: old } : { additions: [] };
  }
  const isPunctuation = ({ text, isNamed }: Tree): boolean => !isNamed && /^[,;]$/.test(text);
  const rows = current.parts.filter((node) => isRowMark(node) && !old.parts.some(({ key }) => key === node.key));
  const [oldParts, parts] = [old, current].map(({ children }) =>
    children.filter((node) => !isPunctuation(node) && !rows.includes(node))
  );
  if (oldParts.length !== parts.length || /string/.test(old.type)) return { lost: old };
  const additions = rows.map((node) => ({ node, into: old }));
  for (const [at, part] of oldParts.entries()) {
    const inner = align(part, parts[at]);
    if ("lost" in inner) return inner;
    additions.push(...inner.additions);
  }
  return { additions };
}

function alignLists(old: Tree, current: Tree): Alignment {
  const imported = new Set(current.parts.flatMap((node) => importsOf(node) ?? []).map(({ id }) => id));
  const dropped = old.parts.find((node) => importsOf(node)?.some(({ id }) => !imported.has(id)));
  if (dropped) return { lost: dropped };
  const known = new Set(old.parts.map(({ key }) => key));
  const additions = current.parts.filter((node) => importsOf(node) && !known.has(node.key))
    .map((node) => ({ node, into: old }));
  const [oldParts, parts] = [old, current].map((list) => list.parts.filter((node) => !importsOf(node)));
  let [oldAt, at] = [0, 0];
  let [changed, fresh]: Tree[][] = [[], []];
  const runs = diffArrays(oldParts.map(({ key }) => key), parts.map(({ key }) => key));
  for (const { count, added, removed } of [...runs, { count: 0, added: false, removed: false }]) {
    if (removed) changed = oldParts.slice(oldAt, oldAt + count);
    else if (added) fresh = parts.slice(at, at + count);
    else {
      const gap = alignGap(changed, fresh, old);
      if ("lost" in gap) return gap;
      additions.push(...gap.additions);
      [changed, fresh] = [[], []];
    }
    if (!added) oldAt += count;
    if (!removed) at += count;
  }
  return { additions };
}

/** Each changed node must have grown into one of the fresh ones, in order. */
function alignGap(changed: readonly Tree[], fresh: Tree[], into: Tree): Alignment {
  const additions: Addition[] = [];
  for (const old of changed) {
    let lost = old;
    for (let node = fresh.shift();; node = fresh.shift()) {
      if (!node) return { lost };
      const inner = align(old, node);
      if ("additions" in inner) {
        additions.push(...inner.additions);
        break;
      }
      if (inner.lost.start > lost.start) lost = inner.lost;
      additions.push({ node, into });
    }
  }
  return { additions: [...additions, ...fresh.map((node) => ({ node, into }))] };
}
