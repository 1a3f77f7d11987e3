// Text that is not code: split by its headings, or else into windows of lines.
import { splitLines } from "../core/text.ts";
import { firstParagraph, isLicence, oneLine } from "./prose.ts";
import type { Definition, FileFacts } from "./types.ts";

const WINDOW_LINES = 60;

/** Lines are 1-based and inclusive. */
interface Heading {
  readonly title: string;
  readonly level: number;
  readonly firstLine: number;
  readonly lastLine: number;
}

export function readDocument(language: string, text: string): FileFacts {
  const lines = splitLines(text);
  const headings = language === "markdown" ? markdownHeadings(lines) : underlinedHeadings(lines, language === "rst");
  const definitions = windows(lines, headings.length > 0 ? headings[0].firstLine - 1 : lines.length);
  addSections(definitions, lines, headings);
  const doc = definitions.find(({ doc }) => doc && !isLicence(doc))?.doc ?? "";
  return { definitions, imports: [], references: new Map(), doc, namespace: "", linkage: "" };
}

function markdownHeadings(lines: readonly string[]): Heading[] {
  const headings: Heading[] = [];
  const afterFrontMatter = lines[0] === "---" ? lines.indexOf("---", 1) + 1 : 0;
  let fence = "";
  for (let index = afterFrontMatter; index < lines.length; index++) {
    const line = lines[index];
    const marker = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (fence || marker) {
      fence = !fence ? marker! : marker?.startsWith(fence) && line.trim() === marker ? "" : fence;
      continue;
    }
    const [, hashes, title] = /^ {0,3}(#{1,6})[ \t]+(\S.*)/.exec(line) ?? [];
    const firstLine = index + 1;
    if (hashes) {
      const bare = title.trimEnd().replace(/\s#+$/, "");
      headings.push({ title: bare, level: hashes.length, firstLine, lastLine: firstLine });
    } else if (/^(=+|--+)\s*$/.test(lines[index + 1] ?? "") && /^[^\s>|*+<-]/.test(line) && !lines[index - 1]?.trim()) {
      headings.push({ title: line, level: lines[++index][0] === "=" ? 1 : 2, firstLine, lastLine: firstLine + 1 });
    }
  }
  return headings;
}

const ADORNMENT = /^([=\-~^"'`#*+_.:])\1+\s*$/;

/** reStructuredText, which often goes by `.txt`. Text not known to be reST has to look the part. */
function underlinedHeadings(lines: readonly string[], isKnown: boolean): Heading[] {
  const headings: Heading[] = [];
  const styles: string[] = [];
  for (let index = 1; index < lines.length; index++) {
    if (!ADORNMENT.test(lines[index])) continue;
    const [title, underline] = [lines[index - 1].trim(), lines[index].trim()];
    const hasOverline = lines[index - 2]?.trim() === underline && !lines[index - 3]?.trim();
    const standsAlone = hasOverline || (!lines[index - 2]?.trim() && lines[index - 1].startsWith(title));
    if (!title || !standsAlone || ADORNMENT.test(title) || underline.length < Math.min(title.length, 4)) continue;
    if (!isKnown && (underline.length < Math.max(title.length, 4) || /^(#|--|\/\/|;)/.test(title))) continue;
    // Levels follow the order in which the styles first appear.
    const style = `${underline[0]}${hasOverline}`;
    if (!styles.includes(style)) styles.push(style);
    headings.push({ title, level: styles.indexOf(style), firstLine: index - Number(hasOverline), lastLine: index + 1 });
  }
  return isKnown || headings[0]?.firstLine <= WINDOW_LINES ? headings : [];
}

/** A section runs to the next heading of its own level or above, so it holds its subsections. */
function addSections(definitions: Definition[], lines: readonly string[], headings: readonly Heading[]): void {
  const open: { level: number; index: number }[] = [];
  headings.forEach(({ title, level, firstLine, lastLine }, position) => {
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop();
    const parent = open.at(-1)?.index ?? -1;
    let next = position + 1;
    while (next < headings.length && headings[next].level > level) next++;
    const lineBefore = (heading: number): number => (headings[heading]?.firstLine ?? lines.length + 1) - 1;
    const name = oneLine(title);
    const opening = lines.slice(lastLine, Math.min(lineBefore(position + 1), lastLine + 12));
    open.push({ level, index: definitions.length });
    definitions.push({
      ...region(firstLine, lastFilled(lines, lineBefore(next))),
      name,
      qualifiedName: parent < 0 ? name : `${definitions[parent].qualifiedName}.${name}`,
      kind: "section",
      signatureEndLine: lastLine,
      signature: name,
      doc: firstParagraph(opening.map((line) => /^(\s|\.\. |\[?!\[|<|```|:\w)/.test(line) ? "" : line).join("\n")),
      parent,
    });
  });
}

/** Covers the lines up to `lastLine`, breaking at a blank line where one is near. */
function windows(lines: readonly string[], lastLine: number): Definition[] {
  const found: Definition[] = [];
  for (let start = 1; start <= lastLine; start++) {
    if (!lines[start - 1].trim()) continue;
    const limit = Math.min(start + WINDOW_LINES - 1, lastLine);
    let end = limit;
    while (end < lastLine && end > start + WINDOW_LINES / 2 && lines[end].trim()) end--;
    found.push(region(start, lastFilled(lines, end < lastLine && lines[end].trim() ? limit : end)));
    start = found.at(-1)!.endLine;
  }
  return found;
}

function region(startLine: number, endLine: number): Definition {
  const name = `lines ${startLine}-${endLine}`;
  return {
    name,
    qualifiedName: name,
    kind: "window",
    startLine,
    declarationLine: startLine,
    signatureEndLine: startLine,
    endLine,
    signature: "",
    doc: "",
    exported: false,
    parent: -1,
  };
}

function lastFilled(lines: readonly string[], line: number): number {
  while (line > 1 && !lines[line - 1].trim()) line--;
  return line;
}
