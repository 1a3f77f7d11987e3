// Walks a syntax tree and gathers what a language's rules find in it.
//
// Calls into WebAssembly dominate the cost, and compiling a query takes up to a quarter of a second. So one call lists
// every node of interest, and ancestry is worked out here from their offsets.
import type { Node } from "web-tree-sitter";
import { memoize } from "../core/maps.ts";
import type { Parse } from "./parser.ts";
import type { Usage } from "./references.ts";
import type { DefinitionKind, Dependency, Linkage, SyntaxProblem } from "./types.ts";

export type Rule = (node: Node, file: SourceFile) => void;

/** The lists are node types of the language's grammar, separated by spaces. */
export interface Syntax {
  /** What to do at each type of node, in source order. */
  readonly rules: Readonly<Record<string, Rule>>;
  readonly comments: string;
  /** Text that is not code: the contents of strings and the like. */
  readonly literals: string;
  /** Decorators, annotations and attributes. */
  readonly attributes?: string;
  /** Nodes whose variables are local. */
  readonly functions: string;
  /** Nodes without a rule that rules look for among a node's ancestors. */
  readonly landmarks?: string;
  /** Words that are never references. */
  readonly keywords: string;
  /** Rewrites what the grammar would trip over, keeping every offset and line. */
  readonly prepare?: (text: string) => string;
  /** Blanks code that defines nothing, to save parsing it, and masks the comments and strings there. Keeps offsets. */
  readonly skim?: (text: string, masked: Uint8Array) => string;
  /** Gathers all that the rules would, without the grammar. If it returns false, the text is parsed after all. */
  readonly readUnparsed?: (file: SourceFile) => boolean;
  /** For a language whose text decides which grammar reads it. */
  readonly grammarFor?: (text: string) => string;
  /** Gathers what lies outside the code that the grammar reads. */
  readonly readRest?: (file: SourceFile) => void;
  /** What opens and closes a comment, unless it is written with `/` or `#`. */
  readonly commentMarks?: RegExp;
  /** Matches the names that hold more than letters, digits and underscores. */
  readonly punctuatedNames?: RegExp;
  /**
   * For a grammar that rejects much valid code: its errors count only where this holds too. `code` is the
   * text with its comments and literals blanked.
   */
  readonly isBroken?: (code: string, text: string) => boolean;
  /** Finds errors that the grammar lets through. */
  readonly check?: (root: Node) => SyntaxProblem[];
  /** The names that an import may bind to a module. What the file takes from them goes into its linkage. */
  readonly modulesBoundBy?: (dependency: Dependency) => string | readonly string[] | undefined;
  /** What import resolution needs besides the imports and the namespace. */
  readonly linkage?: (file: SourceFile, usage: Usage) => Linkage;
}

/** A node, or a stretch of text for which the grammar has no node of its own. */
export type Span = Pick<Node, "startIndex" | "endIndex">;

/** What a rule says of a definition. */
export interface Declaration {
  /** All of it. Comments and attributes just above are added later. */
  readonly node: Span;
  /** With null, as in broken code, nothing is defined. */
  readonly name: Node | string | null | undefined;
  /** A function directly inside a type becomes a method. */
  readonly kind: DefinitionKind;
  readonly exported: boolean;
  readonly body?: Pick<Span, "startIndex"> | null;
  /** The owner that the declaration itself names: `A` in `A::b`. */
  readonly qualifier?: string;
  /** For languages that keep it inside the body. */
  readonly doc?: string;
  /** Only announces a definition, and is dropped if the file holds that too. */
  readonly forward?: boolean;
}

/** Offsets in the text; `end` is exclusive. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export interface Draft extends Extent, Pick<Declaration, "kind" | "exported" | "doc" | "forward"> {
  readonly name: string;
  readonly qualifiedName: string;
  readonly bodyStart: number | undefined;
  readonly parent: Draft | undefined;
}

/** A comment or an attribute. */
export interface Remark extends Extent {
  readonly isComment: boolean;
}

interface Ancestor {
  readonly node: Node;
  readonly type: string;
  readonly end: number;
  readonly isLocal: boolean;
}

interface Role {
  rule?: Rule;
  is?: "comments" | "literals" | "attributes" | "functions" | "landmarks";
}

const TYPE_KINDS: ReadonlySet<DefinitionKind> = new Set(["class", "interface", "struct", "enum", "impl"]);

/** Each level parses its text again. */
const MAX_REREAD_DEPTH = 8;

export class SourceFile {
  readonly definitions: Draft[] = [];
  readonly imports: (Extent & { readonly dependency: Dependency })[] = [];
  readonly remarks: Remark[] = [];
  /** Top-level names that a separate statement exports. */
  readonly exportedNames: Set<string> = new Set();

  namespace: string = "";
  /** For languages whose file documentation is not a comment. */
  doc: string = "";
  /** The definition that encloses the current node. */
  owner: Draft | undefined;
  readonly #ancestors: Ancestor[] = [];
  readonly #roles: ReadonlyMap<string, Role>;
  readonly #parse: Parse;
  #innermost: Draft | undefined;
  #readUpTo: number = 0;
  #typeNames: Set<string> | undefined;

  /** `masked` is 1 at each offset that holds no reference. */
  constructor(readonly text: string, readonly masked: Uint8Array, readonly syntax: Syntax, parse: Parse = noTree) {
    this.#roles = rolesOf(syntax);
    this.#parse = parse;
  }

  read(): void {
    this.#parse((root) => this.#walk(root));
    this.syntax.readRest?.(this);
  }

  /** Reads what lies between a node's brackets as code of its own, if it is valid as such. */
  readInside(node: Node): boolean {
    if (this.#ancestors.length > MAX_REREAD_DEPTH) return false;
    const { startPosition: start, endPosition: end } = node;
    const inside = {
      startIndex: node.startIndex + 1,
      endIndex: node.endIndex - 1,
      startPosition: { row: start.row, column: start.column + 1 },
      endPosition: { row: end.row, column: end.column - 1 },
    };
    const depth = this.#ancestors.length;
    return this.#parse((root) => {
      if (root.hasError) return false;
      this.#walk(root);
      this.#readUpTo = node.endIndex;
      this.#ancestors.length = Math.min(depth, this.#ancestors.length);
      return true;
    }, inside);
  }

  /** Whether a variable declared at the current node would be local. */
  get isLocal(): boolean {
    return this.#ancestors.at(-1)?.isLocal ?? false;
  }

  /** The nearest ancestor of the current node among the types that the syntax lists. */
  get enclosing(): Node | undefined {
    return this.#ancestors.at(-1)?.node;
  }

  /** The current node with the wrappers of the given types that directly surround it, such as `export`. */
  wrapped(node: Node, ...types: string[]): Node {
    let depth = this.#ancestors.length;
    while (depth > 0 && types.includes(this.#ancestors[depth - 1].type)) depth--;
    return this.#ancestors[depth]?.node ?? node;
  }

  /** Tests a sticky pattern at the start of a node, which is far cheaper than looking at its children. */
  startsWith(node: Span, pattern: RegExp): boolean {
    pattern.lastIndex = node.startIndex;
    return pattern.test(this.text);
  }

  define({ node, name: named, kind, exported, body, qualifier, doc, forward }: Declaration): void {
    const name = typeof named === "string" ? named : named?.text;
    if (!name) return;
    if (named && typeof named !== "string") this.mask(named);
    const parent = this.owner;
    const isMember = qualifier !== undefined || (parent !== undefined && TYPE_KINDS.has(parent.kind) && !this.isLocal);
    this.definitions.push(
      this.#innermost = {
        name,
        qualifiedName: `${parent ? `${parent.qualifiedName}.` : ""}${qualifier ? `${qualifier}.` : ""}${name}`,
        kind: kind === "function" && isMember ? "method" : kind,
        start: node.startIndex,
        end: node.endIndex,
        bodyStart: body?.startIndex,
        exported: exported && !this.isLocal,
        doc,
        forward,
        parent,
      },
    );
  }

  depend(node: Span, dependency: Dependency): void {
    const { as, names } = dependency;
    const isRenamed = as?.some((local, index) => local !== names?.[index]);
    this.imports.push({
      start: node.startIndex,
      end: node.endIndex,
      dependency: { ...dependency, names: names?.length ? names : undefined, as: isRenamed ? as : undefined },
    });
  }

  mask(node: Span): void {
    this.masked.fill(1, node.startIndex, node.endIndex);
  }

  /** For use once the whole file is read. */
  definesType(name: string): boolean {
    this.#typeNames ??= new Set(this.definitions.filter(({ kind }) => TYPE_KINDS.has(kind)).map(({ name }) => name));
    return this.#typeNames.has(name);
  }

  #walk(root: Node): void {
    for (const node of root.descendantsOfType([...this.#roles.keys()])) {
      const start = node.startIndex;
      if (start < this.#readUpTo) continue;
      const { type, endIndex: end } = node;
      const { rule, is } = this.#roles.get(type)!;
      // A comment that starts with a letter is code that `prepare` disguised.
      const isComment = is === "comments" && !/\w/.test(this.text[start]);
      if (is === "literals" || isComment) this.masked.fill(1, start, end);
      if (is === "comments" || is === "attributes") this.remarks.push({ start, end, isComment });
      else if (is !== "literals") this.#enter(node, type, end, rule, is === "functions");
    }
  }

  #enter(node: Node, type: string, end: number, rule: Rule | undefined, isFunction: boolean): void {
    const start = node.startIndex;
    while (this.#ancestors.length > 0 && this.#ancestors.at(-1)!.end <= start) this.#ancestors.pop();
    while (this.#innermost && this.#innermost.end <= start) this.#innermost = this.#innermost.parent;
    const owner = this.owner = this.#innermost;
    const wasLocal = this.isLocal;
    rule?.(node, this);
    const opensType = this.#innermost !== owner && this.#innermost !== undefined &&
      TYPE_KINDS.has(this.#innermost.kind);
    this.#ancestors.push({ node, type, end, isLocal: isFunction || (wasLocal && !opensType) });
  }
}

function noTree(): never {
  throw new TypeError("This file is read without its grammar.");
}

const rolesOf = memoize((syntax: Syntax): ReadonlyMap<string, Role> => {
  const roles = new Map<string, Role>(Object.entries(syntax.rules).map(([type, rule]) => [type, { rule }]));
  for (const is of ["comments", "literals", "attributes", "functions", "landmarks"] as const) {
    for (const type of syntax[is]?.match(/\S+/g) ?? []) roles.set(type, { ...roles.get(type), is });
  }
  return roles;
});
