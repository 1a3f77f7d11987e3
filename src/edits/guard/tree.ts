// A syntax tree that outlives its parser, with comments and docstrings set apart from the code.
import type { TreeCursor } from "web-tree-sitter";
import { decodeText } from "../../core/decode.ts";
import { ParseTimeout, withParser } from "../../languages/parser.ts";
import { CODE_LANGUAGES, languageOf, PARSE_DEADLINE_MS } from "../../languages/registry.ts";

/** Anything deeper is one token, so that no walk overflows the stack. */
const MAX_DEPTH: number = 200;
const VERBATIM = /string|heredoc|regex|^char/;

export class Tree {
  parent: Tree | undefined;
  children: Tree[] = [];
  #key: string | undefined;

  constructor(
    readonly source: string,
    readonly type: string,
    readonly start: number,
    readonly end: number,
    readonly isNamed: boolean = true,
    readonly role?: string,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The same for two trees that differ only in comments, docstrings and spacing. */
  get key(): string {
    const isToken = this.children.length === 0 || (VERBATIM.test(this.type) && !/^concatenated/.test(this.type));
    return this.#key ??= isToken
      ? CONTAINER.test(this.type) && this.isNamed ? "" : this.text.replaceAll("\r\n", "\n")
      : `\x01${this.children.map((child) => child.key).join("\x02")}\x03`;
  }

  get parts(): Tree[] {
    return this.children.filter((child) => child.isNamed);
  }

  /** The first child that has one of these roles, which the grammar calls fields. */
  field(...roles: string[]): Tree | undefined {
    return this.children.find(({ role }) => role !== undefined && roles.includes(role));
  }

  /** This node and those within it, in source order, without looking inside those that are `closed`. */
  all(closed?: (node: Tree) => boolean, found: Tree[] = []): Tree[] {
    found.push(this);
    if (!closed?.(this)) { for (const child of this.children) if (child.isNamed) child.all(closed, found); }
    return found;
  }

  ancestors(): Tree[] {
    return this.parent ? [this.parent, ...this.parent.ancestors()] : [];
  }

  adopt(children: Tree[]): this {
    this.children = children;
    for (const child of children) child.parent = this;
    return this;
  }
}

const CONTAINER = /^(module|program|source_file|translation_unit|compilation_unit|block|body_statement)$/;

export interface ParsedFile {
  readonly language: string;
  readonly text: string;
  readonly root: Tree;
  /** Comments and docstrings. Each has a parent, though it is nobody's child. */
  readonly remarks: readonly Tree[];
}

/** Empty for a file that is absent or binary. */
export function textOf(bytes: Uint8Array | undefined): string {
  return (bytes && decodeText(bytes)?.text) ?? "";
}

/** Whether the guards know the node types of a language. They judge any other by its lines. */
export function hasTree(language: string): boolean {
  return /^(python|typescript|tsx|javascript|go|rust|java|c|cpp|csharp|ruby|php)$/.test(language);
}

/** Undefined if the path is in no such language, or parsing takes too long. */
export async function parseFile(path: string, text: string): Promise<ParsedFile | undefined> {
  const language = languageOf(path);
  if (!hasTree(language)) return undefined;
  const remarks: Tree[] = [];
  try {
    const root = await withParser(
      CODE_LANGUAGES[language].grammar,
      text,
      PARSE_DEADLINE_MS,
      (parse) =>
        parse((node) => {
          const cursor = node.walk();
          try {
            return copy(cursor, text, remarks, 0);
          } finally {
            cursor.delete();
          }
        }),
    );
    return { language, text, root, remarks: remarks.sort((a, b) => a.start - b.start) };
  } catch (error) {
    if (error instanceof ParseTimeout) return undefined;
    throw error;
  }
}

function copy(cursor: TreeCursor, text: string, remarks: Tree[], depth: number): Tree {
  const { nodeType, startIndex, endIndex, nodeIsNamed, currentFieldName } = cursor;
  const node = new Tree(text, nodeType, startIndex, endIndex, nodeIsNamed, currentFieldName ?? undefined);
  if (depth > MAX_DEPTH || nodeType.endsWith("comment") || !cursor.gotoFirstChild()) return node;
  const children: Tree[] = [];
  do {
    const child = copy(cursor, text, remarks, depth + 1);
    child.parent = node;
    if (child.type.endsWith("comment") || (children.length === 0 && isDocstring(child, node))) remarks.push(child);
    else if (child.type !== "line_continuation") children.push(child);
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return node.adopt(joinDeclarations(children));
}

function isDocstring({ type, children }: Tree, parent: Tree): boolean {
  if (type !== "expression_statement" || children.length !== 1 || !/^(module|block)$/.test(parent.type)) return false;
  return children[0].type === "string" && /^[ru]?["']/i.test(children[0].text);
}

/** Makes one node of Rust's attributes and their item, and of a C macro such as `TEST_CASE("a")` and its block. */
function joinDeclarations(nodes: readonly Tree[]): Tree[] {
  const joined: Tree[] = [];
  for (let at = 0; at < nodes.length; at++) {
    const from = at;
    while (nodes[at].type === "attribute_item" && nodes[at + 1]?.isNamed) at++;
    const isMacro = nodes[at + 1]?.type === "compound_statement" && nodes[at].type === "expression_statement" &&
      nodes[at].text.endsWith(")");
    if (isMacro) at++;
    const { source, start } = nodes[from];
    const type = isMacro ? "macro_definition_block" : "decorated_definition";
    joined.push(
      at === from ? nodes[at] : new Tree(source, type, start, nodes[at].end).adopt(nodes.slice(from, at + 1)),
    );
  }
  return joined;
}

/** The 0-based lines that a span of the text touches, the last one excluded. */
export function linesOf({ source, start, end }: Pick<Tree, "source" | "start" | "end">): [number, number] {
  const first = source.slice(0, start).split("\n").length - 1;
  return [first, first + source.slice(start, end).trimEnd().split("\n").length];
}
