export type DefinitionKind =
  | "function"
  | "method"
  | "class"
  | "interface"
  | "struct"
  | "enum"
  | "type"
  | "module"
  /** A block that adds to a type defined elsewhere, such as Rust's `impl`. */
  | "impl"
  | "variable"
  | "macro"
  /** The text under one heading of a document. */
  | "section"
  /** A run of lines in a file that has no other structure. */
  | "window";

/** Lines are 1-based and inclusive. */
export interface Definition {
  readonly name: string;
  /** The names of its owners within the file and its own, joined by dots in every language: `Cart.total`. */
  readonly qualifiedName: string;
  readonly kind: DefinitionKind;
  /** The first line of the doc comment, decorators or attributes above it; else `declarationLine`. */
  readonly startLine: number;
  /** Where the declaration itself begins. */
  readonly declarationLine: number;
  /** The last line of the declaration's head: the one with the `{` or `:` that opens its body. */
  readonly signatureEndLine: number;
  readonly endLine: number;
  /** The head on one line, shortened if it is very long. */
  readonly signature: string;
  /** The doc comment's first paragraph without comment marks, or "". */
  readonly doc: string;
  /** Whether other modules are meant to use it, by the language's rule or custom. */
  readonly exported: boolean;
  /** The index of the enclosing definition in the file's list, or -1. */
  readonly parent: number;
}

export function isFunction(definition: Pick<Definition, "kind"> | undefined): boolean {
  return definition?.kind === "function" || definition?.kind === "method";
}

export interface Import {
  /** As written: `..models`, `./cart.js`, `crate::io::Read`. */
  readonly specifier: string;
  /** The names taken from it, as the imported module spells them; `*` for all. */
  readonly names: readonly string[];
  readonly startLine: number;
  readonly endLine: number;
}

/** What a file's text says. It never depends on the path beyond its language, so it can be kept by content. */
export interface FileFacts {
  /** In source order, each owner before its members. */
  readonly definitions: readonly Definition[];
  readonly imports: readonly Import[];
  /** Each name that the code uses, outside comments and strings, with its lines in ascending order. */
  readonly references: ReadonlyMap<string, readonly number[]>;
  /** The first paragraph of the file's own doc comment (never a licence header), or "". */
  readonly doc: string;
  /** The package or namespace that the file declares, or "". */
  readonly namespace: string;
  /** All that import resolution needs to know of this file, as JSON text; "" if nothing. Free of line numbers. */
  readonly linkage: string;
}

export interface FileLinks {
  /** Sorted repository files that this one depends on; never itself. */
  readonly targets: readonly string[];
  /** How many of its imports lead into the repository. */
  readonly resolved: number;
  /** How many name the standard library or a third-party package. */
  readonly external: number;
  /** Specifiers that should lead into the repository and do not. */
  readonly unresolved: readonly string[];
}

export const NO_LINKS: FileLinks = { targets: [], resolved: 0, external: 0, unresolved: [] };

export interface SyntaxProblem {
  readonly line: number;
  readonly message: string;
}

/** An import as resolution sees it. */
export interface Dependency {
  readonly from: string;
  readonly names?: readonly string[];
  /** What this file calls each of `names`; absent when none is renamed. */
  readonly as?: readonly string[];
  /** What this file calls the module itself. */
  readonly alias?: string;
  /** Sets apart a language's ways of importing, where they resolve differently. */
  readonly form?: "reexport" | "module" | "relative" | "system" | "global" | "file";
  /** The modules within the file that enclose the import, joined by dots. */
  readonly scope?: string;
}

/** The files that an import leads to, or why there are none. */
export type Resolution = readonly string[] | "external" | "unresolved";

/** What `FileFacts.linkage` holds. */
export interface Linkage {
  readonly imports?: readonly Dependency[];
  readonly namespace?: string;
  /** The names that other files can reach. */
  readonly defines?: readonly string[];
  /** Names that may come from another file without an import of their own. */
  readonly uses?: readonly string[];
  /** What the file takes from each imported name, as `CharField` from `models`. */
  readonly members?: Readonly<Record<string, readonly string[]>>;
}
