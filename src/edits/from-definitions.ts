// The `function` format: the model writes a definition anew, and we find its place by parsing.
import { isNotebook, placeInCell, readNotebook } from "../languages/notebook.ts";
import type { Definition } from "../languages/types.ts";
import type { Draft } from "./draft.ts";
import { replaceLines } from "./match/replacement.ts";
import { inMeantSpelling, type Spelling } from "./meant-spelling.ts";
import { editOutcome } from "./outcome.ts";
import { findContextRequest } from "./parse/context-request.ts";
import { placeDeclaration } from "./place/declarations.ts";
import { importSplices, type WrittenImport } from "./place/imports.ts";
import { readPieces } from "./place/pieces.ts";
import { placePieces } from "./place/placement.ts";
import { valueImportSplices } from "./place/type-imports.ts";
import { Refusal } from "./refusal.ts";
import { cellsOf, withContent } from "./text/notebook.ts";
import { inOldSpelling, withOldLines } from "./text/respelling.ts";
import { lineage, parseSource, type Placement, type Source, type Splice } from "./text/source.ts";
import { type TextFile, wholeText } from "./text/text-file.ts";
import type { DefinitionRewrite, EditOutcome, EditScope } from "./types.ts";

/** The changes that the replies for some picked definitions ask for: all of them, or none. */
export function editsFromDefinitions(rewrites: readonly DefinitionRewrite[], scope: EditScope): Promise<EditOutcome> {
  return inMeantSpelling(scope.task ?? "", (spelling) => outcomeOf(rewrites, scope, spelling));
}

function outcomeOf(rewrites: readonly DefinitionRewrite[], scope: EditScope, spelling: Spelling): Promise<EditOutcome> {
  return editOutcome(scope, async (draft) => {
    for (const [path, ofFile] of Map.groupBy(rewrites, ({ path }) => path)) {
      try {
        const file = await draft.read(path);
        const rewrite = isNotebook(file.path) ? rewriteCells : rewriteFile;
        draft.write(await rewrite(draft, file, ofFile, spelling));
      } catch (error) {
        const isMalformed = error instanceof Refusal && error.kind === "malformed";
        const request = isMalformed && ofFile.map(({ code }) => findContextRequest(code)).find(Boolean);
        if (request) return request;
        throw error;
      }
    }
  });
}

/** Each cell is a file of its own. From the last to the first, so that those above keep their place in the JSON. */
async function rewriteCells(
  draft: Draft,
  file: TextFile,
  rewrites: readonly DefinitionRewrite[],
  spelling: Spelling,
): Promise<TextFile> {
  const notebook = readNotebook(wholeText(file));
  const located = rewrites.map((rewrite) => ({ ...rewrite, ...placeInCell(notebook, rewrite.startLine) }));
  for (const cell of cellsOf(file).reverse()) {
    const { lines } = cell.content;
    // An import goes below the magics that open a cell: `%%time` must come first, and `!pip install` before its use.
    const top = lines.slice(0, Math.max(0, lines.findIndex(({ text }) => !/^([%!#]|\s*$)/.test(text))));
    const head = top.slice(0, top.findLastIndex(({ text }) => /^[%!].*(?<!\\)$/.test(text)) + 1);
    const own = located.filter(({ number }) => number === cell.number)
      .map((rewrite) => ({ ...rewrite, startLine: rewrite.startLine - head.length }));
    if (own.length === 0) continue;
    const code = { ...cell.content, lines: lines.slice(head.length) };
    const edited = await rewriteFile(draft, code, own, spelling, notebook.language);
    file = withContent(file, cell, { ...edited, lines: [...head, ...edited.lines] });
  }
  return file;
}

async function rewriteFile(
  draft: Draft,
  file: TextFile,
  rewrites: readonly DefinitionRewrite[],
  spelling: Spelling,
  language?: string,
): Promise<TextFile> {
  const source = await parseSource(file, language);
  const targets = rewrites.map((rewrite) => findTarget(source, rewrite));
  const respell = (
    restore: typeof inOldSpelling,
    start: number,
    end: number,
    lines: readonly string[],
  ): readonly string[] => {
    const restored = spelling.keepsOld ? restore(source.lines.slice(start, end), lines) : lines;
    if (restored.some((line, at) => line !== lines[at])) spelling.restoredIn.add(file.path);
    return restored;
  };
  const placements: Placement[] = [];
  const imports: WrittenImport[] = [];
  for (const [at, target] of targets.entries()) {
    // Before parsing too, as a straightened quote may end its string early.
    const lines = respell(withOldLines, target.startLine - 1, target.endLine, rewrites[at].code.split(/\r?\n/));
    const reading = await readPieces(source, target, lines);
    const earlier = [...placements];
    const declared = reading.declarations.flatMap((declaration) => placeDeclaration(source, declaration));
    for (const placement of [...declared, ...placePieces(source, target, reading.pieces)]) {
      const { original, name, start, end } = placement;
      // Each picked definition comes from its own reply, and any other from the first that has it.
      const isTaken = earlier.some((other) => other.original === original && other.name === name);
      const isOffLimits = original && original !== target &&
        (targets.includes(original) || !wasShown(source, original, rewrites[at]));
      if (isTaken || isOffLimits) continue;
      if (original !== target) draft.notes.add(`${file.path}: ${original ? "also rewrote" : "added"} ${name}.`);
      placements.push({ ...placement, lines: respell(inOldSpelling, start, end, placement.lines) });
    }
    imports.push(...reading.imports);
  }
  const changed = placements.filter(({ start, end, lines }) =>
    lines.join("\n") !== source.lines.slice(start, end).join("\n")
  );
  for (const placement of changed) checkStandsAlone(source, placement, changed);
  const code = placements.flatMap(({ lines }) => lines).join("\n");
  const imported = [...valueImportSplices(source, imports, code), ...importSplices(source, imports, code, targets[0])];
  return applySplices(file, [...imported, ...changed]);
}

/** A model makes up a helper that it cannot see, and its version must not replace the real one. */
function wasShown({ lines }: Source, { declarationLine, endLine }: Definition, { shown }: DefinitionRewrite): boolean {
  return shown === undefined || lines.slice(declarationLine - 1, endLine).every((line) => shown.includes(line.trim()));
}

function findTarget({ path, facts }: Source, { qualifiedName, startLine }: DefinitionRewrite): Definition {
  const namesakes = facts.definitions.filter((definition) => definition.qualifiedName === qualifiedName);
  const target = namesakes.length === 1
    ? namesakes[0]
    : namesakes.find((known) => known.startLine === startLine || known.declarationLine === startLine);
  if (!target) throw new Refusal(`${path} has no definition of ${qualifiedName} at line ${startLine}.`);
  return target;
}

/** Whole lines are replaced, so nothing else may stand on them or be written to them. */
function checkStandsAlone(source: Source, placement: Placement, all: readonly Placement[]): void {
  const { original, start, end, name } = placement;
  if (!original) return;
  const overlap = all.find((other) => other !== placement && other.start < end && start < other.end);
  if (overlap) throw new Refusal(`${name} and ${overlap.name} overlap. Rewrite only one of them.`);
  const neighbour = source.facts.definitions.find((other) => {
    if (other.endLine <= start || other.startLine > end || lineage(source, other).includes(original)) return false;
    return !lineage(source, original).includes(other) || other.declarationLine > start;
  });
  if (neighbour) {
    throw new Refusal(
      `${name} shares a line with ${neighbour.qualifiedName}, and cannot be rewritten alone.`,
      "malformed",
    );
  }
}

/** From the bottom up, so that line numbers hold. Insertions at one place keep their order. */
function applySplices(file: TextFile, splices: readonly Splice[]): TextFile {
  return splices
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .reduceRight((result, { start, end, lines }) => replaceLines(result, start, end, lines), file);
}
