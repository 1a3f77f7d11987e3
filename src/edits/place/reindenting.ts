// Gives a definition from a reply the indentation, decorators and doc comment that it has in the file.
import type { Definition } from "../../languages/types.ts";
import { bodyStart, type Chunk, type Code, isDecorator, leadAt, nextFilled, slice } from "../text/chunks.ts";
import { indentation, indentOf, isBlank, stepOf, styleOf, widthOf, withoutIndent } from "../text/indentation.ts";
import { blockEnd, continuesData, continuesString } from "../text/masking.ts";
import { mentions, type Source } from "../text/source.ts";

/** The lines that replace `original`, from its doc comment to its end. */
export function rewrittenLines(source: Source, chunk: Chunk, original: Definition): string[] {
  // C may put part of a head under `#if`, and that part is no piece of the reply.
  const head = source.masked.slice(original.declarationLine - 1, original.signatureEndLine);
  const aboveName = head.slice(0, Math.max(0, head.findIndex((line) => mentions(line, original.name))));
  const start = original.declarationLine + aboveName.findLastIndex((line) => /^\s*#\s*endif/.test(line));
  const old = slice(source, start, original.endLine);
  const margin = indentOf(old.lines[0]);
  const lines = reindent(source, chunk, margin, old);
  lines[0] = withVisibility(lines[0], old.lines[0]);
  const separator = /\}([,;])\s*$/.exec(old.masked.at(-1)!)?.[1];
  if (separator && lines.at(-1)!.endsWith("}")) lines[lines.length - 1] += separator;
  // The same goes for a function in a Lua table.
  if (/\bend,\s*$/.test(old.masked.at(-1)!) && /\bend$/.test(lines.at(-1)!)) lines[lines.length - 1] += ",";
  const oldLead = slice(source, original.startLine - 1, start);
  return [...mergedLead(oldLead, chunk.lead, margin, original.name), ...lines];
}

/** The lines of a definition that the file does not have yet. */
export function addedLines(source: Source, chunk: Chunk, margin: string): string[] {
  return [...leadLines(chunk.lead, margin), ...reindent(source, chunk, margin)];
}

function reindent(source: Source, chunk: Chunk, margin: string, old?: Code): string[] {
  const code = (text: Code): string[] =>
    text.lines.filter((_, at) => !isBlank(text.masked[at]) && !continuesString(text.masked[at]));
  const style = styleOf(code(old ?? source)) ?? styleOf(code(source)) ?? styleOf(code(chunk)) ?? "spaces";
  const target = widthOf(margin);
  const step = (old && bodyStep(old, target)) ?? stepOf(code(source));
  const base = writtenMargin(chunk, target, step ?? 4);
  const ownStep = bodyStep(chunk, base);
  const isRegular = ownStep && code(chunk).slice(1).every((line) => (widthOf(line) - base) % ownStep === 0);
  const scale = isRegular && step ? step / ownStep : 1;
  const isInPlace = base === target && scale === 1 && (styleOf(code(chunk)) ?? style) === style;
  const oldLines = new Set(old?.lines);
  return chunk.lines.map((line, at) => {
    const text = withoutIndent(line);
    if (at === 0) return margin + text;
    if (isInPlace || isBlank(line) || widthOf(line) < base) return line;
    const moved = indentation(target + Math.round((widthOf(line) - base) * scale), style) + text;
    // The inside of a string is data, unless the model moved it along with the code.
    return continuesData(chunk.language, chunk.masked, at) && !oldLines.has(moved) ? line : moved;
  });
}

function bodyStep(code: Code, margin: number): number | undefined {
  const first = code.lines[nextFilled(code.masked, bodyStart(code))];
  return first !== undefined && widthOf(first) > margin ? widthOf(first) - margin : undefined;
}

/** The margin that the body was written for. A prefilled head may have the file's, or none, whatever the body has. */
function writtenMargin(chunk: Chunk, target: number, step: number): number {
  const head = widthOf(chunk.lines[0]);
  const last = chunk.lines.at(-1)!;
  // Where the body is an expression below the head, the last bracket is that expression's.
  const isExpression = /^(kotlin|scala|dart)$/.test(chunk.language) && blockEnd(chunk.masked, 0) !== chunk.lines.length;
  const closer = !isExpression && /^\s*([})]|end\b)/.test(last) ? widthOf(last) : head;
  const body = chunk.language === "python" ? bodyStep(chunk, 0) : undefined;
  const implied = body === undefined ? closer : body - step;
  return implied === 0 || implied === target ? implied : head;
}

const VISIBILITY = /^(\s*)((?:export(?: default)?|pub(?:\([\w: ]+\))?|public|protected|private|internal) )/;

/** A head that leaves out `export` or `public` does not mean to hide the definition. */
function withVisibility(head: string, oldHead: string): string {
  const [, margin, visibility] = VISIBILITY.exec(oldHead) ?? [];
  return visibility && !VISIBILITY.test(head) && !/^\s*[@#[]/.test(head)
    ? margin + visibility + head.trimStart()
    : head;
}

/** What stood above the definition stays, except where the reply has its own version of it. */
function mergedLead(oldCode: Code, written: readonly Code[], margin: string, name: string): readonly string[] {
  const decorators = written.filter(isDecorator);
  const comments = written.filter((entry) => !isDecorator(entry));
  const opening = comments[0]?.lines[0].trim() ?? "";
  let doc = /^(\/\*\*|\/\/\/)/.test(opening) || opening.startsWith(`// ${name} `) ? comments : undefined;
  const old = leadAt(oldCode, 0).lead;
  if (old.flatMap(({ lines }) => lines).length < oldCode.lines.length) return oldCode.lines;
  const trimmed = (entries: readonly Code[]): string =>
    entries.flatMap(({ lines }) => lines).map((line) => line.trim()).join("\n");
  if (doc && trimmed(doc) === trimmed(old.filter((entry) => !isDecorator(entry)))) doc = undefined;
  const kept = old.flatMap((entry) => {
    if (!isDecorator(entry)) return doc ? [] : entry.lines;
    const at = decorators.findIndex((decorator) => decoratorName(decorator) === decoratorName(entry));
    return at < 0 ? entry.lines : leadLines(decorators.splice(at, 1), margin);
  });
  return [...leadLines(doc ?? [], margin), ...kept, ...leadLines(decorators, margin)];
}

function decoratorName({ masked }: Code): string | undefined {
  return /[\w.:]+/.exec(masked[0])?.[0];
}

function leadLines(lead: readonly Code[], margin: string): string[] {
  return lead.flatMap(({ lines }) => {
    const own = indentOf(lines[0]);
    if (/^\s*\*/.test(lines[0])) return [`${margin} ${lines[0].trimStart()}`];
    return lines.map((line) => isBlank(line) ? "" : margin + (line.startsWith(own) ? line.slice(own.length) : line));
  });
}
