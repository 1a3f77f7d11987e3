// Reads a Python file's definitions and imports from its lines and their indentation, several times faster than the
// grammar parses it. It finds what the rules in python.ts find, and leaves code that looks broken to them.
import { firstParagraph, isLicence } from "../prose.ts";
import type { Draft, SourceFile } from "../source-file.ts";
import { type Comment, type LogicalLine, scanLines, skeletonOf } from "./python-lines.ts";

type OpenDraft = { -readonly [Key in keyof Draft]: Draft[Key] };

interface Block {
  /** That of its statements; -1 until the first. */
  indent: number;
  /** The innermost function or class. */
  readonly owner: OpenDraft | undefined;
  readonly isLocal: boolean;
  /** What the block is the body of. */
  readonly defines?: OpenDraft;
}

const ODD_SPACING = /^\uFEFF|\r(?!\n)/;
/** Within a function, no other line matters. */
const KEYWORD = /\b(?:def|class|import)\b/g;
const DEFINITION = /^((?:async\s+)?def\s+|class\s+)([\w\x80-\uffff]+)[^:]*:/;
/** To `\b`, a name such as `forêt` would start with a keyword. And `case` is also a name. */
const COMPOUND =
  /^(?:if|elif|else|for|while|try|except|finally|with|async|case(?!\s*[:=,.]))(?![\w\x80-\uffff]).*?:(?!=)/s;
const IMPORT = /^(?:lazy\s+)?(?:import|from)(?![\w\x80-\uffff])/;
const ASSIGN = /(?<![=!<>+\-*/%&|^@:])=(?!=)/;
const NAME = /^(?!\d)[\w\x80-\uffff]+$/;
const SOLE_STRING = /^[rRuU]?["'] *["']$/;

/** False if the file's strings, brackets or indentation are not in order. */
export function readOutline(file: SourceFile): boolean {
  const scanned = ODD_SPACING.test(file.text) ? undefined : scanLines(file.text, file.masked);
  return scanned !== undefined && new OutlineReader(file, scanned.comments).read(scanned.lines);
}

export function isPublic(name: string): boolean {
  return !name.startsWith("_") || name.endsWith("__");
}

export function docOf(literal: string): string {
  return firstParagraph(literal.replace(/^\w?("""|'''|"|')([^]*)\1$/, "$2"));
}

/** An imported name with what the file calls it. */
export function bindingOf(imported: string): [string, string] {
  const [name, alias] = imported.split(/[\s\\]+as[\s\\]+/);
  return [name, alias ?? name];
}

class OutlineReader {
  readonly #blocks: Block[] = [{ indent: -1, owner: undefined, isLocal: false }];
  /** Where the last statement ended. */
  #end = 0;
  #nextComment = 0;

  constructor(private readonly file: SourceFile, private readonly comments: readonly Comment[]) {
    for (const { start, end } of comments) file.remarks.push({ start, end, isComment: true });
  }

  read(lines: readonly LogicalLine[]): boolean {
    const { text, masked } = this.file;
    const keywords = Array.from(text.matchAll(KEYWORD), ({ index }) => index).filter((at) => !masked[at]);
    let keyword = 0;
    for (const line of lines) {
      const isFirst = this.#blocks.at(-1)!.indent < 0;
      if (isFirst && line.indent <= (this.#blocks.at(-2)?.indent ?? -1)) return false;
      if (isFirst) this.#blocks.at(-1)!.indent = line.indent;
      else this.#closeBlocks(line.indent, line.start);
      const block = this.#blocks.at(-1)!;
      if (line.indent !== block.indent || text[line.start] === "\\") return false;

      const keywordsBefore = keyword;
      while (keywords[keyword] < line.end) keyword++;
      const mayBeDoc = isFirst && line.enclosures[0] <= line.start + 1;
      const opens = text[line.end - 1] === ":";
      this.#end = line.end;
      if (text[line.start] === "@") this.#readDecorator(line);
      else if (!block.isLocal || mayBeDoc || keyword > keywordsBefore) {
        const body = this.#readLine(line, block, isFirst);
        if (!body) return false;
        if (opens) this.#blocks.push(body);
      } else if (opens) this.#blocks.push({ indent: -1, owner: block.owner, isLocal: true });
    }
    if (this.#blocks.length > 1 && this.#blocks.at(-1)!.indent < 0) return false;
    this.#closeBlocks(-1, text.length);
    return true;
  }

  /** A block also holds the comments after it that are indented as far as its statements. */
  #closeBlocks(indent: number, before: number): void {
    while (this.#blocks.length > 1 && indent < this.#blocks.at(-1)!.indent) {
      const block = this.#blocks.pop()!;
      for (let comment; (comment = this.comments[this.#nextComment])?.start < before; this.#nextComment++) {
        if (comment.start < this.#end || comment.indent === undefined) continue;
        if (comment.indent < block.indent) break;
        this.#end = comment.end;
      }
      if (block.defines) block.defines.end = this.#end;
    }
  }

  /** A comment at its end is part of it, and says nothing of the definition. */
  #readDecorator({ start, end }: LogicalLine): void {
    this.file.remarks.push({ start, end: Math.max(end, this.file.text.indexOf("\n", end)), isComment: false });
  }

  /** Returns the block that the line would open, or undefined if it starts a definition and is none. */
  #readLine(line: LogicalLine, block: Block, isFirst: boolean): Block | undefined {
    const skeleton = skeletonOf(this.file.text, line);
    const [head, keyword, name] = DEFINITION.exec(skeleton) ?? COMPOUND.exec(skeleton) ?? [""];
    if (!name && /^(?:def|class)\s/.test(skeleton)) return undefined;
    let body: Block = { indent: -1, owner: block.owner, isLocal: block.isLocal };
    if (name) {
      const isClass = keyword.startsWith("class");
      const kind = isClass ? "class" : block.owner && !block.isLocal ? "method" : "function";
      const draft = this.#define(name, line.start + keyword.length, kind, line, block);
      draft.bodyStart = line.start + head.length;
      body = { indent: -1, owner: draft, isLocal: !isClass, defines: draft };
    }
    let at = line.start + head.length;
    skeleton.slice(head.length).split(";").forEach((part, i) => {
      const [statement, start] = [part.trim(), at + part.length - part.trimStart().length];
      if (statement) this.#readStatement(statement, start, head ? body : block, i === 0 && (isFirst || head !== ""));
      at += part.length + 1;
    });
    return body;
  }

  #readStatement(skeleton: string, start: number, block: Block, isFirst: boolean): void {
    const end = start + skeleton.length;
    if (isFirst && SOLE_STRING.test(skeleton)) {
      const doc = docOf(this.file.text.slice(start, end));
      if (block.defines) block.defines.doc = doc;
      else if (block === this.#blocks[0] && !isLicence(doc)) this.file.doc = doc;
    } else if (IMPORT.test(skeleton)) this.#readImport(start, end);
    else if (!block.isLocal) this.#readAssignment(skeleton, start, block);
  }

  #readImport(startIndex: number, endIndex: number): void {
    const code = this.file.text.slice(startIndex, endIndex).replace(/^lazy|#.*|[\\()]/g, " ").trim();
    const [, module, list = ""] = /^(?:from\b([^]*?))?\bimport\b([^]*)/.exec(code) ?? [];
    const taken = list.split(",").map((item) => item.trim()).filter((item) => item && item !== "*").map(bindingOf);
    const [span, from] = [{ startIndex, endIndex }, module?.replace(/\s/g, "")];
    if (from === undefined) { for (const [from, alias] of taken) this.file.depend(span, { from, alias }); }
    else if (from && from !== "__future__") {
      const names = taken.length > 0 ? taken.map(([name]) => name) : ["*"];
      this.file.depend(span, { from, names, as: taken.map(([, local]) => local) });
    }
  }

  #readAssignment(skeleton: string, start: number, block: Block): void {
    const end = start + skeleton.length;
    const alias = /^type\s+(\w+)\s*(?:\[ *\]\s*)?=(?!=)/.exec(skeleton)?.[1];
    if (alias) return void this.#define(alias, undefined, "type", { start, end }, block);
    const sides = skeleton.split(/\blambda\b/, 1)[0].split(ASSIGN);
    // An annotation declares a name even without a value.
    if (sides.length > 1 || !sides[0].includes(":")) sides.pop();
    let at = start;
    for (const side of sides) {
      const first = at + side.length - side.trimStart().length;
      const target = side.split(":", 1)[0].trim();
      const isBracketed = /^[([] *[)\]]$/.test(target);
      let from = isBracketed ? first + 1 : first;
      const list = isBracketed ? withoutNested(this.file.text.slice(from, first + target.length - 1)) : target;
      for (const item of list.split(",")) {
        const name = item.trim();
        if (NAME.test(name)) this.#define(name, from + item.indexOf(name), "variable", { start: first, end }, block);
        from += item.length + 1;
      }
      at += side.length + 1;
    }
  }

  /** Where a name is defined is no use of it, so it is masked at `nameStart`. */
  #define(
    name: string,
    nameStart: number | undefined,
    kind: Draft["kind"],
    { start, end }: Pick<Draft, "start" | "end">,
    { owner: parent, isLocal }: Block,
  ): OpenDraft {
    if (nameStart !== undefined) this.file.masked.fill(1, nameStart, nameStart + name.length);
    const qualifiedName = parent ? `${parent.qualifiedName}.${name}` : name;
    const exported = isPublic(name) && !isLocal;
    const draft = { name, qualifiedName, kind, start, end, bodyStart: undefined, exported, doc: "", parent };
    this.file.definitions.push(draft);
    return draft;
  }
}

/** Keeps offsets. */
function withoutNested(list: string): string {
  return list.replace(/#.*/g, (comment) => " ".repeat(comment.length))
    .replace(/[([][^)\]]*[)\]]/g, (nested) => "?".repeat(nested.length));
}
