// Turns what the rules gathered, in offsets, into facts, in lines.
import { memoize } from "../core/maps.ts";
import { Layout } from "./layout.ts";
import { commentSummary, isLicence, oneLine } from "./prose.ts";
import { scanReferences, type Usage } from "./references.ts";
import type { Draft, SourceFile, Syntax } from "./source-file.ts";
import { type Definition, type FileFacts, isFunction, type Linkage } from "./types.ts";

const keywordsOf = memoize(({ keywords }: Syntax): ReadonlySet<string> => new Set(keywords.match(/\S+/g)));

export function factsOf(file: SourceFile): FileFacts {
  const layout = new Layout(file.text, file.remarks, file.syntax.commentMarks);
  const modules = file.imports.flatMap(({ dependency }) => file.syntax.modulesBoundBy?.(dependency) ?? []);
  const usage = scanReferences(file.text, file.masked, keywordsOf(file.syntax), modules);
  const { punctuatedNames } = file.syntax;
  return {
    definitions: definitionsOf(file, layout),
    imports: file.imports.map(({ dependency, start, end }) => ({
      specifier: dependency.from,
      names: dependency.names ?? [],
      startLine: layout.lineAt(start),
      endLine: layout.lineAt(layout.trimEnd(end) - 1),
    })),
    references: punctuatedNames ? withNames(usage, punctuatedNames, file, layout) : usage.references,
    doc: file.doc || leadingDoc(file, layout),
    namespace: file.namespace,
    linkage: linkageOf(file, usage),
  };
}

function withNames(usage: Usage, pattern: RegExp, { text, masked }: SourceFile, layout: Layout): Usage["references"] {
  const found = [...text.matchAll(pattern)].filter(({ index }) => masked[index] === 0);
  const references = new Map(usage.references);
  for (const [name, places] of Map.groupBy(found, ([name]) => name)) {
    references.set(name, [...new Set(places.map(({ index }) => layout.lineAt(index)))]);
  }
  return references;
}

function definitionsOf(file: SourceFile, layout: Layout): Definition[] {
  const complete = new Set(file.definitions.filter(({ forward }) => !forward).map((draft) => draft.qualifiedName));
  const indexes = new Map<Draft | undefined, number>();
  const definitions: Definition[] = [];
  for (const draft of file.definitions) {
    if (draft.forward && complete.has(draft.qualifiedName)) continue;
    const parent = indexes.get(draft.parent) ?? -1;
    const exported = parent < 0
      ? draft.exported || file.exportedNames.has(draft.name)
      : draft.exported && definitions[parent].exported;
    indexes.set(draft, definitions.length);
    definitions.push(place(draft, layout, parent, exported));
  }
  return definitions;
}

function place(draft: Draft, layout: Layout, parent: number, exported: boolean): Definition {
  const end = layout.trimEnd(draft.end);
  const head = Math.min(layout.skipRemarks(draft.start), end - 1);
  const headEnd = Math.max(head + 1, endOfHead(draft, layout, head, end));
  const above = layout.remarksAbove(draft.start);
  return {
    name: draft.name,
    qualifiedName: draft.qualifiedName,
    kind: draft.kind,
    startLine: layout.lineAt(above[0]?.start ?? draft.start),
    declarationLine: layout.lineAt(head),
    signatureEndLine: layout.lineAt(headEnd - 1),
    endLine: layout.lineAt(end - 1),
    signature: oneLine(layout.text.slice(head, headEnd)).replace(/ ?[{:;]$/, ""),
    doc: draft.doc || (above.length > 0 ? commentSummary(layout.commentText(above)) : ""),
    exported,
    parent,
  };
}

function endOfHead({ bodyStart, kind }: Draft, layout: Layout, head: number, end: number): number {
  if (bodyStart !== undefined) return layout.text[bodyStart] === "{" ? bodyStart + 1 : layout.codeEndBefore(bodyStart);
  return isFunction({ kind }) ? end : Math.min(end, layout.endOfLine(head));
}

/** The first comment at the top that is no licence and belongs to no definition. */
function leadingDoc(file: SourceFile, layout: Layout): string {
  const first = file.definitions[0];
  const claimedFrom = first ? layout.remarksAbove(first.start)[0]?.start ?? first.start : Infinity;
  for (const block of layout.leadingBlocks()) {
    const text = layout.commentText(block.filter(({ start }) => start < claimedFrom)).replace(/^#!.*/, "");
    const summary = isLicence(text) ? "" : commentSummary(text);
    if (summary) return summary;
  }
  return "";
}

function linkageOf(file: SourceFile, usage: Usage): string {
  const distinct = new Map(file.imports.map(({ dependency }) => [JSON.stringify(dependency), dependency]));
  const linkage: Linkage = {
    imports: [...distinct.values()],
    namespace: file.namespace,
    members: usage.members,
    ...file.syntax.linkage?.(file, usage),
  };
  const filled = Object.entries(linkage).filter(([, value]) => value && value.length !== 0);
  return filled.length > 0 ? JSON.stringify(Object.fromEntries(filled)) : "";
}
